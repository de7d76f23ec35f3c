import { pageRows, pagerLayout } from '../../../ui/chrome/panel-size.ts';
import type { DialogScene } from '../../../ui/scene.ts';
import type { Key } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import type { Mouse } from '../../../vt/input/mouse.ts';
import type { Client } from '../client.ts';
import { CANCEL_KEYS, type Dialog, listStep, type Outcome, wheelStep } from './dialog.ts';

/** Past this, output is better read in a pane, and the pager says that it has cut it. */
const MAX_PAGER_LINES = 5000;

const LESS_KEYS = new Map([
  ['j', 'Down'],
  ['k', 'Up'],
  ['Space', 'NPage'],
  ['b', 'PPage'],
  ['g', 'Home'],
  ['G', 'End'],
]);

/** Shows what a command printed. */
export class PagerDialog implements Dialog {
  readonly allowsPrefix = true;
  private readonly lines: string[];
  private top = 0;

  constructor(
    private readonly client: Client,
    private readonly title: string,
    lines: string[],
  ) {
    const cut = lines.length - MAX_PAGER_LINES;
    this.lines = cut > 0 ? [...lines.slice(0, MAX_PAGER_LINES), `… and ${cut} more lines`] : lines;
  }

  scene(): Extract<DialogScene, { kind: 'pager' }> {
    return { kind: 'pager', title: this.title, lines: this.lines, top: this.top };
  }

  key(key: Key): Outcome {
    const name = LESS_KEYS.get(keyName(key)) ?? keyName(key);
    return [...CANCEL_KEYS, 'q', 'Enter'].includes(name) ? 'close' : this.scroll(name);
  }

  mouse(mouse: Mouse): Outcome {
    return this.scroll(['Up', '', 'Down'][wheelStep(mouse) + 1]);
  }

  private scroll(name: string): undefined {
    const { rect, rows } = pagerLayout(this.client.windowArea(), this.lines);
    const step = name === 'Home' ? -rows.length : name === 'End' ? rows.length : (listStep(name, pageRows(rect)) ?? 0);
    this.top = Math.max(0, Math.min(this.top + step, rows.length - pageRows(rect)));
    return undefined;
  }
}
