/** How large windows are, given who is attached. */

import { getOption } from '../model/options/store.ts';
import { linkTo } from '../model/places.ts';
import type { Session, State, Window } from '../model/state.ts';
import { clampSize, defaultSize, resizeWindow, type Size } from '../model/windows.ts';
import type { Client } from './client.ts';
import { type Clients, latestClient } from './clients.ts';

type Rule = 'largest' | 'smallest' | 'latest';

function sizeFor(clients: Client[], rule: Rule): Size | undefined {
  // Someone who only watches must not re-wrap the screens of someone who works.
  const working = clients.filter((client) => !client.readOnly && !client.suspended);
  const counted = (working.length > 0 ? working : clients).filter(
    ({ control, ignoresSize }) => !ignoresSize && control?.hasSize !== false,
  );
  if (counted.length === 0) return undefined;
  if (rule === 'latest') return latestClient(counted)?.windowArea();
  const areas = counted.map((client) => client.windowArea());
  const pick = rule === 'largest' ? Math.max : Math.min;
  return { width: pick(...areas.map(({ width }) => width)), height: pick(...areas.map(({ height }) => height)) };
}

export function sizeFromClients(clients: Clients, window: Window, rule: Rule): Size | undefined {
  const viewers = rule === 'latest' ? clients.ofWindow(window) : [];
  return sizeFor(
    viewers.length > 0
      ? viewers
      : [...clients].filter(({ session, isBoardOnly }) => !isBoardOnly && linkTo(session, window)),
    rule,
  );
}

export function sizeForNewWindow({ state, clients }: { state: State; clients: Clients }, session: Session): Size {
  const rule = getOption({ options: state.windowDefaults }, 'window-size');
  return clampSize((rule !== 'manual' && sizeFor(clients.ofSession(session), rule)) || defaultSize(session));
}

export function fitWindowToClients(clients: Clients, window: Window): void {
  const rule = getOption(window, 'window-size');
  const size = rule === 'manual' ? undefined : sizeFromClients(clients, window, rule);
  if (size) resizeWindow(window, size);
}
