/** Says what a client should see, from the state. */

import { shortDuration } from '../../agents/status/durations.ts';
import { clipped } from '../../ui/chrome/text.ts';
import type { CustomStatus, Message, Scene, SidebarScene, StatusScene } from '../../ui/scene.ts';
import type { Theme } from '../../ui/theme.ts';
import { parseColor } from '../../ui/user-style.ts';
import type { Attention } from '../attention/attention.ts';
import { expandShownText } from '../language/formats/expand.ts';
import { isNamedByUser } from '../model/agent-names.ts';
import { agentTotals } from '../model/attention.ts';
import { alertsBesideStates } from '../model/bells.ts';
import { keyGuide } from '../model/keys/guide.ts';
import { keyHints } from '../model/keys/hints.ts';
import { getOption } from '../model/options/store.ts';
import { placeIn } from '../model/places.ts';
import { tabAgentOf } from './agent-labels.ts';
import { agentRows } from './agent-rows.ts';
import type { ClientView } from './client-view.ts';
import { customStatusLines, hasCustomStatus } from './custom-status.ts';
import { describeWindow, userStyle } from './describe-window.ts';
import { scopeOf } from './formats/scope.ts';
import type { FormatClient, FormatSources } from './formats/subject.ts';
import { alertFlags } from './formats/variables/sessions.ts';
import type { ClientInput } from './input.ts';
import type { KeyReader } from './key-reader.ts';
import type { OuterTerminal } from './outer-terminal.ts';

/** For times that are shown in minutes. */
const AGE_TICK_MS = 15_000;
const MAX_OUTER_TITLE_WIDTH = 200;
const OPEN_PASTE_NOTICE: Message = { text: 'A paste is open. Ctrl+C ends it.', isError: false, coversPrompt: true };

interface SceneSources extends FormatSources {
  readonly attention: Pick<Attention, 'waitingCommands' | 'listing' | 'surveys' | 'snapshots'>;
}

interface SceneClient
  extends FormatClient,
    Pick<ClientView, 'activePane' | 'isBoardOnly' | 'dialog' | 'message' | 'notices' | 'fullArea' | 'windowArea'> {
  readonly outer: FormatClient['outer'] & Pick<OuterTerminal, 'takesStrings'>;
  readonly keys: FormatClient['keys'] & Pick<KeyReader, 'showsKeyGuide'>;
  readonly input: Pick<ClientInput, 'isPasteStalled'>;
}

function statusScene(sources: SceneSources, client: SceneClient): StatusScene {
  const { session, keys, activePane } = client;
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
      alerts: alertFlags({ alerts: alertsBesideStates(link) }),
      isNamedByUser: isNamedByUser(link.window),
      agents: link.window.panes.flatMap((pane) => tabAgentOf(pane) ?? []),
    })),
    totals: agentTotals(sources.state),
    hints: client.readOnly
      ? {}
      : keyHints(sources.state, session, sources.panes.fitted(activePane).copyMode && activePane),
  };
}

function customStatus(sources: SceneSources, client: SceneClient, theme: Theme): CustomStatus {
  const { session } = client;
  const style = userStyle(sources, client, placeIn(session), session, 'status-style') ?? {
    backgroundColor: theme.surface,
  };
  const color = parseColor(getOption(session, 'status-fg')) || style.color;
  const backgroundColor = parseColor(getOption(session, 'status-bg')) || style.backgroundColor;
  return { style: { ...style, color, backgroundColor }, lines: customStatusLines(sources, client) };
}

function outerTitle(sources: SceneSources, client: SceneClient): string | undefined {
  const { session } = client;
  if (!getOption(session, 'set-titles') || !client.outer.takesStrings) return undefined;
  if (client.isBoardOnly) return 'qtm board';
  const scope = scopeOf(sources, { ...placeIn(session), client }, { runsJobs: true });
  return clipped(
    expandShownText(getOption(session, 'set-titles-string'), scope, { time: new Date() }),
    MAX_OUTER_TITLE_WIDTH,
  );
}

function sidebarScene(sources: SceneSources, client: SceneClient): SidebarScene | undefined {
  const [full, { width }] = [client.fullArea(), client.windowArea()];
  if (width === full.width) return undefined;
  // Without seconds, the sidebar need not wake the server for them.
  const rows = agentRows(sources, (age) => (age < 60_000 ? 'now' : shortDuration(age)));
  return { rect: { ...full, x: width, width: full.width - width }, rows, activePaneId: client.activePane.id };
}

export function describeScene(sources: SceneSources, client: SceneClient, theme: Theme): Scene {
  const { session, size, dialog, keys } = client;
  const sidebar = sidebarScene(sources, client);
  const window = describeWindow(sources, client, theme);
  const { y, height } = client.fullArea();
  const hasStatus = height < size.rows;
  const isCustom = hasStatus && hasCustomStatus(session);
  dialog?.refresh?.();
  const ticks = [
    dialog?.tickMs,
    (sidebar || window.panes.some(({ label }) => label.agent?.state === 'working')) && AGE_TICK_MS,
    isCustom && getOption(session, 'status-interval') * 1000,
  ].filter((each) => Number(each) > 0);
  const isOnTop = getOption(session, 'status-position') === 'top';
  return {
    ...size,
    area: client.windowArea(),
    fullArea: client.fullArea(),
    window,
    statusRow: isOnTop ? 0 : Math.min(y + height, size.rows - 1),
    status: hasStatus ? statusScene(sources, client) : undefined,
    customStatus: isCustom ? customStatus(sources, client, theme) : undefined,
    sidebar,
    message: client.input.isPasteStalled ? OPEN_PASTE_NOTICE : client.message,
    notices: client.notices,
    messageStyle: userStyle(sources, client, placeIn(session), session, 'message-style'),
    dialog,
    keyGuide: keys.showsKeyGuide ? keyGuide(sources.state, keys.table) : undefined,
    outerTitle: outerTitle(sources, client),
    takesMouse: getOption(session, 'mouse'),
    tickMs: ticks.length > 0 ? Math.min(...ticks.map(Number)) : undefined,
  };
}
