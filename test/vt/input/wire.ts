/** Test input is written as strings of bytes, one character a byte. */
import { InputDecoder } from '../../../src/vt/input/decoder.ts';
import type { InputEvent } from '../../../src/vt/input/events.ts';
import type { Key } from '../../../src/vt/input/key.ts';
import { keyName, parseKeyName } from '../../../src/vt/input/key-names.ts';
import { defaultInputModes, type InputModes } from '../../../src/vt/input-modes.ts';

export const toBytes = (wire: string): Uint8Array => Buffer.from(wire, 'latin1');
export const toWire = (bytes: Uint8Array): string => Buffer.from(bytes).toString('latin1');
export const utf8 = (text: string): string => toWire(Buffer.from(text));
export const modesWith = (changes: Partial<InputModes> = {}): InputModes => ({ ...defaultInputModes(), ...changes });

/** A decoder that records its events, with adjacent paste slices joined. */
export class Recorder {
  readonly events: InputEvent[] = [];
  readonly decoder = new InputDecoder((event) => {
    const last = this.events.at(-1);
    if (event.type === 'paste' && last?.type === 'paste') {
      this.events[this.events.length - 1] = { type: 'paste', bytes: Buffer.concat([last.bytes, event.bytes]) };
    } else {
      this.events.push(event.type === 'paste' ? { type: 'paste', bytes: Buffer.from(event.bytes) } : event);
    }
  });

  write(...reads: string[]): this {
    for (const read of reads) this.decoder.write(toBytes(read));
    return this;
  }

  expire(): this {
    this.decoder.expire();
    return this;
  }

  /** A key by its name, a paste by its bytes, and anything else by its kind. */
  get summary(): string[] {
    return this.events.map((event) => {
      if (event.type === 'key') return keyName(event.key);
      if (event.type === 'paste') return `<${toWire(event.bytes)}>`;
      return event.type === 'reply' ? `reply:${event.reply.kind}` : event.type;
    });
  }
}

export const decode = (...reads: string[]): Recorder => new Recorder().write(...reads).expire();

export function keyOf(wire: string): Key {
  const { events } = decode(wire);
  if (events.length !== 1 || events[0].type !== 'key') throw new Error(`not one key: ${JSON.stringify(events)}`);
  return events[0].key;
}

export function named(name: string): Key {
  const key = parseKeyName(name);
  if (key === undefined) throw new Error(`unknown key: ${name}`);
  return key;
}
