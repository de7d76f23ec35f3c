/** The modifiers that reshape a value once it is found. Values and arguments are concealed text. */
import { conceal, reveal } from './literal.ts';
import { markupWidth, padMarkup, trimMarkup } from './markup.ts';
import { parseInteger } from './operators.ts';
import { substitute } from './patterns.ts';
import { briefTime, strftime } from './strftime.ts';
import { type FormatModifier, unescapeOutermost } from './syntax.ts';

/** A wider `=` or `p` is ignored, as in tmux. */
const MAX_FORMAT_COLUMNS = 10_000;

const SHELL_SPECIALS = '|&;<>()$`\\"\'*?[# =%';
const LITERAL_HASH = conceal('#');

/** The modifiers of one `#{...}`. They apply in a fixed order, not as written, and the last of a name counts. */
export class Modifiers {
  constructor(readonly list: readonly FormatModifier[]) {}

  has(name: string): boolean {
    return this.args(name) !== undefined;
  }

  args(name: string): readonly string[] | undefined {
    return this.list.findLast((modifier) => modifier.name === name)?.args;
  }

  flags(name: string): string {
    return this.args(name)?.[0] ?? '';
  }
}

/** `t`, of seconds since the epoch. Undefined when the value is no time. */
export function formatTime(value: string, [flags = '', format]: readonly string[], now: Date): string | undefined {
  const seconds = parseInteger(value) ?? 0;
  const time = new Date(seconds * 1000);
  if (seconds <= 0 || Number.isNaN(time.getTime())) return undefined;
  if (flags.includes('p')) return briefTime(time, now);
  return strftime(flags.includes('f') && format !== undefined ? unescapeOutermost(format) : '%c', time);
}

/** `b` and `d`, as basename(3) and dirname(3). */
export function pathPart(value: string, modifiers: Modifiers): string {
  const path = modifiers.has('b') ? splitPath(value).base : value;
  return modifiers.has('d') ? splitPath(path).directory : path;
}

function splitPath(path: string): { directory: string; base: string } {
  const root = path.startsWith('/') ? '/' : '.';
  const names = path.split('/');
  const [base = root] = names.splice(Math.max(0, names.findLastIndex(Boolean))).filter(Boolean);
  return { directory: names.slice(0, names.findLastIndex(Boolean) + 1).join('/') || root, base };
}

/** `q`. Unlike tmux it also quotes a tab and a newline, which would split the word or end the command. */
export function quoteForShell(value: string): string {
  const revealed = reveal(value);
  return value.replace(/\W/g, (character, index: number) => {
    if (character === '\n' || character === '\t') return `'${character}'`;
    return SHELL_SPECIALS.includes(revealed[index]) ? `\\${character}` : character;
  });
}

/** `q/h`. A literal `#` is drawn as it is, so it needs doubling only in text that leaves the expander. */
export function doubleHashes(value: string, isForDrawing: boolean): string {
  const doubled = value.replaceAll('#', '##');
  return isForDrawing ? doubled : doubled.replaceAll(LITERAL_HASH, LITERAL_HASH + LITERAL_HASH);
}

/** `s`, `=`, `p`, `n` and `w`, in that order. */
export function reshape(value: string, modifiers: Modifiers, maxLength: number): string {
  let result = value;
  for (const { name, args } of modifiers.list) {
    if (name === 's' && args.length >= 2) result = substitute(result, args, maxLength).slice(0, maxLength);
  }
  const [limit, marker = ''] = modifiers.args('=') ?? [];
  const columns = parseColumns(limit);
  const trimmed = columns === 0 ? result : trimMarkup(result, columns);
  if (trimmed !== result) result = columns < 0 ? marker + trimmed : trimmed + marker;
  if (modifiers.has('p')) result = padMarkup(result, parseColumns(modifiers.flags('p')));
  if (modifiers.has('n')) result = `${Buffer.byteLength(reveal(result))}`;
  return modifiers.has('w') ? `${markupWidth(result)}` : result;
}

function parseColumns(text: string | undefined): number {
  const columns = parseInteger(text) ?? 0;
  return Math.abs(columns) > MAX_FORMAT_COLUMNS ? 0 : columns;
}
