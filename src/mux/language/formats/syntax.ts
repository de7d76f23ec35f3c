/** Splits the inside of a `#{...}` into its modifiers, its body and the body's arguments. Nothing is expanded here. */
export interface FormatModifier {
  readonly name: string;
  readonly args: readonly string[];
}

/** `#` before one of these makes it ordinary text. */
const ESCAPABLE = ',#{}:';

const BARE_MODIFIER = /(?:\|\||&&|!!|[!=<>]=|[labcdnwETSWPL!<>])(?=[;:])/y;
const MODIFIERS_WITH_ARGUMENTS = 'mCLNPSst=pReqW';
const ARGUMENT_DELIMITER = /[!-,./:-@[-`{-~]/;

/** The index of the first of `wanted` that is neither escaped nor inside a nested `#{...}`, or -1. */
export function findUnnested(text: string, wanted: string, start = 0): number {
  let depth = 0;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (character === '#' && ESCAPABLE.includes(text[index + 1])) {
      if (text[++index] === '{') depth++;
      continue;
    }
    if (character === '}') depth--;
    if (depth === 0 && wanted.includes(character)) return index;
  }
  return -1;
}

/** Splits at commas, into at most `limit` parts. */
export function splitArguments(body: string, limit = Number.POSITIVE_INFINITY): string[] {
  const parts: string[] = [];
  let start = 0;
  while (parts.length < limit - 1) {
    const comma = findUnnested(body, ',', start);
    if (comma < 0) break;
    parts.push(body.slice(start, comma));
    start = comma + 1;
  }
  return [...parts, body.slice(start)];
}

/** Removes one level of escapes, except inside a nested `#{...}`. */
export function unescapeOutermost(text: string): string {
  let result = '';
  let depth = 0;
  for (let index = 0; index < text.length; index++) {
    if (text.startsWith('#{', index)) depth++;
    if (depth === 0 && text[index] === '#' && ESCAPABLE.includes(text[index + 1])) index++;
    else if (text[index] === '}') depth--;
    result += text[index];
  }
  return result;
}

/** Modifiers are separated by `;` and end at a `:`. If any is malformed, there are none and all is body. */
export function splitModifiers(content: string): { modifiers: FormatModifier[]; body: string } {
  const modifiers: FormatModifier[] = [];
  let index = 0;
  while (content[index] !== ':') {
    const next = readModifier(content, content[index] === ';' ? index + 1 : index);
    if (next === undefined) return { modifiers: [], body: content };
    modifiers.push(next.modifier);
    index = next.end;
  }
  return { modifiers, body: content.slice(index + 1) };
}

function endsModifier(character: string | undefined): boolean {
  return character === ';' || character === ':';
}

function readModifier(content: string, start: number): { modifier: FormatModifier; end: number } | undefined {
  BARE_MODIFIER.lastIndex = start;
  const bare = BARE_MODIFIER.exec(content)?.[0];
  if (bare !== undefined) return { modifier: { name: bare, args: [] }, end: start + bare.length };

  const name = content[start];
  const delimiter = content[start + 1];
  if (delimiter === undefined || !MODIFIERS_WITH_ARGUMENTS.includes(name)) return undefined;
  if (!ARGUMENT_DELIMITER.test(delimiter)) {
    const end = findUnnested(content, ';:', start + 1);
    return end < 0 ? undefined : { modifier: { name, args: [content.slice(start + 1, end)] }, end };
  }

  const args: string[] = [];
  let end = start + 1;
  while (!endsModifier(content[end])) {
    const argumentStart = end + 1;
    end = findUnnested(content, `${delimiter};:`, argumentStart);
    if (end < 0) return undefined;
    const isClosingDelimiter = end === argumentStart && endsModifier(content[end]);
    if (!isClosingDelimiter) args.push(content.slice(argumentStart, end));
  }
  return { modifier: { name, args }, end };
}
