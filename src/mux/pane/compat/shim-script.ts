/**
 * The text of the `tmux` shim. Starting Node takes many times as long as tmux takes to answer, so the shim first asks
 * the server with the shell's builtins alone. `server/shim-calls` is the other side.
 *
 * 1. It opens a numbered FIFO to read from, and claims that number by creating `NUMBER.call` with its request.
 * 2. It writes the number to the FIFO `wake`.
 * 3. The server writes `taken` before it runs anything. After any other line, or none, the shim starts Node.
 * 4. The server's next lines are shell code. The last prints the command's output and exits with its status.
 *
 * Only the server holds a numbered FIFO open for writing, so a read from it ends when the server does.
 */

import { dirname } from 'node:path';
import { shellQuoted } from '../../../os/shell-text.ts';
import { SERVER_LOST } from '../../protocol/exit-statuses.ts';
import { SHIM_SOCKET_VARIABLE, shimCallsFolder } from '../../protocol/socket-path.ts';

/** More calls than this at one time start Node. */
export const SHIM_SLOTS = 16;
/** Names the folder of the present server's FIFOs. Each server has its own, so that no call can straddle two. */
export const CURRENT_FILE = 'current';
export const WAKE_FIFO = 'wake';
export const TAKEN = 'taken';
/** The shim's standard error, while descriptor 2 swallows the shell's own complaints. */
export const ERROR_FD = 7;
export const REQUEST_END = 'end';
/** All that commands which run this way read of their caller's environment. */
export const PASSED_VARIABLES = ['QTM', 'QTM_PANE', 'TMUX', 'TMUX_PANE', 'PATH'] as const;

export function shimScript(socketPath: string, cli: string[]): string {
  const calls = shimCallsFolder(socketPath);
  const privateFolder = shellQuoted(dirname(calls));
  const variables = PASSED_VARIABLES.map((name) => `"\${${name}-}"`).join(' ');
  const slots = Array.from({ length: SHIM_SLOTS }, (_, slot) => slot).join(' ');
  return `#!/bin/sh
# Written by qtm. Asks its server to run a tmux command.
qtm_call() {
  { pwd -P; printf '%s\\0' '' $$ $PPID ${variables} $# "$@" ${REQUEST_END}; } >"$qtm_slot.call" || return 1
  echo $qtm_number 1<>"$qtm_folder/${WAKE_FIFO}"
  read -r qtm_reply <&9 && [ "$qtm_reply" = ${TAKEN} ] || return 0
  trap '' PIPE
  qtm_loss='${SERVER_LOST}'
  while read -r qtm_reply <&9; do eval "$qtm_reply"; done
  echo "$qtm_loss" >&${ERROR_FD}
  exit 1
}
set -C
qtm_folder=${shellQuoted(calls)}
if [ -O ${privateFolder} ] && [ ! -L ${privateFolder} ] && read -r qtm_reply <"$qtm_folder/${CURRENT_FILE}"; then
  qtm_folder=$qtm_folder/$qtm_reply
  for qtm_number in ${slots}; do
    qtm_slot=$qtm_folder/$qtm_number
    [ -p "$qtm_slot" ] || break
    # Opening it for writing too, for a moment, keeps the other opening from waiting for a server that is dead.
    [ ! -e "$qtm_slot.call" ] && qtm_call "$@" 8<>"$qtm_slot" 9<"$qtm_slot" 8<&- && break
  done
fi ${ERROR_FD}>&2 2>/dev/null
${SHIM_SOCKET_VARIABLE}=${shellQuoted(socketPath)} exec ${cli.map(shellQuoted).join(' ')} "$@"
`;
}
