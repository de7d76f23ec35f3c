/**
 * The parts of a running server that the layers from here up are built on. Nothing takes all of them: each function or class
 * names those that it needs, as `Pick<Core, 'state' | 'panes'>`, and a test passes just those.
 */
import type { Changes } from '../model/changes.ts';
import type { Lifecycle } from '../model/lifecycle.ts';
import type { Reporter } from '../model/reporter.ts';
import type { State } from '../model/state.ts';
import type { Viewers } from '../model/viewers.ts';
import type { Jobs } from './jobs.ts';
import type { Panes } from './panes.ts';

export interface Core {
  readonly state: State;
  readonly socketPath: string;
  readonly lifecycle: Lifecycle;
  readonly changes: Changes;
  readonly reporter: Reporter;
  readonly viewers: Viewers;
  readonly panes: Panes;
  readonly jobs: Jobs;
}
