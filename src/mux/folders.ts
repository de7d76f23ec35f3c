/** Where qtm keeps files, by the XDG rules. */
import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { basename, isAbsolute, join } from 'node:path';

function xdgFolder(variable: string, fallback: string): string {
  const given = process.env[variable];
  return join(given && isAbsolute(given) ? given : join(homedir(), fallback), 'qtm');
}

export function defaultConfigFile(): string {
  return join(xdgFolder('XDG_CONFIG_HOME', '.config'), 'qtm.conf');
}

export function userStateFolder(): string {
  return xdgFolder('XDG_STATE_HOME', '.local/state');
}

/** Each socket has a folder of its own. */
export function stateFolder(socketPath: string): string {
  const digest = createHash('sha256').update(socketPath).digest('hex').slice(0, 8);
  return join(userStateFolder(), `${basename(socketPath).replace(/[^\w.-]/g, '_')}-${digest}`);
}

export function withTilde(path: string): string {
  const home = homedir();
  return home !== '/' && `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}
