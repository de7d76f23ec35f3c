/** Says what a client should see, from the state. */

import { constants, hostname } from 'node:os';
import { shortDuration } from '../../agents/durations.ts';
import { clipped } from '../../ui/chrome/text.ts';
import type { PaneScene, Scene, SidebarScene, StatusScene, WindowScene } from '../../ui/scene.ts';
import { expandText } from '../formats/expand.ts';
import { scopeOf } from '../formats/scope.ts';
import { keyHints } from '../keys/hints.ts';
import { agentTotals } from '../model/attention.ts';
import { paneIndex, placeIn, visiblePanes } from '../model/places.ts';
import type { Pane, PaneExit, Window } from '../model/state.ts';
import { borderStatus, visibleLayout } from '../model/windows.ts';
import { getOption } from '../options/store.ts';
import type { Server } from '../server/server.ts';
import { agentRows, markOf } from './agent-rows.ts';
import type { Client } from './client.ts';

const SIDEBAR_TICK_MS = 15_000;
const MAX_OUTER_TITLE_WIDTH = 200;

function exitNotice(exit: PaneExit): string {
  if (exit.kind === 'unknown') return 'Pane is dead';
  if (exit.kind === 'status') return `Pane is dead (status ${exit.status})`;
  const name = Object.entries(constants.signals).find(([, number]) => number === exit.signal)?.[0];
  return `Pane is dead (${name ?? `signal ${exit.signal}`})`;
}

function paneScene(server: Server, window: Window, pane: Pane): PaneScene {
  const host = server.host(pane);
  const { terminal } = host;
  const mark = markOf(pane);
  const title = terminal.title === hostname() ? '' : terminal.title;
  return {
    id: pane.id,
    rect: pane.rect,
    terminal,
    label: {
      index: paneIndex(window, pane),
      name: title || pane.status.current?.app || host.knownCommand,
      active: pane === window.active,
      agent: mark && { ...mark, message: pane.status.current?.message ?? pane.status.decoration },
    },
    exitNotice: pane.exit && exitNotice(pane.exit),
  };
}

function windowScene(server: Server, window: Window): WindowScene {
  const shown = visiblePanes(window);
  const panes = shown.map((pane) => paneScene(server, window, pane));
  return {
    layout: visibleLayout(window),
    borderStatus: borderStatus(window),
    panes,
    active: panes[shown.indexOf(window.active)],
  };
}

function statusScene({ server: { state }, session, keys }: Client): StatusScene {
  return {
    session: session.name,
    prefixPressed: keys.isPastPrefix,
    tabs: session.links.map((link) => ({
      index: link.index,
      name: link.window.name,
      current: link === session.current,
      zoomed: link.window.zoomed,
      marks: link.window.panes.flatMap((pane) => markOf(pane) ?? []),
    })),
    totals: agentTotals(state),
    hints: keyHints(state, session),
  };
}

function outerTitle(client: Client): string | undefined {
  const { server, session } = client;
  if (!getOption(session, 'set-titles') || !client.outer.takesStrings) return undefined;
  if (client.isBoardOnly) return 'qtm board';
  const scope = scopeOf(server, { ...placeIn(session), client });
  return clipped(
    expandText(getOption(session, 'set-titles-string'), scope, { time: new Date() }),
    MAX_OUTER_TITLE_WIDTH,
  );
}

function sidebarScene(client: Client): SidebarScene | undefined {
  const [full, { width }] = [client.fullArea(), client.windowArea()];
  if (width === full.width) return undefined;
  // Without seconds, the sidebar need not wake the server for them.
  const rows = agentRows(client.server, (age) => (age < 60_000 ? 'now' : shortDuration(age)));
  return { rect: { ...full, x: width, width: full.width - width }, rows, activePaneId: client.activePane.id };
}

export function describeScene(client: Client): Scene {
  const { server, session, size, dialog } = client;
  const sidebar = sidebarScene(client);
  return {
    sidebar,
    takesMouse: sidebar !== undefined || dialog?.mouse !== undefined,
    tickMs: dialog?.tickMs ?? (sidebar && SIDEBAR_TICK_MS),
    ...size,
    area: client.windowArea(),
    window: windowScene(server, session.current.window),
    statusRow: getOption(session, 'status-position') === 'top' ? 0 : size.rows - 1,
    status: client.fullArea().height < size.rows ? statusScene(client) : undefined,
    message: client.message,
    dialog: dialog?.scene(),
    outerTitle: outerTitle(client),
  };
}
