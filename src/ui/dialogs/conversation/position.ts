/** Which rows of a conversation are in view, and which message is marked. Both hold while messages come and go. */
import type { Message } from '../../../agents/transcripts/conversation.ts';
import type { LoadedConversation } from '../../../agents/transcripts/loaded.ts';
import { GAP, type Row, Rows } from './rows.ts';

/** An offset in a message's text. */
export interface Place {
  messageId: number;
  offset: number;
}

export function placeOf({ message, start }: Row): Place {
  return { messageId: message.id, offset: start };
}

export class Position {
  /** As of the last drawing. */
  size = { width: 76, height: 20 };
  /** Undefined while the view follows the end. */
  private top: Place | undefined;
  private markedId: number | undefined;

  constructor(private readonly loaded: LoadedConversation) {}

  get isAtEnd(): boolean {
    return this.top === undefined;
  }

  /** A view that reaches the end follows it from then on. */
  visibleRows(): Row[] {
    const { rows, size } = this;
    const first = this.top && this.rowAt(this.top);
    const below = first ? rows.from(first, size.height) : [];
    if (first && below.length === size.height) return [first, ...below.slice(0, -1)];
    this.top = undefined;
    const last = rows.last();
    return last ? [last, ...rows.from(last, 1 - size.height)].reverse() : [];
  }

  /** The one that was chosen, or the nearest in view. Until one is chosen, the last that is more than a call or a note. */
  markedIn(visible: Row[]): Message | undefined {
    const messages = visible.filter(({ start }) => start !== GAP).map(({ message }) => message);
    const { markedId } = this;
    const found =
      markedId === undefined
        ? messages.findLast(({ role }) => role === 'agent' || role === 'user')
        : messages.find(({ id }) => id >= markedId);
    return found ?? messages.at(-1);
  }

  mark(message: Message): void {
    this.markedId = message.id;
  }

  /** Marks the message before or after the marked one, and shows its start. */
  stepMark(step: -1 | 1): void {
    const marked = this.markedIn(this.visibleRows());
    const next = marked && this.loaded.messages[this.loaded.indexOf(marked.id) + step];
    if (next) this.show({ messageId: next.id, offset: 0 });
  }

  scrollBy(count: number): void {
    const [first] = this.visibleRows();
    const moved = first && this.rows.from(first, count).at(-1);
    if (moved) this.top = placeOf(moved);
  }

  scrollToEnd(): void {
    this.top = undefined;
    this.markedId = undefined;
  }

  /** Marks its message. If it is out of view, it is put a third of the way down. */
  show(place: Place): void {
    const row = this.rowAt(place);
    if (!row) return;
    this.mark(row.message);
    if (this.visibleRows().some(({ index, start }) => index === row.index && start === row.start)) return;
    this.top = placeOf(this.rows.from(row, -Math.floor(this.size.height / 3)).at(-1) ?? row);
  }

  private get rows(): Rows {
    return new Rows(this.loaded.messages, this.size.width);
  }

  /** A message that was rewound gives way to the next one. */
  private rowAt({ messageId, offset }: Place): Row | undefined {
    const index = this.loaded.indexOf(messageId);
    const message = this.loaded.messages.at(index);
    return message && this.rows.at(index, message.id === messageId ? offset : 0);
  }
}
