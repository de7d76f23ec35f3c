/** The state as JSON, with ids in place of references. Fields that are plain data pass through untouched. */

import type { Statement } from '../../agents/status/pane-status.ts';
import type { Options, OptionValue } from '../model/options/store.ts';
import { createState, type Pane, type Session, type State, type Window } from '../model/state.ts';
import type { CheckpointFiles } from './checkpoint-files.ts';
import { migrateStructure } from './checkpoint-migration.ts';
import { storableLaunch } from './restore/storable-launch.ts';

const STRUCTURE = 'structure';
const SETTINGS = 'settings';
const BUFFER = 'buffer-';

/** What the server knows beside the state. */
export interface ServerFacts {
  startedAt: number;
  startDirectory: string;
  usesHooks: boolean;
  messages: { at: number; text: string }[];
}

const idOf = ({ id }: { id: number }): number => id;

function structureOf(state: State) {
  return {
    nextId: state.nextId,
    markedPane: state.markedPane?.id,
    buffers: [...state.buffers.values()].map(({ data: _, ...buffer }) => buffer),
    panes: [...state.panes.values()].map(({ window: _, options, agent, ...pane }) => ({
      ...pane,
      launch: storableLaunch(pane.launch),
      options: [...options.values],
      agent: { ...agent, status: { ...agent.status, records: [...agent.status.records] as [string, Statement][] } },
    })),
    windows: [...state.windows.values()].map((window) => ({
      ...window,
      panes: window.panes.map(idOf),
      active: window.active.id,
      recent: window.recent.map(idOf),
      options: [...window.options.values],
    })),
    sessions: [...state.sessions.values()].map((session) => ({
      ...session,
      links: session.links.map((link) => ({ ...link, window: link.window.id })),
      current: session.current.index,
      recent: session.recent.map(({ index }) => index),
      environment: [...session.environment],
      options: [...session.options.values],
    })),
  };
}

function settingsOf(state: State, facts: ServerFacts) {
  return {
    facts,
    options: [...state.options.values],
    sessionDefaults: [...state.sessionDefaults.values],
    windowDefaults: [...state.windowDefaults.values],
    environment: [...state.environment],
    hiddenVariables: [...state.hiddenVariables],
    promptHistory: [...state.promptHistory],
    keyTables: [...state.keyTables].map(([name, table]) => [name, [...table]] as const),
  };
}

export async function writeStructure(files: CheckpointFiles, state: State, facts: ServerFacts): Promise<void> {
  const structure = JSON.stringify(structureOf(state));
  const buffers = new Map([...state.buffers.values()].map(({ createdAt, data }) => [BUFFER + createdAt, data]));
  // The structure goes first: on a disk that is nearly full, it matters most.
  await Promise.all([
    files.write(STRUCTURE, () => structure, structure),
    files.writeJson(SETTINGS, settingsOf(state, facts)),
  ]);
  await files.remove((name) => name.startsWith(BUFFER) && !buffers.has(name));
  for (const [name, data] of buffers) await files.write(name, () => data);
}

/** JSON has null where an array has a gap. */
function optionsFrom(values: [string, OptionValue][], parent?: Options): Options {
  for (const [, value] of values)
    if (Array.isArray(value)) for (const [at, item] of value.entries()) if (item === null) delete value[at];
  return { values: new Map(values), parent };
}

function known<Item>(item: Item | undefined): Item {
  if (item === undefined) throw new Error('the checkpoint refers to something that it does not hold');
  return item;
}

/** `lost` hears of a buffer that cannot be read, which costs only that buffer. */
export function readStructure(
  files: CheckpointFiles,
  lost: (error: unknown) => void,
): { state: State; facts: ServerFacts } {
  const { body, version } = files.readVersioned(STRUCTURE);
  const structure: ReturnType<typeof structureOf> = JSON.parse(body.toString());
  migrateStructure(structure, version);
  const settings = files.readJson<ReturnType<typeof settingsOf>>(SETTINGS);
  const state: State = {
    ...createState(),
    nextId: structure.nextId,
    options: optionsFrom(settings.options),
    sessionDefaults: optionsFrom(settings.sessionDefaults),
    windowDefaults: optionsFrom(settings.windowDefaults),
    environment: new Map(settings.environment),
    hiddenVariables: new Set(settings.hiddenVariables),
    promptHistory: new Map(settings.promptHistory),
    keyTables: new Map(settings.keyTables.map(([name, table]) => [name, new Map(table)])),
  };
  for (const { options, agent, ...pane } of structure.panes) {
    state.panes.set(pane.id, {
      ...pane,
      options: optionsFrom(options, state.windowDefaults),
      agent: { ...agent, status: { ...agent.status, records: new Map(agent.status.records) } },
    });
  }
  const paneWith = (id: number): Pane => known(state.panes.get(id));
  for (const saved of structure.windows) {
    const window: Window = {
      ...saved,
      panes: saved.panes.map(paneWith),
      active: paneWith(saved.active),
      recent: saved.recent.map(paneWith),
      options: optionsFrom(saved.options, state.windowDefaults),
    };
    for (const pane of window.panes) Object.assign(pane, { window }).options.parent = window.options;
    state.windows.set(window.id, window);
  }
  for (const saved of structure.sessions) {
    const links = saved.links.map((link) => ({ ...link, window: known(state.windows.get(link.window)) }));
    const linkWith = (index: number): Session['current'] => known(links.find((link) => link.index === index));
    state.sessions.set(saved.id, {
      ...saved,
      links,
      current: linkWith(saved.current),
      recent: saved.recent.map(linkWith),
      environment: new Map(saved.environment),
      options: optionsFrom(saved.options, state.sessionDefaults),
    });
  }
  state.markedPane = state.panes.get(structure.markedPane ?? -1);
  for (const buffer of structure.buffers) {
    try {
      state.buffers.set(buffer.name, { ...buffer, data: files.read(BUFFER + buffer.createdAt) });
    } catch (error) {
      lost(error);
    }
  }
  return { state, facts: settings.facts };
}
