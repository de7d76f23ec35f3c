import { expect, it } from 'vitest';
import { applySignal, createPaneStatus, type StatusSignal } from '../../../../src/agents/status/pane-status.ts';
import type { AgentState } from '../../../../src/agents/status/state.ts';
import { type Step, TurnRecorder } from '../../../../src/mux/attention/snapshots/turn-recorder.ts';

function report(state: AgentState): StatusSignal {
  return { type: 'program-status', report: { id: '', reading: { state } } };
}

async function stepsFor(signals: StatusSignal[], { submittedAt = 0 } = {}): Promise<Step[]> {
  const steps: Step[] = [];
  const recorder = new TurnRecorder(async (step) => void steps.push(step));
  const status = createPaneStatus();
  for (const [index, signal] of signals.entries()) {
    applySignal(status, signal, { now: 5000 + index, isWatched: true });
    recorder.statusChanged(status, submittedAt);
  }
  await recorder.settled;
  return steps;
}

const progress = ['3', '1;50', '0'].map((body): StatusSignal => ({ type: 'progress', body }));

it.each<[string, StatusSignal[], string]>([
  [
    'a turn with a question in it',
    (['idle', 'working', 'waiting', 'working', 'done'] as const).map(report),
    'begin end',
  ],
  ['an idle agent', [report('idle'), report('idle')], ''],
  ['a dialog at the start', [report('waiting'), report('idle')], ''],
  ['a bare progress bar', progress, ''],
  ["a known agent's progress bar", [{ type: 'process', app: 'claude' }, ...progress], 'begin end'],
  ['an agent that is killed', [report('working'), { type: 'pane-ended', status: 137 }], 'begin end'],
])('the snapshots for %s', async (_, signals, expected) => {
  expect((await stepsFor(signals)).map(({ type }) => type).join(' ')).toBe(expected);
});

it('a turn counts from the Enter that caused it, even if only its result is reported', async () => {
  for (const signals of [[report('working'), report('done')], [report('done')]])
    expect(await stepsFor(signals, { submittedAt: 4000 })).toEqual([{ type: 'begin', at: 3990 }, { type: 'end' }]);
});

it('a flood of turns is saved as a few', async () => {
  const flood = Array.from({ length: 5000 }, () => [report('working'), report('done')]).flat();
  expect((await stepsFor(flood)).map(({ type }) => type)).toEqual(['begin', 'end', 'begin', 'end']);
});
