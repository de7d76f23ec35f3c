/** Reading what an agent shows and what it has said. */

import type { Message } from '../../../agents/transcripts/conversation.ts';
import { LoadedConversation } from '../../../agents/transcripts/loaded.ts';
import type { Pane } from '../../model/state.ts';
import { textOf } from '../../pane/screen-text.ts';
import { showConversation, showRemoteConversation } from '../conversation-view.ts';
import { localConversation, mayReadConversation } from '../conversations.ts';
import type { Command, Context } from '../definition.ts';
import { onAnyHost, placeOfTarget } from '../forwarding.ts';
import { Guard } from '../guard.ts';
import { integerFlag } from '../numbers.ts';
import { AGENT_TARGET, namedPane } from '../targets/agents.ts';
import { targetClient } from '../targets/find.ts';

const DEFAULT_CONVERSATION_LINES = 200;

function wantedLines(context: Context): number | undefined {
  return context.args.has('all') ? Number.POSITIVE_INFINITY : integerFlag(context, 'lines', 'lines', 1);
}

function paneFacts({ id, agent }: Pane): { pane: string; state: string | null } {
  return { pane: `%${id}`, state: agent.status.current?.state ?? null };
}

function readScreen(context: Context): void {
  const { panes, caller, json } = context;
  const pane = namedPane(context);
  const text = textOf(panes.fitted(pane), wantedLines(context));
  caller.print(json ? JSON.stringify({ ...paneFacts(pane), text }) : text);
}

/** Only a message's first line starts in the first column, so no text can pass for another message. */
function linesOf({ role, text }: Message): string[] {
  return text.split('\n').map((line, index) => (index === 0 ? `${role}: ${line}` : line && `  ${line}`));
}

/** The last `count` lines, and the whole of each message that has a part in them. */
async function readLast(loaded: LoadedConversation, count: number, isWanted: () => boolean) {
  const texts: string[] = [];
  let left = count;
  let isCut = false;
  await loaded.update();
  for (let part = loaded.messages; isWanted(); part = await loaded.loadEarlier()) {
    for (let at = part.length - 1; at >= 0 && left > 0; at--) {
      const lines = linesOf(part[at]);
      texts.push(lines.slice(-left).join('\n'));
      isCut = lines.length > left;
      left -= lines.length;
    }
    if (left <= 0 || !loaded.hasEarlier) break;
  }
  const messages = loaded.messages.slice(loaded.messages.length - texts.length);
  const hasEveryMessage = !loaded.hasEarlier && messages.length === loaded.messages.length;
  return { text: texts.reverse().join('\n'), messages, hasEveryMessage, isCut };
}

async function readConversation(context: Context): Promise<void> {
  const { caller, json } = context;
  const pane = namedPane(context);
  const guard = new Guard(context);
  if (!mayReadConversation(guard, pane)) guard.forbid(`read the conversation in %${pane.id}, which is not its own,`);
  const asked = wantedLines(context);
  const loaded = new LoadedConversation(localConversation(context, pane));
  let isWanted = true;
  caller.connection?.closed.then(() => {
    isWanted = false;
  });
  const read = await readLast(loaded, asked ?? DEFAULT_CONVERSATION_LINES, () => isWanted);
  const { text, hasEveryMessage: complete } = read;
  if (json) {
    const messages = read.messages.map((message) => ({ ...message, time: message.time ?? null }));
    caller.print(JSON.stringify({ ...paneFacts(pane), text, transcript: loaded.path, complete, messages }));
    return;
  }
  if (text !== '') caller.print(text);
  if (asked === undefined && (!complete || read.isCut))
    caller.complain(`these are the last ${DEFAULT_CONVERSATION_LINES} lines; --all prints the rest`);
}

const READ_COMMAND = onAnyHost({
  name: 'agent read',
  summary: "Print a pane's screen as plain text, with wrapped lines joined, or its agent's conversation.",
  own: true,
  json: true,
  flags: {
    ...AGENT_TARGET,
    '--conversation': `What was asked and said, from the agent's own transcript: the last ${DEFAULT_CONVERSATION_LINES} lines.`,
    '--lines count': 'This many of the last lines instead, with history.',
    '--all': 'With all the history.',
  },
  readOnly: true,
  examples: ['agent read -t api --lines 100', 'agent read -t api --conversation --all'],
  run: (context) => (context.args.has('conversation') ? readConversation(context) : readScreen(context)),
});

/** The other machine cannot tell that an agent is asking, so it is refused here. */
function read(context: Context): unknown {
  const { args } = context;
  if (args.has('conversation') && placeOfTarget(context, args.value('t') ?? '').host !== undefined)
    new Guard(context).forbid('read a conversation on another machine');
  return READ_COMMAND.run(context);
}

function viewConversation(context: Context): void {
  const client = targetClient(context, 'c');
  const target = context.args.value('t');
  const { host, text } = placeOfTarget(context, target ?? '');
  if (host !== undefined && target !== undefined) {
    showRemoteConversation(context, client, host, text);
    return;
  }
  const pane = target === undefined ? client.activePane : namedPane(context);
  if (pane.views) showRemoteConversation(context, client, pane.views.host, pane.views.pane);
  else showConversation(context, client, pane);
}

export const READING_COMMANDS: Command[] = [
  { ...READ_COMMAND, run: read },
  {
    name: 'view-conversation',
    summary: "Show what an agent was asked and what it said, from its own transcript. By default, the active pane's.",
    own: true,
    flags: { ...AGENT_TARGET, 'c target-client': 'The client that shows it.' },
    examples: ['view-conversation -t api'],
    run: viewConversation,
  },
];
