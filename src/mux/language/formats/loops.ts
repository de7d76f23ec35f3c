/** What `S:`, `W:`, `P:` and `L:` loop over, and in which order. */

import { compareText, truthText } from './operators.ts';
import type { FormatScope, LoopKind } from './types.ts';

interface Loop {
  readonly kind: LoopKind;
  /** The variables that flags `n` and `t` sort by. */
  readonly sortBy?: { readonly name: string; readonly activity: string };
}

export const LOOPS: ReadonlyMap<string, Loop> = new Map([
  ['S', { kind: 'sessions', sortBy: { name: 'session_name', activity: 'session_activity' } }],
  ['W', { kind: 'windows', sortBy: { name: 'window_name', activity: 'window_activity' } }],
  ['P', { kind: 'panes' }],
  ['L', { kind: 'clients', sortBy: { name: 'client_name', activity: 'client_activity' } }],
]);

export function loopItems({ kind, sortBy }: Loop, flags: string, scope: FormatScope): ReturnType<FormatScope['each']> {
  const items = [...scope.each(kind)];
  if (sortBy !== undefined && flags.includes('n')) {
    items.sort((left, right) => compareText(textIn(left.scope, sortBy.name), textIn(right.scope, sortBy.name)));
  } else if (sortBy !== undefined && flags.includes('t')) {
    items.sort(
      (left, right) => Number(textIn(right.scope, sortBy.activity)) - Number(textIn(left.scope, sortBy.activity)),
    );
  }
  if (flags.includes('r')) items.reverse();
  return items.map((item, index) => ({
    ...item,
    scope: withLastFlag(item.scope, { isLast: index === items.length - 1 }),
  }));
}

/** `N/s` looks among the sessions, and `N` or `N/w` among the session's windows. */
export function nameExists(name: string, flags: string, scope: FormatScope): boolean {
  const [kind, variable] = flags.includes('s')
    ? (['sessions', 'session_name'] as const)
    : (['windows', 'window_name'] as const);
  return scope.each(kind).some((item) => textIn(item.scope, variable) === name);
}

function textIn(scope: FormatScope, name: string): string {
  return scope.lookup(name)?.text ?? '';
}

function withLastFlag(scope: FormatScope, { isLast }: { isLast: boolean }): FormatScope {
  return {
    lookup: (name) => (name === 'loop_last_flag' ? { text: truthText(isLast), literal: true } : scope.lookup(name)),
    each: (kind) => scope.each(kind),
    runJob: scope.runJob?.bind(scope),
    forShell: scope.forShell?.bind(scope),
    paneLines: scope.paneLines?.bind(scope),
  };
}
