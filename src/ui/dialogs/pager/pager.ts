import type { Key } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import type { Mouse } from '../../../vt/input/mouse.ts';
import { clean } from '../../chrome/text.ts';
import { Viewport } from '../../components/viewport.ts';
import { CANCEL_KEYS, type Dialog, listStep, type Outcome, wheelStep } from '../dialog.ts';

/** Past this, output is better read in a pane, and the pager says that it has cut it. */
const MAX_PAGER_LINES = 5000;

const LESS_KEYS = new Map(Object.entries({ j: 'Down', k: 'Up', Space: 'NPage', b: 'PPage', g: 'Home', G: 'End' }));

export interface PagerProps {
  title: string;
  lines: string[];
  viewport: Viewport;
}

/** Shows what a command printed. */
export class PagerDialog implements Dialog {
  readonly allowsPrefix = true;
  private readonly lines: string[];
  private readonly viewport = new Viewport();

  constructor(
    private readonly title: string,
    lines: string[],
  ) {
    this.lines = lines.slice(0, MAX_PAGER_LINES).map(clean);
    if (lines.length > MAX_PAGER_LINES) this.lines.push(`… and ${lines.length - MAX_PAGER_LINES} more lines`);
  }

  props(): PagerProps {
    return { title: this.title, lines: this.lines, viewport: this.viewport };
  }

  key(key: Key): Outcome {
    const { viewport } = this;
    const name = LESS_KEYS.get(keyName(key)) ?? keyName(key);
    if ([...CANCEL_KEYS, 'q', 'Enter'].includes(name)) return 'close';
    if (name === 'Home') viewport.scrollToStart();
    else if (name === 'End') viewport.scrollToEnd();
    else viewport.scrollBy(listStep(name, viewport.pageSize) ?? 0);
    return undefined;
  }

  mouse(mouse: Mouse): Outcome {
    this.viewport.scrollBy(wheelStep(mouse));
    return undefined;
  }
}
