/**
 * The one place where a change is announced. Whoever changes something says here what kind of thing it was, and knows
 * nothing of who cares. Drawing, checkpoints, hooks and waiting commands subscribe. The command runner announces a change
 * of structure after every command that may have made one, so no command has to.
 */
import type { Pane, Window } from './state.ts';

/** Subscribers are called at once, in the order in which they subscribed. */
export interface ChangeSubscriber {
  structureChanged?(): void;
  agentChanged?(reportingPane: Pane | undefined): void;
  agentLeaving?(pane: Pane, how: 'quit' | 'crashed'): void;
  screenChanged?(pane: Pane, byteCount: number): void;
  viewChanged?(window: Window | undefined): void;
  /** Resolves once every change so far would survive a crash. */
  commit?(): Promise<unknown>;
  /** As `commit`, however long it takes, and resolves to whether it succeeded. */
  confirm?(): Promise<boolean>;
}

export class Changes {
  private readonly subscribers = new Set<ChangeSubscriber>();

  /** Returns what ends the subscription. */
  subscribe(subscriber: ChangeSubscriber): () => void {
    this.subscribers.add(subscriber);
    return () => this.subscribers.delete(subscriber);
  }

  /** Sessions, windows, panes, options or clients have changed. */
  structureChanged(): void {
    for (const subscriber of this.subscribers) subscriber.structureChanged?.();
  }

  /** Something about an agent has changed. `reportingPane` is given if its own report did that, which may come in floods. */
  agentChanged(reportingPane?: Pane): void {
    for (const subscriber of this.subscribers) subscriber.agentChanged?.(reportingPane);
  }

  /** The agent has gone, and the pane is about to give up its session or mark it as crashed. */
  agentLeaving(pane: Pane, how: 'quit' | 'crashed'): void {
    for (const subscriber of this.subscribers) subscriber.agentLeaving?.(pane, how);
  }

  /** A pane's cells have changed, by `byteCount` bytes of output. This is on the path of every read. */
  screenChanged(pane: Pane, byteCount = 0): void {
    for (const subscriber of this.subscribers) subscriber.screenChanged?.(pane, byteCount);
  }

  /** Only what is shown around the panes has changed, and nothing has moved. With `window`, only around that one. */
  viewChanged(window?: Window): void {
    for (const subscriber of this.subscribers) subscriber.viewChanged?.(window);
  }

  /** Resolves once every change so far would survive a crash. */
  committed(): Promise<unknown> {
    return Promise.all([...this.subscribers].map((subscriber) => subscriber.commit?.()));
  }

  /** For a change that must not be acted on unless it would survive a crash. Resolves to whether it would. */
  async confirmed(): Promise<boolean> {
    const outcomes = await Promise.all([...this.subscribers].map((subscriber) => subscriber.confirm?.()));
    return !outcomes.includes(false);
  }
}
