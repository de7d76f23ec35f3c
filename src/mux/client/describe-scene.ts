/** Says what a client should see, from the state. */
import { constants, hostname } from 'node:os';
import { clipped } from '../../ui/chrome/text.ts';
import type { AgentMark, PaneScene, Scene, StatusScene, WindowScene } from '../../ui/scene.ts';
import { expandText } from '../formats/expand.ts';
import { scopeOf } from '../formats/scope.ts';
import { keyHints } from '../keys/hints.ts';
import { agentTotals } from '../model/attention.ts';
import { paneIndex, placeIn, visiblePanes } from '../model/places.ts';
import type { Pane, PaneExit, Window } from '../model/state.ts';
import { borderStatus, visibleLayout } from '../model/windows.ts';
import { statusRows } from '../options/status-rows.ts';
import { getOption } from '../options/store.ts';
import type { Server } from '../server/server.ts';
import type { Client } from './client.ts';

const MAX_OUTER_TITLE_WIDTH = 200;

function exitNotice(exit: PaneExit): string {
  if (exit.kind === 'unknown') return 'Pane is dead';
  if (exit.kind === 'status') return `Pane is dead (status ${exit.status})`;
  const name = Object.entries(constants.signals).find(([, number]) => number === exit.signal)?.[0];
  return `Pane is dead (${name ?? `signal ${exit.signal}`})`;
}

function markOf({ status: { current } }: Pane): AgentMark | undefined {
  return current && { state: current.state, progress: current.progress };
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
      agent: mark && { ...mark, message: pane.status.current?.message },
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
  if (!getOption(session, 'set-titles')) return undefined;
  const scope = scopeOf(server, { ...placeIn(session), client });
  return clipped(
    expandText(getOption(session, 'set-titles-string'), scope, { time: new Date() }),
    MAX_OUTER_TITLE_WIDTH,
  );
}

export function describeScene(client: Client): Scene {
  const { server, session, size } = client;
  return {
    ...size,
    area: client.windowArea(),
    window: windowScene(server, session.current.window),
    statusRow: getOption(session, 'status-position') === 'top' ? 0 : size.rows - 1,
    status: statusRows(session, size.rows) > 0 ? statusScene(client) : undefined,
    message: client.message,
    dialog: client.dialog?.scene(),
    outerTitle: outerTitle(client),
  };
}
