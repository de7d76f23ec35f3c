/** `sessions.json`, which outlives a reboot. docs/formats.md describes it, and every later release must open it. */
import { readFile } from 'node:fs/promises';
import * as v from 'valibot';
import { SESSION_ID } from '../../../agents/resume/report.ts';
import { formatLayout, parseLayout } from '../../../layout/layout-string.ts';
import { paneIdsOf } from '../../../layout/tree.ts';
import { describeError, errorCode, UserError } from '../../../os/errors.ts';
import { onPath, SilentPathError } from '../../../os/path-calls.ts';
import type { AgentSession } from '../../model/pane-agent.ts';
import type { Session, Window } from '../../model/state.ts';
import { describeAgent, SAVED_AGENT } from './saved-agent.ts';

/** Version 2 only added fields, all optional. An older qtm would ignore them, and resume an agent that must wait. */
const SAVED_VERSION = 2;

const COUNT = v.pipe(v.number(), v.integer(), v.minValue(0));
const DIRECTORY = v.pipe(v.string(), v.startsWith('/'));

const PANE = v.object({
  id: COUNT,
  place: COUNT,
  directory: DIRECTORY,
  ...SAVED_AGENT.entries,
  agent: v.optional(
    v.object({
      id: v.string(),
      session: v.pipe(v.string(), v.regex(SESSION_ID)),
      directory: DIRECTORY,
      flags: v.array(v.string()),
      variables: v.optional(v.record(v.string(), v.string())),
      secrets: v.optional(v.array(v.string())),
      doubts: v.optional(v.array(v.string())),
      crashed: v.optional(v.boolean()),
      /** Only in version 1. */
      name: v.optional(v.string()),
    }),
  ),
});

const WINDOW = v.object({
  id: COUNT,
  index: COUNT,
  name: v.optional(v.string()),
  layout: v.string(),
  zoomed: v.boolean(),
  hasHeldAgent: v.optional(v.boolean()),
  active: COUNT,
  panes: v.pipe(v.array(PANE), v.nonEmpty()),
});

const SESSION = v.object({
  run: v.number(),
  name: v.pipe(v.string(), v.nonEmpty()),
  group: v.optional(v.string()),
  directory: DIRECTORY,
  current: COUNT,
  windows: v.pipe(v.array(WINDOW), v.nonEmpty()),
});

export type SavedPane = v.InferOutput<typeof PANE>;
export type SavedWindow = v.InferOutput<typeof WINDOW>;
export type SavedSession = v.InferOutput<typeof SESSION>;

function describeBinding({ agent, id, directory, launch, hasCrashed }: AgentSession): SavedPane['agent'] {
  return { id: agent, session: id, directory, ...launch, crashed: hasCrashed };
}

function describeWindow(window: Window, index: number): SavedWindow {
  const order = paneIdsOf(window.layout);
  return {
    id: window.id,
    index,
    name: window.options.values.get('automatic-rename') === false ? window.name : undefined,
    layout: formatLayout(window.layout),
    zoomed: window.zoomed,
    hasHeldAgent: window.hasHeldAgent,
    active: window.active.id,
    panes: window.panes.map(({ id, directory, launch, agent }) => ({
      id,
      place: order.indexOf(id),
      directory: directory ?? launch.directory,
      ...describeAgent(agent),
      agent: agent.session && describeBinding(agent.session),
    })),
  };
}

/** `run` tells one server's sessions from another's, whose ids may be the same. */
export function describeSession({ name, group, directory, current, links }: Session, run: number): SavedSession {
  return {
    run,
    name,
    group,
    directory,
    current: current.index,
    windows: links.map(({ window, index }) => describeWindow(window, index)),
  };
}

/** With the ids that the panes had when it was saved. */
export function layoutOf({ layout, panes }: SavedWindow): ReturnType<typeof parseLayout> {
  return parseLayout(
    layout,
    panes.toSorted((a, b) => a.place - b.place).map(({ id }) => id),
  );
}

export function savedText(sessions: SavedSession[]): string {
  return `${JSON.stringify({ version: SAVED_VERSION, sessions })}\n`;
}

/** No message quotes the file, since it holds session ids. */
export async function readSaved(path: string): Promise<SavedSession[]> {
  let file: { version?: unknown; sessions?: unknown } | null;
  try {
    file = JSON.parse((await onPath(path, () => readFile(path, 'utf8'))).replace(/^\ufeff/, ''));
  } catch (error) {
    if (error instanceof SilentPathError) throw error;
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return [];
    throw new UserError(errorCode(error) ? `cannot be read: ${describeError(error)}` : 'is cut short or is not JSON');
  }
  if (Number(file?.version) > SAVED_VERSION)
    throw new UserError(`is from a newer qtm (format ${Number(file?.version)})`);
  const parsed = v.safeParse(v.object({ version: v.picklist([1, SAVED_VERSION]), sessions: v.array(SESSION) }), file);
  if (!parsed.success) throw new UserError(`is damaged at ${v.getDotPath(parsed.issues[0]) ?? 'its start'}`);
  try {
    for (const { windows } of parsed.output.sessions) windows.forEach(layoutOf);
  } catch (error) {
    throw new UserError(`is damaged: ${describeError(error)}`);
  }
  return parsed.output.sessions;
}
