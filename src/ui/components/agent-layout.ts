/** How an agent's row shares out its width. The name and the message come first, and the rest gets what they leave. */
import { textWidth } from '../../vt/unicode/width.ts';
import type { AgentRow, RowFlag } from '../agent-row.ts';
import { clean } from '../chrome/text.ts';
import { wrapWords } from './word-wrap.ts';

/** Narrower than this, an agent takes two lines. */
export const ONE_LINE_WIDTH = 72;
/** From this width, a row on one line has its state as a word too. */
const STATE_WORD_FROM = 100;
export const MARK_WIDTH = 3;
export const STATE_WORD_WIDTH = 7;
export const AGE_WIDTH = 5;
export const GAP = 2;
const NAME_SHARE = 0.2;
const ASIDE_SHARE = 0.16;
/** What the muted columns must leave for the message and its flags: this many columns, and this much of the row. */
const MESSAGE_ROOM = { columns: 44, share: 0.5 };
/** What flags must leave of a message that is as long. */
const MESSAGE_BESIDE_FLAGS = 30;

/** The muted columns after the message, from the left. As room runs out, they go in the order of `rank`. */
const ASIDES = [
  { field: 'changes', rank: 3 },
  { field: 'repository', rank: 4 },
  { field: 'program', rank: 2 },
  { field: 'address', rank: 1 },
] as const;

type AsideField = (typeof ASIDES)[number]['field'];

/** The widths of the columns that line up from row to row. */
export interface AgentColumns {
  name: number;
  hasStateWord: boolean;
  /** For the message and its flags. */
  message: number;
  asides: { field: AsideField; width: number }[];
}

function widest(rows: AgentRow[], field: AsideField | 'name'): number {
  return rows.reduce((most, row) => Math.max(most, textWidth(clean(row[field] ?? ''))), 0);
}

function leastMessageRoom(width: number): number {
  return Math.max(MESSAGE_ROOM.columns, width * MESSAGE_ROOM.share);
}

/** No message is measured, so the columns stay still as agents speak. */
export function agentColumns(rows: AgentRow[], width: number, { hasRepository = true } = {}): AgentColumns {
  const name = Math.min(widest(rows, 'name'), Math.floor(width * NAME_SHARE));
  const hasStateWord = width >= STATE_WORD_FROM;
  const leading = MARK_WIDTH + name + (hasStateWord ? GAP + STATE_WORD_WIDTH : 0) + AGE_WIDTH + GAP;
  let asides = ASIDES.filter(({ field }) => hasRepository || field !== 'repository')
    .map((aside) => ({ ...aside, width: Math.min(widest(rows, aside.field), Math.floor(width * ASIDE_SHARE)) }))
    .filter((aside) => aside.width > 0);
  const messageRoom = (): number => asides.reduce((room, aside) => room - GAP - aside.width, width - leading - 1);
  while (asides.length > 0 && messageRoom() < leastMessageRoom(width)) {
    const lowest = Math.min(...asides.map(({ rank }) => rank));
    asides = asides.filter(({ rank }) => rank !== lowest);
  }
  return { name, hasStateWord, message: messageRoom(), asides };
}

/** How much of a row's message the list is sure to show. */
export function listedMessageWidth({ flags }: AgentRow, width: number): number {
  if (width < ONE_LINE_WIDTH) return width - MARK_WIDTH - 1;
  return leastMessageRoom(width) - flagsWidth(flags);
}

/** A message under its name, on at most `count` rows. The last has all the rest, and is cut when it is drawn. */
export function messageRows(message: string, width: number, count: number): string[] {
  if (count <= 1) return [message];
  const rows = wrapWords(clean(message), width - MARK_WIDTH - 1);
  return rows.length <= count ? rows : [...rows.slice(0, count - 1), rows.slice(count - 1).join(' ')];
}

/** A warning has a sign of its own, so that it stands out without colour. */
export function flagText({ text, isWarning }: RowFlag): string {
  return `${isWarning ? '!' : '·'} ${text}`;
}

export function flagsWidth(flags: RowFlag[]): number {
  return flags.reduce((width, flag) => width + GAP + textWidth(flagText(flag)), 0);
}

function shortened(flags: RowFlag[]): RowFlag[] {
  return flags.map((flag) => ({ ...flag, text: flag.short ?? flag.text }));
}

/** The flags that fit in `room`: all in full, or else the first ones in short. The very first always stays. */
export function flagsWithin(flags: RowFlag[], room: number): RowFlag[] {
  if (flagsWidth(flags) <= room) return flags;
  const short = shortened(flags);
  while (short.length > 1 && flagsWidth(short) > room) short.pop();
  return short;
}

/** For flags that share `room` with a message. They are short rather than cut the message. */
export function flagsBeside(message: string, flags: RowFlag[], room: number): RowFlag[] {
  const whole = textWidth(message);
  if (whole + flagsWidth(flags) <= room) return flags;
  return flagsWithin(shortened(flags), room - Math.min(whole, MESSAGE_BESIDE_FLAGS + 1));
}
