/** Screens laid out like the permission dialogs of the agents that a key answers. */
const boxed = (rows: string[]) => [`╭${'─'.repeat(70)}╮`, ...rows.map((row) => `│ ${row} │`), `╰${'─'.repeat(70)}╯`];

export const copilotDialog = (...command: string[]) =>
  boxed([...boxed(command), 'Do you want to run this command?', '❯ 1. Yes', '  2. No']);

export const copilotPathDialog = (path: string) =>
  boxed([...boxed([path]), 'Do you want to allow this?', '  1. Yes', '❯ 2. Yes, and remember this path']);

export const geminiDialog = (...command: string[]) =>
  boxed([...boxed(command), 'Allow execution of [Shell]?', '● 1. Allow once', '  2. No']);

export const codexDialog = (first: string, ...rest: string[]) => [
  '  Would you like to run the following command?',
  `  $ ${first}`,
  ...rest,
  '› 1. Yes, proceed (y)',
  '  2. No',
];

/** The output that clears the screen and draws these rows. */
export const drawn = (rows: string[]) => `\x1b[H\x1b[2J${rows.join('\r\n')}`;
