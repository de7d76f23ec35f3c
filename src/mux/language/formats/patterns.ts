/** POSIX globs and extended regular expressions, for `m`, `C` and `s`. `regex.ts` keeps them from taking long. */
import { reveal } from './literal.ts';
import { PatternLimitError, Regex } from './regex.ts';

/** Compiling a pattern cannot be cut short, as running it can. */
const MAX_PATTERN_LENGTH = 4096;
/** V8 takes milliseconds to add the other cases to each large set of characters. */
const MAX_CASELESS_SETS = 64;
const REMEMBERED_PATTERNS = 256;

const CHARACTER_CLASSES: ReadonlyMap<string, string> = new Map([
  ['alpha', '\\p{L}'],
  ['digit', '0-9'],
  ['alnum', '\\p{L}0-9'],
  ['upper', '\\p{Lu}'],
  ['lower', '\\p{Ll}'],
  ['space', '\\s'],
  ['blank', ' \\t'],
  ['punct', '\\p{P}\\p{S}'],
  ['cntrl', '\\p{Cc}'],
  ['graph', '\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}'],
  ['print', '\\P{Cc}'],
  ['xdigit', '0-9A-Fa-f'],
]);

/** GNU's escapes. A backslash before anything else quotes it. */
const REGEX_ESCAPES: Readonly<Record<string, string>> = { '<': '\\b(?=\\w)', '>': '\\b(?<=\\w)' };
const KEPT_ESCAPES = /[wWsSbB1-9]/;

const REGEX_TOKEN = /\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|\{\d*(?:,\d*)?\}|./gsu;
const GLOB_TOKEN = /\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|./gsu;

function quoted(character: string): string {
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

/** A bracket expression, in which a backslash and a leading `]` are ordinary members. */
function translateBracket(bracket: string, negations: string): string {
  const negated = negations.includes(bracket[1]);
  const members = bracket
    .slice(negated ? 2 : 1, -1)
    .replace(/\[:(\w+):\]|[^-]/gsu, (member, name?: string) => CHARACTER_CLASSES.get(name ?? '') ?? quoted(member));
  return `[${negated ? '^' : ''}${members}]`;
}

function translateRegexToken(token: string): string {
  if (token.length > 2 && token.startsWith('[')) return translateBracket(token, '^');
  if (token.length > 1 && token.startsWith('\\')) {
    const escaped = token.slice(1);
    return REGEX_ESCAPES[escaped] ?? (KEPT_ESCAPES.test(escaped) ? token : quoted(escaped));
  }
  return token === ']' || token === '}' ? quoted(token) : token.replace('{,', '{0,');
}

/** A compiled pattern is kept, since it knows whether it has been slow. The newest is last. */
const compiled = new Map<string, Regex | undefined>();

/** Undefined for a malformed pattern. */
function compile(source: string, flags: string, written: string): Regex | undefined {
  const key = `${flags}/${source}`;
  let regex = compiled.get(key);
  if (!compiled.delete(key)) {
    try {
      regex = new Regex(new RegExp(source, `u${flags}`), written);
    } catch {}
  }
  compiled.set(key, regex);
  if (compiled.size > REMEMBERED_PATTERNS) compiled.delete(compiled.keys().next().value as string);
  return regex;
}

function checkLength(pattern: string): void {
  if (pattern.length > MAX_PATTERN_LENGTH)
    throw new PatternLimitError(`a pattern has ${pattern.length} characters, and the limit is ${MAX_PATTERN_LENGTH}`);
}

function checkSets(source: string, flags: string): void {
  const count = flags.includes('i') ? (source.match(/\[[^\]]*\]|\\[SW]|\./g)?.length ?? 0) : 0;
  if (count > MAX_CASELESS_SETS)
    throw new PatternLimitError(
      `a pattern that ignores case has ${count} sets of characters, and the limit is ${MAX_CASELESS_SETS}`,
    );
}

/** `flags` are JavaScript's, apart from `g` and `u`. */
export function compileRegex(pattern: string, flags: string): Regex | undefined {
  checkLength(pattern);
  const source = pattern.replace(REGEX_TOKEN, translateRegexToken);
  checkSets(source, flags);
  return compile(source, `g${flags}`, pattern);
}

/** Finds the text itself. */
export function compilePlainText(text: string, flags: string): Regex {
  return new Regex(new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), `g${flags}`), text, { isPlain: true });
}

/** The parts of a glob between its stars. They are found one after another, so that many stars cannot make matching slow. */
function compileGlob(glob: string, flags: string): (Regex | undefined)[] {
  checkLength(glob);
  const parts = [''];
  for (const [token] of glob.matchAll(GLOB_TOKEN)) {
    if (token === '*') parts.push('');
    else if (token === '?') parts[parts.length - 1] += '.';
    else if (token.length > 2 && token.startsWith('[')) parts[parts.length - 1] += translateBracket(token, '!^');
    else parts[parts.length - 1] += quoted(token.replace(/^\\(?=.)/s, ''));
  }
  checkSets(parts.join(''), flags);
  return parts.map((part, index) =>
    compile(`${index === 0 ? '^' : ''}${part}${index === parts.length - 1 ? '$' : ''}`, `gs${flags}`, glob),
  );
}

function matchesGlob(parts: (Regex | undefined)[], text: string): boolean {
  let offset = 0;
  return parts.every((part) => {
    const found = part?.run({ length: text.length }, (find) => find(text, offset));
    offset = found?.end ?? 0;
    return found !== undefined;
  });
}

/** The index of the first text that matches, or -1. Flag `r` makes the pattern a regular expression, and `i` ignores case. */
export function firstMatching(pattern: string, texts: readonly string[], flags: string): number {
  const caseFlag = flags.includes('i') ? 'i' : '';
  if (!flags.includes('r')) {
    const parts = compileGlob(pattern, caseFlag);
    return texts.findIndex((text) => matchesGlob(parts, text));
  }
  const length = texts.reduce((sum, text) => sum + text.length + 1, 0);
  return (
    compileRegex(pattern, `s${caseFlag}`)?.run({ length }, (find) => texts.findIndex((text) => find(text, 0))) ?? -1
  );
}

export function matches(pattern: string, text: string, flags: string): boolean {
  return firstMatching(pattern, [text], flags) === 0;
}

/** Where to look after an empty match at `offset`. */
export function afterCharacter(text: string, offset: number): number {
  return offset + ((text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1);
}

/**
 * Replaces every match, with `\0` to `\9` for its groups, and stops once the result is longer than `maxLength`.
 * It matches the revealed text but copies from the concealed one, so what was literal stays so.
 */
export function substitute(
  concealed: string,
  [pattern, replacement, flags = '']: readonly string[],
  maxLength: number,
): string {
  const regex = compileRegex(reveal(pattern), flags.includes('i') ? 'dsi' : 'ds');
  if (regex === undefined || concealed === '') return concealed;
  const text = reveal(concealed);
  const pieces = [...replacement.matchAll(/\\(.)|[^\\]+/gs)];
  return regex.run({ length: text.length }, (find) => {
    let result = '';
    let copiedTo = 0;
    for (let match = find(text, 0); match; ) {
      const { start, end, groups } = match;
      match = find(text, end > start ? end : afterCharacter(text, end));
      const isAnchored = start === 0 && pattern.startsWith('^');
      if (start === end && start === copiedTo && !isAnchored) continue;
      result += concealed.slice(copiedTo, start);
      for (const [part, escaped] of pieces) {
        const group = /\d/.test(escaped ?? '') ? groups?.[Number(escaped)] : undefined;
        result += group !== undefined && group[0] < group[1] ? concealed.slice(...group) : (escaped ?? part);
        if (result.length > maxLength) return result;
      }
      copiedTo = end;
    }
    return result + concealed.slice(copiedTo);
  });
}
