/** The character sets G0 to G3, and which of them printable ASCII is read in. */

/** The final byte that designates a set: ASCII, DEC line drawing, or British. */
type Charset = 'B' | '0' | 'A';

export const CHARSETS: readonly Charset[] = ['B', '0', 'A'];
/** The intermediate bytes that designate G0, G1, G2 and G3. */
export const DESIGNATORS = ['(', ')', '*', '+'] as const;

const FIRST_LINE_DRAWING = 0x5f;
const LINE_DRAWING = ' ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·';
const NUMBER_SIGN = 0x23;
const POUND_SIGN = 0xa3;

export class Charsets {
  readonly slots: Charset[] = ['B', 'B', 'B', 'B'];
  active = 0;
  /** The slot for the next character alone, or 0. */
  singleShift = 0;
  /** Whether the next character could be anything but itself. */
  translates = false;

  designate(slot: number, charset: Charset): void {
    this.slots[slot] = charset;
    this.update();
  }

  shift(slot: number): void {
    this.active = slot;
    this.update();
  }

  shiftOnce(slot: number): void {
    this.singleShift = slot;
    this.update();
  }

  /** Uses up a single shift. */
  translate(codePoint: number): number {
    const charset = this.slots[this.singleShift || this.active];
    if (this.singleShift !== 0) this.shiftOnce(0);
    if (charset === '0' && codePoint >= FIRST_LINE_DRAWING && codePoint < 0x7f) {
      return LINE_DRAWING.charCodeAt(codePoint - FIRST_LINE_DRAWING);
    }
    return charset === 'A' && codePoint === NUMBER_SIGN ? POUND_SIGN : codePoint;
  }

  clone(): Charsets {
    const copy = new Charsets();
    for (const [slot, charset] of this.slots.entries()) copy.designate(slot, charset);
    copy.shift(this.active);
    return copy;
  }

  private update(): void {
    this.translates = this.singleShift !== 0 || this.slots[this.active] !== 'B';
  }
}
