/** What the demo tells a newcomer to try. */

/** Holds the prefix key as the guide spells it, for the stand-ins' own hints. */
export const PREFIX_VARIABLE = 'DEMO_PREFIX';

/** Inside another multiplexer, which would take Ctrl+b for itself, the demo has another prefix. */
export function prefixLetter(isNested: boolean): string {
  return isNested ? 'g' : 'b';
}

const KEYS: [key: string, meaning: string][] = [
  ['a', 'Go to the agent that needs you. Once billing shows ◆, press y there.'],
  ['A', 'See every agent on the board. Ctrl+y allows a request there.'],
  ['1', 'Go to auth. It has finished once it shows ✓.'],
  ['v', 'Review its changes. There, c writes a note and m merges.'],
  ['T', 'Read its conversation.'],
  ['0', 'Come back to this guide.'],
  ['?', 'Search all keys.'],
  ['d', 'Leave. That ends the demo and deletes all of it.'],
];

function bold(text: string): string {
  return `\x1b[1m${text}\x1b[22m`;
}

/** It fits a terminal of 80 by 24. */
export function guideText(isNested: boolean): string {
  const prefix = `Ctrl+${prefixLetter(isNested)}`;
  return [
    bold('Welcome to the qtm demo'),
    '',
    'Four stand-in agents work on a throwaway repository. They are scripts,',
    'so they need no key and no network. Each joins the status line as it starts.',
    '',
    ...(isNested ? [`You are inside another multiplexer, so ${prefix} takes the place of Ctrl+b.`] : []),
    `Press ${bold(prefix)}, let go, and then press:`,
    '',
    ...KEYS.map(([key, meaning]) => `  ${bold(key)}  ${meaning}`),
    '',
    `This pane is a shell. Try ${bold('qtm agent list')}, or ${bold('git log')} after a merge.`,
    '',
    '',
  ].join('\n');
}
