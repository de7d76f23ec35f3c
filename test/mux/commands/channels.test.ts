import { expect, it } from 'vitest';
import { Channels } from '../../../src/mux/commands/channels.ts';
import { monotonicMs } from '../../../src/os/clock.ts';

const asking = () => ({ askedAt: monotonicMs(), isResumed: false, gone: new Promise(() => {}) });

it('a signal wakes every waiter that was between two servers, and no later one', () => {
  const askers = [asking(), asking()];
  const channels = new Channels(new Map());
  channels.signal('x');
  expect(askers.map((asker) => channels.wait('x', { ...asker, isResumed: true }))).toEqual([undefined, undefined]);
  expect(channels.wait('x', asking())).toBeInstanceOf(Promise);
});

it('a lock stays with a caller that had not yet heard of getting it', async () => {
  const stored = new Map();
  const [first, second, third] = [asking(), asking(), asking()];
  const before = new Channels(stored);
  for (const asker of [first, second, third]) before.lock('x', asker);
  before.unlock('x');
  const after = new Channels(stored);
  const waiting = after.lock('x', { ...third, isResumed: true });
  expect(after.lock('x', { ...second, isResumed: true })).toBeUndefined();
  after.unlock('x');
  expect(await waiting).toBe(true);
});
