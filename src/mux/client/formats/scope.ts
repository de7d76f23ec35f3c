/** Gives the format language its variables: the tables in `variables/` read them from the format's subject. */

import { captureLines } from '../../../vt/capture.ts';
import type { FormatScope, LoopKind } from '../../language/formats/types.ts';
import { agentName } from '../../model/agent-names.ts';
import { effectiveValue } from '../../model/options/store.ts';
import { optionDefinition } from '../../model/options/table.ts';
import { panePlaces, placeIn, windowPlaces } from '../../model/places.ts';
import type { Place } from '../../model/state.ts';
import type { FormatSources, Subject, Value } from './subject.ts';
import { VARIABLES } from './variables/table.ts';

/** Apart from the name, the other agent variables hold only words of qtm's own, numbers, or letters and digits. */
const FREE_TEXT_VARIABLES = [
  'pane_agent_task',
  'pane_agent_reply',
  'pane_agent_summary',
  'pane_agent_model',
  'pane_agent_message',
];

/** An automatic name is a branch or a folder, which someone else may have named. Scripts put `#W` in commands unquoted. */
function isUnsafeName({ window }: Subject, name: string, text: string): boolean {
  const isOfAgent = name === 'window_name' && window?.panes.some((pane) => agentName(pane) === text);
  return (name === 'pane_agent_name' || isOfAgent === true) && /[^\p{L}\p{M}\p{N} _./@+,=:-]/u.test(text);
}

function isPlace(subject: Subject): subject is Subject & Place {
  return subject.pane !== undefined && subject.session !== undefined;
}

function textOf(value: Value): string | undefined {
  return typeof value === 'boolean' ? String(Number(value)) : value?.toString();
}

function optionValue({ state }: FormatSources, { pane, session }: Subject, name: string): Value {
  const levels = {
    server: state.options,
    pane: pane?.options ?? state.windowDefaults,
    window: pane?.options ?? state.windowDefaults,
    session: session?.options ?? state.sessionDefaults,
  };
  const [, base = name, index] = /^(.*)\[(\d+)\]$/.exec(name) ?? [];
  const scope = optionDefinition(base)?.scope;
  const value = scope && effectiveValue(levels[scope], base);
  if (Array.isArray(value)) return index === undefined ? value.flat().join(' ') : value[Number(index)];
  if (scope) return value;
  if (!name.startsWith('@')) return undefined;
  return (effectiveValue(levels.server, name) ??
    effectiveValue(levels.pane, name) ??
    effectiveValue(levels.session, name)) as string | undefined;
}

function variableValue(sources: FormatSources, subject: Subject, name: string): Value {
  if (subject.extra && Object.hasOwn(subject.extra, name)) return subject.extra[name];
  return VARIABLES.get(name)?.read(sources, subject);
}

function loopItems(sources: FormatSources, subject: Subject, kind: LoopKind): { subject: Subject; current: boolean }[] {
  const about = (place: Place, current: boolean): { subject: Subject; current: boolean } => ({
    subject: { ...place, client: subject.client },
    current,
  });
  if (kind === 'clients')
    return [...sources.clients].map((client) => ({
      subject: { ...subject, client },
      current: client === subject.client,
    }));
  if (kind === 'sessions')
    return [...sources.state.sessions.values()].map((each) => about(placeIn(each), each === subject.client?.session));
  if (!isPlace(subject)) return [];
  if (kind === 'panes') return panePlaces(subject).map((place) => about(place, place.pane === place.window.active));
  return windowPlaces(subject.session).map((place) => about(place, place.link === place.session.current));
}

/** In shell text, `#{pane_agent_message}` and its like become a reference to a variable, which is added to `environment`. */
export function shellScopeOf(
  sources: FormatSources,
  subject: Subject,
  environment: Record<string, string>,
): FormatScope {
  const scope = scopeOf(sources, subject);
  return {
    ...scope,
    each: (kind) =>
      loopItems(sources, subject, kind).map((item) => ({
        ...item,
        scope: shellScopeOf(sources, item.subject, environment),
      })),
    lookup(name) {
      const value = scope.lookup(name);
      if (!value || !(FREE_TEXT_VARIABLES.includes(name) || isUnsafeName(subject, name, value.text))) return value;
      const variable = `QTM_${name.toUpperCase()}_${subject.pane?.id}`;
      environment[variable] = value.text;
      return { text: `\${${variable}}`, literal: true };
    },
  };
}

interface ScopeOptions {
  /** Lets `#(command)` run. That is only for formats that the user wrote and that are drawn again and again. */
  runsJobs?: boolean;
}

export function scopeOf(sources: FormatSources, subject: Subject, { runsJobs }: ScopeOptions = {}): FormatScope {
  const { pane, session } = subject;
  const jobEnvironment = {};
  return {
    runJob: runsJobs ? (command) => sources.formatJobs.latestOutput(command, session, jobEnvironment) : undefined,
    forShell: () => shellScopeOf(sources, subject, jobEnvironment),
    lookup(name) {
      const option = textOf(optionValue(sources, subject, name));
      if (option !== undefined) return { text: option, literal: false };
      const text = textOf(variableValue(sources, subject, name));
      if (text !== undefined) return { text, literal: name !== 'agent_summary' && !name.endsWith('_flags') };
      // The environment is the user's own, as options are, so a style in it counts.
      const inherited = session?.environment.get(name) ?? sources.state.environment.get(name);
      return typeof inherited === 'string' ? { text: inherited, literal: false } : undefined;
    },
    each: (kind) =>
      loopItems(sources, subject, kind).map((item) => ({
        scope: scopeOf(sources, item.subject, { runsJobs }),
        current: item.current,
      })),
    paneLines() {
      const terminal = pane && sources.panes.fitted(pane).terminal;
      return terminal ? captureLines(terminal, { start: 0, end: terminal.rows - 1 }) : [];
    },
  };
}

/** Every variable that has a value, by name. */
export function variablesOf(sources: FormatSources, subject: Subject): [name: string, text: string][] {
  return [...VARIABLES.keys()].sort().flatMap((name) => {
    const text = textOf(variableValue(sources, subject, name));
    return text === undefined ? [] : [[name, text]];
  });
}

/** For JSON: numbers and flags keep their types, and a variable without a value is null. */
export function typedVariables(sources: FormatSources, subject: Subject, names: RegExp): Record<string, Value | null> {
  const wanted = [...VARIABLES.keys(), ...Object.keys(subject.extra ?? {})].filter((name) => names.test(name));
  return Object.fromEntries(wanted.map((name) => [name, variableValue(sources, subject, name) ?? null]));
}
