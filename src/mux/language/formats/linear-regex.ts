/** RE2, which matches in linear time, for the patterns on which V8's engine backtracks without end. */

export interface Found {
  start: number;
  end: number;
  /** The start and end of the whole match and of each group, if the pattern has the flag `d`. */
  groups: ([start: number, end: number] | undefined)[] | undefined;
}

/** The first match that starts at `from` or later. */
export type Finder = (text: string, from: number) => Found | undefined;

/** RE2's own `\s` is ASCII only. */
const SPACES = '\\t-\\r\\p{Z}\\x{feff}';

function inRe2Syntax(source: string): string {
  const spelled = source.replaceAll('\\u{', '\\x{');
  return spelled.replace(/\[[^\]]*\]|\\[sS]/g, (token) => {
    if (token.startsWith('[')) return token.replaceAll('\\s', SPACES);
    return token === '\\s' ? `[${SPACES}]` : `[^${SPACES}]`;
  });
}

/** RE2 has no back references, nor the looks ahead and behind that stand for `\<` and `\>`. */
export function mayRunLinearly({ source }: RegExp): boolean {
  return !/\\[1-9]|\(\?<?[=!]/.test(source);
}

/** Undefined for a pattern that RE2 refuses. */
export function linearFinder(regex: RegExp): Finder | undefined {
  // A module that is required, rather than imported, runs at its first use and not as the server starts.
  const { RE2JS } = require('re2js') as typeof import('re2js');
  const flags =
    (regex.ignoreCase ? RE2JS.CASE_INSENSITIVE : 0) |
    (regex.dotAll ? RE2JS.DOTALL : 0) |
    (regex.multiline ? RE2JS.MULTILINE : 0);
  let compiled: InstanceType<typeof RE2JS>;
  try {
    compiled = RE2JS.compile(inRe2Syntax(regex.source), flags);
  } catch {
    return undefined;
  }
  return (text, from) => {
    const matcher = compiled.matcher(text);
    if (from > text.length || !matcher.find(from)) return undefined;
    const spanOf = (_: unknown, group: number): [number, number] | undefined =>
      matcher.start(group) < 0 ? undefined : [matcher.start(group), matcher.end(group)];
    const groups = regex.hasIndices ? Array.from({ length: matcher.groupCount() + 1 }, spanOf) : undefined;
    return { start: matcher.start(), end: matcher.end(), groups };
  };
}
