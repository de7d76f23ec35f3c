/** The job in a pane's foreground, looked up at most once between two calls of `expire`. */
import { basename } from 'node:path';
import type { Speaker } from '../../agents/pane-status.ts';
import type { Pane } from '../model/state.ts';
import { commandLinesOf, foregroundGroup } from '../pane/processes.ts';

/** Without /proc every look at the processes starts `ps`, so an answer is kept for a while. */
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
  private known: { group: number | undefined; at: number; commandLines?: string[][] } | undefined;

  constructor(private readonly pane: Pane) {}

  expire(): void {
    if (this.known && (MIN_AGE_MS === 0 || Date.now() - this.known.at >= MIN_AGE_MS)) this.known = undefined;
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
    this.known ??= { group: foregroundGroup(this.pane.pid), at: Date.now() };
    return this.known;
  }
}
