/** The system's own clipboard programs: which of them reach the user from a given environment, and how each takes text. */
import type { ChildProcess } from 'node:child_process';
import { type ChildOptions, killGroup, NOT_FOUND_STATUS } from './children.ts';

/** These programs return at once, and leave a child to hold the text. One that does not has lost its display. */
const MAX_CLIPBOARD_PROGRAM_MS = 5000;

export type Environment = Record<string, string>;
export type Spawn = (file: string, args: string[], options: ChildOptions) => ChildProcess;

/** `primary` is the selection that a middle click pastes. */
export type Selection = 'clipboard' | 'primary';

export interface ClipboardProgram {
  name: string;
  reachesUser(environment: Environment): boolean;
  /** The arguments with which it copies its standard input, for each selection that it has. */
  copyArguments: Partial<Record<Selection, string[]>>;
  environment?: Environment;
  /** For a program that does not read UTF-8. */
  encode?(text: Uint8Array): Uint8Array;
}

/** The desktop of this machine, if it has one, is then not the user's. */
function isOverSsh({ SSH_CONNECTION, SSH_CLIENT, SSH_TTY }: Environment): boolean {
  return Boolean(SSH_CONNECTION || SSH_CLIENT || SSH_TTY);
}

export function isOnMac(environment: Environment): boolean {
  return !isOverSsh(environment) && (process.platform === 'darwin' || environment.TERM_PROGRAM === 'Apple_Terminal');
}

export function isOnWayland(environment: Environment): boolean {
  return !isOverSsh(environment) && Boolean(environment.WAYLAND_DISPLAY);
}

export function isOnWsl(environment: Environment): boolean {
  return !isOverSsh(environment) && Boolean(environment.WSL_DISTRO_NAME || environment.WSL_INTEROP);
}

/** A display that ssh forwards names a host, as in `localhost:10.0`. */
export function hasUsersDisplay(environment: Environment): boolean {
  const { DISPLAY = '' } = environment;
  return isOverSsh(environment) ? /^(?!unix:)[^:/]+:\d/.test(DISPLAY) : DISPLAY !== '';
}

/** Without a console's code page in the way, clip.exe reads only ASCII and UTF-16. */
function asWindowsText(text: Uint8Array): Uint8Array {
  return text.every((byte) => byte < 0x80) ? text : Buffer.from(Buffer.from(text).toString(), 'utf16le');
}

/** Left to itself, wl-copy guesses a type from the content, and would offer the source of an SVG as an image. */
const AS_PLAIN_TEXT = ['--type', 'text/plain;charset=utf-8'];

/** In order of preference. */
const PROGRAMS: readonly ClipboardProgram[] = [
  {
    name: 'pbcopy',
    reachesUser: isOnMac,
    copyArguments: { clipboard: [] },
    // It decodes its input by the locale.
    environment: { LC_ALL: 'en_US.UTF-8' },
  },
  {
    name: 'wl-copy',
    reachesUser: isOnWayland,
    copyArguments: { clipboard: AS_PLAIN_TEXT, primary: ['--primary', ...AS_PLAIN_TEXT] },
  },
  {
    name: 'xclip',
    reachesUser: hasUsersDisplay,
    copyArguments: { clipboard: ['-selection', 'clipboard', '-in'], primary: ['-selection', 'primary', '-in'] },
  },
  {
    name: 'xsel',
    reachesUser: hasUsersDisplay,
    copyArguments: { clipboard: ['--clipboard', '--input'], primary: ['--primary', '--input'] },
  },
  {
    name: 'clip.exe',
    reachesUser: isOnWsl,
    copyArguments: { clipboard: [] },
    encode: asWindowsText,
  },
];

/** Those worth trying for a user whose terminal has this environment. They may not be installed. */
export function clipboardProgramsFor(environment: Environment): ClipboardProgram[] {
  return PROGRAMS.filter((program) => program.reachesUser(environment));
}

export type CopyResult = { isCopied: true } | { isCopied: false; reason: string };

/** Tries each program until one takes the text, which is UTF-8. */
export async function copyWithProgram(
  text: Uint8Array,
  selection: Selection,
  environment: Environment,
  spawn: Spawn,
): Promise<CopyResult> {
  const missing: string[] = [];
  const failures: string[] = [];
  for (const program of clipboardProgramsFor(environment)) {
    const args = program.copyArguments[selection];
    if (!args) continue;
    const env = { ...environment, ...program.environment };
    const child = spawn(program.name, args, { env, detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
    const status = await feed(child, program.encode?.(text) ?? text);
    if (status === 0) return { isCopied: true };
    if (status === NOT_FOUND_STATUS) missing.push(program.name);
    else failures.push(`${program.name} ${status === undefined ? 'did not finish' : `returned ${status}`}`);
  }
  const absence = missing.length > 0 ? `found no ${missing.join(' or ')}` : 'the terminal has no OSC 52';
  return { isCopied: false, reason: failures[0] ?? absence };
}

/** Gives the child's exit status, if it exits by itself. */
function feed(child: ChildProcess, input: Uint8Array): Promise<number | undefined> {
  child.stdin?.on('error', () => {}).end(input);
  const timer = setTimeout(() => killGroup(child), MAX_CLIPBOARD_PROGRAM_MS);
  return new Promise<number | undefined>((resolve) => {
    child.on('error', () => resolve(undefined)).on('exit', (status) => resolve(status ?? undefined));
  }).finally(() => clearTimeout(timer));
}
