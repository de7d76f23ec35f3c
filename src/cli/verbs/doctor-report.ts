/**
 * What `qtm doctor --json` may say. People attach it to public bug reports, so it is built from two allow-lists and never
 * from a finding's own text: a fixed sentence for each kind of finding, and for each fact the values that it may have.
 */
import { constants } from 'node:os';
import { LAYERS } from '../../agents/descriptors/descriptor.ts';
import { AGENTS } from '../../agents/descriptors/registry.ts';

export type Verdict = 'ok' | 'note' | 'fault';

const KINDS = {
  'check-failed': ['fault', 'the check itself failed'],
  versions: ['ok', 'the versions of qtm and what it runs on'],
  'no-ptys': ['fault', 'terminals cannot be opened on this system'],
  'ends-at-logout': ['note', 'logging out ends the server and every program'],
  terminal: ['ok', 'TERM is set'],
  'no-terminal': ['fault', 'TERM is unset, or names a terminal that cannot draw'],
  locale: ['ok', 'the locale is a Unicode one'],
  'other-locale': ['note', 'the locale is not a Unicode one, so programs may garble text'],
  server: ['ok', 'it is running'],
  'no-server': ['note', 'none is running'],
  'other-server': ['note', 'it is another version of qtm'],
  'silent-server': ['fault', 'it does not answer'],
  'cannot-save': ['fault', 'something keeps it from saving its state'],
  client: ['ok', 'a client is attached'],
  'bell-client': ['note', 'a client is attached, and gets a bell for notifications'],
  config: ['ok', 'it has no faults'],
  'no-config': ['ok', 'there is none, so the defaults apply'],
  'bad-config-line': ['fault', 'a line fails'],
  agent: ['ok', 'what is installed for it'],
  'bad-settings': ['fault', 'its settings cannot be read, or keep its hooks from running'],
  'lost-hooks': ['fault', 'hooks have gone from its settings'],
  'missing-hooks': ['note', 'some layers are not installed'],
  'outdated-hooks': ['note', 'some layers were installed by an earlier qtm'],
  'no-launcher': ['fault', 'the script that its hooks call is missing'],
  'old-node': ['note', 'it works better on Node 22.15 or later'],
  'hook-call': ['ok', 'a hook has called the server'],
  'no-hook-call': ['note', 'no hook has called this server yet'],
  'no-session': ['fault', 'one that is running names no session'],
} satisfies Record<string, [Verdict, string]>;

export type FindingCode = keyof typeof KINDS;

/** Gives the part of a value that may be shared, or null. */
type Filter = (value: unknown) => string | number | string[] | null;

const count: Filter = (value) => (Number.isSafeInteger(value) ? (value as number) : null);

/** Only the numbers, since what follows them can name a machine or a private build. */
const version: Filter = (value) => /^\d{1,5}(\.\d{1,5}){0,3}(?!\d)/.exec(String(value))?.[0] ?? null;

function oneOf(words: readonly string[]): Filter {
  return (value) => words.find((word) => word === value) ?? null;
}

const TERMINALS =
  'alacritty contour foot ghostty iterm2 kitty konsole mintty qtm rio tmux vte warp wezterm xterm.js xterm';
const HOOK_EVENTS = AGENTS.flatMap(({ hooks }) => Object.values(hooks?.events ?? {}).flat()).map(({ name }) => name);

const FACTS = {
  version,
  node: version,
  kernel: version,
  platform: oneOf([process.platform]),
  arch: oneOf([process.arch]),
  error: oneOf(Object.keys(constants.errno)),
  colors: oneOf(['16', '256', 'true']),
  terminal: (value) => TERMINALS.split(' ').find((name) => String(value).toLowerCase().startsWith(name)) ?? null,
  columns: count,
  rows: count,
  notifications: oneOf(['off', '99', '777', '9', 'bell']),
  sessions: count,
  line: count,
  layers: (value) => LAYERS.filter((layer) => Array.isArray(value) && value.includes(layer)),
  event: oneOf(HOOK_EVENTS),
  seconds_ago: count,
} satisfies Record<string, Filter>;

export interface Finding {
  code: FindingCode;
  /** For the user's own screen. It may name files and quote errors. */
  text: string;
  facts?: Partial<Record<keyof typeof FACTS, unknown>>;
}

export interface Check extends Finding {
  /** A word of qtm's own, or an agent's id. */
  subject: string;
}

interface SharedCheck {
  subject: string;
  verdict: Verdict;
  code: FindingCode;
  text: string;
  facts: Record<string, ReturnType<Filter>>;
}

export function verdictOf({ code }: Finding): Verdict {
  return KINDS[code][0];
}

export function sharedCheck({ subject, code, facts = {} }: Check): SharedCheck {
  const [verdict, text] = KINDS[code];
  const names = (Object.keys(FACTS) as (keyof typeof FACTS)[]).filter((name) => name in facts);
  const allowed = names.map((name) => [name, FACTS[name](facts[name])]);
  return { subject, verdict, code, text, facts: Object.fromEntries(allowed) };
}
