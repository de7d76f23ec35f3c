import { UserError } from '../../../os/errors.ts';
import { clean } from '../../../ui/chrome/text.ts';
import { PickerDialog } from '../../../ui/dialogs/picker/picker.ts';
import type { Client } from '../../client/client.ts';
import { previewOf } from '../../client/dialogs/preview.ts';
import { type Hit, PaneSearcher } from '../../pane/copy-mode/pane-searcher.ts';
import type { Core } from '../../pane/core.ts';
import { enterCopyMode, followDrag, runAction } from '../copy-mode-actions.ts';
import { type Command, type Context, TARGET_PANE } from '../definition.ts';
import { targetClient, targetPane } from '../targets/find.ts';

function copyMode(context: Context): void {
  const { panes, args, caller } = context;
  const place = targetPane(context);
  const live = panes.fitted(place.pane);
  if (args.has('q')) {
    live.copyMode = undefined;
    return;
  }
  const isNew = live.copyMode === undefined;
  const mode = enterCopyMode(context, place, args.has('s') ? targetPane(context, 's').pane : undefined);
  if (isNew) {
    mode.endsAtBottom = args.has('e');
    mode.showsPosition = !args.has('H');
  }
  if (args.has('M') && caller.mouse) {
    followDrag(context, mode, caller.mouse);
    mode.selection = { anchor: mode.cursor, unit: 'character' };
  }
  if (args.has('u') || args.has('d'))
    runAction(context, place, mode, { words: [args.has('u') ? 'page-up' : 'page-down'] });
}

function showHit(
  parts: Pick<Core, 'state' | 'panes' | 'changes'>,
  client: Client,
  { place, match, snapshot }: Hit,
  query: string,
): void {
  if (!parts.state.panes.has(place.pane.id)) return;
  client.jumpTo(place.pane);
  const mode = enterCopyMode(parts, place);
  mode.replaceText(snapshot);
  mode.startSearch(query, -1, { isRegex: false });
  mode.showMatch(match);
  parts.changes.structureChanged();
}

function searchPanes(context: Context): void {
  const { args, caller } = context;
  const searcher = new PaneSearcher(context);
  const query = args.text(0);
  if (query !== undefined && !caller.client) {
    const hits = searcher.find(query, Number.POSITIVE_INFINITY).reverse();
    const facts = hits.map(({ place, target, text, row }) => ({
      pane: `%${place.pane.id}`,
      target,
      line: row(),
      text,
    }));
    if (context.json) caller.print(JSON.stringify(facts));
    else if (hits.length === 0) throw new UserError(`no pane holds ${query}`);
    else for (const { target, line, text } of facts) caller.print(`${target}:${line}: ${clean(text)}`);
    return;
  }
  const client = targetClient(context);
  const items = (text: string) =>
    searcher.find(text).map((hit) => ({
      label: hit.target,
      note: hit.excerpt,
      preview: () => previewOf(context, hit.place.pane, hit.row() - 2),
      choose: () => showHit(context, client, hit, text),
    }));
  client.open(
    new PickerDialog(client, { title: 'Search', placeholder: 'text in any pane, newest first', query, items }),
  );
}

export const COPY_MODE_COMMANDS: Command[] = [
  {
    name: 'copy-mode',
    summary: "Scroll, search and copy a pane's text.",
    flags: {
      ...TARGET_PANE,
      d: 'Go a page down.',
      e: 'Leave on scrolling to the bottom.',
      H: 'Hide the position.',
      M: 'Select by the drag that ran this.',
      q: 'Leave copy mode.',
      u: 'Go a page up.',
      's src-pane': "Show this pane's text instead.",
    },
    run: copyMode,
  },
  {
    name: 'search-panes',
    summary:
      'Search the text and scrollback of every pane, and jump to a hit. From a command line, print the lines that hold the text.',
    own: true,
    json: true,
    operands: '[text]',
    examples: ["search-panes 'connection refused'"],
    run: searchPanes,
  },
];
