/** Removes what agents draw around their text, so that code can be pasted as it was meant. */

/** A bar down the side, on every line. */
const BAR = /^\s*[│┃▌▎▏║](?: |$)/;
const CLOSING_BAR = /[│┃║]$/;
const BOX_EDGE = /^\s*[╭┌╰└][─━]{2}.*[╮┐╯┘]$/;
/** A mark before the first line of a message or a result, below which the text is indented to match. */
const BULLET = /^(\s*)([●⏺•⎿└✦›❯][ \u00a0]+)/;

function withoutCommonIndent(lines: string[]): string[] {
  const indent = lines.reduce(
    (least, line) => (line === '' ? least : Math.min(least, line.search(/\S/))),
    Number.POSITIVE_INFINITY,
  );
  return lines.map((line) => line.slice(Number.isFinite(indent) ? indent : 0));
}

/** `firstColumn` is where in its line the text starts: a selection often begins after the indent that the rest has. */
export function withoutGutter(text: string, firstColumn = 0): string {
  const [first, ...rest] = text.split('\n').map((line) => line.trimEnd());
  const hasText = (line: string): boolean => line !== '';
  const bar =
    firstColumn > 0 && rest.some(hasText) && !BAR.test(first) ? BAR.exec(rest.find(hasText) ?? '')?.[0] : undefined;
  let lines = [(bar ?? '').padEnd(firstColumn) + first, ...rest];
  const inner = lines.filter((line) => !BOX_EDGE.test(line));
  if (inner.some(hasText) && inner.filter(hasText).every((line) => BAR.test(line))) {
    const isBoxed = inner
      .filter(hasText)
      .slice(0, -1)
      .every((line) => CLOSING_BAR.test(line.replace(BAR, '')));
    lines = inner.map((line) => (isBoxed ? line.replace(BAR, '').replace(CLOSING_BAR, '') : line.replace(BAR, '')));
  }
  lines = lines.map((line) =>
    line.replace(BULLET, (_, indent: string, mark: string) => indent + ' '.repeat(mark.length)).trimEnd(),
  );
  return withoutCommonIndent(lines).join('\n');
}
