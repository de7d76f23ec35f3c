/**
 * Targets, by tmux's rules. A lone word is tried as what the command wants, then as whatever holds that: a pane, then
 * a window, then a session.
 */

import { UserError } from '../../../os/errors.ts';
import type { Client } from '../../client/client.ts';
import { latestClient } from '../../client/clients.ts';
import { isNamedAfterAgent } from '../../model/agent-names.ts';
import { placeIn, placeOf } from '../../model/places.ts';
import type { Place, Session, WindowLink } from '../../model/state.ts';
import type { Context } from '../definition.ts';
import { currentClient, currentPlace, isLive } from './current.ts';
import { idIn, offsetIn, panePart, sessionPart, windowPart, windowWord } from './parts.ts';

type TargetKind = 'session' | 'window' | 'pane';
type TargetParts = Partial<Record<TargetKind, string>>;

const KIND_BY_SIGIL: Record<string, TargetKind | undefined> = { $: 'session', '@': 'window', '%': 'pane' };

function splitTarget(text: string, kind: TargetKind): TargetParts {
  const [, session, window, pane] = /^(?:([^:]*):)?([^.]*)(?:\.(.*))?$/s.exec(text) as string[];
  if (session === undefined && pane === undefined) return { [KIND_BY_SIGIL[text[0]] ?? kind]: text };
  return { session: session || undefined, window: window || undefined, pane: pane || undefined };
}

function missing(kind: TargetKind, text: string): never {
  throw new UserError(`can't find ${kind}: ${text.replace(/^=/, '')}`);
}

function current(context: Context): Place {
  const { caller } = context;
  const place = currentPlace(context, caller);
  if (!place) throw new UserError('no current target');
  return place;
}

function namedSession(context: Context, text: string): Session | undefined {
  return sessionPart(context.state, text) ?? clientNamed(context, text)?.session;
}

/** A session and its agents are often named after the same folder. A name that qtm gave a window must not hide the session. */
function windowBeforeSession(context: Context, session: Session, text: string): WindowLink | undefined {
  const link = windowPart(session, text);
  const isByName = link?.window.name.startsWith(text.replace(/^=/, '')) && !/^=?\d+$/.test(text);
  return link && isByName && isNamedAfterAgent(link.window) && namedSession(context, text) ? undefined : link;
}

function windowAnywhere(
  context: Context,
  text: string,
  { mayBeSession }: { mayBeSession: boolean },
): Place | undefined {
  const { session } = current(context);
  const link = mayBeSession ? windowBeforeSession(context, session, text) : windowPart(session, text);
  if (link) return placeIn(session, link);
  const id = idIn(text, '@');
  const window = id === undefined ? undefined : context.state.windows.get(id);
  if (window) return placeOf(context.state, window.active);
  const other = mayBeSession ? namedSession(context, text) : undefined;
  return other && placeIn(other);
}

function paneAnywhere(context: Context, text: string, { mayBeWindow }: { mayBeWindow: boolean }): Place | undefined {
  const here = current(context);
  const id = idIn(text, '%');
  const pane = id === undefined ? panePart(here.window, text) : context.state.panes.get(id);
  if (pane) return pane.window === here.window ? { ...here, pane } : placeOf(context.state, pane);
  return mayBeWindow ? windowAnywhere(context, text, { mayBeSession: true }) : undefined;
}

function markedPlace({ state }: Context): Place | undefined {
  return state.markedPane && placeOf(state, state.markedPane);
}

function agentPlace({ state }: Context, name: string): Place | undefined {
  const pane = [...state.panes.values()].find(({ agent, window }) => window && agent.name === name);
  return pane && placeOf(state, pane);
}

/** What `-s` names, or else the marked pane. */
export function sourcePlace(context: Context, kind: TargetKind): Place {
  return (!context.args.has('s') && markedPlace(context)) || findPlace(context, kind, context.args.value('s'));
}

export function findPlace(context: Context, kind: TargetKind, text: string | undefined): Place {
  const place = placeNamed(context, kind, text);
  if (text && text === context.args.value('t')) context.caller.target = place;
  return place;
}

function placeNamed(context: Context, kind: TargetKind, text: string | undefined): Place {
  if (!text) return current(context);
  if (text === '=' || text === '{mouse}') {
    const place = context.caller.mouse?.place;
    if (!place || !isLive(context.state, place)) throw new UserError('no mouse target');
    return place;
  }
  if (text === '~' || text === '{marked}') {
    const place = markedPlace(context);
    if (!place) throw new UserError('no marked target');
    return place;
  }
  const named = kind === 'session' && sessionPart(context.state, text) ? undefined : agentPlace(context, text);
  if (named) return named;
  const { session: sessionText, window: windowText, pane: paneText } = splitTarget(text, kind);
  const isLoneWord = !/[:.]/.test(text);
  let place: Place;
  if (sessionText) {
    const session = namedSession(context, sessionText) ?? missing('session', sessionText);
    const paneId = paneText && !windowText ? idIn(paneText, '%') : undefined;
    const holder = session.links.find((link) => link.window.panes.some((pane) => pane.id === paneId));
    place = placeIn(session, windowText ? (windowPart(session, windowText) ?? missing('window', windowText)) : holder);
  } else if (windowText) {
    place = windowAnywhere(context, windowText, { mayBeSession: !text.includes(':') }) ?? missing('window', windowText);
  } else {
    return paneText
      ? (paneAnywhere(context, paneText, { mayBeWindow: isLoneWord }) ?? missing('pane', paneText))
      : current(context);
  }
  return paneText ? { ...place, pane: panePart(place.window, paneText) ?? missing('pane', paneText) } : place;
}

export function targetPane(context: Context, flag = 't'): Place {
  return findPlace(context, 'pane', context.args.value(flag));
}

export function targetWindow(context: Context, flag = 't'): Place {
  return findPlace(context, 'window', context.args.value(flag));
}

export function targetSession(context: Context, flag = 't'): Place {
  return findPlace(context, 'session', context.args.value(flag));
}

/** For a command that can do without its target. */
export function optionalTarget(context: Context, kind: TargetKind): Place | undefined {
  try {
    return findPlace(context, kind, context.args.value('t'));
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

const MAX_WINDOW_INDEX = 2 ** 31 - 1;

/** Where a window is to go. The index need not be in use, and is left out if the target names only a session. */
export function targetSlot(context: Context): { session: Session; index?: number } {
  const text = context.args.value('t');
  if (!text) return { session: current(context).session };
  const parts = splitTarget(text, 'window');
  if (parts.pane) throw new UserError("can't specify pane here");
  const session = parts.session
    ? (namedSession(context, parts.session) ?? missing('session', parts.session))
    : current(context).session;
  if (!parts.window) return { session };

  const offset = offsetIn(windowWord(parts.window));
  const index = offset === undefined ? Number(/^\d+$/.exec(parts.window)?.[0]) : session.current.index + offset;
  if (index >= 0 && index <= MAX_WINDOW_INDEX) return { session, index };
  const link = text.includes(':')
    ? windowPart(session, parts.window)
    : windowBeforeSession(context, session, parts.window);
  if (link && offset === undefined) return { session, index: link.index };
  const other = parts.session
    ? undefined
    : windowAnywhere(context, parts.window, { mayBeSession: !text.includes(':') });
  if (!other) return missing('window', parts.window);
  return { session: other.session, index: parts.window[0] === '@' ? other.link.index : undefined };
}

function clientNamed({ clients }: Context, text: string): Client | undefined {
  const wanted = text.replace(/:$/, '');
  return [...clients].find(({ name }) => name === wanted || name === `/dev/${wanted}`);
}

export function optionalClient(context: Context, flag: string): Client | undefined {
  const text = context.args.value(flag);
  if (text === undefined) return currentClient(context, context.caller);
  const client = clientNamed(context, text);
  if (!client) throw new UserError(`can't find client: ${text}`);
  return client;
}

export function targetClient(context: Context, flag = 't'): Client {
  const client = optionalClient(context, flag);
  if (!client) throw new UserError('no current client');
  return client;
}

/** For a command that names a pane and shows something: the caller's terminal, or else one that has that pane's session. */
export function chooserTerminal(context: Context): Client | undefined {
  const { clients, caller } = context;
  if (caller.client && !caller.client.control) return caller.client;
  return latestClient(clients.ofSession(targetPane(context).session).filter(({ control }) => !control));
}
