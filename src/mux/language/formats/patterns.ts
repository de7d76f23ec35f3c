/** POSIX globs and extended regular expressions, for `m`, `C` and `s`. */
import { reveal } from './literal.ts';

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

/** Undefined for a malformed pattern. */
function compile(source: string, flags: string): RegExp | undefined {
  try {
    return new RegExp(source, `su${flags}`);
  } catch {
    return undefined;
  }
}

export function compileRegex(pattern: string, flags: string): RegExp | undefined {
  return compile(pattern.replace(REGEX_TOKEN, translateRegexToken), flags);
}

/** Finds the parts between the stars one after another, so that many stars cannot make matching slow. */
function matchesGlob(glob: string, text: string, flags: string): boolean {
  const parts = [''];
  for (const [token] of glob.matchAll(GLOB_TOKEN)) {
    if (token === '*') parts.push('');
    else if (token === '?') parts[parts.length - 1] += '.';
    else if (token.length > 2 && token.startsWith('[')) parts[parts.length - 1] += translateBracket(token, '!^');
    else parts[parts.length - 1] += quoted(token.replace(/^\\(?=.)/s, ''));
  }
  let offset = 0;
  return parts.every((part, index) => {
    const pattern = compile(index === parts.length - 1 ? `${part}$` : part, flags + (index === 0 ? 'y' : 'g'));
    if (pattern === undefined) return false;
    pattern.lastIndex = offset;
    const found = pattern.test(text);
    offset = pattern.lastIndex;
    return found;
  });
}

/** Flag `r` makes the pattern a regular expression instead of a glob, and `i` ignores case. */
export function matches(pattern: string, text: string, flags: string): boolean {
  const caseFlag = flags.includes('i') ? 'i' : '';
  if (!flags.includes('r')) return matchesGlob(pattern, text, caseFlag);
  return compileRegex(pattern, caseFlag)?.test(text) ?? false;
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
  const regex = compileRegex(reveal(pattern), flags.includes('i') ? 'dgi' : 'dg');
  if (regex === undefined || concealed === '') return concealed;
  let result = '';
  let copiedTo = 0;
  for (const match of reveal(concealed).matchAll(regex)) {
    const isAnchored = match.index === 0 && pattern.startsWith('^');
    if (match[0] === '' && match.index === copiedTo && !isAnchored) continue;
    result += concealed.slice(copiedTo, match.index);
    for (const [part, escaped] of replacement.matchAll(/\\(.)|[^\\]+/gs)) {
      const group = /\d/.test(escaped ?? '') ? match.indices?.[Number(escaped)] : undefined;
      result += group !== undefined && group[0] < group[1] ? concealed.slice(...group) : (escaped ?? part);
      if (result.length > maxLength) return result;
    }
    copiedTo = match.index + match[0].length;
  }
  return result + concealed.slice(copiedTo);
}
