/** Splits shell text into simple commands, well enough to see which programs it starts. Nothing is expanded. */

const SUBSTITUTION = /\$\((?:[^()]|\([^()]*\))*\)|`[^`]*`/g;
const WORD_PART = `'[^']*'?|"(?:[^"\\\\]|\\\\.)*"?|\\\\.?|${SUBSTITUTION.source}|[^\\s;&|()<>'"\\\\]`;
const TOKEN = new RegExp(
  `(?<comment>#[^\\n]*)|(?<redirection>\\d*[<>]+&?|&>+)|(?<separator>[;&|()\\n])|(?:${WORD_PART})+`,
  'gs',
);

function unquoted(word: string): string {
  return word.replace(/'([^']*)'?|"((?:[^"\\]|\\.)*)"?|\\(.?)/gs, (_, single, double, escaped) => {
    return single ?? double?.replace(/\\([$`"\\])/g, '$1') ?? escaped;
  });
}

/** Each command is its words without their quotes. Those inside `$(...)` and backticks are listed too. */
export function shellCommands(text: string): string[][] {
  const commands: string[][] = [[]];
  const substituted: string[][] = [];
  let isRedirected = false;
  for (const { 0: token, groups = {} } of text.replaceAll('\\\n', '').matchAll(TOKEN)) {
    if (groups.separator) commands.push([]);
    else if (!groups.comment && !groups.redirection) {
      if (!isRedirected) commands[commands.length - 1].push(unquoted(token));
      for (const [inner] of token.replace(/^'[^']*'$/, '').matchAll(SUBSTITUTION))
        substituted.push(...shellCommands(inner.slice(inner.startsWith('$') ? 2 : 1, -1)));
    }
    isRedirected = groups.redirection !== undefined;
  }
  return [...commands, ...substituted].filter((words) => words.length > 0);
}
