import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { ControlChannel } from '../../../src/mux/client/control/channel.ts';
import type { Pane, Session } from '../../../src/mux/model/state.ts';

vi.mock('../../../src/os/clock.ts', () => ({ monotonicMs: () => Date.now() }));
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function setUp(...flags: string[]) {
  const window = {};
  const session = { current: { window } } as Session;
  const lines: string[] = [];
  const commands: string[] = [];
  let drained = (): void => {};
  const connection = {
    isBackedUp: false,
    onDrain: (listener: () => void) => {
      drained = listener;
    },
    write: (bytes: Uint8Array) => lines.push(...Buffer.from(bytes).toString().trimEnd().split('\n')),
    cork() {},
    close() {},
    exit() {},
  };
  const channel = new ControlChannel(connection, { fault() {} }, (text) => commands.push(text));
  for (const flag of flags) channel.settings.setFlag(flag, { isOn: true });
  return {
    channel,
    connection,
    lines,
    commands,
    output: (id: number, data: string | Buffer) =>
      channel.paneOutput(session, { id, window } as Pane, typeof data === 'string' ? Buffer.from(data) : data),
    catchUp() {
      connection.isBackedUp = false;
      drained();
    },
  };
}

describe('a control client that is behind', () => {
  it('gets output and notifications in order, with the age of the output', () => {
    const { channel, connection, lines, output, catchUp } = setUp('pause-after=2');
    connection.isBackedUp = true;
    output(1, 'a\\\n');
    channel.say('%noop');
    vi.advanceTimersByTime(1500);
    output(1, 'b');
    catchUp();
    expect(lines).toEqual(['%extended-output %1 1500 : a\\134\\012', '%noop', '%extended-output %1 0 : b']);
  });

  it('has only the overdue pane paused, and hears of it again once it continues', () => {
    const { channel, connection, lines, output, catchUp } = setUp('pause-after=2');
    connection.isBackedUp = true;
    output(1, 'old');
    vi.advanceTimersByTime(2001);
    output(2, 'other');
    catchUp();
    output(1, 'missed');
    channel.continue(1);
    output(1, 'new');
    expect(lines).toEqual([
      '%extended-output %2 0 : other',
      '%pause %1',
      '%continue %1',
      '%extended-output %1 0 : new',
    ]);
  });

  it.each([
    [['pause-after=120'], ['%extended-output %2 0 : quiet', '%pause %1']],
    [[], ['%exit too far behind']],
  ])('by 64 MB, with the flags %j, gets %j', (flags, expected) => {
    const { connection, lines, output, catchUp } = setUp(...flags);
    connection.isBackedUp = true;
    output(1, Buffer.alloc(64 * 1024 * 1024));
    output(2, 'quiet');
    catchUp();
    expect(lines).toEqual(expected);
  });
});

describe('a command', () => {
  const guardless = (lines: string[]): string[] => lines.map((line) => line.replace(/ \d+ \d+ 1$/, ''));

  it('is answered before what it caused is told', () => {
    const { channel, lines } = setUp();
    channel.inBlock({ isFromLine: true }, () => {
      channel.say('%window-add @1');
      channel.print('@1');
      return true;
    });
    expect(guardless(lines)).toEqual(['%begin', '@1', '%end', '%window-add @1']);
  });

  it('that waits holds up neither output nor the end', async () => {
    const { channel, lines, output } = setUp();
    channel.inBlock({ isFromLine: true }, () => new Promise(() => {}));
    output(1, 'meanwhile');
    channel.end(0, 'server exited');
    await vi.runAllTimersAsync();
    expect(lines).toEqual(['%output %1 meanwhile', '%exit server exited']);
  });

  it('may end in a CRLF that comes in two reads', async () => {
    const { channel, commands } = setUp();
    channel.open();
    for (const text of ['one\r', '\ntwo\r', '\n']) channel.receive(Buffer.from(text));
    await vi.runAllTimersAsync();
    expect(commands).toEqual(['one', 'two']);
  });
});
