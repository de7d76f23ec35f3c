/** qtm(1), in roff. */
import { ALL_COMMAND_GROUPS, GLOBAL_FLAGS, SUMMARY, SYNOPSIS } from '../src/cli/overview.ts';
import { VARIABLE_GROUPS } from '../src/mux/client/formats/variables/table.ts';
import type { Signature } from '../src/mux/commands/definition.ts';
import { flagsOf, usageOf } from '../src/mux/commands/usage.ts';
import { INTRODUCTIONS, KEY_TABLES, OPTION_GROUPS } from './reference-tables.ts';

type Entry = [term: string, meaning: string];

const ENVIRONMENT: Entry[] = [
  ['QTM_TMPDIR', 'Where the folder of sockets is made, instead of /tmp.'],
  ['QTM, QTM_PANE', 'Set in each pane: its server and its id. Commands run there use them.'],
  ['XDG_CONFIG_HOME, XDG_STATE_HOME', 'In place of ~/.config and ~/.local/state.'],
];

const FILES: Entry[] = [
  ['~/.config/qtm/qtm.conf', "The config file, in tmux's language. `qtm import-tmux` writes one from tmux's."],
  ['~/.local/state/qtm', "Saved sessions, the event log, the server's log and the installer's records."],
];

/** Left alone, these would be typeset as other characters, and could not be pasted into a shell. */
const ESCAPES = { '\\': '\\e', '-': '\\-', "'": '\\(aq', '`': '\\(ga', '^': '\\(ha', '~': '\\(ti' };

const unicodeEscape = (character: string): string =>
  `\\[u${character.codePointAt(0).toString(16).toUpperCase().padStart(4, '0')}]`;

const literal = (text: string): string =>
  text.replace(/[\\\-'`^~]|[^ -~]/gu, (character) => ESCAPES[character] ?? unicodeEscape(character));

const bold = (text: string): string => `\\fB${literal(text)}\\fR`;

/** A long format has no spaces, so it may break between its parts. */
const breakable = (roff: string): string => roff.replaceAll(',#', ',\\:#');

/** Code spans become bold. A line that starts with a dot would be a request. */
const prose = (text: string): string =>
  text
    .split('`')
    .map((piece, at) => (at % 2 ? bold(piece) : literal(piece)))
    .join('')
    .replace(/^\./, '\\&.');

const list = (entries: Entry[]): string[] => entries.flatMap(([term, meaning]) => ['.TP', bold(term), prose(meaning)]);

function flagList(command: Signature): string[] {
  const entries = flagsOf(command).map(({ usage, meaning }): Entry => [usage, meaning]);
  return entries.length > 0 ? ['.RS', '.PD 0', ...list(entries), '.PD', '.RE'] : [];
}

function exampleList({ examples }: Signature): string[] {
  return examples ? ['.IP', '.nf', ...examples.map((example) => literal(`qtm ${example}`)), '.fi'] : [];
}

const commands = (): string[] =>
  ALL_COMMAND_GROUPS.flatMap((group) => [
    `.SS ${group.title}`,
    ...group.commands.flatMap((command) => [
      '.TP',
      `${bold(command.name)} ${literal(usageOf(command))}`.trimEnd(),
      prose(command.summary + (command.alias ? ` Alias: \`${command.alias}\`.` : '')),
      ...flagList(command),
      ...exampleList(command),
    ]),
  ]);

const options = (): string[] =>
  OPTION_GROUPS.flatMap((group) => [
    `.SS ${group.title}`,
    ...group.options.flatMap(({ name, values, initial, meaning }) => [
      '.TP',
      `${bold(name)} (${literal(values.replaceAll('`', ''))})`,
      prose(meaning) + (initial && ` Default: ${breakable(bold(initial))}`),
    ]),
  ]);

const compactList = (title: string, entries: Entry[]): string[] => [`.SS ${title}`, '.PD 0', ...list(entries), '.PD'];

export function manPage(): string {
  const sections = {
    NAME: ['qtm \\- terminal multiplexer for coding agents'],
    SYNOPSIS: [`${bold('qtm')} ${literal(SYNOPSIS)}`],
    DESCRIPTION: [
      ...SUMMARY.map(prose),
      prose(
        'The status line shows what each agent is doing. `C-b a` goes to the one that waits, and `C-b d` detaches.',
      ),
      ...list(GLOBAL_FLAGS),
    ],
    KEYS: [
      prose(INTRODUCTIONS.keys),
      ...KEY_TABLES.flatMap(({ name, keys }) =>
        compactList(
          `Table ${literal(name)}`,
          keys.map(({ key, meaning }) => [key, meaning]),
        ),
      ),
    ],
    COMMANDS: [prose('Several are joined with `;`, which a shell needs as `\\;`.'), ...commands()],
    OPTIONS: [prose(INTRODUCTIONS.options), ...options()],
    'FORMAT VARIABLES': [
      prose(INTRODUCTIONS.formats),
      ...Object.entries(VARIABLE_GROUPS).flatMap(([title, variables]) =>
        compactList(
          title,
          variables.map(([name, { description }]) => [name, description]),
        ),
      ),
    ],
    ENVIRONMENT: list(ENVIRONMENT),
    FILES: list(FILES),
    'SEE ALSO': [prose("`tmux`(1), and the manual in the package's `docs` folder.")],
  };
  const body = Object.entries(sections).flatMap(([title, lines]) => [`.SH ${title}`, ...lines]);
  return ['.\\" Written by `npm run docs`.', '.TH QTM 1 "" qtm "User Commands"', '.nh', '.ad l', ...body, ''].join(
    '\n',
  );
}
