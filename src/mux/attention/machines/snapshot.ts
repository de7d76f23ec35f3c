/** What one server tells another about its agents: a line of JSON with each change. A line without `agents` is a heartbeat. */

import * as v from 'valibot';
import { MAX_OPTIONS, MAX_QUESTIONS } from '../../../agents/requests.ts';
import { SOURCES } from '../../../agents/status/pane-status.ts';
import { AGENT_STATES, WAIT_KINDS } from '../../../agents/status/state.ts';
import { withoutMiddle } from '../../../agents/turns/text.ts';
import { UserError } from '../../../os/errors.ts';
import { clean } from '../../../ui/chrome/text.ts';
import { attentionState, listedAgents } from '../../model/attention.ts';
import type { Pane, State } from '../../model/state.ts';
import type { AgentFacts, RequestFacts } from '../agent-facts.ts';

export const HEARTBEAT_MS = 5000;
export const MAX_SNAPSHOT_LENGTH = 16 * 1024 * 1024;
const MAX_AGENTS_PER_HOST = 1000;
/** A larger request is answered in its pane. */
const MAX_REMOTE_REQUEST_LENGTH = 128 * 1024;
const MAX_SUBTASKS = 64;
/** Every agent's task and reply are sent again with each change. */
const MAX_REMOTE_EXCHANGE_LENGTH = 4096;

/** Fit for one line of a screen. */
const LINE = v.pipe(v.string(), v.transform(clean));
const MAYBE_LINE = v.nullable(LINE);
/** Whoever shows it makes it visible. */
const TEXT = v.pipe(v.string(), v.maxLength(MAX_REMOTE_REQUEST_LENGTH));
const STATE = v.picklist(AGENT_STATES);
const COUNT = v.pipe(v.number(), v.integer(), v.minValue(0));
const PROGRESS = v.nullable(v.pipe(v.number(), v.minValue(0), v.maxValue(100)));
const PANE = v.pipe(v.string(), v.regex(/^%\d{1,15}$/));
const upTo = <Item extends v.GenericSchema>(count: number, item: Item) => v.pipe(v.array(item), v.maxLength(count));

const REQUEST = v.object({
  id: v.pipe(v.string(), v.regex(/^\w{1,64}$/)),
  pane: PANE,
  agent: LINE,
  kind: v.picklist(['permission', 'question']),
  method: v.picklist(['race', 'type', 'hold']),
  tool: LINE,
  summary: TEXT,
  details: v.record(TEXT, TEXT),
  directory: MAYBE_LINE,
  outside: v.optional(v.array(TEXT), []),
  questions: upTo(MAX_QUESTIONS, v.object({ text: TEXT, options: upTo(MAX_OPTIONS, TEXT), multiple: v.boolean() })),
  obstacle: MAYBE_LINE,
});

const AGENT = v.object({
  pane: PANE,
  name: MAYBE_LINE,
  display_name: v.optional(LINE, ''),
  target: LINE,
  session: LINE,
  window: LINE,
  agent: LINE,
  state: v.nullable(STATE),
  attention: v.nullable(STATE),
  kind: v.nullable(v.picklist(WAIT_KINDS)),
  seen: v.boolean(),
  draft: v.boolean(),
  kept: v.optional(v.boolean(), false),
  queued: v.optional(COUNT, 0),
  queue_paused: v.optional(MAYBE_LINE, null),
  task: v.nullish(TEXT, null),
  reply: v.nullish(TEXT, null),
  model: v.optional(MAYBE_LINE, null),
  context: v.nullish(v.object({ tokens: v.nullable(COUNT), percent: PROGRESS }), null),
  lacks_turns_layer: v.optional(v.boolean(), false),
  since: v.nullable(v.pipe(v.string(), v.isoTimestamp())),
  source: v.fallback(v.nullable(v.picklist(SOURCES)), null),
  title: MAYBE_LINE,
  message: MAYBE_LINE,
  progress: PROGRESS,
  directory: LINE,
  repository: MAYBE_LINE,
  branch: MAYBE_LINE,
  changes: v.nullable(v.object({ files: COUNT, insertions: COUNT, deletions: COUNT })),
  merged: v.optional(v.boolean(), false),
  unreviewed: v.optional(v.boolean(), false),
  conflicts: v.optional(v.array(v.object({ with: LINE, is_base: v.boolean(), files: v.array(LINE) })), []),
  subtasks: upTo(
    MAX_SUBTASKS,
    v.object({ id: LINE, state: STATE, title: MAYBE_LINE, message: MAYBE_LINE, progress: PROGRESS }),
  ),
  requests: upTo(MAX_QUESTIONS, REQUEST),
  binding: v.nullable(v.picklist(['active', 'restoring', 'unverified', 'failed'])),
  binding_note: MAYBE_LINE,
  resume_command: v.nullish(TEXT, null),
});

const SNAPSHOT = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ now: v.pipe(COUNT, v.maxValue(1e14)), agents: v.optional(upTo(MAX_AGENTS_PER_HOST, AGENT)) }),
);

type Snapshot = v.InferOutput<typeof SNAPSHOT>;

export function parseSnapshot(line: string): Snapshot {
  const parsed = v.safeParse(SNAPSHOT, line, { abortEarly: true });
  if (!parsed.success)
    throw new UserError(
      `it sent a malformed list of agents (at ${clean(v.getDotPath(parsed.issues[0]) ?? 'its start').slice(0, 80)})`,
    );
  return parsed.output;
}

function sendable(request: RequestFacts): RequestFacts {
  if (JSON.stringify(request).length <= MAX_REMOTE_REQUEST_LENGTH) return request;
  return {
    ...request,
    summary: '',
    details: {},
    outside: request.outside.slice(0, 1).map(clean),
    questions: [],
    obstacle: 'it is too long to show here; answer it in its pane',
  };
}

/** Only this server's own, so that two hosts may list each other. */
export function describeAgents(
  state: State,
  factsOf: (pane: Pane) => AgentFacts,
): (AgentFacts & { attention: unknown })[] {
  return listedAgents(state)
    .slice(0, MAX_AGENTS_PER_HOST)
    .map((pane) => {
      const facts = factsOf(pane);
      return {
        ...facts,
        attention: attentionState(pane) ?? null,
        task: facts.task && withoutMiddle(facts.task, MAX_REMOTE_EXCHANGE_LENGTH),
        reply: facts.reply && withoutMiddle(facts.reply, MAX_REMOTE_EXCHANGE_LENGTH),
        subtasks: facts.subtasks.slice(0, MAX_SUBTASKS),
        requests: facts.requests.map(sendable),
      };
    });
}
