/** The parts that survival is built on, in a throwaway home, with no socket and no program in any pane. */
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { bindDefaultKeys } from '../../../src/mux/model/keys/defaults.ts';
import { Lifecycle } from '../../../src/mux/model/lifecycle.ts';
import { Reporter } from '../../../src/mux/model/reporter.ts';
import { addSession, draftSession } from '../../../src/mux/model/sessions.ts';
import { createState } from '../../../src/mux/model/state.ts';
import { addWindow, draftPane } from '../../../src/mux/model/windows.ts';
import { Panes } from '../../../src/mux/pane/panes.ts';

export function throwawayHome(): string {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'qtm-')));
  vi.stubEnv('HOME', home);
  vi.stubEnv('QTM_TMPDIR', home);
  vi.stubEnv('XDG_STATE_HOME', join(home, 'state'));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });
  return home;
}

/** Parts with the same `home` and another `startedAt` are those of a later server. */
export function partsIn(home: string, { startedAt = 1 } = {}) {
  const state = createState();
  bindDefaultKeys(state.keyTables);
  const reporter = new Reporter({ path: '', note() {}, fault() {} }, state, new Set());
  const listener = { beforeOutput() {}, drew() {}, resized() {}, foregroundChanged() {}, event() {}, closed() {} };
  const panes = new Panes(state, listener, undefined, reporter, join(home, 'live'));
  return { state, reporter, panes, socketPath: join(home, 'socket'), lifecycle: new Lifecycle(startedAt) };
}

export function openSession({ state, panes }, name: string, { command = [], directory = '/' } = {}) {
  const size = { width: 80, height: 24 };
  const draft = draftSession(state, name, directory);
  const pane = draftPane(state, { command, directory, environment: {} }, size, 1000);
  panes.start(pane, draft, () => {});
  const session = addSession(state, draft, addWindow(state, pane, size, undefined));
  return { session, pane, live: panes.find(pane.id) };
}
