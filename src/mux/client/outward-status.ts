/**
 * Reports the panes to the outer terminal as qtm's own OSC 7501 records and one OSC 9;4 bar. A pane's bytes are never
 * relayed: the `clear` that an agent sends on exit would wipe the other panes' records.
 */
import {
  MAX_MESSAGE_BYTES,
  MAX_TITLE_BYTES,
  reportableText,
  statusSequence,
} from '../../agents/status/program-status.ts';
import type { Attention } from '../attention/attention.ts';
import { agentPanes, attentionState, byAttention } from '../model/attention.ts';
import { getOption } from '../model/options/store.ts';
import type { Pane } from '../model/state.ts';
import type { Core } from '../pane/core.ts';
import type { ClientView } from './client-view.ts';
import type { OuterTerminal, SequenceOutput } from './outer-terminal.ts';

/** The least that the protocol lets a terminal keep. */
const MAX_OUTWARD_RECORDS = 64;
const MIN_INTERVAL_MS = 250;
/** Ghostty hides a bar that it has not heard of for 15 seconds. */
const BAR_REFRESH_MS = 10_000;
const NO_BAR = '\x1b]9;4;0\x07';

/** `panes` are most urgent first. */
function barFor(panes: Pane[]): string {
  const states = panes.map(attentionState);
  if (states[0] === 'waiting' || states[0] === 'error') return `\x1b]9;4;${states[0] === 'waiting' ? 4 : 2}\x07`;
  const percents = panes
    .filter((_, position) => states[position] === 'working')
    .map(({ agent }) => agent.status.current?.progress);
  if (percents.length === 0) return NO_BAR;
  const mean = percents.reduce<number>((sum, percent) => sum + (percent ?? Number.NaN), 0) / percents.length;
  return Number.isNaN(mean) ? '\x1b]9;4;3\x07' : `\x1b]9;4;1;${Math.round(mean)}\x07`;
}

export interface OutwardParts extends Pick<Core, 'state' | 'reporter'> {
  readonly attention: Pick<Attention, 'listing'>;
}

export interface OutwardClient extends Pick<ClientView, 'connection' | 'suspended'> {
  readonly outer: Pick<OuterTerminal, 'takesStrings' | 'takesProgress'>;
}

export class OutwardStatus {
  /** What the terminal was last told of each record. */
  private records = new Map<string, string>();
  private bar = NO_BAR;
  private farewell = '';
  private sentAt = Number.NEGATIVE_INFINITY;
  private timer: NodeJS.Timeout | undefined;
  private refreshTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly parts: OutwardParts,
    private readonly client: OutwardClient,
    private readonly output: SequenceOutput & { setFarewell(text: string): void },
  ) {}

  /** Called with each scene, so a terminal that is behind gets none of this either. */
  update(): void {
    if (this.timer) return;
    const wait = Math.max(0, this.sentAt + MIN_INTERVAL_MS - performance.now());
    this.timer = setTimeout(() => this.parts.reporter.guard('reporting outward', () => this.send()), wait);
  }

  /** The client has cleared everything, as it does when suspended. */
  forget(): void {
    this.records.clear();
    this.bar = NO_BAR;
  }

  stop(): void {
    clearTimeout(this.timer);
    clearTimeout(this.refreshTimer);
  }

  private recordFor(pane: Pane): [id: string, sequence: string] {
    const { target, window, message } = this.parts.attention.listing.headlineOf(pane);
    const { kind, app, progress } = pane.agent.status.current ?? {};
    const state = attentionState(pane) ?? 'idle';
    const id = `pane-${pane.id}`;
    const texts = {
      title: reportableText(`${target} ${window}`, MAX_TITLE_BYTES),
      message: reportableText(message ?? '', MAX_MESSAGE_BYTES),
    };
    return [id, statusSequence({ id, reading: { state, kind, app, progress, ...texts } })];
  }

  private send(): void {
    const { client } = this;
    const { state } = this.parts;
    this.timer = undefined;
    if (client.suspended) return;
    const isOn = getOption(state, 'report-outward') && client.outer.takesStrings;
    const panes = isOn
      ? agentPanes(state)
          .filter((pane) => attentionState(pane) !== 'unknown')
          .sort(byAttention)
      : [];
    const records = new Map(panes.slice(0, MAX_OUTWARD_RECORDS).map((pane) => this.recordFor(pane)));
    const bar = client.outer.takesProgress ? barFor(panes) : NO_BAR;
    const cleared = (ids: string[]): string => ids.map((id) => statusSequence({ id, clear: true })).join('');

    let changes = cleared([...this.records.keys()].filter((id) => !records.has(id)));
    for (const [id, sequence] of records) if (this.records.get(id) !== sequence) changes += sequence;
    if (bar !== this.bar) changes += bar;
    if (changes === '') return;
    // The client says this as it leaves, however it leaves.
    const farewell =
      cleared([...new Set([...this.records.keys(), ...records.keys()])].sort()) +
      (bar === NO_BAR && this.bar === NO_BAR ? '' : NO_BAR);
    if (farewell !== this.farewell) this.output.setFarewell(farewell);
    this.output.sendNow(changes);
    this.records = records;
    this.bar = bar;
    this.farewell = farewell;
    this.sentAt = performance.now();
    clearInterval(this.refreshTimer);
    if (bar !== NO_BAR) this.refreshTimer = setInterval(() => this.output.announce('bar', bar), BAR_REFRESH_MS);
  }
}
