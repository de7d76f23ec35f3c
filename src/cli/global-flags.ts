/** The flags before the command. What follows them is the server's to parse. */
import { resolve } from 'node:path';
import { UserError } from '../os/errors.ts';

export interface CommandLine {
  action: 'run' | 'help' | 'version';
  socket: { path?: string; name?: string };
  configFiles: string[];
  hosts: string[];
  /** How many times `-C` was given. */
  control: number;
  argv: string[];
}

const VALUE_FLAGS: Record<string, (line: CommandLine, value: string) => unknown> = {
  S: (line, path) => Object.assign(line.socket, { path }),
  L: (line, name) => Object.assign(line.socket, { name }),
  // tmux is told the terminal's features with this, and qtm asks.
  T: () => {},
  f: (line, file) => line.configFiles.push(resolve(file)),
};

/** With these tmux is told that the terminal has UTF-8 and 256 colours. qtm assumes the one and asks about the other. */
const TMUX_HABIT_FLAGS = 'u2';

/** Elsewhere a later `--help` may belong to the program that a pane is to run. */
const TWO_WORD_FAMILIES = ['agent', 'worktree', 'events', 'integrations'];

function readCluster(line: CommandLine, cluster: string): void {
  for (let at = 1; at < cluster.length; at++) {
    const flag = cluster[at];
    if (flag in VALUE_FLAGS) {
      const value = cluster.slice(at + 1) || line.argv.shift();
      if (value === undefined) throw new UserError(`-${flag} expects an argument (see qtm --help)`);
      VALUE_FLAGS[flag](line, value);
      return;
    }
    if (flag === 'h') line.action = 'help';
    else if (flag === 'C') line.control++;
    else if (flag === 'V') line.action = 'version';
    else if (!TMUX_HABIT_FLAGS.includes(flag)) throw new UserError(`unknown flag -${flag} (see qtm --help)`);
  }
}

export function parseCommandLine(words: string[]): CommandLine {
  const line: CommandLine = { action: 'run', socket: {}, configFiles: [], hosts: [], control: 0, argv: [...words] };
  while (/^-./.test(line.argv[0] ?? '')) {
    const word = line.argv.shift() as string;
    if (word === '--') break;
    if (word === '--help') line.action = 'help';
    else if (word === '--version') line.action = 'version';
    else if (/^--host(=|$)/.test(word)) line.hosts.push(word.slice('--host='.length) || (line.argv.shift() ?? ''));
    else if (word.startsWith('--')) throw new UserError(`unknown flag ${word} (see qtm --help)`);
    else readCluster(line, word);
  }
  if (line.argv[0] === 'help') return { ...line, action: 'help', argv: line.argv.slice(1) };
  const helpAt = line.argv.indexOf('--help');
  const asksForHelp = helpAt === 1 || (helpAt === 2 && TWO_WORD_FAMILIES.includes(line.argv[0]));
  return asksForHelp ? { ...line, action: 'help', argv: line.argv.slice(0, helpAt) } : line;
}
