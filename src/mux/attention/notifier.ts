/**
 * Tells the user about panes that nobody is looking at. An episode is one stay in a state, and is told once, whether
 * qtm or the program speaks first. A notice waits a moment, to be merged with others and dropped if it stops being true.
 */

import type { NoticeEvent } from '../../agents/status/notices.ts';
import { clean, clipped } from '../../ui/chrome/text.ts';
import { attentionQueue, attentionState, wantsUser } from '../model/attention.ts';
import { keysFor } from '../model/keys/hints.ts';
import { getOption } from '../model/options/store.ts';
import type { Pane, State } from '../model/state.ts';
import type { Viewer } from '../model/viewers.ts';
import type { Core } from '../pane/core.ts';
import { type AgentFacts, summaryOf } from './agent-facts.ts';
import { awaitsReply } from './turns/pending.ts';

type Dependencies = Pick<Core, 'state' | 'viewers' | 'reporter' | 'jobs'> & { factsOf(pane: Pane): AgentFacts };

const COALESCE_MS = 250;
const REPLY_CHECK_MS = 50;
const MIN_NOTICE_GAP_MS = 5000;
/** A `notify-command` that hangs is not started again and again. */
const MAX_NOTIFY_JOBS = 64;
const MAX_MISSED = 1000;
const MESSAGE_MS = 5000;
const AWAY_MESSAGE_MS = 120_000;
const MAX_BODY_WIDTH = 240;

type Kind = 'waiting' | 'error' | 'done' | 'program';

interface Notice {
  kind: Kind;
  facts: AgentFacts;
  text: string;
  isOfSubtask?: boolean;
  hasClosed?: boolean;
  /** A program's own id for it. */
  id?: string;
}

interface PaneNotices {
  pending?: Notice;
  dueAt: number;
  toldAt: number;
  /** The `since` of the state that was last told. */
  toldEpisode?: number;
  shown?: { id: string | undefined; client: Viewer };
}

const VERBS: Record<Kind, string> = { waiting: 'is waiting', error: 'failed', done: 'finished', program: 'says' };

/** A program that is no agent has no name, and is known by where it runs. */
function nameIn({ display_name: name, agent, target }: AgentFacts): string {
  return name === agent ? `${agent} in ${target}` : name;
}

function headline({ kind, facts, isOfSubtask, hasClosed }: Notice): string {
  return `${isOfSubtask ? 'a subtask of ' : ''}${nameIn(facts)} ${VERBS[kind]}${hasClosed ? ' and closed' : ''}`;
}

function show(client: Viewer, state: State, notices: Notice[], heading?: string): void {
  const order = Object.keys(VERBS);
  const items = notices
    .toSorted((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind))
    .map((notice) => ({
      state: notice.kind === 'program' ? undefined : notice.kind,
      headline: headline(notice),
      text: notice.text,
    }));
  // The total of waiting agents names that key already.
  const canJump = notices.some(({ kind, hasClosed }) => (kind === 'error' || kind === 'done') && !hasClosed);
  client.showNotices(
    {
      items,
      ...(heading && { heading }),
      jumpKeys: canJump ? keysFor(state, client.session, 'jump-waiting') : undefined,
      boardKeys: keysFor(state, client.session, 'board'),
    },
    heading ? AWAY_MESSAGE_MS : MESSAGE_MS,
  );
}

function kindOf(pane: Pane): Kind | undefined {
  return wantsUser(pane) ? (attentionState(pane) as Kind) : undefined;
}

export class Notifier {
  private readonly panes = new WeakMap<Pane, PaneNotices>();
  private readonly due = new Set<Pane>();
  /** The latest notice of each pane since the last client left. */
  private readonly missed = new Map<Pane, Notice>();
  private timer: NodeJS.Timeout | undefined;
  private timerDueAt = 0;
  private runningJobs = 0;

  constructor(private readonly core: Dependencies) {}

  stateChanged(pane: Pane): void {
    const entry = this.entryFor(pane);
    if (entry.pending?.kind !== 'program' || kindOf(pane)) entry.pending = undefined;
    if (kindOf(pane) && !this.core.viewers.isWatched(pane)) this.enqueue(pane, entry);
    else if (!entry.pending) this.due.delete(pane);
  }

  hear(pane: Pane, event: NoticeEvent): void {
    const entry = this.entryFor(pane);
    if (event.type === 'close') {
      if (entry.pending?.id === event.id) entry.pending = undefined;
      if (entry.shown?.id === event.id) entry.shown.client.closeNotification(`pane-${pane.id}`);
      return;
    }
    if (this.core.viewers.isWatched(pane) || !getOption(pane, 'notify-program') || kindOf(pane)) return;
    const { id, title, body } = event.notice;
    const facts = entry.pending?.facts ?? this.core.factsOf(pane);
    entry.pending = { kind: 'program', facts, text: clean([title, body].filter(Boolean).join(': ')), id };
    this.enqueue(pane, entry);
  }

  /** While the pane can still be described: it is about to close. */
  paneEnding(pane: Pane): void {
    if (this.due.has(pane)) this.entryFor(pane).pending = this.noticeFor(pane, true);
  }

  /** Tells what nobody has been told: what happened with no client attached, under this server or an earlier one. */
  welcome(client: Viewer): void {
    const { state } = this.core;
    const untold = attentionQueue(state).filter((pane) => !this.due.has(pane) && this.isUntold(pane));
    const notices = [...new Set([...this.missed.keys(), ...untold])].flatMap((pane) => {
      const missed = this.missed.get(pane);
      if (!state.panes.get(pane.id)?.window) return missed && missed.kind !== 'waiting' ? [missed] : [];
      // Its name may have changed since, and its reply may have come.
      const present = this.stateNotice(pane);
      if (present) this.entryFor(pane).toldEpisode = pane.agent.status.current?.since;
      return present ?? (missed && missed.kind !== 'waiting' ? missed : []);
    });
    this.missed.clear();
    if (notices.length > 0) show(client, state, notices, 'While you were away');
  }

  private isUntold(pane: Pane): boolean {
    return this.entryFor(pane).toldEpisode !== pane.agent.status.current?.since;
  }

  private entryFor(pane: Pane): PaneNotices {
    const entry = this.panes.get(pane) ?? { dueAt: 0, toldAt: Number.NEGATIVE_INFINITY };
    this.panes.set(pane, entry);
    return entry;
  }

  private enqueue(pane: Pane, entry: PaneNotices): void {
    if (!this.due.has(pane)) entry.dueAt = Math.max(performance.now() + COALESCE_MS, entry.toldAt + MIN_NOTICE_GAP_MS);
    this.due.add(pane);
    this.wakeAt(entry.dueAt);
  }

  private wakeAt(time: number): void {
    if (this.timer && this.timerDueAt <= time) return;
    clearTimeout(this.timer);
    this.timerDueAt = time;
    this.timer = setTimeout(
      () => this.core.reporter.guard('notifications', () => this.deliver()),
      time - performance.now(),
    );
  }

  /** Of the state that the pane is in now, if that calls for the user and they want to hear of it. */
  private stateNotice(pane: Pane): Notice | undefined {
    const kind = kindOf(pane);
    if (!kind || !getOption(pane, `notify-${kind}`)) return undefined;
    const facts = this.core.factsOf(pane);
    const { current, records } = pane.agent.status;
    return {
      kind,
      facts,
      text: summaryOf(facts),
      isOfSubtask: kind !== 'waiting' && Boolean(current?.id) && records.has(''),
    };
  }

  private noticeFor(pane: Pane, isClosing = false): Notice | undefined {
    const { core } = this;
    const { pending } = this.entryFor(pane);
    if (!core.state.panes.has(pane.id)) return pending;
    if (core.viewers.isWatched(pane)) return undefined;
    if (!kindOf(pane)) return pending;
    const notice = this.isUntold(pane) ? this.stateNotice(pane) : undefined;
    return notice && { ...notice, hasClosed: isClosing };
  }

  private deliver(): void {
    this.timer = undefined;
    const time = performance.now();
    const batch = new Map<Pane, Notice>();
    for (const pane of this.due) {
      const entry = this.entryFor(pane);
      if (awaitsReply(pane)) {
        this.wakeAt(time + REPLY_CHECK_MS);
        continue;
      }
      if (entry.toldAt + MIN_NOTICE_GAP_MS > time) {
        this.wakeAt(Math.max(entry.dueAt, time + 1));
        continue;
      }
      const notice = this.noticeFor(pane);
      this.due.delete(pane);
      entry.pending = undefined;
      if (!notice) continue;
      batch.set(pane, notice);
      entry.toldAt = time;
      if (notice.kind !== 'program') entry.toldEpisode = pane.agent.status.current?.since;
    }
    if (batch.size > 0) this.tell(batch);
  }

  private tell(batch: Map<Pane, Notice>): void {
    const { core } = this;
    const notices = [...batch.values()];
    for (const notice of notices) this.runCommand(notice);
    const recipient = core.viewers.latestTerminal();
    for (const [pane, notice] of batch) {
      if (recipient) this.entryFor(pane).shown = { id: notice.id, client: recipient };
      else this.missed.set(pane, notice);
      if (this.missed.size > MAX_MISSED) this.missed.delete(this.missed.keys().next().value as Pane);
    }
    for (const client of core.viewers) if (!client.isBoardOnly) show(client, core.state, notices);
    const [[firstPane, first]] = batch;
    const [title, body] =
      notices.length === 1
        ? [headline(first), first.text]
        : [`${notices.length} panes need you`, notices.map(headline).join(', ')];
    recipient?.notify(`pane-${firstPane.id}`, clean(title), clipped(body, MAX_BODY_WIDTH));
  }

  /** The facts go in variables, never into the command's text. */
  private runCommand(notice: Notice): void {
    const command = getOption(this.core.state, 'notify-command');
    if (!command || this.runningJobs >= MAX_NOTIFY_JOBS) return;
    const { kind, facts, text } = notice;
    const { pane, target, session, window, agent, state, directory, repository, branch } = facts;
    const values = {
      event: kind,
      name: nameIn(facts),
      task: facts.task && clean(facts.task),
      title: headline(notice),
      message: text,
      kind: facts.kind,
      pane,
      target,
      session,
      window,
      agent,
      state,
      directory,
      repository,
      branch,
    };
    const environment = Object.fromEntries(
      Object.entries(values).map(([name, value]) => [`QTM_NOTIFY_${name.toUpperCase()}`, value ?? '']),
    );
    this.runningJobs++;
    this.core.jobs.start(command, { environment }).done.then(({ status }) => {
      this.runningJobs--;
      if (status !== 0) this.core.reporter.warn(`notify-command failed with status ${status}`);
    });
  }
}
