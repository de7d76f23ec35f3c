import { inflateStart } from '../../src/mux/pane/inflate-start.ts';
import type { TerminalEvent } from '../../src/vt/events.ts';
import type { Style } from '../../src/vt/grid/cell.ts';
import { loadImages, saveImages } from '../../src/vt/images/saved.ts';
import { serializeScreen } from '../../src/vt/serialize.ts';
import { Terminal } from '../../src/vt/terminal.ts';

/** A terminal that takes strings, shows itself as text and keeps its events. */
export class TestTerminal extends Terminal {
  readonly events: TerminalEvent[];

  constructor(cols = 10, rows = 3, historyLimit = 100) {
    const events: TerminalEvent[] = [];
    // A reply's function is left out, so that events can be compared.
    const listener = (event: TerminalEvent) =>
      events.push(event.type === 'reply' ? { type: 'reply', data: event.data } : event);
    super({ cols, rows, historyLimit, version: '1.2.3', inflateStart, listener });
    this.events = events;
  }

  feed(input: string | Uint8Array): this {
    this.write(typeof input === 'string' ? Buffer.from(input) : input);
    return this;
  }

  resized(cols: number, rows: number): this {
    this.resize(cols, rows);
    return this;
  }

  /** The events that the input causes. */
  eventsOf(input: string): TerminalEvent[] {
    this.events.length = 0;
    return this.feed(input).events.splice(0);
  }

  /** The replies to the input, joined. */
  ask(input: string): string {
    return this.eventsOf(input)
      .map((event) => (event.type === 'reply' ? event.data : ''))
      .join('');
  }

  get lines(): string[] {
    return Array.from({ length: this.rows }, (_, y) => this.rowAt(y).toText());
  }

  /** Oldest first. */
  get history(): string[] {
    return Array.from({ length: this.historySize }, (_, i) => this.rowAt(i - this.historySize).toText());
  }

  get cursor(): [x: number, y: number] {
    return [this.cursorX, this.cursorY];
  }

  styleAt(x: number, y = 0): Style {
    return this.rowAt(y).styleAt(x);
  }
}

export function terminalAfter(input: string | Uint8Array, cols?: number, rows?: number): TestTerminal {
  return new TestTerminal(cols, rows).feed(input);
}

/** By way of what a checkpoint holds. */
export function restoredCopy(original: Terminal, historyLimit = 100): TestTerminal {
  const copy = new TestTerminal(original.cols, original.rows, historyLimit).feed(serializeScreen(original));
  const { outline, blocks } = original.state.screen.history.save(() => true);
  copy.state.screen.history.load(
    outline,
    blocks.map(({ name, encode }) => ({ name, bytes: Buffer.from(encode()) })),
  );
  const saved = saveImages(original.state);
  loadImages(
    copy.state,
    JSON.parse(JSON.stringify(saved.outline)),
    saved.images.map(({ bytes }) => bytes),
  );
  return copy;
}
