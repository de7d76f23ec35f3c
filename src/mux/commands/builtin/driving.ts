/** Panes that an agent opens for ordinary commands, and the user's say in that. */

import { hasLiveAgent } from '../../../agents/status/pane-status.ts';
import { MAX_MESSAGE_BYTES, reportableText } from '../../../agents/status/program-status.ts';
import { UserError } from '../../../os/errors.ts';
import { captureAll } from '../../../vt/capture.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import { keyNamed, paste, pasteRead } from '../../attention/prompts/typing.ts';
import type { Waiter } from '../../attention/prompts/waiter.ts';
import { agentState } from '../../model/attention.ts';
import { exitStatusOf, type Pane } from '../../model/state.ts';
import { removePane } from '../../model/windows.ts';
import type { LivePane } from '../../pane/live-pane.ts';
import { textOf } from '../../pane/screen-text.ts';
import { failure } from '../../protocol/exit-statuses.ts';
import { closeIn } from '../closing.ts';
import type { Command, Context } from '../definition.ts';
import { callingAgent, Guard } from '../guard.ts';
import { launchFrom, operandWords } from '../launching.ts';
import { checkName, OPENING_FLAGS, openWindow } from '../opening.ts';
import { ReportedFailure } from '../runner.ts';
import { AGENT_TARGET, namedPane } from '../targets/agents.ts';
import { currentPlace } from '../targets/current.ts';
import { TIMEOUT_FLAG, withWaiter } from '../waits.ts';
import { withPaths } from '../with-paths.ts';
import { textOperand } from './scripting.ts';

/** The history of a pane of `agent run --wait`, whatever `history-limit` is. A long line takes several rows. */
const MAX_RUN_OUTPUT_ROWS = 1_000_000;
const LEAVE_ALTERNATE_SCREEN = '\x1b[?1049l';

function acknowledge({ attention, caller, json }: Context, pane: Pane): void {
  if (json) caller.print(JSON.stringify(attention.listing.factsOf(pane)));
}

function openFor(context: Context): Pane {
  const { panes, changes, state, args, caller } = context;
  const guard = new Guard(context);
  const name = args.value('name');
  checkName(state, name);
  guard.checkRoom();
  guard.checkCommand(operandWords(context));
  const { pane } = openWindow(
    context,
    { ...launchFrom(context, currentPlace(context, caller)), keepsStatus: true },
    name,
  );
  // Its output is read after it ends.
  pane.options.values.set('remain-on-exit', 'on');
  pane.agent.name = name;
  pane.agent.openedBy = guard.agent?.id;
  if (args.has('wait')) {
    // One row more than the limit shows that the limit was passed, and not just reached.
    pane.historyLimit = MAX_RUN_OUTPUT_ROWS + 1;
    panes.fitted(pane).terminal.setHistoryLimit(pane.historyLimit);
  }
  // The caller goes on to wait for a checkpoint, before the runner would announce this.
  changes.structureChanged();
  return pane;
}

/** A program that ends on the alternate screen has its earlier output behind that. */
function outputOf(live: LivePane): string {
  const shown = live.terminal.onAlternateScreen ? textOf(live) : undefined;
  if (shown !== undefined) live.replay(LEAVE_ALTERNATE_SCREEN);
  return [captureAll(live.terminal), shown].filter(Boolean).join('\n');
}

/** Why some of the output is missing, if it may be. */
function outputLoss(live: LivePane): string | undefined {
  const { historyLimit } = live.pane;
  if (live.terminal.state.screen.history.lineCount >= historyLimit)
    return `the start of the output is missing: it is over ${historyLimit - 1} rows; send it to a file instead`;
  return live.pane.hasLostOutput
    ? 'some output is missing, since the server crashed before it could save it'
    : undefined;
}

function run(context: Context): Promise<void> {
  const { attention, changes, panes, args, caller, json } = context;
  return withWaiter(context, async (waiter: Waiter<number>) => {
    const id = waiter.resumed ?? (await withPaths(context, () => openFor(context))).id;
    if (!args.has('wait'))
      return caller.print(json ? JSON.stringify(await attention.listing.freshFactsOf(waiter.pane(id))) : `%${id}`);
    await changes.committed();
    waiter.remember(id);
    waiter.awaited = `the command in %${id} goes on`;
    // A caller that has hung up for a restart could not be told, and asks the next server.
    const isListening = (): boolean => caller.connection?.isOpen !== false;
    const status = exitStatusOf(await waiter.until(() => (isListening() ? waiter.pane(id).exit : undefined)));
    const pane = waiter.pane(id);
    const live = panes.fitted(pane);
    const text = outputOf(live);
    const loss = outputLoss(live);
    caller.print(json ? JSON.stringify({ pane: `%${id}`, status: status ?? null, text, complete: !loss }) : text);
    if (loss) caller.complain(loss);
    if (!pane.agent.isTakenOver) removePane(context.state, pane);
    if (status === undefined)
      throw new UserError('its exit status is unknown, since the server was replaced meanwhile');
    caller.exitStatus = status;
    if (status !== 0) throw new ReportedFailure();
  });
}

function checkTypeable(guard: Guard, pane: Pane): void {
  guard.checkControl(pane);
  if (pane.exit) throw failure('paneClosed', `the program in %${pane.id} has ended`);
  if (agentState(pane) === 'waiting' && hasLiveAgent(pane.agent.status)) guard.forbid('answer requests');
}

async function send(context: Context): Promise<void> {
  const { panes, lifecycle, args } = context;
  const [guard, pane] = [new Guard(context), namedPane(context)];
  const live = panes.fitted(pane);
  const text = args.has('keys') ? undefined : await textOperand(context);
  checkTypeable(guard, pane);
  if (text === undefined) {
    const keys = operandWords(context).map(keyNamed);
    guard.checkKeys(pane, keys.map(keyName));
    live.sendKeys(keys);
  } else {
    guard.checkTyping(pane, args.has('no-enter') ? text : `${text}\n`);
    paste(live, text);
  }
  if (text !== undefined && !args.has('no-enter')) {
    await lifecycle.uninterrupted(pasteRead(live));
    checkTypeable(guard, pane);
    live.sendKeys([keyNamed('Enter')]);
  }
  if (context.state.panes.has(pane.id)) acknowledge(context, pane);
}

function controlled(context: Context): Pane {
  const pane = namedPane(context);
  new Guard(context).checkControl(pane);
  return pane;
}

function grant(context: Context): void {
  const { args, caller, json } = context;
  const own = callingAgent(context);
  if (own) throw failure('notAllowed', `pane %${own.id} holds an agent, and only the user can grant`);
  const pane = namedPane(context);
  const handsBack = pane.agent.isTakenOver && !args.has('revoke');
  if (!handsBack && !hasLiveAgent(pane.agent.status)) throw failure('noAgent', `%${pane.id} holds no agent`);
  if (handsBack) context.attention.watchOf(pane).signal({ type: 'handover', message: undefined });
  if (handsBack) pane.agent.isTakenOver = false;
  else pane.agent.isGranted = !args.has('revoke');
  const said = handsBack
    ? `is handed back to %${pane.agent.openedBy}`
    : pane.agent.isGranted
      ? 'may control any pane and answer requests, until its agent ends'
      : 'is limited again';
  caller.print(json ? JSON.stringify(context.attention.listing.factsOf(pane)) : `%${pane.id} ${said}`);
}

const common = { own: true, json: true, flags: AGENT_TARGET } as const;

export const DRIVING_COMMANDS: Command[] = [
  {
    ...common,
    name: 'agent run',
    summary: 'Run a command, or a shell, in a new window that stays when it ends, and print the pane.',
    startsServer: true,
    flags: {
      ...OPENING_FLAGS,
      ...TIMEOUT_FLAG,
      '--wait': 'Wait for it, print its output instead, close the pane, and exit with its status.',
    },
    operands: '[shell-command [argument ...]]',
    examples: ['agent run --wait --timeout 600 -- npm test', 'agent run --name web -e PORT=8080 -- npm start'],
    run,
  },
  {
    ...common,
    name: 'agent send',
    summary: 'Type the text, or standard input, and Enter into any program. For an agent, use `agent prompt`.',
    flags: { ...AGENT_TARGET, '--no-enter': 'Leave out Enter.', '--keys': 'Each word is the name of a key.' },
    operands: '[text ...]',
    examples: ["agent send -t web 'git status'", 'agent send -t web --keys Up Enter'],
    run: send,
  },
  {
    ...common,
    name: 'agent interrupt',
    summary: "Press Ctrl+C in a pane, or Escape for a known agent's turn.",
    examples: ['agent interrupt -t api'],
    run(context) {
      const pane = controlled(context);
      new Guard(context).checkKeys(pane, ['C-c']);
      const live = context.panes.fitted(pane);
      live.sendKeys([keyNamed(pane.agent.status.statements.process ? 'Escape' : 'C-c')]);
      context.attention.watchOf(pane).input.discardInterruptedPrompt();
      acknowledge(context, pane);
    },
  },
  {
    ...common,
    name: 'agent close',
    summary: 'Close a pane. Any worktree stays.',
    examples: ['agent close -t api'],
    run(context) {
      const pane = controlled(context);
      acknowledge(context, pane);
      closeIn(context, pane.window ? [pane.window] : [], () => removePane(context.state, pane));
    },
  },
  {
    ...common,
    name: 'agent handover',
    summary: 'Give a pane to the user, as for a password. It shows as waiting until they type there.',
    operands: '[message ...]',
    examples: ["agent handover -t api 'Please log in'"],
    run(context) {
      const pane = controlled(context);
      const message = reportableText(operandWords(context).join(' ') || 'handed over to you', MAX_MESSAGE_BYTES);
      pane.agent.isTakenOver = pane.agent.openedBy !== undefined;
      context.attention.watchOf(pane).signal({ type: 'handover', message });
      acknowledge(context, pane);
    },
  },
  {
    ...common,
    name: 'agent grant',
    summary:
      "Lift the limits on a pane's agent until it ends. For a pane that you have taken over, hand it back instead.",
    flags: { ...AGENT_TARGET, '--revoke': 'Limit it again.' },
    examples: ['agent grant -t api', 'agent grant -t api --revoke'],
    run: grant,
  },
];
