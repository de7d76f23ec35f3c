/** What all dialogs share. A dialog's state and keys import no Ink, since the command tables must load without it. */
import type { Key } from '../../vt/input/key.ts';
import type { Mouse } from '../../vt/input/mouse.ts';
import type { ClickTarget } from '../click-target.ts';

/**
 * Nothing, to stay open; `pass` gives the key to the dialog's pane. A function is called once the dialog has closed, so
 * that it can open another.
 */
export type Outcome = undefined | 'pass' | 'close' | (() => void);

/** Something on a client's screen that takes the keyboard until it closes. */
export interface Dialog {
  /** A pane that it shows and types into. */
  readonly paneId?: number;
  /** The window behind it cannot be seen. */
  readonly coversWindow?: boolean;
  /** The prefix closes it and runs a binding, rather than editing its text. */
  readonly allowsPrefix?: boolean;
  /** It shows times, and must be drawn this often. */
  readonly tickMs?: number;
  /** Called before each drawing, to read data that changes by itself. */
  refresh?(): void;
  /** `target` is what the last drawing put under the pointer. */
  mouse?(mouse: Mouse, target: ClickTarget | undefined): Outcome;
  key(key: Key): Outcome;
  /** The client has another size. */
  resized?(): void;
  paste?(text: string): void;
  /** Takes the place of the binding of `paste-image`, for a dialog that knows better where an image belongs. */
  pasteImage?(): void;
  /** It was closed from outside: by another dialog, or because the client left. */
  cancel?(): void;
}

/** What a dialog may ask of the client that shows it. */
export interface DialogHost {
  readonly readOnly: boolean;
  /** The one that is open. */
  readonly dialog: Dialog | undefined;
  /** Cancels any dialog that is open. */
  open(dialog: Dialog | undefined): void;
  showMessage(text: string, options?: { isError?: boolean }): void;
}

export const CANCEL_KEYS = ['Escape', 'C-c', 'C-g'];

/** How far a key moves through a list of which `page` rows are shown. Letters are left out, since lists filter by typing. */
export function listStep(name: string, page: number): number | undefined {
  const steps: Record<string, number> = {
    Up: -1,
    'C-p': -1,
    BTab: -1,
    Down: 1,
    'C-n': 1,
    Tab: 1,
    PPage: -page,
    NPage: page,
  };
  return Object.hasOwn(steps, name) ? steps[name] : undefined;
}

export function wheelStep({ button }: Mouse): number {
  return button === 'wheel-up' ? -1 : Number(button === 'wheel-down');
}

export function isLeftClick({ action, button }: Mouse): boolean {
  return action === 'press' && button === 'left';
}

/** Every word of the query, in any order and either case. */
export function matchesQuery(query: string, text: string): boolean {
  const lower = text.toLowerCase();
  return query
    .toLowerCase()
    .split(' ')
    .every((word) => lower.includes(word));
}
