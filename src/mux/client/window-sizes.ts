/** How large windows are, given who is attached. */

import { getOption } from '../model/options/store.ts';
import { linkTo } from '../model/places.ts';
import type { Session, State, Window } from '../model/state.ts';
import { clampSize, defaultSize, resizeWindow, type Size } from '../model/windows.ts';
import type { Client } from './client.ts';
import { type Clients, latestClient } from './clients.ts';

type Rule = 'largest' | 'smallest' | 'latest';

/** A control client may give each window a size of its own. */
function ownSize({ control }: Client, window: Window | undefined): Size | undefined {
  return window && control?.settings.windowSizes.get(window.id);
}

function sizeFor(clients: Client[], rule: Rule, window?: Window): Size | undefined {
  const areaOf = (client: Client): Size => ownSize(client, window) ?? client.windowArea();
  // Someone who only watches must not re-wrap the screens of someone who works.
  const working = clients.filter((client) => !client.readOnly && !client.suspended);
  const counted = (working.length > 0 ? working : clients).filter(
    ({ control, ignoresSize }) => !ignoresSize && control?.settings.sizesWindows !== false,
  );
  if (counted.length === 0) return undefined;
  if (rule === 'latest') return areaOf(latestClient(counted) as Client);
  const areas = counted.map(areaOf);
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
    window,
  );
}

export function sizeForNewWindow({ state, clients }: { state: State; clients: Clients }, session: Session): Size {
  const rule = getOption({ options: state.windowDefaults }, 'window-size');
  return clampSize((rule !== 'manual' && sizeFor(clients.ofSession(session), rule)) || defaultSize(session));
}

export function fitWindowToClients(clients: Clients, window: Window): void {
  const rule = getOption(window, 'window-size');
  const size = rule === 'manual' ? undefined : sizeFromClients(clients, window, rule);
  if (!size) return;
  // A terminal that draws the panes itself cannot show a part of a window, so the size that it gave is also a bound.
  const bounds = [...clients.inControlMode]
    .filter(({ session, hasLeft, ignoresSize }) => !hasLeft && !ignoresSize && linkTo(session, window))
    .flatMap((client) => ownSize(client, window) ?? []);
  resizeWindow(window, {
    width: Math.min(size.width, ...bounds.map(({ width }) => width)),
    height: Math.min(size.height, ...bounds.map(({ height }) => height)),
  });
}
