/** What the board shows of the selected agent: its request, its task and reply, and its pane. */
import { agentKey } from '../../agent-row.ts';
import type { AgentId } from '../../click-target.ts';
import type { PanePreview } from '../../components/pane-preview.ts';
import { Viewport } from '../../components/viewport.ts';
import type { DialogHost } from '../dialog.ts';
import type { DetailsProps } from './props.ts';
import { RequestForm } from './request-form.ts';
import type { Roster } from './roster.ts';
import type { BoardActions, BoardData, BoardRequest } from './source.ts';

const SCROLL_ROWS = 5;

interface SelectionParts {
  host: DialogHost;
  data: Pick<BoardData, 'requestsOf' | 'previewOf'>;
  actions: Pick<BoardActions, 'redraw'>;
  roster: Roster;
  /** No menu or form is open, so the selection may move by itself. */
  isInList(): boolean;
}

export class Selection {
  private readonly viewport = new Viewport();
  /** What was last drawn, so that a key never acts on a request that has not been. */
  private drawn: { agent?: string; form?: RequestForm; requestCount: number } = { requestCount: 0 };

  constructor(private readonly parts: SelectionParts) {}

  /** Undefined if the selection has moved since the last drawing. */
  get request(): RequestForm | undefined {
    const row = this.parts.roster.selectedRow;
    return row && this.drawn.agent === agentKey(row.id) ? this.drawn.form : undefined;
  }

  get preview(): PanePreview | undefined {
    const row = this.parts.roster.selectedRow;
    return row && this.parts.data.previewOf(row.id);
  }

  refresh(): void {
    const { host, data, roster } = this.parts;
    const id = roster.selectedRow?.id;
    const agent = id && agentKey(id);
    if (agent !== this.drawn.agent) this.viewport.scrollToStart();
    const requests = id ? data.requestsOf(id) : [];
    const request = requests.at(0);
    let { form } = this.drawn;
    if (form?.request.identity !== request?.identity)
      form = id && request && new RequestForm(host, request, () => this.answered(id, request));
    this.drawn = { agent, form, requestCount: requests.length };
  }

  props(): DetailsProps {
    const { form, requestCount } = this.drawn;
    return { request: form?.props(requestCount), viewport: this.viewport, preview: this.preview };
  }

  /** Scrolls the request, or else the reply. */
  scroll(step: number): void {
    (this.request?.viewport ?? this.viewport).scrollBy(step * SCROLL_ROWS);
  }

  /** Goes on to the next request of the same sort that can be answered here, unless the user has gone on already. */
  private answered(id: AgentId, { identity, action }: BoardRequest): void {
    const { data, roster, actions, isInList } = this.parts;
    const hasNext = (agent: AgentId): boolean =>
      data.requestsOf(agent).some((each) => each.identity !== identity && each.action === action && !each.obstacle());
    if (!isInList() || !roster.isSelected(id) || hasNext(id)) return;
    const next = roster.rowsFromNext.find((row) => hasNext(row.id));
    if (next) roster.select(next.id);
    actions.redraw();
  }
}
