/** What landing work needs from the server. */
import type { ChildProcess } from 'node:child_process';
import type { ChildOptions } from '../../os/children.ts';
import type { Git } from '../git.ts';

export interface LandingTools {
  git: Git;
  spawn(file: string, args: string[], options: ChildOptions): ChildProcess;
  /** Holds a record of each merge that is under way. It belongs to one line of servers. */
  mergesFolder: string;
}
