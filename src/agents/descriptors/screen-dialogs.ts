/** Reads the dialog that an agent has drawn, to compare it with a request that a hook has reported. */

export interface ScreenDialog {
  /** The rows above its numbered choices, from the top of the screen. */
  rows: string[];
  firstChoice: string;
  isFirstChoiceSelected: boolean;
}

const FIRST_CHOICE = /^[\s│]*(?:(?<cursor>[❯›●])\s*)?1\. (?<text>(?:.*[^\s│┃])?)[\s│┃]*$/;
const SELECTED_CHOICE = /^[\s│]*[❯›●]\s*\d+\. /;
/** A row that stands for text which does not fit, such as `[… 50 lines]` or `... first 9 lines hidden ...`. */
const OMISSION = /(…|\.\.\.).{0,80}\b\d+ (more )?(lines?|hidden)\b/;

/** The lowest list of numbered choices that has a cursor in it. */
export function dialogIn(screen: string[]): ScreenDialog | undefined {
  const at = screen.findLastIndex((row) => FIRST_CHOICE.test(row));
  if (at < 0 || !screen.slice(at).some((row) => SELECTED_CHOICE.test(row))) return undefined;
  const { cursor, text = '' } = FIRST_CHOICE.exec(screen[at])?.groups ?? {};
  return { rows: screen.slice(0, at), firstChoice: text, isFirstChoiceSelected: cursor !== undefined };
}

/** Leaves out what depends on the layout: spaces, line breaks, borders and invisible characters. */
export function withoutLayout(text: string | string[]): string {
  return [text]
    .flat()
    .join('')
    .replace(/[\s\p{Cc}\p{Cf}\u2500-\u257f]/gu, '');
}

/** The rows hold this text and nothing else. If they say that some is left out, they hold a part of it. */
export function showsText(rows: string[], text: string): boolean {
  const whole = withoutLayout(text);
  if (withoutLayout(rows) === whole) return true;
  const at = rows.findIndex((row) => OMISSION.test(row));
  if (at < 0) return false;
  const head = withoutLayout(rows.slice(0, at));
  const tail = withoutLayout(rows.slice(at + 1));
  return head + tail !== '' && whole.startsWith(head) && whole.endsWith(tail);
}

/** The last box in the rows holds this text. A box that begins above the screen must hold the text's end. */
export function boxShowsText(rows: string[], text: string): boolean {
  const bottom = rows.findLastIndex((row) => /^[\s│]*╰─/.test(row));
  if (bottom < 0) return false;
  const top = rows.slice(0, bottom).findLastIndex((row) => !/^\s*│/.test(row) || /^[\s│]*╭─/.test(row));
  const inside = rows.slice(top + 1, bottom);
  if (showsText(inside, text)) return true;
  const isCutOff = !rows[top]?.includes('╭─');
  return isCutOff && withoutLayout(inside) !== '' && withoutLayout(text).endsWith(withoutLayout(inside));
}

/** The rows of the dialog's own frame, without the conversation above it. */
export function framedRows({ rows }: ScreenDialog): string[] {
  const top = rows.findLastIndex((row) => row.startsWith('╭'));
  return rows.slice(Math.max(0, top));
}
