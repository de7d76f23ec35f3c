/** Reads the event log, across its rotation. */
import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { describeError, errorCode, UserError } from '../../os/errors.ts';
import { agentCalled } from '../descriptors/detection.ts';
import { type AgentEvent, parseEvent } from './format.ts';

function open(path: string): number | undefined {
  try {
    return openSync(path, 'r');
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw new UserError(`cannot read ${path}: ${describeError(error)}`);
  }
}

/** A report, a hook and a process may each call an agent something else, and its versions have an id each. */
export function canonicalAgentName(name: string): string {
  const descriptor = agentCalled(agentCalled(name)?.commands[0]);
  return descriptor?.app ?? descriptor?.id ?? name;
}

export class EventReader {
  /** Lines that were not events, such as one torn by a full disk. */
  unreadable = 0;
  private fd: number | undefined;
  private unfinished: Buffer = Buffer.alloc(0);

  constructor(private readonly path: string) {
    this.fd = open(`${path}.old`);
  }

  /** The events that have not been returned before. */
  read(): AgentEvent[] {
    let lines = this.readLines();
    if (this.fd === undefined || fstatSync(this.fd).ino !== statSync(this.path, { throwIfNoEntry: false })?.ino) {
      const next = open(this.path);
      if (next !== undefined) {
        lines = lines.concat(this.readLines());
        if (this.fd !== undefined) closeSync(this.fd);
        this.fd = next;
        this.unfinished = Buffer.alloc(0);
        lines = lines.concat(this.readLines());
      }
    }
    const events = lines.flatMap((line) => parseEvent(line) ?? []);
    this.unreadable += lines.length - events.length;
    return events.map((event) => ({ ...event, agent: canonicalAgentName(event.agent) }));
  }

  private readLines(): string[] {
    const pieces = [this.unfinished];
    for (let length = 1; this.fd !== undefined && length > 0; ) {
      const buffer = Buffer.allocUnsafe(256 * 1024);
      length = readSync(this.fd, buffer);
      pieces.push(buffer.subarray(0, length));
    }
    const bytes = Buffer.concat(pieces);
    const end = bytes.lastIndexOf('\n') + 1;
    this.unfinished = bytes.subarray(end);
    return bytes.toString('utf8', 0, end).split('\n').filter(Boolean);
  }
}
