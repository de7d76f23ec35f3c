/** The job in a pane's foreground, looked up at most once between two calls of `expire`. */

import { basename } from 'node:path';
import type { Speaker } from '../../agents/pane-status.ts';
import { monotonicMs } from '../../os/clock.ts';
import type { Pane } from '../model/state.ts';
import { commandLinesOf, foregroundGroup } from '../pane/processes.ts';

/** Without /proc every look starts `ps`, so output alone does not expire an answer this young. */
const MIN_AGE_MS = process.platform === 'linux' ? 0 : 100;
const SHELLS = /^-?((a|ba|c|da|fi|k|mk|tc|xon|ya|z)?sh|nu|elvish|pwsh)$/;

/** A shell with no script and no command. */
export function isInteractiveShell([program = '', ...args]: string[]): boolean {
  return (
    SHELLS.test(basename(program)) &&
    args.every((word, at) => word.startsWith('-') || /^--(rcfile|init-file)$/.test(args[at - 1]))
  );
}

export class Foreground {
  private known: { group: number | undefined; at: number; isDoubtful?: true; commandLines?: string[][] } | undefined;

  constructor(private readonly pane: Pane) {}

  expire(): void {
    this.known = undefined;
  }

  expireOnOutput(): void {
    if (this.known && MIN_AGE_MS > 0 && monotonicMs() - this.known.at < MIN_AGE_MS) this.known.isDoubtful = true;
    else this.expire();
  }

  /** Who is speaking. An answer from before this output will do only for a job that `isReporting` already. */
  reporter(isReporting: (speaker: Speaker) => boolean): Speaker | undefined {
    const { known } = this;
    if (known?.isDoubtful && !(known.group && isReporting(-known.group))) this.expire();
    return this.speaker();
  }

  speaker(): Speaker | undefined {
    const { group } = this.look();
    return group && -group;
  }

  commandLines(): string[][] {
    const known = this.look();
    known.commandLines ??= known.group ? commandLinesOf(known.group, this.pane.pid) : [];
    return known.commandLines;
  }

  private look(): NonNullable<Foreground['known']> {
    this.known ??= { group: foregroundGroup(this.pane.pid), at: monotonicMs() };
    return this.known;
  }
}
