/** Reads what `ps` and `lsof` print, on macOS and on Linux. */
import { DELETED_MARK } from './deleted-mark.ts';
import { type ProcessInfo, stateOf } from './table.ts';

export const PS_COLUMNS = ['pid', 'ppid', 'pgid', 'tty', 'tpgid', 'stat', 'ucomm', 'lstart', 'args'];

/** The name may hold spaces, so it ends at the start time, which is as in `Tue Dec  1 06:01:16 2026`. */
const PS_LINE =
  /^ *(\d+) +(\d+) +(\d+) +(\S+) +(-?\d+) +(\S)\S* (.{0,64}?) (\w{3} \w{3} [ \d]\d \d\d:\d\d:\d\d \d{4})(.*)$/s;

export interface ListedProcess extends ProcessInfo {
  startTime: string;
}

/** `ps` splits a path at its spaces. The system's name for the program shows where such a path ends. */
function programOf(words: string[], name: string): string {
  const last = words.findIndex((word) => word.endsWith(`/${name}`));
  const isOnePath =
    last > 0 && words[0].startsWith('/') && !words.slice(1, last + 1).some((word) => /^[-./]/.test(word));
  return isOnePath ? words.slice(0, last + 1).join(' ') : words[0];
}

export function parsePs(text: string): ListedProcess[] {
  return text.split('\n').flatMap((line) => {
    const match = PS_LINE.exec(line);
    if (!match) return [];
    const [, pid, parent, group, terminal, foreground, state, name, startTime, commandLine] = match;
    const words = commandLine.trim().split(/ +/);
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      terminal: terminal.startsWith('?') ? undefined : terminal,
      foreground: Number(foreground),
      state: stateOf(state),
      startedAt: Date.parse(startTime),
      startTime,
      childUsage: undefined,
      name: name.trim(),
      words,
      program: programOf(words, name.trim()),
      isStarting: false,
    };
  });
}

const LSOF_ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', '\\': '\\' };

/** In the C locale, `lsof` prints each byte that is not plain ASCII as an escape. */
function unescaped(name: string): string {
  const bytes = name.replace(/\\(x[\da-f]{2}|[bfnrt\\])/g, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : LSOF_ESCAPES[code],
  );
  return Buffer.from(bytes, 'latin1').toString();
}

/** `lsof -Fpn` prints a line `pPID` for each process, and then a line `nPATH`. */
export function parseLsof(text: string): Map<number, string> {
  const directories = new Map<number, string>();
  let pid = 0;
  for (const line of text.split('\n')) {
    if (line.startsWith('p')) pid = Number(line.slice(1));
    // On Linux, the directory of another user's process is given as the link that could not be read.
    else if (line.startsWith('n/') && !line.startsWith(`n/proc/${pid}/cwd`))
      directories.set(pid, unescaped(line.slice(1)).replace(DELETED_MARK, ''));
  }
  return directories;
}
