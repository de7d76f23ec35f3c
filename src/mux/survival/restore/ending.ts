/** Whether the end of a pane's program, or of its agent, may be the start of a shutdown. */
import { constants } from 'node:os';
import { isInteractiveShell } from '../../../agents/shells.ts';
import { now } from '../../model/clock.ts';
import { exitStatusOf, type Pane, type PaneExit } from '../../model/state.ts';

/** A program that ends this soon after a key was told to. */
const TYPED_MS = 5000;
const { SIGHUP, SIGTERM, SIGKILL } = constants.signals;
const SHUTDOWN_STATUSES = [SIGHUP, SIGTERM, SIGKILL].map((signal) => 128 + signal);

/** `asked`: the user ended it. `killed`: it ended as a shutdown would end it. `unexplained`: it may have just finished. */
export type Ending = 'asked' | 'killed' | 'unexplained';

function neverEndsByItself({ agent, launch }: Pane): boolean {
  const [command = 'sh', ...args] = launch.command;
  return agent.session !== undefined || isInteractiveShell([...command.split(' '), ...args]);
}

/** Input that prompted the pane's agent, or let it go on, did not tell it to end. */
function gaveWork({ agent: { status } }: Pane, msSinceInput: number): boolean {
  if (!status.departure) return false;
  const { wasAsked, last, since = 0 } = status.departure;
  return !wasAsked || (['working', 'done'].includes(last.state) && now() - since < msSinceInput);
}

/** Without `exit`, the pane's agent has gone and its program lives on. */
export function endingOf(pane: Pane, exit: PaneExit | undefined, msSinceInput: number): Ending {
  const wasTyped = msSinceInput < TYPED_MS && !gaveWork(pane, msSinceInput);
  const status = exit && exitStatusOf(exit);
  // The command that shuts the machine down is typed too, but then its shell does not end well, or is not known to.
  if (wasTyped && (!exit || status === 0)) return 'asked';
  if (!exit) return 'unexplained';
  const hasShutdownStatus = SHUTDOWN_STATUSES.includes(status ?? 0);
  // After `exit`, a shell passes on the status of its last command, which a signal may have ended.
  if (wasTyped) return hasShutdownStatus && exit.kind === 'signal' ? 'killed' : 'unexplained';
  // Shells and agents give various statuses after a signal: zsh gives 1.
  return hasShutdownStatus || status === undefined || neverEndsByItself(pane) ? 'killed' : 'unexplained';
}
