/** A status line of the user's own design, with the agents' names, marks and totals added unless it shows them itself. */

import type { StyledText } from '../../ui/scene.ts';
import { textWidth } from '../../vt/unicode/width.ts';
import { expandSegments } from '../language/formats/expand.ts';
import { STATUS_LINE_OPTIONS } from '../model/options/look.ts';
import { DEFAULT_STATUS_FORMAT, STATUS_LIST_START, statusSide } from '../model/options/status-format.ts';
import { statusRows } from '../model/options/status-rows.ts';
import { getOption, inheritedValue } from '../model/options/store.ts';
import { placeIn, windowPlaces } from '../model/places.ts';
import type { Place, Session } from '../model/state.ts';
import { agentMarkup, agentSummaryMarkup, type Naming } from './formats/agent-markup.ts';
import { scopeOf } from './formats/scope.ts';
import type { FormatClient, FormatSources } from './formats/subject.ts';

export function hasCustomStatus(session: Session): boolean {
  const isSet = ([name, { scope }]: [string, { scope: string }]): boolean =>
    (scope === 'session' ? [session] : session.links.map(({ window }) => window)).some(
      ({ options }) => inheritedValue(options, name) !== undefined,
    );
  return Object.entries(STATUS_LINE_OPTIONS).some(isSet);
}

export function expandFor(
  sources: FormatSources,
  client: FormatClient,
  place: Place,
  template: string,
  kind?: 'window',
): StyledText {
  return expandSegments(template, scopeOf(sources, { ...place, client, kind }, { runsJobs: true }), {
    time: new Date(),
  });
}

/** Later styles are added to earlier ones, except that `default` would undo them. */
function tabTemplate({ session, link, window }: Place, format: string): string {
  const isCurrent = link === session.current;
  const styles = (
    [
      ['window-status-style', !isCurrent || getOption(window, 'window-status-current-style') === 'default'],
      ['window-status-current-style', isCurrent],
      ['window-status-last-style', link === session.recent[0]],
      ['window-status-bell-style', link.alerts?.bell],
      ['window-status-activity-style', !link.alerts?.bell && (link.alerts?.activity || link.alerts?.silence)],
    ] as const
  ).flatMap(([name, applies]) => (applies && getOption(window, name) !== 'default' ? [`#{E:${name}}`] : []));
  const opening = `#[range=window|${link.index} list=${isCurrent ? 'focus' : 'on'} ${styles.join(' ')}]#[push-default]`;
  return `${opening}#{T:${format}}#[pop-default]#[default]`;
}

function textOf(styled: StyledText): string {
  return styled.map((segment) => (segment.kind === 'text' ? segment.text : '')).join('');
}

/** The user's format is expanded once, however many namings are tried. */
function tabOf(sources: FormatSources, client: FormatClient, place: Place): (naming: Naming) => StyledText {
  const { session, link, window } = place;
  const format = link === session.current ? 'window-status-current-format' : 'window-status-format';
  const separator = link === session.links.at(-1) ? '' : '#{E:window-status-separator}';
  const own = expandFor(sources, client, place, tabTemplate(place, format), 'window');
  const end = expandFor(sources, client, place, `#[norange list=on default]${separator}`, 'window');
  const addsAgents = getOption(session, 'status-agents') && !getOption(window, format).includes('agent');
  return (naming) => [...own, ...(addsAgents ? agentMarkup(window, client, textOf(own), naming) : []), ...end];
}

/** From the fullest to the shortest. The totals give way before the names of those who call, and the user's tabs. */
const DETAILS: { naming: Naming; isBrief: boolean }[] = [
  { naming: 'all', isBrief: false },
  { naming: 'calling', isBrief: false },
  { naming: 'calling', isBrief: true },
  { naming: 'none', isBrief: true },
];

function standardLine(sources: FormatSources, client: FormatClient): (naming: Naming) => StyledText {
  const here = placeIn(client.session);
  const left = expandFor(sources, client, here, statusSide('left') + STATUS_LIST_START);
  const tabs = windowPlaces(client.session).map((place) => tabOf(sources, client, place));
  const right = expandFor(sources, client, here, statusSide('right'));
  return (naming) => [...left, ...tabs.flatMap((tab) => tab(naming)), ...right];
}

function firstLine(sources: FormatSources, client: FormatClient): StyledText {
  const { session } = client;
  const here = placeIn(session);
  const formats = getOption(session, 'status-format');
  const written = [getOption(session, 'status-left'), getOption(session, 'status-right'), ...formats].join();
  const addsTotals = getOption(session, 'status-agents') && !/agent_summary|agents_waiting/.test(written);
  // The default line is put together here, tab by tab, so that agents can be added to each.
  const isStandard = formats[0] === undefined || formats[0] === DEFAULT_STATUS_FORMAT[0];
  const own = isStandard ? undefined : expandFor(sources, client, here, formats[0]);
  const lineWith = own ? () => own : standardLine(sources, client);
  let line: StyledText = [];
  for (const { naming, isBrief } of DETAILS) {
    const totals = addsTotals ? agentSummaryMarkup(sources.state, { session, client }, { isBrief }) : '';
    // Last on the right, which is the end that a narrow line keeps.
    const summary = totals ? expandFor(sources, client, here, `#[nolist align=right default] ${totals}`) : [];
    line = [...lineWith(naming), ...summary];
    if (textWidth(textOf(line)) <= client.size.cols) break;
  }
  return line;
}

export function customStatusLines(sources: FormatSources, client: FormatClient): StyledText[] {
  const { session } = client;
  const formats = getOption(session, 'status-format');
  return Array.from({ length: statusRows(session, client.size.rows) }, (_, row) =>
    row === 0 ? firstLine(sources, client) : expandFor(sources, client, placeIn(session), formats[row] ?? ''),
  );
}
