import type { Key } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import type { Mouse } from '../../../vt/input/mouse.ts';
import { Viewport } from '../../components/viewport.ts';
import { CANCEL_KEYS, type Dialog, listStep, type Outcome, wheelStep } from '../dialog.ts';

export interface PlanProps {
  title: string;
  lines: string[];
  viewport: Viewport;
  coversWindow: boolean;
}

interface PlanOptions extends Pick<PlanProps, 'title' | 'lines'> {
  answer(isYes: boolean): void;
  /** Opens the dialog that this one took the place of. */
  goBack?(): void;
}

/** What a command is about to do. Only `y` approves it, since an Enter may have been meant for what came before. */
export class PlanDialog implements Dialog {
  readonly coversWindow: boolean;
  private readonly viewport = new Viewport();

  constructor(private readonly options: PlanOptions) {
    this.coversWindow = options.goBack !== undefined;
  }

  props(): PlanProps {
    const { title, lines } = this.options;
    return { title, lines, viewport: this.viewport, coversWindow: this.coversWindow };
  }

  key(key: Key): Outcome {
    const name = keyName(key);
    if (![...CANCEL_KEYS, 'y', 'n', 'q'].includes(name)) {
      this.viewport.scrollBy(listStep(name, this.viewport.pageSize) ?? 0);
      return undefined;
    }
    return () => {
      this.options.goBack?.();
      this.options.answer(name === 'y');
    };
  }

  mouse(mouse: Mouse): Outcome {
    this.viewport.scrollBy(wheelStep(mouse));
    return undefined;
  }

  cancel(): void {
    this.options.answer(false);
  }
}
