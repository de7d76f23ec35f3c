/** Writes the state to the files `structure` and `settings` and a file for each paste buffer, and reads it back. */

import { UserError } from '../../os/errors.ts';
import type { KeyTables } from '../model/keys/bindings.ts';
import { applyKeyChanges, keyChangesOf } from '../model/keys/changes.ts';
import { bindDefaultKeys } from '../model/keys/defaults.ts';
import type { Options, OptionValue } from '../model/options/store.ts';
import type { Pane, Session, State, Window, WindowLink } from '../model/state.ts';
import type { CheckpointFiles } from './checkpoint-files.ts';
import { SETTINGS_FROM_1, STRUCTURE_FROM_1 } from './checkpoint-migration.ts';
import {
  type CheckpointedState,
  type Fields,
  SETTINGS,
  type ServerFacts,
  STRUCTURE,
  type StoredOptions,
  type StoredPane,
  type StoredSettings,
  type StoredStructure,
} from './checkpoint-schema.ts';
import { storableLaunch } from './restore/storable-launch.ts';

export type { ServerFacts };

const STRUCTURE_FILE = 'structure';
const SETTINGS_FILE = 'settings';
const BUFFER_PREFIX = 'buffer-';

const idOf = ({ id }: { id: number }): number => id;

function storedPane({ window: _, launch, options, agent, ...pane }: Pane): StoredPane {
  return {
    ...pane,
    launch: storableLaunch(launch),
    options: [...options.values],
    agent: { ...agent, status: { ...agent.status, records: [...agent.status.records] } },
  };
}

function structureOf(state: State): StoredStructure {
  return {
    nextId: state.nextId,
    markedPane: state.markedPane?.id,
    isSidebarPinned: state.isSidebarPinned,
    outerTerminal: state.outerTerminal,
    drafts: [...state.drafts],
    buffers: [...state.buffers.values()].map(({ data: _, ...buffer }) => buffer),
    channels: [...state.channels],
    panes: [...state.panes.values()].map(storedPane),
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
  } satisfies Fields<StoredStructure>;
}

function settingsOf(state: State, facts: ServerFacts): StoredSettings {
  return {
    facts,
    options: [...state.options.values],
    sessionDefaults: [...state.sessionDefaults.values],
    windowDefaults: [...state.windowDefaults.values],
    environment: [...state.environment],
    hiddenVariables: [...state.hiddenVariables],
    promptHistory: [...state.promptHistory],
    keyTables: keyChangesOf(state.keyTables),
  } satisfies Fields<StoredSettings>;
}

export async function writeStructure(files: CheckpointFiles, state: State, facts: ServerFacts): Promise<void> {
  const buffers = new Map([...state.buffers.values()].map(({ createdAt, data }) => [BUFFER_PREFIX + createdAt, data]));
  // Buffers go last: on a disk that is nearly full, they matter least.
  await Promise.all([
    files.writeJson(STRUCTURE_FILE, structureOf(state)),
    files.writeJson(SETTINGS_FILE, settingsOf(state, facts)),
  ]);
  await files.remove((name) => name.startsWith(BUFFER_PREFIX) && !buffers.has(name));
  for (const [name, data] of buffers) await files.write(name, () => data);
}

function withGaps(items: (string | null)[]): string[] {
  const sparse: string[] = [];
  for (const [at, item] of items.entries()) if (item !== null) sparse[at] = item;
  return sparse;
}

function optionsFrom(stored: StoredOptions, parent?: Options): Options {
  const values = stored.map(([name, value]): [string, OptionValue] => [
    name,
    Array.isArray(value) ? withGaps(value) : value,
  ]);
  return { values: new Map(values), parent };
}

function paneFrom({ options, agent, ...pane }: StoredPane, windowDefaults: Options): Pane {
  return {
    ...pane,
    options: optionsFrom(options, windowDefaults),
    agent: { ...agent, status: { ...agent.status, records: new Map(agent.status.records) } },
  };
}

/** Puts references back in place of ids. `path` is the file that is blamed for an id that nothing has. */
function stateFrom(structure: StoredStructure, settings: StoredSettings, path: string): State {
  const found = <Item>(item: Item | undefined, place: string): Item => {
    if (item === undefined) throw new UserError(`${path} is damaged at ${place}`);
    return item;
  };
  const sessionDefaults = optionsFrom(settings.sessionDefaults);
  const windowDefaults = optionsFrom(settings.windowDefaults);
  const panes = new Map(structure.panes.map((stored) => [stored.id, paneFrom(stored, windowDefaults)]));

  const windows = new Map<number, Window>();
  for (const [at, stored] of structure.windows.entries()) {
    const paneWith = (id: number): Pane => found(panes.get(id), `windows.${at}`);
    const window: Window = {
      ...stored,
      panes: stored.panes.map(paneWith),
      active: paneWith(stored.active),
      recent: stored.recent.map(paneWith),
      options: optionsFrom(stored.options, windowDefaults),
    };
    for (const pane of window.panes) {
      pane.window = window;
      pane.options.parent = window.options;
    }
    windows.set(window.id, window);
  }

  const sessions = new Map<number, Session>();
  for (const [at, stored] of structure.sessions.entries()) {
    const place = `sessions.${at}`;
    const links = stored.links.map((link) => ({ ...link, window: found(windows.get(link.window), place) }));
    const linkWith = (index: number): WindowLink =>
      found(
        links.find((link) => link.index === index),
        place,
      );
    sessions.set(stored.id, {
      ...stored,
      links,
      current: linkWith(stored.current),
      recent: stored.recent.map(linkWith),
      environment: new Map(stored.environment),
      options: optionsFrom(stored.options, sessionDefaults),
    });
  }

  const keyTables: KeyTables = new Map();
  bindDefaultKeys(keyTables);
  applyKeyChanges(keyTables, settings.keyTables);
  return {
    sessions,
    windows,
    panes,
    nextId: structure.nextId,
    markedPane: structure.markedPane === undefined ? undefined : panes.get(structure.markedPane),
    isSidebarPinned: structure.isSidebarPinned,
    outerTerminal: structure.outerTerminal,
    drafts: new Map(structure.drafts),
    buffers: new Map(),
    channels: new Map(structure.channels),
    options: optionsFrom(settings.options),
    sessionDefaults,
    windowDefaults,
    environment: new Map(settings.environment),
    hiddenVariables: new Set(settings.hiddenVariables),
    promptHistory: new Map(settings.promptHistory),
    keyTables,
  } satisfies Fields<CheckpointedState>;
}

/** Throws if either JSON file cannot be used. A buffer that cannot be read goes to `lost`, and costs only itself. */
export function readStructure(
  files: CheckpointFiles,
  lost: (error: unknown) => void,
): { state: State; facts: ServerFacts } {
  // The two can differ in version, if a server died while it first wrote them.
  const structure = files.readJson<StoredStructure>(STRUCTURE_FILE, { 1: STRUCTURE_FROM_1, 2: STRUCTURE });
  const settings = files.readJson<StoredSettings>(SETTINGS_FILE, { 1: SETTINGS_FROM_1, 2: SETTINGS });
  const state = stateFrom(structure, settings, files.pathOf(STRUCTURE_FILE));
  for (const buffer of structure.buffers) {
    try {
      state.buffers.set(buffer.name, { ...buffer, data: files.read(BUFFER_PREFIX + buffer.createdAt) });
    } catch (error) {
      lost(error);
    }
  }
  return { state, facts: settings.facts };
}
