/**
 * Recognises the syntax of terminal output and knows nothing of its meaning. Input may be split anywhere.
 *
 * The states are those of DEC's parser (vt100.net/emu/dec_ansi_parser), but each reads as many bytes as it can
 * before it returns to the main loop. It departs from that design in four ways:
 *
 * - Input is UTF-8, so 0x80-0x9f are never controls, and a run of malformed bytes prints one U+FFFD.
 * - A colon separates sub-parameters.
 * - A string that anything but its terminator ends is dropped. BEL also terminates an OSC.
 * - The content of `DCS tmux; ... ST` has its doubled ESCs undone and goes to a parser of its own. A long string may go
 *   on in the next wrapper, since programs cut an image to fit tmux's buffer.
 */

import { MAX_PARAMETER_VALUE, MAX_PARAMETERS, MAX_PASSTHROUGH_DEPTH } from '../limits.ts';
import { Params } from './params.ts';
import { MALFORMED, State } from './states.ts';
import { StringBuffer } from './string-buffer.ts';
import type { ParserTarget, StringTerminator } from './target.ts';
import { type Spelling, spellUnfinished } from './unfinished.ts';
import { TextRun, Utf8Decoder, Utf8Result } from './utf8.ts';

const enum Byte {
  Bell = 0x07,
  Cancel = 0x18,
  Substitute = 0x1a,
  Escape = 0x1b,
  Space = 0x20,
  Zero = 0x30,
  Nine = 0x39,
  Colon = 0x3a,
  Semicolon = 0x3b,
  FirstFinal = 0x40,
  Dcs = 0x50,
  Sos = 0x58,
  Csi = 0x5b,
  Backslash = 0x5c,
  Osc = 0x5d,
  Pm = 0x5e,
  Apc = 0x5f,
  /** GNU screen's name for a window, which shells send when `TERM` is screen or tmux. */
  WindowName = 0x6b,
  Delete = 0x7f,
}

const INTERMEDIATE_MASK = 0xff00;
const REPLACEMENT_CHARACTER = 0xfffd;
const TMUX_PREFIX = Uint8Array.from('tmux;', (character) => character.charCodeAt(0));
const ESCAPE_BYTE = Uint8Array.of(Byte.Escape);

/** Shared by all parsers: a run is printed as soon as it is decoded. */
const run = new TextRun();

export class Parser {
  private readonly target: ParserTarget;
  private readonly depth: number;
  private state = State.Ground;
  private id = 0;
  private readonly params = new Params();
  private readonly utf8 = new Utf8Decoder();
  private inMalformedRun = false;
  /** The byte that introduced the current string. */
  private stringKind = Byte.Osc;
  private readonly string = new StringBuffer((start) => this.target.allowLongString(this.stringKind, start));
  private tmuxPrefixMatched = 0;
  private inner: Parser | undefined = undefined;

  constructor(target: ParserTarget, depth = 0) {
    this.target = target;
    this.depth = depth;
  }

  get isInSequence(): boolean {
    return this.state !== State.Ground;
  }

  /** What comes next may be the rest of a string, which is no text. */
  get isInString(): boolean {
    return this.state === State.String || this.state === State.Passthrough || (this.inner?.isInLongString ?? false);
  }

  private get isInLongString(): boolean {
    return (this.state === State.String || this.state === State.StringEscape) && this.string.isLong;
  }

  /** What brings a fresh parser to where this one is in a sequence or character, and does nothing else. */
  unfinished(): Spelling {
    const { state, id, params, utf8, stringKind, string, tmuxPrefixMatched } = this;
    const inner = this.inner?.unfinished() ?? [];
    const isInnerKept = this.inner?.isInLongString ?? false;
    return spellUnfinished({ state, id, params, utf8, stringKind, string, tmuxPrefixMatched, inner, isInnerKept });
  }

  /** Forgets any sequence in progress. */
  reset(): void {
    this.state = State.Ground;
    this.utf8.reset();
    this.string.clear();
    this.inner?.reset();
  }

  parse(bytes: Uint8Array, start: number, end: number): void {
    for (let i = start; i < end; ) i = this.parseSome(bytes, i, end);
  }

  /** Returns where it stopped. */
  parseSome(bytes: Uint8Array, start: number, end: number): number {
    let i = start;
    while (i < end && (i === start || this.target.allowance > 0)) {
      switch (this.state) {
        case State.Ground:
          i = this.readGround(bytes, i, end);
          break;
        case State.Utf8:
          i += this.readUtf8(bytes[i]);
          break;
        case State.Escape:
          i += this.readEscape(bytes[i]);
          break;
        case State.Csi:
          i = this.readCsi(bytes, i, end);
          break;
        case State.DcsEntry:
          i += this.readDcsEntry(bytes[i]);
          break;
        case State.String:
          i = this.readString(bytes, i, end);
          break;
        case State.StringEscape:
          i += this.readStringEscape(bytes[i]);
          break;
        case State.Passthrough:
          i = this.readPassthrough(bytes, i, end);
          break;
        case State.PassthroughEscape:
          i += this.readPassthroughEscape(bytes[i]);
          break;
      }
    }
    return i;
  }

  // Readers of a range return where they stopped. Readers of one byte return 0 to have the new state read it again.

  private readGround(bytes: Uint8Array, start: number, end: number): number {
    const { target } = this;
    let i = start;
    while (i < end && this.state === State.Ground) {
      const byte = bytes[i];
      if (byte >= Byte.Space && byte < Byte.Delete) {
        i = target.printAscii(bytes, i, end);
      } else if (byte === Byte.Escape && i + 1 < end && bytes[i + 1] === Byte.Csi) {
        this.beginCsi();
        i = this.readCsi(bytes, i + 2, end);
        if (target.allowance <= 0) break;
      } else if (byte <= Byte.Delete) {
        this.execute(byte);
        i++;
      } else {
        i = this.readText(bytes, i, end);
      }
    }
    return i;
  }

  private readText(bytes: Uint8Array, start: number, end: number): number {
    const next = run.decode(bytes, start, end);
    if (next > start) {
      this.target.print(run.codePoints, run.length);
    } else {
      this.state = State.Utf8;
      this.inMalformedRun = false;
    }
    return next;
  }

  private readUtf8(byte: number): 0 | 1 {
    if (byte < 0x80 && !this.utf8.inProgress) {
      this.state = State.Ground;
      return 0;
    }
    const result = this.utf8.push(byte);
    if (result >= 0) {
      this.state = State.Ground;
      if (result >= 0xa0) this.printOne(result);
    } else if (result !== Utf8Result.Incomplete && !this.inMalformedRun) {
      this.inMalformedRun = true;
      this.printOne(REPLACEMENT_CHARACTER);
    }
    return result === Utf8Result.Interrupted ? 0 : 1;
  }

  private printOne(codePoint: number): void {
    run.codePoints[0] = codePoint;
    this.target.print(run.codePoints, 1);
  }

  /** Controls act even in the middle of an escape or control sequence. */
  private execute(byte: number): void {
    if (byte === Byte.Escape) this.beginEscape();
    else if (byte === Byte.Cancel || byte === Byte.Substitute) this.state = State.Ground;
    else if (byte !== Byte.Delete) this.target.control(byte);
  }

  private beginEscape(): void {
    this.state = State.Escape;
    this.id = 0;
  }

  private readEscape(byte: number): 0 | 1 {
    if (byte > Byte.Delete) {
      this.state = State.Ground;
      return 0;
    }
    if (byte < Byte.Space || byte === Byte.Delete) this.execute(byte);
    else if (byte < Byte.Zero) this.addIntermediate(byte);
    else if (this.id !== 0 || !this.introduce(byte)) {
      this.state = State.Ground;
      if (this.id !== MALFORMED) this.target.escape(this.id | byte);
    }
    return 1;
  }

  /** Begins the control sequence or string that the byte after ESC introduces, if it introduces one. */
  private introduce(byte: number): boolean {
    switch (byte) {
      case Byte.Csi:
        this.beginCsi();
        return true;
      case Byte.Osc:
      case Byte.Apc:
      case Byte.Sos:
      case Byte.Pm:
      case Byte.WindowName:
        this.beginString(byte);
        return true;
      case Byte.Dcs:
        this.beginString(byte);
        this.state = State.DcsEntry;
        this.tmuxPrefixMatched = 0;
        return true;
      default:
        return false;
    }
  }

  /** No sequence that is implemented has two intermediates. */
  private addIntermediate(byte: number): void {
    this.id = this.id & INTERMEDIATE_MASK ? MALFORMED : this.id | (byte << 8);
  }

  private beginCsi(): void {
    this.state = State.Csi;
    this.id = 0;
    this.params.length = 1;
    this.params.colons = 0;
    this.params.isEmpty = true;
    this.params.values[0] = 0;
  }

  private readCsi(bytes: Uint8Array, start: number, end: number): number {
    const { params } = this;
    const { values } = params;
    let last = params.length - 1;
    let value = values[last];
    let i = start;
    // A parameter after an intermediate is malformed, so this loop is skipped once there is one.
    for (const stop = this.id & INTERMEDIATE_MASK ? start : end; i < stop; i++) {
      const byte = bytes[i];
      if (byte < Byte.Zero || byte > Byte.Semicolon) break;
      if (byte <= Byte.Nine) {
        value = value * 10 + (byte - Byte.Zero);
        if (value > MAX_PARAMETER_VALUE) value = MAX_PARAMETER_VALUE;
      } else if (last === MAX_PARAMETERS - 1) {
        this.id = MALFORMED;
      } else {
        values[last++] = value;
        value = 0;
        if (byte === Byte.Colon) params.colons |= 1 << last;
      }
    }
    if (i > start) params.isEmpty = false;
    values[last] = value;
    params.length = last + 1;
    if (i === end) return i;

    const byte = bytes[i];
    if (byte >= Byte.FirstFinal && byte < Byte.Delete) {
      this.state = State.Ground;
      if (this.id !== MALFORMED) this.target.csi(this.id | byte, params);
    } else {
      this.readCsiMarker(byte);
    }
    return i + 1;
  }

  /** Any byte of a control sequence that is neither part of a parameter nor final. */
  private readCsiMarker(byte: number): void {
    const isFirst = this.id === 0 && this.params.isEmpty;
    if (byte < Byte.Space || byte === Byte.Delete) this.execute(byte);
    else if (byte < Byte.Zero) this.addIntermediate(byte);
    else this.id = isFirst && byte < Byte.FirstFinal ? byte << 16 : MALFORMED;
  }

  private beginString(kind: Byte): void {
    this.state = State.String;
    this.stringKind = kind;
    this.string.clear();
  }

  private readDcsEntry(byte: number): 0 | 1 {
    if (byte !== TMUX_PREFIX[this.tmuxPrefixMatched]) {
      this.string.append(TMUX_PREFIX, 0, this.tmuxPrefixMatched);
      this.state = State.String;
      return 0;
    }
    if (++this.tmuxPrefixMatched === TMUX_PREFIX.length) {
      this.state = State.Passthrough;
      if (this.depth < MAX_PASSTHROUGH_DEPTH) this.inner ??= new Parser(this.target, this.depth + 1);
      if (!this.inner?.isInLongString) this.inner?.reset();
    }
    return 1;
  }

  private readString(bytes: Uint8Array, start: number, end: number): number {
    const bellEnds = this.stringKind === Byte.Osc;
    let i = start;
    for (; i < end; i++) {
      const byte = bytes[i];
      if (byte > Byte.Escape) continue;
      if (byte === Byte.Escape || byte === Byte.Cancel || byte === Byte.Substitute) break;
      if (byte === Byte.Bell && bellEnds) break;
    }
    this.string.append(bytes, start, i);
    if (i === end) return i;
    if (bytes[i] === Byte.Bell) this.finishString('\x07');
    else if (bytes[i] === Byte.Escape) this.state = State.StringEscape;
    else this.abandonString();
    return i + 1;
  }

  private readStringEscape(byte: number): 0 | 1 {
    if (byte !== Byte.Backslash) {
      this.abandonString();
      this.beginEscape();
      return 0;
    }
    this.finishString('\x1b\\');
    return 1;
  }

  private abandonString(): void {
    this.state = State.Ground;
    this.string.clear();
  }

  private finishString(terminator: StringTerminator): void {
    this.state = State.Ground;
    const { long, overflowed } = this.string;
    const body = this.string.take();
    if (overflowed) return;
    if (this.stringKind === Byte.Osc) this.target.osc(body, terminator, long);
    else if (this.stringKind === Byte.Dcs) this.target.dcs(body, long);
    else if (this.stringKind === Byte.Apc) this.target.apc(body);
  }

  private readPassthrough(bytes: Uint8Array, start: number, end: number): number {
    let i = start;
    while (i < end && bytes[i] !== Byte.Escape) i++;
    this.inner?.parse(bytes, start, i);
    if (i === end) return i;
    this.state = State.PassthroughEscape;
    return i + 1;
  }

  /** Any ESC that is not doubled ends the wrapper; the usual one, ST, then does nothing as an escape sequence. */
  private readPassthroughEscape(byte: number): 0 | 1 {
    if (byte !== Byte.Escape) {
      this.beginEscape();
      return 0;
    }
    this.state = State.Passthrough;
    this.inner?.parse(ESCAPE_BYTE, 0, 1);
    return 1;
  }
}
