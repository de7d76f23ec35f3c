/** Says how a client's window looks, from the state. */
import { constants, hostname } from 'node:os';
import type { PaneScene, WindowScene } from '../../ui/scene.ts';
import type { TextStyle, Theme } from '../../ui/theme.ts';
import { cellStyle, parseStyle } from '../../ui/user-style.ts';
import type { Style } from '../../vt/grid/cell.ts';
import type { View } from '../../vt/view.ts';
import { expandShownText } from '../language/formats/expand.ts';
import { getOption, type Options } from '../model/options/store.ts';
import type { OptionName } from '../model/options/table.ts';
import { paneIndex, placeIn, visiblePanes } from '../model/places.ts';
import type { PaneExit, Place } from '../model/state.ts';
import { borderStatus } from '../model/title-row.ts';
import { visibleLayout } from '../model/windows.ts';
import type { CopyMode } from '../pane/copy-mode/copy-mode.ts';
import { copyView } from '../pane/copy-mode/view.ts';
import { agentLabelOf, type LabelSources } from './agent-labels.ts';
import { expandFor } from './custom-status.ts';
import { scopeOf } from './formats/scope.ts';
import type { FormatClient, FormatSources } from './formats/subject.ts';

type WindowSources = FormatSources & LabelSources;

/** Undefined unless the user has chosen one. */
export function userStyle(
  sources: FormatSources,
  client: FormatClient,
  place: Place,
  owner: { options: Options },
  name: OptionName & `${string}-style`,
): TextStyle | undefined {
  const text = getOption(owner, name);
  return text === 'default' ? undefined : parseStyle(expandShownText(text, scopeOf(sources, { ...place, client })));
}

function exitNotice(exit: PaneExit): string {
  if (exit.kind === 'unknown') return 'Pane is dead';
  if (exit.kind === 'status') return `Pane is dead (status ${exit.status})`;
  const name = Object.entries(constants.signals).find(([, number]) => number === exit.signal)?.[0];
  return `Pane is dead (${name ?? `signal ${exit.signal}`})`;
}

function modeView(sources: FormatSources, client: FormatClient, place: Place, mode: CopyMode, theme: Theme): View {
  const style = (name: Parameters<typeof userStyle>[4], own: TextStyle): Style =>
    cellStyle(userStyle(sources, client, place, place.window, name) ?? own);
  return copyView(mode, {
    selection: style('mode-style', theme.selection),
    match: style('copy-mode-match-style', theme.match),
    currentMatch: style('copy-mode-current-match-style', { ...theme.alert, underline: true }),
    mark: style('copy-mode-mark-style', { underline: true }),
  });
}

function modeNotice(mode: CopyMode): string | undefined {
  return mode.showsPosition
    ? [mode.matchCount(), `[${mode.scrollPosition}/${mode.bottomTop}]`].filter(Boolean).join('  ')
    : undefined;
}

function paneScene(sources: WindowSources, client: FormatClient, place: Place, theme: Theme): PaneScene {
  const { window, pane } = place;
  const { terminal, copyMode, knownCommand } = sources.panes.fitted(pane);
  const active = pane === window.active;
  const format = getOption(pane, 'pane-border-format');
  const style = (name: Parameters<typeof userStyle>[4]): TextStyle | undefined =>
    userStyle(sources, client, place, pane, name);
  const [colors, activeColors] = [style('window-style'), active ? style('window-active-style') : undefined];
  return {
    id: pane.id,
    rect: pane.rect,
    terminal,
    mode: copyMode && modeView(sources, client, place, copyMode, theme),
    modeNotice: copyMode && modeNotice(copyMode),
    colors: (colors || activeColors) && cellStyle({ ...colors, ...activeColors }),
    label: {
      index: paneIndex(window, pane),
      title: (terminal.title !== hostname() && terminal.title) || knownCommand,
      active,
      agent: agentLabelOf(sources, pane),
      custom:
        format && getOption(window, 'pane-border-status') !== 'off'
          ? expandFor(sources, client, place, format)
          : undefined,
      borderStyle: style(active ? 'pane-active-border-style' : 'pane-border-style'),
    },
    exitNotice: pane.exit && exitNotice(pane.exit),
  };
}

export function describeWindow(sources: WindowSources, client: FormatClient, theme: Theme): WindowScene {
  const { session } = client;
  const { window } = session.current;
  const shown = visiblePanes(window);
  const panes = shown.map((pane) => paneScene(sources, client, placeIn(session, session.current, pane), theme));
  return {
    layout: visibleLayout(window),
    borderStatus: borderStatus(window),
    borderLines: getOption(window, 'pane-border-lines'),
    panes,
    active: panes[shown.indexOf(window.active)],
  };
}
