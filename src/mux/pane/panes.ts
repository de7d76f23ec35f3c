/** The live panes: finding them, starting them, and keeping them in step with the panes of the state. */
import { getOption } from '../model/options/store.ts';
import type { Reporter } from '../model/reporter.ts';
import type { SessionDraft } from '../model/sessions.ts';
import type { Pane, State } from '../model/state.ts';
import { LiveFiles } from './live-files.ts';
import { LivePane, type PaneListener, type ProgramSource } from './live-pane.ts';
import { ResizeQueue } from './resize-queue.ts';

export class Panes {
  private readonly byId = new Map<number, LivePane>();
  private readonly resizes: ResizeQueue;

  constructor(
    private readonly state: State,
    private readonly listener: PaneListener,
    private readonly programFor: ProgramSource,
    reporter: Pick<Reporter, 'guard'>,
    /** Where panes keep the files that they write between checkpoints. */
    private readonly liveFolder: string,
  ) {
    this.resizes = new ResizeQueue((work) => reporter.guard('a resize', work));
  }

  all(): IterableIterator<LivePane> {
    return this.byId.values();
  }

  /** The pane's screen may still have an earlier size, since panes are resized in turns. */
  find(id: number): LivePane | undefined {
    return this.byId.get(id);
  }

  /** The live pane, resized first if it was waiting for its turn. */
  fitted(pane: Pane): LivePane {
    const live = this.byId.get(pane.id);
    if (!live) throw new Error(`pane %${pane.id} is not live`);
    this.resizes.hurry(live);
    return live;
  }

  /** The new live pane has no program yet, and is not found until it is added. */
  create(pane: Pane): LivePane {
    const live = new LivePane(pane, this.listener, this.programFor, new LiveFiles(this.liveFolder, pane.id));
    if (this.state.outerTerminal) live.setOuterTerminal(this.state.outerTerminal);
    return live;
  }

  add(live: LivePane): void {
    this.byId.set(live.pane.id, live);
  }

  /** The pane joins the state only once `start` has given it a program. */
  start(pane: Pane, session: SessionDraft, start = (live: LivePane): void => live.start(pane.launch, session)): void {
    const live = this.create(pane);
    start(live);
    this.add(live);
    this.state.panes.set(pane.id, pane);
    this.state.nextId.pane = Math.max(this.state.nextId.pane, pane.id + 1);
  }

  /** Gives the pane an id that no pane of the state has. Its program still knows it by the one that it started with. */
  renumber(pane: Pane, id: number): void {
    const live = this.fitted(pane);
    this.closeRemoved();
    for (const byId of [this.byId, this.state.panes]) byId.delete(pane.id);
    pane.id = id;
    this.add(live);
    this.state.panes.set(id, pane);
    this.state.nextId.pane = Math.max(this.state.nextId.pane, id + 1);
    live.files.moveTo(id);
    // As after an edit, its screen is checkpointed before the command is answered.
    live.terminal.changeCount++;
  }

  /** Resolves, within milliseconds, once every new pane knows its program's process id. Undefined if all do. */
  started(): Promise<unknown> | undefined {
    const waits = [...this.all()].flatMap((live) => live.starting ?? []);
    return waits.length > 0 ? Promise.all(waits) : undefined;
  }

  /** The panes that get what is typed into `pane`. */
  inputTargets(pane: Pane): LivePane[] {
    const { window } = pane;
    const isShared = window && !window.zoomed && getOption(pane, 'synchronize-panes');
    const panes = isShared ? window.panes.filter((each) => getOption(each, 'synchronize-panes')) : [pane];
    return panes.filter((each) => !each.inputOff).map((each) => this.fitted(each));
  }

  masterDescriptors(): number[] {
    return [...this.all()].flatMap((live) => live.pty?.fd ?? []);
  }

  /** Hangs up the panes that have left the state. */
  closeRemoved(): void {
    for (const [id, live] of this.byId) {
      if (this.state.panes.has(id)) continue;
      live.dispose();
      this.byId.delete(id);
    }
  }

  /** Passes on to the programs what the state now says of their sizes and options, and which have the focus. */
  update(isFocused: (pane: Pane) => boolean): void {
    this.resizes.begin(this.all());
    for (const live of this.all()) {
      live.terminal.allowChecksum = getOption(live.pane, 'allow-checksum');
      live.setFocused(isFocused(live.pane));
    }
  }
}
