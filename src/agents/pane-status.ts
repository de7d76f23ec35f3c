/**
 * One pane's agent state, as plain data. Each source keeps what it last said; `current` is derived from them after
 * every signal.
 */
import { parseStatusReport } from './program-status.ts';
import { applyProgress } from './progress.ts';
import { isBusy, type Reading } from './state.ts';
import { applyReport, mostUrgentRecord, type StatusRecords } from './status-records.ts';

export type StatusSource = 'osc7501' | 'osc9;4';

export interface CurrentStatus extends Reading {
  source: StatusSource;
  /** When the pane entered this state, in milliseconds since the epoch. A repeated report does not move it. */
  since: number;
}

export interface PaneStatus {
  records: StatusRecords;
  /** A program that speaks OSC 7501 may draw a progress bar too, and the bar knows less. */
  ignoresProgress: boolean;
  progress?: Reading;
  current?: CurrentStatus;
}

export type StatusSignal =
  | { type: 'program-status'; body: string }
  | { type: 'progress'; body: string }
  /** A shell prompt, or the end of the pane's process: whatever was running is over. */
  | { type: 'program-ended' }
  | { type: 'reset' };

export function createPaneStatus(): PaneStatus {
  return { records: new Map(), ignoresProgress: false };
}

function record(status: PaneStatus, signal: StatusSignal): void {
  switch (signal.type) {
    case 'program-status': {
      const report = parseStatusReport(signal.body);
      if (!report) return;
      applyReport(status.records, report);
      status.ignoresProgress = true;
      status.progress = undefined;
      return;
    }
    case 'progress':
      if (!status.ignoresProgress) status.progress = applyProgress(status.progress, signal.body);
      return;
    case 'program-ended':
      for (const [id, { state }] of status.records) if (isBusy(state) || state === 'idle') status.records.delete(id);
      if (isBusy(status.progress?.state)) status.progress = undefined;
      return;
    case 'reset':
      status.records.clear();
      status.ignoresProgress = false;
      status.progress = undefined;
  }
}

const SHOWN_FIELDS = ['state', 'kind', 'app', 'title', 'message', 'progress', 'source'] as const;

/** Returns whether anything that a person can see has changed. */
export function applySignal(status: PaneStatus, signal: StatusSignal, now: number): boolean {
  record(status, signal);
  const before = status.current;
  const fromRecords = mostUrgentRecord(status.records);
  const reading = fromRecords ?? status.progress;
  status.current = reading && {
    ...reading,
    source: fromRecords ? 'osc7501' : 'osc9;4',
    since: before?.state === reading.state ? before.since : now,
  };
  return SHOWN_FIELDS.some((field) => before?.[field] !== status.current?.[field]);
}
