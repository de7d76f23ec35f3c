import type { FormatScope } from '../../../../src/mux/language/formats/types.ts';

type Values = Readonly<Record<string, string>>;

const OPTIONS: Values = {
  '@text': 'hello world',
  '@empty': '',
  '@zero': '0',
  '@one': '1',
  '@three': '3',
  '@wide': '日本語ab',
  '@path': '/usr/local/bin/',
  '@root': '/',
  '@file': 'notes.txt',
  '@shell': 'a b;$(c)\'d"#%=*~{e}',
  '@format': '#S:#{window_name}',
  '@nested': '#{E:@format}!',
  '@styled': '#[fg=red]ab#[default]cd',
  '@hashes': 'a##b#c',
  '@time': '1445765102',
  '@year': '%Y #S',
};

/** Sessions `main` and `aux`. `main` has the windows `one` (current, with two panes), `two` and `abc`. */
const CURRENT: Values = {
  session_name: 'main',
  window_name: 'one',
  window_index: '0',
  window_flags: '*',
  pane_index: '0',
  pane_id: '%0',
  pane_title: 'title',
};

const ITEMS: Readonly<Record<string, readonly Values[]>> = {
  sessions: [{ session_name: 'main' }, { session_name: 'aux' }],
  windows: ['one', 'two', 'abc'].map((name, index) => ({
    window_name: name,
    window_index: `${index}`,
    window_activity: `${[20, 30, 10][index]}`,
  })),
  panes: [{ pane_index: '0' }, { pane_index: '1' }],
  clients: [],
};

/** Names that start with `@` are options. Every other value is literal. */
export function fakeScope(overrides: Values = {}, extras: Partial<FormatScope> = {}): FormatScope {
  const values = new Map(Object.entries({ ...OPTIONS, ...CURRENT, ...overrides }));
  return {
    lookup(name) {
      const text = values.get(name);
      return text === undefined ? undefined : { text, literal: !name.startsWith('@') };
    },
    each: (kind) =>
      ITEMS[kind].map((item, index) => ({ scope: fakeScope({ ...overrides, ...item }, extras), current: index === 0 })),
    ...extras,
  };
}
