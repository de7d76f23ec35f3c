import { describe, expect, it } from 'vitest';
import { restAfterTurnMs, senderRefusal } from '../../../src/mux/attention/prompts/delivery.ts';
import { isFirstInLine, joinLine } from '../../../src/mux/attention/prompts/prompt-line.ts';
import { isRecipient, recipientOf } from '../../../src/mux/attention/prompts/recipient.ts';
import { checkQueueLimits, reasonToPause } from '../../../src/mux/model/prompt-queue.ts';
import { FakeProcesses } from '../attention/fake-pane.ts';

describe('a queue pauses', () => {
  const reason = (current, queue = {}) =>
    reasonToPause({ recipient: { group: 1 }, ...queue }, { current, turn: { outcome: current } });

  it('after an error that it did not know of', () => {
    expect(reason({ state: 'error', since: 5 })).toBe('the turn failed');
    expect(reason({ state: 'error', since: 5 }, { knownErrorSince: 5 })).toBeUndefined();
    expect(reason({ state: 'error', since: 6 }, { knownErrorSince: 5 })).toBe('the turn failed');
  });

  it('when its agent goes, and not while that is starting', () => {
    expect([reason(undefined), reason({ state: 'done', isLeftOver: true })]).toEqual(
      Array(2).fill('the agent has gone'),
    );
    expect(reason(undefined, { recipient: undefined })).toBeUndefined();
  });

  it.each([
    ['idle', 60_000, 'the turn was interrupted'],
    ['unknown', 10, 'the turn was interrupted'],
    ['done', 100, 'the turn was interrupted'],
    ['done', 60_000, undefined],
    ['working', 10, undefined],
  ])('or not, when the agent is %s %i ms after an interrupting key', (state, since, expected) => {
    expect(reason({ state, since }, { interruptedAt: 0 })).toBe(expected);
  });
});

it('the next prompt waits longer while a hook may still speak of the last turn', () => {
  const rest = (state, exchange) =>
    restAfterTurnMs({ agent: { exchange, status: { current: { state, since: Date.now() } } } });
  expect([rest('done'), rest('idle'), rest('done', { isUnanswered: true })]).toEqual([1000, 3000, 3000]);
});

it('a queue has limits', () => {
  checkQueueLimits(Array(100).fill('a'));
  expect(() => checkQueueLimits(Array(101).fill('a'))).toThrow('at most 100 prompts');
  expect(() => checkQueueLimits(Array(3).fill('é'.repeat(400_000)))).toThrow('at most 2097152 bytes');
});

it('a command waits for the prompts that were queued before it, unless they are paused', () => {
  const queue = { prompts: [{ at: 5 }] };
  const pane = { agent: { queue } };
  const [early, late] = [4, 6].map((askedAt) => ({ askedAt, isTyping: false }));
  const leave = joinLine(pane, early);
  expect([isFirstInLine(pane, early), isFirstInLine(pane, { askedAt: 5 })]).toEqual([true, false]);
  leave();
  joinLine(pane, late);
  expect(isFirstInLine(pane, late)).toBe(false);
  queue.pausedBecause = 'why';
  expect(isFirstInLine(pane, late)).toBe(true);
  late.isTyping = true;
  expect(isFirstInLine(pane, early)).toBe(false);
});

it('the recipient is one run of one agent', () => {
  const processes = new FakeProcesses();
  const speaker = (pid) => ({ kind: 'process', pid });
  processes.start(200, 'sh both.sh');
  processes.start(201, 'codex', { parent: 200, group: 200 });
  processes.start(202, 'codex-native', { parent: 201, group: 200 });
  processes.start(300, 'claude');
  const recipient = recipientOf(speaker(201), processes);
  expect([202, 300].map((pid) => isRecipient(recipient, speaker(pid), processes))).toEqual([true, false]);
  expect(isRecipient(recipientOf({ kind: 'job', pid: 200 }, processes), speaker(201), processes)).toBe(true);
  processes.end(201);
  processes.start(203, 'pi', { parent: 200, group: 200 });
  expect(isRecipient(recipient, speaker(203), processes)).toBe(false);
});

it("an agent's prompt is delivered only while that agent may control the pane", () => {
  const sender = { agent: {} };
  const pane = { agent: { openedBy: 1 } };
  const refusal = (prompt) => senderRefusal({ panes: new Map([[1, sender]]) }, pane, prompt);
  expect(refusal({ sender: 1 })).toBeUndefined();
  expect(refusal({ sender: 2 })).toContain('%2');
  pane.agent.isTakenOver = true;
  expect([refusal({ sender: 1 }), refusal({})]).toEqual([expect.stringContaining('%1'), undefined]);
  sender.agent.isGranted = true;
  expect(refusal({ sender: 1 })).toBeUndefined();
});
