/** Searching the text of every pane, and what the agents in them have said. */

import type { Finding } from '../../../agents/transcripts/conversation.ts';
import { describeError, UserError } from '../../../os/errors.ts';
import { clean } from '../../../ui/chrome/text.ts';
import { PickerDialog, type PickerItem } from '../../../ui/dialogs/picker/picker.ts';
import type { Client } from '../../client/client.ts';
import { previewOf } from '../../client/dialogs/preview.ts';
import { agentName } from '../../model/agent-names.ts';
import { type Hit, MAX_HITS_PER_PANE, PaneSearcher } from '../../pane/copy-mode/pane-searcher.ts';
import { ConversationSearcher, type SearchedPane, searchedPanes } from '../conversation-searcher.ts';
import { showConversation } from '../conversation-view.ts';
import { mayReadConversation } from '../conversations.ts';
import { enterCopyMode } from '../copy-mode-actions.ts';
import type { Command, Context } from '../definition.ts';
import { Guard } from '../guard.ts';
import { ReportedFailure } from '../runner.ts';
import { targetClient } from '../targets/find.ts';

function showHit(context: Context, client: Client, { place, match, snapshot }: Hit, query: string): void {
  if (!context.state.panes.has(place.pane.id)) return;
  client.jumpTo(place.pane);
  const mode = enterCopyMode(context, place);
  mode.replaceText(snapshot);
  mode.startSearch(query, -1, { isRegex: false });
  mode.showMatch(match);
  context.changes.structureChanged();
}

function printHits(context: Context, query: string): void {
  const { caller } = context;
  const hits = new PaneSearcher(context).find(query, Number.POSITIVE_INFINITY).reverse();
  const facts = hits.map(({ place, target, text, row }) => ({ pane: `%${place.pane.id}`, target, line: row(), text }));
  if (context.json) caller.print(JSON.stringify(facts));
  else if (hits.length === 0) throw new UserError(`no pane holds ${query}`);
  else for (const { target, line, text } of facts) caller.print(`${target}:${line}: ${clean(text)}`);
}

/** A transcript that cannot be read fails the command, after the others have been printed. */
async function printFindings(context: Context, query: string): Promise<void> {
  const { caller } = context;
  const guard = new Guard(context);
  const gone = new AbortController();
  caller.connection?.closed.then(() => gone.abort());
  const faults: string[] = [];
  const factsIn = async ({ pane, name, search }: SearchedPane) => {
    const findings = await search({ query }, gone.signal).catch((error): Finding[] => {
      faults.push(`${name}: ${describeError(error)}`);
      return [];
    });
    return findings.reverse().map(({ role, excerpt }) => ({ pane: `%${pane.id}`, name, role, text: excerpt }));
  };
  const allowed = searchedPanes(context).filter(({ pane }) => mayReadConversation(guard, pane));
  const facts = (await Promise.all(allowed.reverse().map(factsIn))).flat();
  if (context.json) caller.print(JSON.stringify(facts));
  else for (const { name, role, text } of facts) caller.print(`${clean(name)}:${role}: ${text}`);
  for (const fault of faults) caller.complain(fault);
  if (faults.length > 0) throw new ReportedFailure();
  if (facts.length === 0 && !context.json) throw new UserError(`no conversation holds ${query}`);
}

function openSearch(context: Context, query: string | undefined): void {
  const client = targetClient(context);
  const screens = new PaneSearcher(context);
  const conversations = new ConversationSearcher(searchedPanes(context), MAX_HITS_PER_PANE, () => {
    if (client.dialog !== picker) return conversations.stop();
    picker.itemsChanged();
    client.screen.sceneChanged();
  });
  const onScreens = (text: string): PickerItem[] =>
    screens.find(text).map((hit) => ({
      key: `${hit.place.pane.id} ${hit.match.start}`,
      label: agentName(hit.place.pane) ?? hit.target,
      note: hit.excerpt,
      preview: () => previewOf(context, hit.place.pane, hit.row() - 2),
      choose: () => showHit(context, client, hit, text),
    }));
  const inConversations = (text: string): PickerItem[] =>
    conversations
      .find(text)
      .map(({ searched: { pane, name }, finding: { messageId, offset, role, excerpt, lines } }) => ({
        key: `${pane.id} ${messageId} ${offset}`,
        label: `${name} ${{ user: 'was asked', agent: 'said', tool: 'ran', note: 'noted' }[role]}`,
        note: excerpt,
        preview: () => ({ lines, wraps: true }),
        choose: () => showConversation(context, client, pane, { messageId, offset, query: text }),
      }));
  let last: { text: string; items: PickerItem[] } | undefined;
  const items = (text: string): PickerItem[] => {
    if (last?.text !== text) last = { text, items: onScreens(text) };
    return [...last.items, ...inConversations(text)];
  };
  const picker: PickerDialog = new PickerDialog(client, {
    title: 'Search',
    placeholder: 'text in any pane or conversation',
    query,
    items,
    status: () => conversations.status,
  });
  client.open(picker);
}

function searchPanes(context: Context): unknown {
  const { args, caller } = context;
  const query = args.text(0);
  if (query === undefined || caller.client) return openSearch(context, query);
  return args.has('conversations') ? printFindings(context, query) : printHits(context, query);
}

export const SEARCH_COMMAND: Command = {
  name: 'search-panes',
  summary:
    "Search the text and scrollback of every pane, and agents' conversations, and jump to a hit. From a command line, print the lines that hold the text.",
  own: true,
  json: true,
  flags: { '--conversations': "From a command line, search agents' conversations in place of the panes." },
  operands: '[text]',
  examples: ["search-panes 'connection refused'", "search-panes --conversations 'tests still fail'"],
  run: searchPanes,
};
