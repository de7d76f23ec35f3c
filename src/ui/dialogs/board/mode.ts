/** The board is in one mode at a time, which gets the keys: the list, a menu, a form, or a pane that is typed into. */
import { describeError } from '../../../os/errors.ts';
import type { Key } from '../../../vt/input/key.ts';
import type { ClickTarget } from '../../click-target.ts';
import type { DialogHost, Outcome } from '../dialog.ts';
import type { ModeProps } from './props.ts';
import type { Roster } from './roster.ts';
import type { Selection } from './selection.ts';
import type { BoardActions, BoardData } from './source.ts';

export interface Mode {
  /** The selected agent's pane gets the keys that this passes on. */
  readonly typesIntoPane?: boolean;
  props(): ModeProps;
  key(key: Key): Outcome;
  /** `target` is undefined for a click on nothing. */
  click?(target: ClickTarget | undefined): Outcome;
  /** The wheel has turned by a step, away from any text that scrolls. */
  wheel?(step: number): void;
  paste?(text: string): void;
  pasteImage?(): void;
  /** Called before each drawing, once the rows have been read. */
  refresh?(): void;
}

/** What the modes share. */
export interface Board {
  readonly host: DialogHost;
  readonly data: BoardData;
  readonly actions: BoardActions;
  readonly roster: Roster;
  readonly selection: Selection;
  enter(mode: Mode): void;
  /** Goes back to the list, unless the user has already left `mode`. */
  leave(mode: Mode): void;
  /** The user is looking at it. */
  shows(mode: Mode): boolean;
}

/** For work with no form of its own to show an error in. */
export async function reportFailure({ host }: Board, work: Promise<unknown>): Promise<void> {
  try {
    await work;
  } catch (error) {
    host.showMessage(describeError(error), { isError: true });
  }
}
