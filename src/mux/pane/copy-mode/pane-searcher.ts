/** Searches every pane as it was when first asked. */

import { Snapshot } from '../../../vt/snapshot.ts';
import { paneIndex, placeOf } from '../../model/places.ts';
import type { Pane, Place } from '../../model/state.ts';
import type { Core } from '../core.ts';
import { type Match, Search } from './search.ts';

type Dependencies = Pick<Core, 'state' | 'panes'>;

/** For the list on screen. A command line prints every hit. */
export const MAX_HITS_PER_PANE = 100;
const EXCERPT_LEAD = 24;
const EXCERPT_LENGTH = 400;

export interface Hit {
  place: Place;
  target: string;
  snapshot: Snapshot;
  match: Match;
  /** The whole line, and the part of it around the match. */
  text: string;
  excerpt: string;
  /** As `capture-pane` counts: negative in history. */
  row(): number;
}

export class PaneSearcher {
  private readonly snapshots = new Map<Pane, Snapshot>();

  constructor(private readonly core: Dependencies) {}

  /** One hit for each line: the newest lines first, of the most recently active windows first. */
  find(query: string, limit = MAX_HITS_PER_PANE): Hit[] {
    const { state } = this.core;
    const search = new Search(query, { isRegex: false });
    const places = query === '' ? [] : [...state.panes.values()].flatMap((pane) => placeOf(state, pane) ?? []);
    return places
      .sort((a, b) => b.window.activityAt - a.window.activityAt)
      .flatMap((place) => this.hitsIn(place, search, limit));
  }

  private hitsIn(place: Place, search: Search, limit: number): Hit[] {
    const { session, link, window, pane } = place;
    const { terminal } = this.core.panes.fitted(pane);
    const snapshot = this.snapshots.get(pane) ?? new Snapshot(terminal);
    this.snapshots.set(pane, snapshot);
    const { text: all } = snapshot;
    const target = `${session.name}:${link.index}.${paneIndex(window, pane)}`;
    const hits: Hit[] = [];
    let lastLineStart = -1;
    for (const match of search.backwardFrom(all, all.length)) {
      const start = all.lastIndexOf('\n', match.start) + 1;
      if (start === lastLineStart) continue;
      lastLineStart = start;
      const text = all.slice(start, all.indexOf('\n', match.end) >>> 0);
      const lead = Math.max(0, match.start - start - EXCERPT_LEAD);
      const excerpt = (lead > 0 ? '…' : '') + text.slice(lead, lead + EXCERPT_LENGTH).trim();
      const row = (): number => snapshot.positionAt(match.start).y - (snapshot.rowCount - terminal.rows);
      if (hits.push({ place, target, snapshot, match, text, excerpt, row }) >= limit) break;
    }
    return hits;
  }
}
