/** OSC 7577, the Program Resume Protocol, as far as it names an agent's session. */
import { createHash, timingSafeEqual } from 'node:crypto';
import { agentRunning } from '../descriptors/detection.ts';

const MAX_CLOCK_DIFFERENCE_SECONDS = 60;

/** An id goes on a command line one day, so it can never look like a flag or a path. */
export const SESSION_ID = /^\w[\w.:-]{0,127}$/;

interface ResumeReport {
  pid: number;
  /** In seconds since the epoch. */
  time: number;
  /** Absent if the report takes the record back, or is not one of a known agent's. */
  session?: { agent: string; id: string; reportedWords: string[] };
}

export function isSameSecret(given: string, expected: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Flags may come on either side of the words that name the session. */
function sessionIn(argv: string[]): ResumeReport['session'] {
  const agent = agentRunning(argv);
  const shape = agent?.resume;
  if (!agent || !shape || argv.some((word) => word.includes('\0'))) return undefined;
  const args = argv.slice(1);
  const start = args.findIndex((_, at) => shape.every((word, offset) => word === '{id}' || word === args[at + offset]));
  const id = args[start + shape.indexOf('{id}')] ?? '';
  const fits = start === 0 || (start > 0 && args[0].startsWith('-'));
  return fits && SESSION_ID.test(id)
    ? { agent: agent.id, id, reportedWords: args.toSpliced(start, shape.length) }
    : undefined;
}

/** Undefined unless it is signed with `token` and fresh. The caller checks that the process is the pane's. */
export function parseResumeReport(body: string, token: string, nowSeconds: number): ResumeReport | undefined {
  const [, signed, mac] = /^(.*):mac=([\da-f]{64})$/s.exec(body) ?? [];
  if (!mac || !isSameSecret(mac, createHash('sha256').update(`${signed}:${token}`).digest('hex'))) return undefined;
  const pairs = signed
    .split(':')
    .map((pair): [string, string] => [pair.slice(0, pair.indexOf('=')), pair.slice(pair.indexOf('=') + 1)]);
  const fields = new Map(pairs);
  const [pid, time] = [Number(fields.get('pid')), Number(fields.get('time'))];
  if (!(Number.isInteger(pid) && pid > 0 && Math.abs(time - nowSeconds) <= MAX_CLOCK_DIFFERENCE_SECONDS))
    return undefined;
  const isWellFormed = fields.size === pairs.length && !fields.has('clear') && !fields.has('need');
  const argv = fields
    .get('argv')
    ?.split(',')
    .map((word) => Buffer.from(word, 'base64').toString());
  return { pid, time, session: isWellFormed && argv ? sessionIn(argv) : undefined };
}
