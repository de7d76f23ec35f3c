import type { DialogScene } from '../../../ui/scene.ts';
import type { Key } from '../../../vt/input/key.ts';

/** Nothing, to stay open. A function is called once the dialog has closed, so that it can open another. */
export type Outcome = undefined | 'close' | (() => void);

/** Something on a client's screen that takes the keyboard until it closes. */
export interface Dialog {
  scene(): DialogScene;
  key(key: Key): Outcome;
  paste?(text: string): void;
  /** It was closed from outside: by another dialog, or because the client left. */
  cancel?(): void;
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
