/** Follows one host's agents, and keeps trying when it cannot. Nothing local ever waits for it. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentState } from '../../../agents/status/state.ts';
import { monotonicMs } from '../../../os/clock.ts';
import { describeError, UserError } from '../../../os/errors.ts';
import { clean } from '../../../ui/chrome/text.ts';
import type { Core } from '../../pane/core.ts';
import type { AgentFacts } from '../agent-facts.ts';
import { HEARTBEAT_MS, MAX_SNAPSHOT_LENGTH, parseSnapshot } from './snapshot.ts';
import { callHost } from './ssh.ts';
import { reviveViewer } from './viewer.ts';

export type HostLinkDependencies = Pick<
  Core,
  'state' | 'socketPath' | 'jobs' | 'panes' | 'viewers' | 'changes' | 'reporter'
>;

const FIRST_RETRY_MS = 500;
const MAX_RETRY_MS = 30_000;
const SILENCE_MS = 2 * HEARTBEAT_MS + 2000;
/** Only the newest list counts, so a host that floods is read this often at most. */
const READ_INTERVAL_MS = 20;

export interface RemoteAgent {
  facts: AgentFacts & { host: string };
  attention: AgentState | undefined;
}

export class HostLink {
  agents: RemoteAgent[] = [];
  /** Why its states are not current. */
  fault: string | undefined = 'connecting';
  /** Resolves once it has answered or failed. */
  readonly tried: Promise<void>;
  private readonly ending = new AbortController();
  private markTried = (): void => {};
  private retryMs = FIRST_RETRY_MS;

  constructor(
    private readonly core: HostLinkDependencies,
    readonly name: string,
    private readonly changed: () => void,
  ) {
    this.tried = new Promise((resolve) => {
      this.markTried = resolve;
    });
    this.keepLinked();
  }

  stop(): void {
    this.ending.abort();
  }

  private async keepLinked(): Promise<void> {
    const { signal } = this.ending;
    while (!signal.aborted) {
      const startedAt = monotonicMs();
      const fault = await this.follow().catch((error) => describeError(error).replace(`${this.name}: `, ''));
      if (signal.aborted) break;
      // A host that answers and then fails at once is not let off the back-off.
      if (!this.fault && monotonicMs() - startedAt > HEARTBEAT_MS) this.retryMs = FIRST_RETRY_MS;
      this.publish(
        fault,
        this.agents.map((agent) => ({ ...agent, facts: { ...agent.facts, stale: true, requests: [] } })),
      );
      await sleep(this.retryMs, undefined, { signal }).catch(() => {});
      this.retryMs = Math.min(2 * this.retryMs, MAX_RETRY_MS);
    }
    this.markTried();
  }

  /** Resolves or rejects with why it ended. */
  private async follow(): Promise<string> {
    const attempt = new AbortController();
    const stop = (): void => attempt.abort();
    const silence = setTimeout(() => attempt.abort(new UserError(`no answer for ${SILENCE_MS / 1000} s`)), SILENCE_MS);
    let [unfinished, complaint] = ['', ''];
    let newest: string | undefined;
    let pause: NodeJS.Timeout | undefined;
    let clockLead: number | undefined;
    const read = (): void => {
      pause = newest === undefined ? undefined : setTimeout(read, READ_INTERVAL_MS);
      if (newest === undefined) return;
      try {
        const { now, agents } = parseSnapshot(newest);
        clockLead ??= now - Date.now();
        if (agents) this.take(agents, clockLead);
      } catch (error) {
        attempt.abort(error);
      }
      newest = undefined;
    };
    const print = (stream: 'stdout' | 'stderr', text: string): void => {
      if (stream === 'stderr') complaint = clean(text).trim().slice(0, 300);
      else {
        const lines = text.split('\n');
        lines[0] = unfinished + lines[0];
        unfinished = lines.pop() as string;
        if (unfinished.length > MAX_SNAPSHOT_LENGTH) throw new UserError('it sent too long a list of agents');
        // A heartbeat must not displace a list that has not been read.
        for (const line of lines) newest = line.includes('"agents"') ? line : (newest ?? line);
        if (lines.length > 0) silence.refresh();
        if (!pause) read();
      }
    };
    this.ending.signal.addEventListener('abort', stop);
    try {
      await callHost(this.core, this.name, { argv: ['agent', 'watch'], signal: attempt.signal, print });
      return complaint || 'its server has ended';
    } finally {
      for (const timer of [silence, pause]) clearTimeout(timer);
      this.ending.signal.removeEventListener('abort', stop);
    }
  }

  private take(agents: NonNullable<ReturnType<typeof parseSnapshot>['agents']>, clockLead: number): void {
    const localTime = (time: string | null): string | null =>
      time && new Date(Date.parse(time) - clockLead).toISOString();
    this.publish(
      undefined,
      agents.map(({ attention, ...facts }) => ({
        attention: attention ?? undefined,
        facts: { ...facts, host: this.name, stale: false, since: localTime(facts.since) },
      })),
    );
  }

  private publish(fault: string | undefined, agents: RemoteAgent[]): void {
    const isBack = this.fault !== undefined && fault === undefined;
    this.fault = fault;
    this.agents = agents;
    if (isBack) this.core.reporter.guard('a host', () => reviveViewer(this.core, this.name));
    this.markTried();
    this.changed();
  }
}
