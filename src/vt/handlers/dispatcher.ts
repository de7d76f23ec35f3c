/** Connects the parser to the tables. Whatever they do not list is dropped. */

import { LongFile } from '../images/iterm.ts';
import { handleKittyGraphics } from '../images/kitty/graphics.ts';
import { dispatchOsc } from '../osc/commands.ts';
import type { Params } from '../parser/params.ts';
import type { LongString } from '../parser/string-buffer.ts';
import type { ParserTarget, StringTerminator } from '../parser/target.ts';
import { printAscii, printCodePoints } from '../screen/printing.ts';
import type { TerminalState } from '../terminal-state.ts';
import { CONTROLS } from './controls.ts';
import { CSI_SEQUENCES } from './csi.ts';
import { dispatchDcs } from './dcs.ts';
import { ESCAPE_SEQUENCES } from './escapes.ts';
import { allowLongString } from './long-strings.ts';
import { type Sequence, sequenceId } from './sequence.ts';
import { selectGraphicRendition } from './sgr.ts';

/** The sequences that matter for speed are a single byte, and an array finds those faster than a map. */
class HandlerIndex<H> {
  private readonly byByte = new Array<H | undefined>(0x80).fill(undefined);
  private readonly byId = new Map<number, H>();

  constructor(sequences: readonly Sequence<H>[]) {
    for (const [form, , handler] of sequences) {
      if (form.length === 1) this.byByte[sequenceId(form)] = handler;
      else this.byId.set(sequenceId(form), handler);
    }
  }

  get(id: number): H | undefined {
    return id < 0x80 ? this.byByte[id] : this.byId.get(id);
  }
}

const controls = new HandlerIndex(CONTROLS);
const escapeSequences = new HandlerIndex(ESCAPE_SEQUENCES);
const csiSequences = new HandlerIndex(CSI_SEQUENCES);
const SGR = 0x6d;
const ERASE_LINE = 0x4b;
const CURSOR_POSITION = 0x48;

export class Dispatcher implements ParserTarget {
  /** How many more sequences may run that could each cost a pass over the screen. */
  allowance = 0;
  private readonly state: TerminalState;

  constructor(state: TerminalState) {
    this.state = state;
  }

  printAscii(bytes: Uint8Array, start: number, end: number): number {
    return printAscii(this.state.screen, bytes, start, end);
  }

  print(codePoints: Int32Array, count: number): void {
    printCodePoints(this.state.screen, codePoints, count);
  }

  control(byte: number): void {
    controls.get(byte)?.(this.state);
  }

  escape(id: number): void {
    this.allowance--;
    this.state.screen.plainScrolls = 0;
    escapeSequences.get(id)?.(this.state);
  }

  csi(id: number, params: Params): void {
    // SGR outnumbers all other sequences together, and a direct call can be inlined. Only it takes sub-parameters.
    if (id === SGR) selectGraphicRendition(this.state, params);
    else {
      if (id !== ERASE_LINE) this.state.screen.plainScrolls = 0;
      if (id !== ERASE_LINE && id !== CURSOR_POSITION) this.allowance--;
      if (params.colons === 0) csiSequences.get(id)?.(this.state, params);
    }
  }

  osc(body: Uint8Array, terminator: StringTerminator, long: LongString | undefined): void {
    this.allowance--;
    this.state.screen.plainScrolls = 0;
    if (long instanceof LongFile) long.show(this.state, body);
    else dispatchOsc(this.state, body, terminator);
    this.stopAfterImage();
  }

  dcs(body: Uint8Array, long: LongString | undefined): void {
    this.allowance--;
    this.state.screen.plainScrolls = 0;
    dispatchDcs(this.state, body, long);
    this.stopAfterImage();
  }

  apc(body: Uint8Array): void {
    this.allowance--;
    this.state.screen.plainScrolls = 0;
    handleKittyGraphics(this.state, body);
  }

  allowLongString(introducer: number, start: Uint8Array): LongString | undefined {
    return allowLongString(introducer, start);
  }

  /** A few bytes can ask for an image that fills many screens. */
  private stopAfterImage(): void {
    if (this.state.hasFilledCells) this.allowance = 0;
    this.state.hasFilledCells = false;
  }
}
