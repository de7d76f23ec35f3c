/** Resolves each part of a `session:window.pane` target. All give undefined for no match, or for more than one. */
import { paneAt } from '../../../layout/navigation.ts';
import { matches as matchesPattern } from '../../language/formats/patterns.ts';
import { paneIndex, stepThrough } from '../../model/places.ts';
import { linkAt } from '../../model/sessions.ts';
import type { Pane, Session, State, Window, WindowLink } from '../../model/state.ts';
import { borderStatus } from '../../model/title-row.ts';
import { neighborPane } from '../../model/windows.ts';

export function idIn(text: string, sigil: '$' | '@' | '%'): number | undefined {
  return text[0] === sigil && /^.\d+$/.test(text) ? Number(text.slice(1)) : undefined;
}

/** `+`, `-`, `+2` and so on. */
export function offsetIn(text: string): number | undefined {
  const [, sign, digits] = /^([+-])(\d*)$/.exec(text) ?? [];
  return sign ? Number(sign + (digits || '1')) : undefined;
}

/** By the whole name, then by its start, then as a pattern. A leading `=` allows only the first. */
function named<Item>(items: Item[], nameOf: (item: Item) => string, text: string): Item | undefined {
  const wanted = text.replace(/^=/, '');
  const tests = [
    (name: string): boolean => name === wanted,
    (name: string): boolean => name.startsWith(wanted),
    (name: string): boolean => matchesPattern(wanted, name, ''),
  ];
  for (const test of wanted === text ? tests : tests.slice(0, 1)) {
    const matches = items.filter((item) => test(nameOf(item)));
    if (matches.length > 0) return matches.length === 1 ? matches[0] : undefined;
  }
  return undefined;
}

export function sessionPart(state: State, text: string): Session | undefined {
  const id = idIn(text.replace(/^=/, ''), '$');
  return id === undefined ? named([...state.sessions.values()], ({ name }) => name, text) : state.sessions.get(id);
}

const WINDOW_WORDS = new Map([
  ['{start}', '^'],
  ['{end}', '$'],
  ['{last}', '!'],
  ['{next}', '+'],
  ['{previous}', '-'],
]);

export function windowWord(text: string): string {
  return WINDOW_WORDS.get(text) ?? text;
}

export function windowPart(session: Session, written: string): WindowLink | undefined {
  const text = windowWord(written);
  const { links } = session;
  const id = idIn(text, '@');
  if (id !== undefined) return [session.current, ...links].find((link) => link.window.id === id);
  const offset = offsetIn(text);
  if (offset !== undefined) return stepThrough(links, session.current, offset);
  if (text === '!') return session.recent[0];
  if (text === '^') return links[0];
  if (text === '$') return links.at(-1);
  const byIndex = /^=?\d+$/.test(text) ? linkAt(session, Number(text.replace('=', ''))) : undefined;
  return byIndex ?? named(links, (link) => link.window.name, text);
}

const PANE_WORDS = new Map([
  ['{last}', '!'],
  ['{next}', '+'],
  ['{previous}', '-'],
]);

function paneOnEdge(window: Window, place: string): Pane | undefined {
  const [, vertical, horizontal] = /^(top|bottom)?-?(left|right)?$/.exec(place.toLowerCase()) ?? [];
  if (!vertical && !horizontal) return undefined;
  const { width, height } = window.layout;
  const status = borderStatus(window);
  const top = status === 'top' ? 1 : 0;
  const bottom = height - (status === 'bottom' ? 2 : 1);
  const x = horizontal ? (horizontal === 'left' ? 0 : width - 1) : Math.floor(width / 2);
  const y = vertical ? (vertical === 'top' ? top : bottom) : Math.floor(height / 2);
  const rects = new Map(window.panes.map(({ id, rect }) => [id, rect]));
  // The middle may be a border, which counts as part of the pane before it.
  const id = paneAt(rects, x, y) ?? paneAt(rects, x - 1, y) ?? paneAt(rects, x, y - 1);
  return window.panes.find((pane) => pane.id === id);
}

export function panePart(window: Window, written: string): Pane | undefined {
  const text = PANE_WORDS.get(written) ?? written;
  const id = idIn(text, '%');
  if (id !== undefined) return window.panes.find((pane) => pane.id === id);
  const offset = offsetIn(text);
  if (offset !== undefined) return stepThrough(window.panes, window.active, offset);
  if (text === '!') return window.recent[0];
  if (/^\d+$/.test(text)) return window.panes.find((pane) => paneIndex(window, pane) === Number(text));
  const direction = (['up', 'down', 'left', 'right'] as const).find((each) => text === `{${each}-of}`);
  if (direction) return neighborPane(window, window.active, direction);
  return paneOnEdge(window, text.replace(/^\{(.*)\}$/, '$1'));
}
