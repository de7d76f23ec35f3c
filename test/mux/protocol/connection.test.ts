import { once } from 'node:events';
import type { Socket } from 'node:net';
import { PassThrough } from 'node:stream';
import { describe, expect, it, vi } from 'vitest';
import { Connection } from '../../../src/mux/protocol/connection.ts';
import { bytesFrame, helloLine, messageFrame } from '../../../src/mux/protocol/framing.ts';

const REQUEST = { type: 'command', argv: ['ls'], cwd: '/', environment: {} };

function connected({ takesBytes = false } = {}) {
  const socket = Object.assign(new PassThrough(), { write: () => true, destroySoon: () => socket.destroy() });
  const listener = { requested: vi.fn(), bytes: vi.fn(() => takesBytes), inputEnded: vi.fn(), message: vi.fn() };
  const log = { note: vi.fn(), fault: vi.fn() };
  const connection = new Connection(socket as unknown as Socket, listener, log);
  const receive = (...frames: Buffer[]) => socket.emit('data', Buffer.concat(frames));
  receive(Buffer.from(helloLine(42)), messageFrame(REQUEST));
  return { socket, connection, listener, log, receive };
}

describe('a connection', () => {
  it('passes on one command line, and hangs up at a second', async () => {
    const { socket, connection, listener, log, receive } = connected();
    expect([connection.pid, connection.request.argv]).toEqual([42, ['ls']]);
    receive(messageFrame({ ...REQUEST, argv: ['kill-server'] }));
    await once(socket, 'close');
    expect(listener.requested).toHaveBeenCalledOnce();
    expect(connection.request.argv).toEqual(['ls']);
    expect(log.fault).toHaveBeenCalledOnce();
  });

  it.each([
    [false, 'one two'],
    [true, ''],
  ])('keeps as standard input only the bytes that its listener does not take (%s)', async (takesBytes, kept) => {
    const { connection, receive } = connected({ takesBytes });
    const input = connection.readInput(0);
    receive(bytesFrame('one '), bytesFrame('two'), messageFrame({ type: 'input-ended' }));
    expect(String(await input)).toBe(kept);
  });

  it('fails to read an input that is cut short', async () => {
    const { socket, connection, receive } = connected();
    const input = connection.readInput(0);
    receive(bytesFrame('half'));
    socket.destroy();
    await expect(input).rejects.toThrow('cut short');
  });
});
