import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import {
  MAX_CLIPBOARD_QUERY_MS,
  MAX_CLIPBOARD_SILENCE_MS,
  TerminalClipboard,
} from '../../../src/mux/client/terminal-clipboard.ts';
import { MAX_PASTED_IMAGE_BYTES } from '../../../src/os/clipboard-images.ts';
import { InputDecoder } from '../../../src/vt/input/decoder.ts';
import { answer, noisePng, packet, requestsIn } from '../../support/clipboard.ts';
import { Recorder } from '../../vt/input/wire.ts';

const READY = '\x1b[0n';
const IMAGE = noisePng();

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function startRead() {
  let sent = '';
  const clipboard = new TerminalClipboard((sequence) => {
    sent += sequence;
  });
  const decoder = new InputDecoder((event) => event.type === 'reply' && clipboard.take(event.reply));
  const result = clipboard.readImage().catch((error) => error.message);
  const latest = () => requestsIn(sent).at(-1);
  const reply = async (text: string) => {
    decoder.write(Buffer.from(text));
    await vi.advanceTimersByTimeAsync(0);
  };
  const offer = (types: string) => reply(answer(latest().id, Buffer.from(types)) + READY);
  return { clipboard, result, latest, reply, offer };
}

describe('a read through the terminal', () => {
  it('asks for the types, and then for the best of them alone', async () => {
    const { result, latest, reply, offer } = startRead();
    expect(latest().type).toBe('.');
    await offer('text/html image/jpeg image/png\n');
    expect(latest().type).toBe('image/png');
    await reply(answer('another', noisePng()) + answer(latest().id, IMAGE));
    expect(await result).toEqual(IMAGE);
  });

  it('never asks for text', async () => {
    const { result, latest, offer } = startRead();
    await offer('text/plain');
    expect([await result, latest().type]).toEqual(['there is no PNG, JPEG or GIF image on the clipboard', '.']);
  });

  it('gives nothing if the terminal answers only the status query, or nothing at all', async () => {
    const [plain, mute] = [startRead(), startRead()];
    await plain.reply(`\x1b[?5522;0$y${READY}`);
    expect(await plain.result).toBeUndefined();
    await vi.advanceTimersByTimeAsync(MAX_CLIPBOARD_QUERY_MS);
    expect(await mute.result).toBeUndefined();
  });

  it('waits for a terminal that knows the mode and lists its types late', async () => {
    const { latest, reply, offer } = startRead();
    await reply(`\x1b[?5522;2$y${READY}`);
    await vi.advanceTimersByTimeAsync(MAX_CLIPBOARD_QUERY_MS);
    await offer('image/gif');
    expect(latest().type).toBe('image/gif');
  });

  it('gives up on a terminal that falls silent', async () => {
    const { clipboard, result, latest, reply, offer } = startRead();
    await offer('image/png');
    await reply(packet(latest().id, 'DATA', IMAGE.subarray(0, 100)));
    await vi.advanceTimersByTimeAsync(MAX_CLIPBOARD_SILENCE_MS);
    expect([await result, clipboard.isReceiving]).toEqual(['the terminal stopped answering', false]);
  });

  it('refuses an image over the limit', async () => {
    const { clipboard, result, latest, reply, offer } = startRead();
    await offer('image/png');
    const base64 = Buffer.alloc(MAX_PASTED_IMAGE_BYTES / 64).toString('base64');
    const { id } = latest();
    for (let count = 0; count <= 64; count++) clipboard.take({ kind: 'clipboard', id, status: 'DATA', base64 });
    await reply(packet(id, 'DONE'));
    expect(await result).toBe('the image is over 64 MB');
  });
});

describe("a pause in the clipboard's content", () => {
  it.each([
    ['OSC 5522', '\x1b]5522;type=read:status=DATA;QUJD'],
    ['OSC 52', '\x1b]52;c;QUJD'],
    ['an overlong OSC 52', `\x1b]52;c;${'QUJD'.repeat(5000)}`],
  ])('has no time limit in %s, so the rest never becomes keys', (_, start) => {
    const recorder = new Recorder().write(start);
    expect(recorder.decoder.pendingTimeoutMs()).toBeUndefined();
    expect(recorder.write('QUJD\x1b\\x').summary).toEqual([expect.stringMatching(/^reply:/), 'x']);
  });

  it('makes no keys of it even after its first bytes have expired', () => {
    const { summary } = new Recorder()
      .write('\x1b]55')
      .expire()
      .write(`22;status=DATA;${'QUJD'.repeat(1000)}\x1b\\`);
    expect(summary.at(-1)).toBe('reply:clipboard');
    expect(summary).not.toContain('Q');
  });

  it('ends at a control key', () => {
    expect(new Recorder().write('\x1b]5522;QU', '\x03').summary).toEqual(['reply:other', 'C-c']);
  });
});
