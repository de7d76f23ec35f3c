/**
 * Reads one word of a script: bare and quoted stretches that follow each other without a space.
 *
 *                      escapes   $VAR   leading ~   ends at
 *     bare             yes       yes    yes         space, newline, `;`, `}`
 *     "double"         yes       yes    yes         `"`
 *     'single'         no        no     no          `'`
 *
 * Variables and `~` are kept as parts to expand later, so reading has no effects and can be repeated.
 */

import type { ScriptSource } from './script-source.ts';

export type WordPart = string | { kind: 'variable'; name: string } | { kind: 'home'; user: string };

export interface WordFault {
  message: string;
  offset: number;
  /** The word has no end of its own, so the lines after it may or may not have been meant as part of it. */
  isUnclosed?: boolean;
}

interface WordReading {
  parts: WordPart[];
  /** The offset after the word; for an unclosed quote, the end of the line that opened it. */
  end: number;
  fault?: WordFault;
}

const WORD_END = ' \t\n;}';
const OCTAL_RUN = /(?:\\[0-3][0-7]{2})+/y;
const UNICODE_ESCAPE = /\\u([0-9a-fA-F]{4})|\\U([0-9a-fA-F]{8})/y;
const VARIABLE = /\$(?:([A-Za-z_]\w*)|\{(\w*)\})/y;
const HOME = /~([^/ \t\n"']*)/y;
/** Within quotes, a new line loses its indent and its comment. `#{`, `##` and their kin are formats, not comments. */
const QUOTED_LINE_BREAK = /\n[ \t]*(?:#(?![,#{}:])[^\n]*)?/y;

const ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  e: '\x1b',
  f: '\f',
  n: '\n',
  r: '\r',
  s: ' ',
  t: '\t',
  v: '\v',
};

export function readWord(source: ScriptSource, start: number): WordReading {
  return new WordReader(source, start).read();
}

class WordReader {
  readonly #source: ScriptSource;
  readonly #parts: WordPart[] = [];
  #offset: number;
  #fault?: WordFault;
  /** The quoting that the latest character came under. A `~` expands only where that changes. */
  #previousQuote?: string;

  constructor(source: ScriptSource, start: number) {
    this.#source = source;
    this.#offset = start;
  }

  read(): WordReading {
    const { text } = this.#source;
    const firstLineEnd = this.#source.lineEnd(this.#offset);
    while (!WORD_END.includes(text[this.#offset])) {
      const character = text[this.#offset];
      if (character !== '"' && character !== "'") {
        this.#readPart('');
      } else if (!this.#readQuoted(character, firstLineEnd)) {
        const fault = { message: 'syntax error: unclosed quote', offset: firstLineEnd, isUnclosed: true };
        return { parts: [], end: firstLineEnd, fault };
      }
    }
    return { parts: this.#parts, end: this.#offset, fault: this.#fault };
  }

  /** Returns whether the quote is closed. */
  #readQuoted(quote: string, firstLineEnd: number): boolean {
    const { text } = this.#source;
    this.#offset++;
    while (text[this.#offset] !== quote) {
      if (this.#offset >= text.length) return false;
      if (this.#match(QUOTED_LINE_BREAK)) this.#append('\n');
      else this.#readPart(quote);
    }
    if (this.#offset > firstLineEnd && opensAnotherString(this.#source, this.#offset)) return false;
    this.#offset++;
    return true;
  }

  #readPart(quote: string): void {
    const character = this.#source.text[this.#offset];
    const expands = quote !== "'";
    if (expands && character === '\\') this.#append(this.#readEscape());
    else if (expands && character === '$') this.#append(this.#readVariable());
    else if (expands && character === '~' && this.#previousQuote !== quote) this.#append(this.#readHome());
    else this.#append(this.#source.text[this.#offset++]);
    this.#previousQuote = quote;
  }

  #readEscape(): string {
    // Octal escapes are bytes, and several in a row can spell one character.
    const octal = this.#match(OCTAL_RUN);
    if (octal) {
      const bytes = octal[0].split('\\').slice(1);
      return Buffer.from(bytes.map((digits) => Number.parseInt(digits, 8))).toString();
    }
    const letter = this.#source.text[this.#offset + 1];
    const unicode = this.#match(UNICODE_ESCAPE);
    if (unicode) {
      const codePoint = Number.parseInt(unicode[1] ?? unicode[2], 16);
      const isCharacter = codePoint <= 0x10ffff && (codePoint < 0xd800 || codePoint > 0xdfff);
      if (isCharacter) return String.fromCodePoint(codePoint);
    }
    if (letter === 'u' || letter === 'U') this.#reject(`invalid \\${letter} argument`);
    if (letter >= '0' && letter <= '7') this.#reject('invalid octal escape');
    if (!unicode) this.#offset += 2;
    return ESCAPES[letter] ?? letter;
  }

  #readVariable(): WordPart {
    const variable = this.#match(VARIABLE);
    if (variable) return { kind: 'variable', name: variable[1] ?? variable[2] };
    this.#offset++;
    if (this.#match(/\{[^\s"'}]*\}?/y)) this.#reject('invalid environment variable');
    return '$';
  }

  #readHome(): WordPart {
    return { kind: 'home', user: this.#match(HOME)?.[1] ?? '' };
  }

  #match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#offset;
    const match = pattern.exec(this.#source.text);
    if (match) this.#offset = pattern.lastIndex;
    return match;
  }

  #append(part: WordPart): void {
    const last = this.#parts.length - 1;
    if (typeof part === 'string' && typeof this.#parts[last] === 'string') this.#parts[last] += part;
    else this.#parts.push(part);
  }

  /** Reading goes on, so that the rest of the word is not taken for commands. */
  #reject(message: string): void {
    this.#fault ??= { message, offset: this.#offset };
  }
}

/**
 * Quotes may span lines, so a forgotten one pairs with the next quote in the file and swallows the commands between.
 * This tells that case from a real closing quote: it starts an argument, on a line that reads as a command and whose
 * quotes pair up among themselves.
 */
function opensAnotherString(source: ScriptSource, offset: number): boolean {
  const quote = source.text[offset];
  const before = source.text.slice(source.lineStart(offset), offset);
  const after = source.text.slice(offset + 1, source.lineEnd(offset));
  const startsArgument = /^\s*[A-Za-z%]/.test(before) && /[\s=]$/.test(before) && !before.includes(quote);
  // `'\''` and `'"'"'` are the ways to put a quote inside quotes.
  const resumesString = /^(?:\\['"]|"'"|'"')/.test(after);
  const laterQuotes = after.replace(/\\./g, '').split(quote).length - 1;
  return startsArgument && !resumesString && laterQuotes % 2 === 1;
}
