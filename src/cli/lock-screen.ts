/** Runs `lock-command` on the terminal, which the client has given back for that long. */
import { spawn } from 'node:child_process';
import { describeError } from '../os/errors.ts';
import { outputFd } from './outer-tty.ts';

/** The command gets an empty screen, with nothing to scroll back to. */
const COVER = String.raw`printf '\033[?1049h\033[H\033[2J\033[3J'`;

/** Resolves when the command has ended, with what went wrong if it failed. */
export function runLockCommand(command: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    // Nothing would continue a command that Ctrl+Z had stopped.
    spawn('/bin/sh', ['-c', `trap '' TSTP; ${COVER}\n${command}`], { stdio: [0, outputFd(), outputFd()] })
      .on('error', (error) => resolve(describeError(error)))
      .on('exit', (status, signal) => resolve(status === 0 ? undefined : (signal ?? `status ${status}`)));
  });
}
