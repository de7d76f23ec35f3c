/** Searches every agent's conversation in the background, while the user types. */
import type { Finding, SearchRequest } from '../../agents/transcripts/conversation.ts';
import { searchConversation } from '../../agents/transcripts/reader.ts';
import { describeError } from '../../os/errors.ts';
import { agentName } from '../model/agent-names.ts';
import type { Pane } from '../model/state.ts';
import { transcriptSourceOf } from './conversations.ts';
import type { Context } from './definition.ts';

/** A search starts once typing has paused for this long. */
const PAUSE_MS = 100;

export interface SearchedPane {
  pane: Pane;
  name: string;
  search(request: Omit<SearchRequest, 'source'>, signal: AbortSignal): Promise<Finding[]>;
}

/** Those that have a conversation, in the most recently active windows first. */
export function searchedPanes(context: Pick<Context, 'state'>): SearchedPane[] {
  return [...context.state.panes.values()]
    .sort((a, b) => (b.window?.activityAt ?? 0) - (a.window?.activityAt ?? 0))
    .flatMap((pane): SearchedPane[] => {
      const source = pane.window && transcriptSourceOf(context, pane);
      if (!source) return [];
      const name = agentName(pane) ?? `%${pane.id}`;
      return [{ pane, name, search: (request, signal) => searchConversation({ ...request, source }, signal) }];
    });
}

export class ConversationSearcher {
  private query = '';
  private results = new Map<SearchedPane, { findings: Finding[]; fault?: string }>();
  private timer: NodeJS.Timeout | undefined;
  private underWay = new AbortController();

  /** `limit` is for each pane. `changed` is called each time that one has been searched. */
  constructor(
    private readonly panes: SearchedPane[],
    private readonly limit: number,
    private readonly changed: () => void,
  ) {}

  get status(): string | undefined {
    if (this.query !== '' && this.results.size < this.panes.length) return 'Searching conversations…';
    const faults = [...this.results].flatMap(([{ name }, { fault }]) => (fault ? [`${name}: ${fault}`] : []));
    return faults.length > 0 ? `Not searched: ${faults.join('; ')}` : undefined;
  }

  /** What has been found so far. A new query ends the search for the last one. */
  find(query: string): { searched: SearchedPane; finding: Finding }[] {
    if (query !== this.query) {
      this.stop();
      this.query = query;
      this.results = new Map();
      if (query !== '') this.timer = setTimeout(() => this.start(), PAUSE_MS);
    }
    return this.panes.flatMap(
      (searched) => this.results.get(searched)?.findings.map((finding) => ({ searched, finding })) ?? [],
    );
  }

  stop(): void {
    clearTimeout(this.timer);
    this.underWay.abort();
  }

  private start(): void {
    const { query, limit, results } = this;
    this.underWay = new AbortController();
    const { signal } = this.underWay;
    for (const searched of this.panes) {
      searched
        .search({ query, limit }, signal)
        .then(
          (findings) => results.set(searched, { findings }),
          (error) => results.set(searched, { findings: [], fault: describeError(error) }),
        )
        .then(() => signal.aborted || this.changed());
    }
  }
}
