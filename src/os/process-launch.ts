/** How a running process was started. Each answer is undefined if the process has gone, or may not be looked at. */
import { execFileSync } from 'node:child_process';
import { readFileSync, readlinkSync } from 'node:fs';

const HAS_PROC = process.platform === 'linux';
const PS_TIMEOUT_MS = 1000;

function orUndefined<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function procStrings(pid: number, file: string): string[] {
  return readFileSync(`/proc/${pid}/${file}`, 'utf8').replace(/\0$/, '').split('\0');
}

function psCommand(pid: number, ...flags: string[]): string {
  const args = [...flags, '-ww', '-o', 'args=', '-p', String(pid)];
  return execFileSync('/bin/ps', args, { encoding: 'utf8', timeout: PS_TIMEOUT_MS, stdio: 'pipe' }).trim();
}

/** Empty words are kept. `ps` joins words with spaces, so without /proc the quoting is lost. */
export function launchWordsOf(pid: number): { words: string[]; lostQuoting: boolean } | undefined {
  return orUndefined(() => ({
    words: HAS_PROC ? procStrings(pid, 'cmdline') : psCommand(pid).split(' '),
    lostQuoting: !HAS_PROC,
  }));
}

/** The variables that it was started with. `ps` prints them after the command line, with spaces between them. */
export function environmentOf(pid: number): Record<string, string> | undefined {
  const entries = orUndefined(() => {
    if (HAS_PROC) return procStrings(pid, 'environ');
    const withEnvironment = psCommand(pid, process.platform === 'darwin' ? '-E' : 'e');
    return withEnvironment
      .slice(psCommand(pid).length)
      .trim()
      .split(/ (?=[A-Za-z_]\w*=)/);
  });
  const pairs = (entries ?? []).flatMap((entry) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(entry) ?? [];
    return name ? [[name, value]] : [];
  });
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}

/** Whether it has other users or another network than this process, as under `unshare`. Only Linux can tell. */
export function isInOtherNamespace(pid: number): boolean | undefined {
  return orUndefined(() =>
    ['user', 'net'].some((kind) => readlinkSync(`/proc/${pid}/ns/${kind}`) !== readlinkSync(`/proc/self/ns/${kind}`)),
  );
}
