import type { Rect } from '../../../layout/tree.ts';
import type { Key } from '../../../vt/input/key.ts';
import { bindingNames, keyName } from '../../../vt/input/key-names.ts';
import { isWheel, type Mouse } from '../../../vt/input/mouse.ts';
import { textWidth } from '../../../vt/unicode/width.ts';
import type { ClickTarget } from '../../click-target.ts';
import { Viewport } from '../../components/viewport.ts';
import { contains } from '../../render/frame.ts';
import { CANCEL_KEYS, type Dialog, listStep, type Outcome, wheelStep } from '../dialog.ts';

/** An item without a label is a rule. */
export interface MenuItem {
  label: string;
  key: string;
  isEnabled: boolean;
}

interface MenuOptions {
  title: string;
  rect: Rect;
  items: MenuItem[];
  /** The item that starts selected, or -1 for none. */
  first?: number;
}

export interface MenuProps extends MenuOptions {
  selected: number;
  viewport: Viewport;
}

/** With its frame. tmux's rules for placing a menu need this before it is drawn. */
export function menuSize(title: string, items: MenuItem[]): { width: number; height: number } {
  const widths = items.map(({ label, key }) => textWidth(label) + textWidth(key) + 3);
  return { width: Math.max(textWidth(title) + 2, ...widths) + 4, height: items.length + 2 };
}

export class MenuDialog implements Dialog {
  private readonly viewport = new Viewport();
  private selected: number;
  /** The button that opened the menu chooses by its release only if it has been dragged. */
  private hasPointed = false;

  constructor(
    private readonly options: MenuOptions,
    private readonly chosen: (index: number | undefined) => void,
  ) {
    const { items, first } = options;
    this.selected = first === -1 ? -1 : items.findIndex(({ isEnabled }, index) => isEnabled && index >= (first ?? 0));
  }

  props(): MenuProps {
    return { ...this.options, selected: this.selected, viewport: this.viewport };
  }

  key(key: Key): Outcome {
    const names = bindingNames(key);
    const name = keyName(key);
    const direct = this.options.items.findIndex((item) => names.includes(item.key));
    if (direct >= 0) return () => this.chosen(direct);
    if (name === 'Enter' && this.selected >= 0) return () => this.chosen(this.selected);
    if (name === 'q' || CANCEL_KEYS.includes(name)) return () => this.cancel();
    this.move(name === 'j' ? 1 : name === 'k' ? -1 : Math.sign(listStep(name, 1) ?? 0));
    return undefined;
  }

  mouse(mouse: Mouse, target: ClickTarget | undefined): Outcome {
    if (isWheel(mouse.button)) {
      this.move(wheelStep(mouse));
      return undefined;
    }
    if (mouse.action === 'press' && !contains(this.options.rect, mouse.x, mouse.y)) return () => this.cancel();
    if (mouse.action !== 'release') this.hasPointed = true;
    if (target?.kind !== 'row' || !this.hasPointed) return undefined;
    this.selected = target.index;
    return mouse.action === 'release' ? () => this.chosen(target.index) : undefined;
  }

  cancel(): void {
    this.chosen(undefined);
  }

  private move(step: number): void {
    const enabled = this.options.items.flatMap(({ isEnabled }, index) => (isEnabled ? [index] : []));
    if (step !== 0) this.selected = enabled.at((enabled.indexOf(this.selected) + step) % enabled.length) ?? -1;
  }
}
