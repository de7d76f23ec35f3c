import { beforeEach, describe, expect, it, vi } from 'vitest';
import { applySignal } from '../../../src/agents/status/pane-status.ts';
import { summaryOfPane } from '../../../src/mux/attention/agent-facts.ts';
import { exchangeFacts } from '../../../src/mux/attention/exchange-facts.ts';
import { promptFor } from '../../../src/mux/attention/reviews/note-prompt.ts';
import { Exchanges } from '../../../src/mux/attention/turns/exchanges.ts';
import { awaitsReply, MAX_HOOK_DELAY_MS, noteSentPrompt } from '../../../src/mux/attention/turns/pending.ts';
import { Changes } from '../../../src/mux/model/changes.ts';
import { now } from '../../../src/mux/model/clock.ts';
import { createPaneAgent } from '../../../src/mux/model/pane-agent.ts';
import { ALL_CHANGES } from '../../../src/ui/dialogs/review/source.ts';

beforeEach(() => {
  // The model's clock never goes back.
  vi.useFakeTimers({ now: Math.ceil(now()) });
  return () => vi.useRealTimers();
});

/** `play` takes states, `>prompt`, `<reply`, `+prompt that qtm sends`, `@session`, `later` and `quit`. */
function agentPane() {
  const pane = { id: 1, agent: createPaneAgent() };
  const { status } = pane.agent;
  const exchanges = new Exchanges({ state: { panes: new Map([[1, pane]]) }, changes: new Changes() });
  const turns = new Set();
  const signal = (said: object) => {
    const before = status.current;
    applySignal(status, said, { now: now(), isWatched: false, speaker: { kind: 'process', pid: 7 } });
    exchanges.statusChanged(pane, before);
    if (status.turn) turns.add(status.turn);
  };
  const step = (word: string) => {
    const text = word.slice(1) || undefined;
    if (word[0] === '>') exchanges.hear(pane, { prompt: { text } });
    else if (word[0] === '<') exchanges.hear(pane, { end: { reply: text } });
    else if (word[0] === '+') noteSentPrompt(pane, text);
    else if (word[0] === '@') exchanges.sessionReported(pane, text);
    else if (word === 'later') vi.advanceTimersByTime(MAX_HOOK_DELAY_MS + 1);
    else if (word === 'quit') {
      signal({ type: 'speaker-ended' });
      exchanges.agentEnded(pane);
    } else {
      const message = word === 'error' ? 'It broke' : undefined;
      signal({ type: 'program-status', report: { id: '', reading: { state: word, app: 'claude-code', message } } });
    }
  };
  const play = (words: string) => words.split(' ').forEach(step);
  const replyTo = (index: number) => exchanges.replyTo(1, [...turns][index]);
  return { pane, exchanges, play, replyTo, signal };
}

function interleavings(a: string[], b: string[]): string[][] {
  if (a.length === 0 || b.length === 0) return [[...a, ...b]];
  return [
    ...interleavings(a.slice(1), b).map((rest) => [a[0], ...rest]),
    ...interleavings(a, b.slice(1)).map((rest) => [b[0], ...rest]),
  ];
}

describe("a pane's task, reply and summary", () => {
  it.each([
    ['>A working', 'A', null, 'A'],
    ['>A working <a', 'A', null, 'A'],
    ['>A working <a done idle', 'A', 'a', 'a'],
    ['>A working <a done working', 'A', null, 'A'],
    ['>A working <a done later working done', 'A', null, ''],
    ['>A working <a done >B working idle', 'B', null, ''],
    ['>A working <partial error', 'A', null, 'It broke'],
    ['>A working error <partial', 'A', null, 'It broke'],
    ['>A working <first > <second done', 'A', 'second', 'second'],
    ['>A working <first > idle', 'A', null, ''],
    ['>A working idle later >B working <b done', 'B', 'b', 'b'],
    ['>A working unknown working <a done', 'A', 'a', 'a'],
    ['working >A <a >B <b done', 'B', 'b', 'b'],
    ['@one >A working <a done @one', 'A', 'a', 'a'],
    ['@one >A working <a done @two', null, null, ''],
    ['@one >A working <a done @', null, null, ''],
    ['>A working <a done quit', 'A', 'a', 'a'],
    ['>A working <a done quit idle', null, null, ''],
    ['>A working <a done quit >B', 'B', null, ''],
    ['idle +A', null, null, ''],
    ['idle +A working', 'A', null, 'A'],
    ['idle +A working done working', null, null, ''],
    ['idle +/clear later working', null, null, ''],
    ['@one idle +A working @two', 'A', null, 'A'],
  ])('after %s are %j, %j and %j', (words, task, reply, summary) => {
    const { pane, play } = agentPane();
    play(words);
    expect([exchangeFacts(pane), summaryOfPane(pane)]).toMatchObject([{ task, reply }, summary]);
  });

  it.each([
    ['with', '>A working <a done', true],
    ['without', 'idle +A working done', false],
  ])("keep the task through a review's notes, %s the turns layer", (_, words, isHeard) => {
    const { pane, exchanges, play } = agentPane();
    const text = promptFor([{ ...ALL_CHANGES, id: '1', text: 'Add tests' }]);
    play(`${words} later`);
    noteSentPrompt(pane, text);
    play('working');
    if (isHeard) exchanges.hear(pane, { prompt: { text } });
    expect(exchangeFacts(pane)).toMatchObject({ task: 'A', reply: null });
  });

  it('give way to the question of an agent that waits', () => {
    const { pane, play } = agentPane();
    play('>A working waiting');
    expect(summaryOfPane(pane, [{ kind: 'question', summary: 'Red\nor blue?', obstacle: null }])).toBe('Red or blue?');
  });
});

describe('a result from before a reboot', () => {
  function restoredPane() {
    const restored = agentPane();
    const { pane, exchanges } = restored;
    exchanges.startWatching(pane);
    const reading = { state: 'done', app: 'claude-code' };
    applySignal(pane.agent.status, { type: 'restored', reading, at: 1 }, { now: now(), isWatched: false });
    pane.agent.exchange = { task: 'A', reply: 'a', session: 'one', layer: 'heard' };
    return restored;
  }

  it('keeps its reply until the resumed agent has new work', () => {
    const { pane, exchanges, play } = restoredPane();
    play('waiting idle @one');
    exchanges.hear(pane, { model: 'm' });
    expect(exchangeFacts(pane)).toMatchObject({ task: 'A', reply: 'a' });
    play('working');
    expect(exchangeFacts(pane).reply).toBe(null);
    play('>B <b done');
    expect(exchangeFacts(pane)).toMatchObject({ task: 'B', reply: 'b' });
  });

  it('is not inherited by another agent', () => {
    const { pane, signal } = restoredPane();
    signal({ type: 'process', app: 'codex' });
    expect(exchangeFacts(pane)).toMatchObject({ task: null, reply: null });
  });
});

describe("a turn's reply", () => {
  const orders = interleavings(['>A', '<a', '>B', '<b'], ['working', 'done', 'working', 'done']);

  it.each(orders.map((order) => order.join(' ')))('is its own after %s', async (order) => {
    const { pane, play, replyTo } = agentPane();
    play('>old working <old done later');
    const replies = [];
    for (const word of order.split(' ')) {
      play(word);
      if (word === 'done') replies.push(replyTo(replies.length + 1));
      const { task, reply } = exchangeFacts(pane);
      if (reply !== null) expect([reply, pane.agent.status.current.state]).toEqual([task.toLowerCase(), 'done']);
    }
    play('later');
    expect(await Promise.all(replies)).toEqual(['a', 'b']);
    expect(exchangeFacts(pane)).toMatchObject({ task: 'B', reply: 'b' });
  });

  it.each([
    ['a dialog', 'waiting idle'],
    ['a command that has no prompt', 'working done'],
    ['two prompts in one turn', '>A working <a >B <b done'],
  ])('is that of the prompt that qtm sent just after %s', async (_, before) => {
    for (const order of ['>C working', 'working >C']) {
      const { play, replyTo } = agentPane();
      play(`${before} +C ${order} done`);
      const reply = replyTo(1);
      play('<c');
      expect(await reply).toBe('c');
    }
  });

  it('is not waited for without the layer, which is then known to be missing', () => {
    const { pane, play, replyTo } = agentPane();
    play('waiting idle +A working');
    expect(exchangeFacts(pane).lacks_turns_layer).toBe(false);
    play('done');
    expect([replyTo(1), awaitsReply(pane), exchangeFacts(pane).lacks_turns_layer]).toEqual([null, false, true]);
    play('>B');
    expect(exchangeFacts(pane).lacks_turns_layer).toBe(false);
  });

  it('is waited for only so long', async () => {
    const { pane, play, replyTo } = agentPane();
    play('>A working done');
    const reply = replyTo(0);
    expect(awaitsReply(pane)).toBe(true);
    play('later');
    expect([await reply, awaitsReply(pane)]).toEqual([null, false]);
  });
});

it('a prompt from a daemon is held until a pane names its session, and no longer than a hook can be early', () => {
  const { pane, exchanges, play } = agentPane();
  const hold = (session: string) => exchanges.holdForSession(session, () => play(`>${session}`));
  hold('stale');
  play('later @stale');
  expect(exchangeFacts(pane).task).toBe(null);
  hold('fresh');
  play('working @fresh');
  expect(exchangeFacts(pane).task).toBe('fresh');
});
