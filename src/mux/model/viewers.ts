/** Who is looking at what, and how to tell them something. Attached clients are behind this. */
import type { Notices } from '../../ui/scene.ts';
import type { Pane, Session } from './state.ts';
import type { Size } from './windows.ts';

export interface MessageOptions {
  isError?: boolean;
  durationMs?: number;
}

export interface Viewer {
  readonly session: Session;
  /** The viewer shows the board alone. */
  readonly isBoardOnly: boolean;
  showMessage(text: string, options?: MessageOptions): void;
  /** They stay until a key is pressed, or for `durationMs`. */
  showNotices(notices: Notices, durationMs: number): void;
  /** Sends a desktop notification through its terminal. */
  notify(id: string, title: string, body: string): void;
  closeNotification(id: string): void;
}

export interface Viewers extends Iterable<Viewer> {
  readonly size: number;
  /** Whether `pane` is the active pane of a terminal that has the focus. */
  isWatched(pane: Pane): boolean;
  /** The terminal that was used last, of those that can show a notification. */
  latestTerminal(): Viewer | undefined;
  sizeForNewWindow(session: Session): Size;
}
