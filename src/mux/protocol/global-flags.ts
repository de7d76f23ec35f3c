/** The flags before the command. What follows them is the server's to parse. */
import { resolve } from 'node:path';
import { UserError } from '../../os/errors.ts';

export interface CommandLine {
  action: 'run' | 'help' | 'version';
  socket: { path?: string; name?: string };
  configFiles: string[];
  hosts: string[];
  /** How many times `-C` was given. */
  control: number;
  argv: string[];
}

/** After `--help`, it asks for every command. It is left in `argv`, as the topic. */
export const ALL_HELP_FLAG = '--all';

/** tmux is told with these that the terminal has UTF-8 and 256 colours. qtm assumes UTF-8, and asks about colours. */
const IGNORED_SWITCHES = 'u2';
/** tmux is told the terminal's features with `-T`. qtm asks the terminal, so it ignores the value. */
const FLAGS_WITH_VALUES = 'SLfT';

function applyValue(line: CommandLine, flag: string, value: string): void {
  if (flag === 'S') line.socket.path = value;
  else if (flag === 'L') line.socket.name = value;
  else if (flag === 'f') line.configFiles.push(resolve(value));
}

function applySwitch(line: CommandLine, flag: string): void {
  if (flag === 'h') line.action = 'help';
  else if (flag === 'V') line.action = 'version';
  else if (flag === 'C') line.control++;
  else if (!IGNORED_SWITCHES.includes(flag)) throw new UserError(`unknown flag -${flag} (see qtm --help)`);
}

/** Reads a word such as `-CLname`. A flag with a value ends it, and may take the next word of `line.argv`. */
function readShortFlags(line: CommandLine, word: string): void {
  for (let at = 1; at < word.length; at++) {
    const flag = word[at];
    if (FLAGS_WITH_VALUES.includes(flag)) {
      const value = word.slice(at + 1) || line.argv.shift();
      if (value === undefined) throw new UserError(`-${flag} expects an argument (see qtm --help)`);
      applyValue(line, flag, value);
      return;
    }
    applySwitch(line, flag);
  }
}

export function parseCommandLine(words: string[]): CommandLine {
  const line: CommandLine = { action: 'run', socket: {}, configFiles: [], hosts: [], control: 0, argv: [...words] };
  while (/^-./.test(line.argv[0] ?? '')) {
    if (line.action === 'help' && line.argv[0] === ALL_HELP_FLAG) break;
    const word = line.argv.shift() as string;
    if (word === '--') break;
    if (word === '--help') line.action = 'help';
    else if (word === '--version') line.action = 'version';
    else if (/^--host(=|$)/.test(word)) line.hosts.push(word.slice('--host='.length) || (line.argv.shift() ?? ''));
    else if (word.startsWith('--')) throw new UserError(`unknown flag ${word} (see qtm --help)`);
    else readShortFlags(line, word);
  }
  return line.argv[0] === 'help' ? { ...line, action: 'help', argv: line.argv.slice(1) } : line;
}

/** The socket that a call of a server's `tmux` shim means. None for a name given with `-L`, which is a real tmux's. */
export function socketAskedOfTmux(
  { socket }: CommandLine,
  { TMUX }: Record<string, string | undefined>,
  shimSocket: string,
): string | undefined {
  if (socket.path !== undefined || socket.name !== undefined) return socket.path;
  // `$TMUX` is a socket's path, a pid and a session. Some tools cut it short, and tmux reads only up to a comma.
  return !TMUX || `${TMUX},`.startsWith(`${shimSocket},`) ? shimSocket : TMUX.split(',')[0];
}
