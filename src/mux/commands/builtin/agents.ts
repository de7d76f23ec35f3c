import { shortDuration } from '../../../agents/status/durations.ts';
import { SOURCES, type Statement } from '../../../agents/status/pane-status.ts';
import {
  isValidId,
  MAX_MESSAGE_BYTES,
  MAX_TITLE_BYTES,
  NAME,
  reportableText,
  type StatusReport,
} from '../../../agents/status/program-status.ts';
import { AGENT_STATES, isBusy, WAIT_KINDS } from '../../../agents/status/state.ts';
import { withTimeout } from '../../../os/debounced-task.ts';
import { UserError } from '../../../os/errors.ts';
import { commandNameOf, isAlive } from '../../../os/processes.ts';
import { clean } from '../../../ui/chrome/text.ts';
import { alignedColumns } from '../../../ui/columns.ts';
import type { Pane } from '../../model/state.ts';
import { agentTable, printsInColor } from '../agent-table.ts';
import { type Command, type Context, TARGET_PANE } from '../definition.ts';
import { HOST_FLAG, onAnyHost } from '../forwarding.ts';
import { integerFlag } from '../numbers.ts';
import { callingPane } from '../targets/current.ts';
import { targetPane } from '../targets/find.ts';
import { reachNamedHosts } from './hosts.ts';

/** Past this, a worktree's changes are as they were last measured. */
const MAX_GIT_WAIT_MS = 1000;
/** A script may list agents many times a second. */
const SURVEY_AGE_MS = 5000;

async function listAgents(context: Context): Promise<void> {
  const { attention, caller, json } = context;
  attention.changeCounts.expire();
  attention.surveys.expire({ ifOlderThanMs: SURVEY_AGE_MS });
  attention.listing.everyAgent();
  await Promise.all([
    reachNamedHosts(context),
    withTimeout(MAX_GIT_WAIT_MS, Promise.all([attention.changeCounts.settled, attention.surveys.refreshIfStale()])),
  ]);
  const agents = attention.listing.everyAgent();
  for (const fault of attention.machines.faults) caller.complain(fault);
  if (json) caller.print(JSON.stringify(agents));
  else if (agents.length > 0) caller.print(agentTable(agents, { color: printsInColor(caller) }));
}

/** Every source's word, most trusted first. */
function statementsOf({ agent: { status } }: Pane): (Statement & { id?: string; decides: boolean })[] {
  const { records, statements, current } = status;
  const all = [...[...records].map(([id, record]) => ({ ...record, id })), ...Object.values(statements)];
  return all
    .sort((a, b) => SOURCES.indexOf(a.source) - SOURCES.indexOf(b.source))
    .map((statement) => ({
      ...statement,
      decides: statement.source === current?.source && statement.at === current.at,
    }));
}

function speakerText({ speaker, isLeftOver }: Statement): string {
  const who = speaker ? `${speaker.kind} ${speaker.pid}` : '';
  return isLeftOver ? `${who} (ended)`.trim() : who;
}

function explain(context: Context): void {
  const { attention, caller } = context;
  const { pane } = targetPane(context);
  const facts = attention.listing.factsOf(pane);
  const statements = statementsOf(pane);
  if (context.json) {
    const sources = statements.map(({ source, id, state, kind, app, message, at, speaker, isLeftOver, decides }) => ({
      source,
      decides,
      state,
      time: new Date(at).toISOString(),
      id: id ?? null,
      kind: kind ?? null,
      app: app ?? null,
      message: message === undefined ? null : clean(message),
      pid: speaker?.pid ?? null,
      ended: isLeftOver === true,
    }));
    caller.print(JSON.stringify({ ...facts, sources }));
    return;
  }
  const { current, seen, suspended } = pane.agent.status;
  if (!current) {
    caller.print(
      `${facts.pane} (${facts.target}) has no agent state: nothing in it reports one, and ${facts.agent} is not a known agent`,
    );
    return;
  }
  const notes = [
    !seen && 'not seen yet',
    suspended && 'its job is suspended',
    current.state === 'unknown' && 'it reports nothing',
  ];
  const age = (time: number): string => shortDuration(Date.now() - time);
  caller.print(
    [
      `${facts.pane} (${facts.target}) ${facts.agent}: ${current.state} for ${age(current.since)}, from ${current.source}`,
      ...notes,
    ]
      .filter(Boolean)
      .join('; '),
  );
  const rows = statements.map((each) => [
    each.decides ? '>' : '',
    each.source + (each.id ? ` ${each.id}` : ''),
    `${age(each.at)} ago`,
    speakerText(each),
    clean(
      [each.state, each.kind, each.progress !== undefined && `${each.progress}%`, each.message && `"${each.message}"`]
        .filter(Boolean)
        .join(' '),
    ),
  ]);
  caller.print(alignedColumns([['', 'SOURCE', 'WHEN', 'WHO', 'SAID'], ...rows]));
}

function oneOf<Choice extends string>(choices: readonly Choice[], text: string, what: string): Choice {
  const choice = choices.find((each) => each === text);
  if (!choice) throw new UserError(`unknown ${what}: ${text} (it can be ${choices.join(', ')})`);
  return choice;
}

const REPORTABLE = [...AGENT_STATES.filter((state) => state !== 'unknown'), 'clear' as const];

function reportFrom(context: Context): StatusReport {
  const { args } = context;
  const state = oneOf(REPORTABLE, (args.text(0) as string).replace(/^blocked$/, 'waiting'), 'state');
  const [id, app, kind] = [args.value('id'), args.value('app'), args.value('kind')];
  if (id !== undefined && !isValidId(id)) throw new UserError(`bad id: ${id} (up to 8 names with / between them)`);
  if (app !== undefined && !NAME.test(app)) throw new UserError(`bad app: ${app} (up to 32 letters, digits and _.+-)`);
  if (state === 'clear') return { id: id ?? '', clear: true };
  if (kind !== undefined && state !== 'waiting') throw new UserError('--kind goes only with waiting');
  const progress = integerFlag(context, 'progress', '--progress takes 0 to 100, and this is', 0, 100);
  const text = (flag: string, maxBytes: number): string | undefined =>
    reportableText(args.value(flag) ?? '', maxBytes) || undefined;
  const reading = {
    state,
    app,
    kind: kind === undefined ? undefined : oneOf(WAIT_KINDS, kind, 'kind'),
    progress: isBusy(state) ? progress : undefined,
    message: text('message', MAX_MESSAGE_BYTES),
    title: text('title', MAX_TITLE_BYTES),
  };
  return { id: id ?? '', reading };
}

function report(context: Context): void {
  const { attention, args, caller } = context;
  const said = reportFrom(context);
  const pane = args.has('t') || caller.client ? targetPane(context).pane : callingPane(context, caller);
  if (!pane) throw new UserError('not inside a pane of this server: name one with -t');
  const watch = attention.watchOf(pane);
  const parent = caller.client ? undefined : caller.connection?.request.parentPid;
  if (parent && !args.has('t') && watch.isFromNestedAgent(parent)) return;
  if (parent && 'reading' in said) said.reading.caller = args.has('t') ? undefined : commandNameOf(parent);
  watch.signal(
    { type: 'report', report: said },
    parent && isAlive(parent) ? { kind: 'process', pid: parent } : undefined,
  );
}

export const AGENT_COMMANDS: Command[] = [
  {
    name: 'agent list',
    summary: 'List every agent, most urgent first. `*` marks a result that has not been seen.',
    own: true,
    json: true,
    flags: HOST_FLAG,
    examples: ['agent list', 'agent list --host build --json'],
    run: listAgents,
  },
  onAnyHost({
    name: 'agent explain',
    summary: "Say how qtm knows a pane's state: which sources spoke, when, and what they said.",
    own: true,
    json: true,
    flags: TARGET_PANE,
    readOnly: true,
    examples: ['agent explain -t api'],
    run: explain,
  }),
  {
    name: 'report',
    summary: `Report the state of this pane: ${REPORTABLE.join(', ')}. Being busy ends with the process that ran this.`,
    own: true,
    flags: {
      't target-pane': 'Another pane.',
      '--app name': 'What to call the agent.',
      '--id id': 'A subtask, such as `tests` or `tests/unit`.',
      '--kind kind': `What it waits for: ${WAIT_KINDS.join(', ')}.`,
      '--message text': 'One line for people.',
      '--progress percent': '0 to 100.',
      '--title text': 'A short label.',
    },
    operands: 'state',
    choices: REPORTABLE,
    examples: [
      'report working --message Building --progress 40',
      "report waiting --kind question --message 'Deploy?'",
      'report done',
    ],
    run: report,
  },
];
