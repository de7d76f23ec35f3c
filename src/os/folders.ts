/** Where qtm keeps files, by the XDG rules. */
import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';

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
  // FNV-1a: hooks load this file, and `node:crypto` would cost each of them several milliseconds.
  const hash = Buffer.from(socketPath).reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5);
  const digest = (hash >>> 0).toString(16).padStart(8, '0');
  return join(userStateFolder(), `${basename(socketPath).replace(/[^\w.-]/g, '_')}-${digest}`);
}

export function withTilde(path: string): string {
  const home = homedir();
  return home !== '/' && isWithin(path, home) ? `~${path.slice(home.length)}` : path;
}

/** In a server's state folder while it runs: the path of its socket, for hooks that have no pane's variables. */
export const SOCKET_RECORD = 'socket';

let bundleFolder: string | undefined;

/** Every bundle is started from the folder that holds them all, or through `bin`. An upgrade may delete it later. */
function bundle(name: string): string {
  bundleFolder ??= join(dirname(realpathSync(process.argv[1])), '../dist');
  return join(bundleFolder, name);
}

export function cliScript(): string {
  return bundle('cli.cjs');
}

export function serverScript(): string {
  return bundle('server.cjs');
}

export function installerScript(): string {
  return bundle('installer.cjs');
}

export function transcriptReaderScript(): string {
  return bundle('transcript-reader.cjs');
}

export function worktreeFilesScript(): string {
  return bundle('worktree-files.cjs');
}

export function worktreeSetupScript(): string {
  return bundle('../libexec/worktree-setup');
}

export function highlighterScript(): string {
  return bundle('highlighter.cjs');
}

export function imageCodecScript(): string {
  return bundle('image-codec.cjs');
}

export function imageDecoderFile(format: 'png' | 'jpeg'): string {
  return bundle(`image-${format}.wasm`);
}

export function demoOwnerScript(): string {
  return bundle('demo-owner.cjs');
}

export function standInScript(): string {
  return bundle('../libexec/stand-in');
}

export function sshShellScript(): string {
  return bundle('../libexec/ssh-shell');
}

/** A folder is within itself. Only the text is compared, so no link is followed. */
export function isWithin(path: string, folder: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}
