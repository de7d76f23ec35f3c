/** The client's side of a connection, against a server that the test plays. */
import { EventEmitter } from 'node:events';
import type { Socket } from 'node:net';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import type { ServerLink } from '../../src/cli/connect.ts';
import { KeptInput } from '../../src/cli/kept-input.ts';
import { countMissing, mastersInLsofOutput } from '../../src/cli/pty-holders.ts';
import { ServerChannel } from '../../src/cli/server-channel.ts';
import type { ServerMessage } from '../../src/mux/protocol/messages.ts';

vi.mock('../../src/os/resting.ts', () => ({ isResting: () => true }));

function connected({ answersPings = true } = {}) {
  const written: string[] = [];
  const write = (frame: Buffer) => written.push(frame.toString('utf8', 5));
  const socket = Object.assign(new EventEmitter(), { writable: true, write, destroy() {} }) as unknown as Socket;
  const link: ServerLink = { path: '/s', socket, hello: { protocol: 1, version: '0', pid: 1, answersPings } };
  const listener = { message() {}, bytes() {}, stuck: vi.fn(), recovered: vi.fn(), lost: vi.fn() };
  const channel = new ServerChannel(link, () => ({ type: 'command', argv: [], cwd: '/', environment: {} }), listener);
  const say = (message: ServerMessage) => link.listener.message(message);
  return { channel, listener, say, pings: () => written.filter((text) => text.includes('"ping"')).length };
}

describe('a silent server', () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());

  it('is not woken while idle, and is reported within 3 s of a key', () => {
    const { channel, listener, say, pings } = connected();
    say({ type: 'attach', inputFrom: 0 });
    vi.advanceTimersByTime(1000);
    say({ type: 'pong', inputCount: 0 });
    vi.advanceTimersByTime(600_000);
    expect(pings()).toBe(1);
    channel.sendBytes(Buffer.from('a'));
    vi.advanceTimersByTime(2900);
    expect([listener.stuck, listener.recovered].map(({ mock }) => mock.calls.length)).toEqual([1, 0]);
    vi.advanceTimersByTime(600_000);
    say({ type: 'pong', inputCount: 1 });
    expect([listener.recovered, listener.lost].map(({ mock }) => mock.calls.length)).toEqual([1, 0]);
  });

  it.each([
    ['a command', 13, undefined],
    ['a command that the next server would resume', 63, { type: 'resume', request: {} } as const],
  ])('ends %s, with the cure, but only once it stops answering', (_, seconds, message) => {
    const { listener, say } = connected();
    if (message) say(message);
    for (let second = 0; second < 600; second++) {
      vi.advanceTimersByTime(1000);
      say({ type: 'pong', inputCount: 0 });
    }
    vi.advanceTimersByTime((seconds - 4) * 1000);
    expect(listener.lost).not.toHaveBeenCalled();
    vi.advanceTimersByTime(4000);
    expect(listener.lost).toHaveBeenCalledWith(expect.stringContaining('restart-server --force'), 'silent');
  });

  it('is never pinged if its release would take that for an error', () => {
    const { channel, say, pings } = connected({ answersPings: false });
    say({ type: 'attach' });
    channel.sendBytes(Buffer.alloc(2 ** 20));
    vi.advanceTimersByTime(60_000);
    expect(pings()).toBe(0);
  });
});

describe('kept input', () => {
  it('is given again from where a server says, in the same pieces, unless that is gone', () => {
    const input = new KeptInput();
    for (const text of ['a', 'bc', 'd']) input.add(Buffer.from(text));
    input.takeUnsent();
    input.add(Buffer.from('ef'));
    expect(input.takeFrom(1).map((bytes) => Buffer.from(bytes).toString())).toEqual(['bc', 'd', 'ef']);
    input.confirm(4);
    expect(input.takeFrom(3)).toBeUndefined();
  });

  it('shows a gap once it has overflowed', () => {
    const input = new KeptInput();
    for (let count = 0; count < 18; count++) input.add(Buffer.alloc(2 ** 20));
    expect(input.describe()).toMatchObject({ confirmedCount: 0, keptFrom: 17 * 2 ** 20, byteCount: 17 * 2 ** 20 });
    expect(input.takeFrom(0)).toBeUndefined();
  });
});

it("finds the masters in lsof's fields, and counts those that a standby lacks", () => {
  const output =
    'p7\nfcwd\nn/\nf20\nr0xf000003\nn/dev/ptmx\nf21\nr0x10000003\nn/dev/ttys003\nf22\nr0xf000004\nn/dev/ptmx\n';
  expect(mastersInLsofOutput(output)).toEqual(['0xf000003', '0xf000004']);
  expect([countMissing(['3', '4'], ['4', '5']), countMissing(['', ''], ['']), countMissing(['3'], ['3'])]).toEqual([
    1, 1, 0,
  ]);
});
