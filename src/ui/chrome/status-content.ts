/**
 * Decides what the status line says in the room it has. It starts with everything, and gives up one detail after
 * another until the rest fits. What waits goes last.
 */
import type { StateCounts } from '../../agents/status/state.ts';
import type { KeyHints, StatusScene, Tab } from '../scene.ts';
import { STATE_MARKS, type Theme } from '../theme.ts';
import { importanceOf, PLAIN, type TabDetail, tabSpans } from './tab-content.ts';
import { clean, clipped, type Span, spansWidth, spelledOut } from './text.ts';

export interface StatusContent {
  left: Span[];
  right: Span[];
}

interface Detail extends TabDetail {
  firstSteps: boolean;
  helpHint: boolean;
  jumpHint: boolean;
  totalWords: boolean;
  otherTotals: boolean;
  workingTotal: boolean;
  sessionWidth: number;
}

const FULL_DETAIL: Detail = {
  firstSteps: true,
  helpHint: true,
  jumpHint: true,
  totalWords: true,
  otherTotals: true,
  workingTotal: true,
  sessionWidth: 24,
  agentNames: 'all',
  everyMark: true,
  currentNameWidth: 32,
  otherNameWidth: 24,
  callingNameWidth: 24,
  plainNames: true,
};

const SACRIFICES: Partial<Detail>[] = [
  {},
  { firstSteps: false },
  { totalWords: false },
  { sessionWidth: 16, currentNameWidth: 20, otherNameWidth: 12, callingNameWidth: 12 },
  { helpHint: false },
  { workingTotal: false },
  { agentNames: 'others' },
  { agentNames: 'calling' },
  { agentNames: 'none' },
  { sessionWidth: 10, currentNameWidth: 12, otherNameWidth: 8 },
  { otherNameWidth: 5, callingNameWidth: 8 },
  { otherNameWidth: 3, callingNameWidth: 5 },
  { plainNames: false },
  { otherNameWidth: 0 },
  { everyMark: false },
  { callingNameWidth: 0 },
];

/** After plain tabs have gone. */
const LAST_SACRIFICES: Partial<Detail>[] = [{ jumpHint: false }, { otherTotals: false }, { sessionWidth: 0 }];

export function waitingTotal(count: number, jumpKeys: string | undefined, theme: Theme): Span[] {
  const hint = jumpKeys ? ` · ${clean(jumpKeys)}` : '';
  return count > 0
    ? [{ text: ` ${STATE_MARKS.waiting} ${count} waiting${hint} `, style: theme.alert, target: { kind: 'queue' } }]
    : [];
}

export function totalSpans(
  totals: StateCounts,
  jumpKeys: string | undefined,
  theme: Theme,
  detail = FULL_DETAIL,
): Span[] {
  const others = detail.otherTotals
    ? (['error', 'working', 'done'] as const).filter(
        (state) => totals[state] > 0 && (detail.workingTotal || state !== 'working'),
      )
    : [];
  return [
    ...waitingTotal(totals.waiting, detail.jumpHint ? jumpKeys : undefined, theme),
    ...others.map((state) => ({
      text: ` ${STATE_MARKS[state]} ${totals[state]}${detail.totalWords ? ` ${state}${state === 'error' && totals.error > 1 ? 's' : ''}` : ''} `,
      style: theme.states[state],
      target: { kind: 'board' } as const,
    })),
  ];
}

function hintSpans({ firstSteps, help }: KeyHints, theme: Theme, detail: Detail): Span[] {
  const keyAndAction = (key: string, action: string): Span[] => [
    { text: ` ${clean(key)} ` },
    { text: `${action} `, style: theme.muted },
  ];
  if (detail.firstSteps && firstSteps) {
    const keys = firstSteps.keys.flatMap(({ key, action }) => keyAndAction(key, action));
    return firstSteps.prefix ? [...keyAndAction(spelledOut(firstSteps.prefix), 'then'), ...keys] : keys;
  }
  return detail.helpHint && help ? [{ text: ` ${clean(help)} help `, style: theme.muted }] : [];
}

function compose(status: StatusScene, tabs: Tab[], theme: Theme, detail: Detail): StatusContent {
  // A bare number would look like one more tab.
  const session = clipped(/^\d+$/.test(status.session) ? `[${status.session}]` : status.session, detail.sessionWidth);
  const hidden = status.tabs.length - tabs.length;
  return {
    left: [
      {
        text: session && ` ${session} `,
        style: status.prefixPressed ? theme.alert : theme.accent,
        target: { kind: 'left' },
      },
      { text: session && ' ' },
      ...tabs.flatMap((tab) => tabSpans(tab, theme, detail)),
      { text: hidden > 0 && tabs.length > 0 ? ` +${hidden} ` : '', style: theme.muted },
    ],
    right: [
      { text: detail.sessionWidth > 0 && status.note ? ` ${status.note} ` : '', style: theme.selected },
      ...totalSpans(status.totals, status.hints.jump, theme, detail),
      ...hintSpans(status.hints, theme, detail),
    ],
  };
}

/** Among equals, the nearest to the current one. */
function byImportance(tabs: Tab[]): Tab[] {
  const current = tabs.findIndex((tab) => tab.current);
  const ranks = new Map(
    tabs.map((tab, position) => [tab, importanceOf(tab) * tabs.length + Math.abs(position - current)]),
  );
  return tabs.toSorted((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
}

function* candidates(status: StatusScene, theme: Theme, width: number): Generator<StatusContent> {
  let detail = FULL_DETAIL;
  const ranked = byImportance(status.tabs);
  const keep = (count: number): Tab[] => ranked.slice(0, count).sort((a, b) => a.index - b.index);
  // A tab takes at least its index, its marks and their spaces, so more than this many are never worth measuring.
  let used = 0;
  const possible = ranked.filter(({ index, agents }) => {
    used += String(index).length + (agents.length > 0 ? 4 : 2);
    return used <= width;
  }).length;
  for (const sacrifice of SACRIFICES) {
    detail = { ...detail, ...sacrifice };
    if (possible === ranked.length) yield compose(status, keep(possible), theme, detail);
  }
  const calling = Math.min(possible, ranked.filter((tab) => importanceOf(tab) < PLAIN).length);
  for (let count = possible; count >= calling; count--) yield compose(status, keep(count), theme, detail);
  for (const sacrifice of LAST_SACRIFICES) {
    detail = { ...detail, ...sacrifice };
    yield compose(status, keep(calling), theme, detail);
  }
  detail = { ...detail, currentNameWidth: 0 };
  for (let count = calling; count >= 0; count--) yield compose(status, keep(count), theme, detail);
  const { waiting } = status.totals;
  for (const text of [
    `${STATE_MARKS.waiting} ${waiting} waiting`,
    `${STATE_MARKS.waiting} ${waiting}`,
    STATE_MARKS.waiting,
  ]) {
    yield { left: [], right: [{ text, style: theme.alert }] };
  }
}

export function statusContent(status: StatusScene, theme: Theme, width: number): StatusContent {
  for (const content of candidates(status, theme, width)) {
    if (spansWidth(content.left) + spansWidth(content.right) <= width) return content;
  }
  return { left: [], right: [] };
}
