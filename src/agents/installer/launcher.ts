/**
 * The one script that every installed hook calls. Agents' settings name only this, so they never change when Node or
 * qtm does; each server that starts points it at itself.
 */

import { join } from 'node:path';
import { cliScript, userStateFolder } from '../../os/folders.ts';
import { readEnd } from '../../os/path-lookups.ts';
import { shellQuoted } from '../../os/shell-text.ts';
import { writeStateFile } from '../../os/state-files.ts';
import type { AgentDescriptor, HookCommand, Layer } from '../descriptors/descriptor.ts';
import { DAEMON_FLAG } from './hook-flags.ts';

export function launcherPath(): string {
  return join(userStateFolder(), 'hook');
}

export function launcherText(): string {
  const [node, cli] = [process.execPath, cliScript()].map(shellQuoted);
  return `#!/bin/sh
# Written by qtm. Coding agents call this from their hooks.
[ -n "$QTM" ] || [ "$1" = ${DAEMON_FLAG} ] || exit 0
unset NODE_OPTIONS
exec 2>/dev/null
if [ -f ${cli} ]; then
  [ -x ${node} ] && exec ${node} ${cli} hook "$@"
  command -v node >/dev/null && exec node ${cli} hook "$@"
fi
qtm hook "$@"
exit 0
`;
}

/** Points the launcher at this qtm, if there is a launcher. */
export async function refreshLauncher(): Promise<void> {
  const text = launcherText();
  const found = await readEnd(launcherPath(), 'head', Buffer.byteLength(text) + 1);
  if (found && found.toString() !== text) await writeStateFile(launcherPath(), text, { mode: 0o700, isDurable: true });
}

export function hookCommand({ id, hooks }: AgentDescriptor, layer: Layer): HookCommand {
  const argv = [launcherPath(), ...(hooks?.runInDaemon ? [DAEMON_FLAG] : []), id, layer];
  return {
    argv,
    shell: (event) => `test -x ${shellQuoted(argv[0])} && exec ${[...argv, event].map(shellQuoted).join(' ')}; exit 0`,
  };
}
