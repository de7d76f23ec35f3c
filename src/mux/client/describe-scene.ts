/** Says what a client should see, from the state. */
import { shortDuration } from '../../agents/status/durations.ts';
import { clipped } from '../../ui/chrome/text.ts';
import type { CustomStatus, Message, Scene, SidebarScene, StatusScene } from '../../ui/scene.ts';
import type { Theme } from '../../ui/theme.ts';
import { parseColor } from '../../ui/user-style.ts';
import { expandText } from '../language/formats/expand.ts';
import { agentTotals } from '../model/attention.ts';
import { keyGuide } from '../model/keys/guide.ts';
import { keyHints } from '../model/keys/hints.ts';
import { getOption } from '../model/options/store.ts';
import { placeIn } from '../model/places.ts';
import { agentRows, markOf } from './agent-rows.ts';
import type { Client } from './client.ts';
import { customStatusLines, hasCustomStatus } from './custom-status.ts';
import { describeWindow, userStyle } from './describe-window.ts';
import { scopeOf } from './formats/scope.ts';
import { alertFlags } from './formats/variables/sessions.ts';

const SIDEBAR_TICK_MS = 15_000;
const MAX_OUTER_TITLE_WIDTH = 200;
const OPEN_PASTE_NOTICE: Message = { text: 'A paste is open. Ctrl+C ends it.', isError: false, coversPrompt: true };

function statusScene(client: Client): StatusScene {
  const { server, session, keys, activePane } = client;
  const notes = [client.readOnly && 'read-only', getOption(activePane, 'synchronize-panes') && 'typing in all panes'];
  return {
    session: session.name,
    prefixPressed: keys.isPastPrefix,
    note: notes.filter(Boolean).join(', '),
    tabs: session.links.map((link) => ({
      index: link.index,
      name: link.window.name,
      current: link === session.current,
      zoomed: link.window.zoomed,
      alerts: alertFlags(link),
      marks: link.window.panes.flatMap((pane) => markOf(pane) ?? []),
    })),
    totals: agentTotals(server.state),
    hints: client.readOnly
      ? {}
      : keyHints(server.state, session, server.panes.fitted(activePane).copyMode && activePane),
  };
}

function customStatus(client: Client, theme: Theme): CustomStatus {
  const { session } = client;
  const style = userStyle(client, placeIn(session), session, 'status-style') ?? { backgroundColor: theme.surface };
  const color = parseColor(getOption(session, 'status-fg')) || style.color;
  const backgroundColor = parseColor(getOption(session, 'status-bg')) || style.backgroundColor;
  return { style: { ...style, color, backgroundColor }, lines: customStatusLines(client) };
}

function outerTitle(client: Client): string | undefined {
  const { server, session } = client;
  if (!getOption(session, 'set-titles') || !client.outer.takesStrings) return undefined;
  if (client.isBoardOnly) return 'qtm board';
  const scope = scopeOf(server, { ...placeIn(session), client }, true);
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

export function describeScene(client: Client, theme: Theme): Scene {
  const { server, session, size, dialog, keys } = client;
  const sidebar = sidebarScene(client);
  const { y, height } = client.fullArea();
  const hasStatus = height < size.rows;
  const isCustom = hasStatus && hasCustomStatus(session);
  const dialogScene = dialog?.scene();
  const ticks = [
    dialog?.tickMs,
    sidebar && SIDEBAR_TICK_MS,
    isCustom && getOption(session, 'status-interval') * 1000,
  ].filter((each) => Number(each) > 0);
  const isOnTop = getOption(session, 'status-position') === 'top';
  return {
    ...size,
    area: client.windowArea(),
    window: describeWindow(client, theme),
    statusRow: isOnTop ? 0 : Math.min(y + height, size.rows - 1),
    status: hasStatus ? statusScene(client) : undefined,
    customStatus: isCustom ? customStatus(client, theme) : undefined,
    sidebar,
    message: client.input.isPasteStalled ? OPEN_PASTE_NOTICE : client.message,
    messageStyle: userStyle(client, placeIn(session), session, 'message-style'),
    dialog: dialogScene,
    keyGuide: keys.isHesitating ? keyGuide(server.state, keys.table) : undefined,
    outerTitle: outerTitle(client),
    takesMouse: getOption(session, 'mouse'),
    tickMs: ticks.length > 0 ? Math.min(...ticks.map(Number)) : undefined,
  };
}
