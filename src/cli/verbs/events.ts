import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type AgentEvent, eventLogPath, MAX_EVENT_LOG_BYTES } from '../../agents/events/format.ts';
import { canonicalAgentName, EventReader } from '../../agents/events/reader.ts';
import { shortDuration } from '../../agents/status/durations.ts';
import type { AgentFacts } from '../../mux/attention/agent-facts.ts';
import { strftime } from '../../mux/language/formats/strftime.ts';
import { parseInteger } from '../../mux/model/options/values.ts';
import { chooseSocketPath } from '../../mux/protocol/socket-path.ts';
import { clean } from '../../ui/chrome/text.ts';
import { alignedColumns } from '../../ui/columns.ts';
import { askServer } from '../ask-server.ts';
import type { Verb, VerbContext } from './verb.ts';

const FOLLOW_INTERVAL_MS = 200;

function openLog({ line }: VerbContext): { socketPath: string; path: string; reader: EventReader } {
  const socketPath = chooseSocketPath(line.socket, process.env);
  const path = eventLogPath(socketPath);
  return { socketPath, path, reader: new EventReader(path) };
}

function eventLine({ time, pane, target, agent, from, to, kind, source, excerpt, task }: AgentEvent): string {
  const change = `${from ?? 'none'} -> ${to ?? 'none'}${kind ? ` (${kind})` : ''}`;
  return clean(
    [strftime('%Y-%m-%d %H:%M:%S', new Date(time)), pane, target, agent, change, source && `[${source}]`, task, excerpt]
      .filter(Boolean)
      .join('  '),
  );
}

async function tail(context: VerbContext): Promise<void> {
  const { args, json, print } = context;
  const { reader } = openLog(context);
  const count = parseInteger(args.value('n') ?? '20', 0, Number.MAX_SAFE_INTEGER, (fault) => `-n is ${fault}`);
  const show = (events: AgentEvent[]): void => {
    for (const event of events) print(json ? JSON.stringify(event) : eventLine(event));
  };
  const past = reader.read();
  show(past.slice(Math.max(0, past.length - count)));
  while (args.has('f')) {
    await sleep(FOLLOW_INTERVAL_MS);
    show(reader.read());
  }
}

async function status(context: VerbContext): Promise<void> {
  const { socketPath, path, reader } = openLog(context);
  const events = reader.read();
  const option = await askServer(socketPath, ['show-options', '-sv', 'event-log']);
  const bytes = [path, `${path}.old`].reduce(
    (sum, file) => sum + (statSync(file, { throwIfNoEntry: false })?.size ?? 0),
    0,
  );
  const facts = {
    path,
    enabled: option === undefined ? null : option === 'on',
    bytes,
    rotates_at_bytes: MAX_EVENT_LOG_BYTES,
    events: events.length,
    unreadable_lines: reader.unreadable,
    first: events[0]?.time ?? null,
    last: events.at(-1)?.time ?? null,
  };
  const rows = [
    ['File', path],
    ['Logging', option ?? 'no server is running'],
    ['Size', `${bytes} bytes; rotated at ${MAX_EVENT_LOG_BYTES / 2 ** 20} MB, and one older file is kept`],
    ['Events', `${events.length}${facts.first ? `, from ${facts.first} to ${facts.last}` : ''}`],
    ['Unreadable lines', String(reader.unreadable)],
  ];
  context.print(context.json ? JSON.stringify(facts) : alignedColumns(rows));
}

interface Totals {
  agent: string;
  working_ms: number;
  waiting_ms: number;
  waits: number;
  results: number;
  errors: number;
}

async function summary(context: VerbContext): Promise<void> {
  const { socketPath, reader } = openLog(context);
  const agents = new Map<string, Totals>();
  const totalsOf = (agent: string): Totals => {
    const totals = agents.get(agent) ?? { agent, working_ms: 0, waiting_ms: 0, waits: 0, results: 0, errors: 0 };
    agents.set(agent, totals);
    return totals;
  };
  const addTime = (agent: string, state: string | null, milliseconds: number): void => {
    if (state === 'working' || state === 'waiting')
      totalsOf(agent)[`${state}_ms`] += Math.max(0, Math.round(milliseconds)) || 0;
  };
  // The time in a state belongs to the agent that was in the pane when that state began.
  const occupants = new Map<string, string>();
  for (const { server, pane, agent, from, to, duration_ms } of reader.read()) {
    addTime(occupants.get(`${server} ${pane}`) ?? agent, from, duration_ms ?? 0);
    occupants.set(`${server} ${pane}`, agent);
    const totals = totalsOf(agent);
    if (to === 'waiting') totals.waits++;
    if (to === 'error') totals.errors++;
    if (to === 'done' || (from === 'working' && to === 'idle')) totals.results++;
  }
  const live: AgentFacts[] = JSON.parse((await askServer(socketPath, ['agent', 'list', '--json'])) ?? '[]');
  for (const { agent, state, since } of live) {
    const name = canonicalAgentName(agent);
    if (agents.has(name)) addTime(name, state, Date.now() - Date.parse(since ?? ''));
  }

  const sorted = [...agents.values()].sort((a, b) => b.working_ms - a.working_ms);
  const rows = sorted.map((each) => [
    clean(each.agent),
    shortDuration(each.working_ms),
    shortDuration(each.waiting_ms),
    ...[each.waits, each.results, each.errors].map(String),
  ]);
  context.print(
    context.json
      ? JSON.stringify(sorted)
      : alignedColumns([['AGENT', 'WORKED', 'WAITED', 'WAITS', 'RESULTS', 'ERRORS'], ...rows]),
  );
}

export const EVENT_VERBS: Verb[] = [
  {
    name: 'events tail',
    summary: 'Print the latest changes of state. With `--json`, one object a line.',
    own: true,
    json: true,
    flags: { f: 'Go on printing new ones.', 'n count': 'How many; by default 20.' },
    examples: ['events tail -n 50', 'events tail -f --json'],
    run: tail,
  },
  {
    name: 'events status',
    summary: 'Say where the event log is and what it holds.',
    own: true,
    json: true,
    examples: ['events status'],
    run: status,
  },
  {
    name: 'events summary',
    summary: 'Total the time that each agent worked, and waited for you.',
    own: true,
    json: true,
    examples: ['events summary --json'],
    run: summary,
  },
];
