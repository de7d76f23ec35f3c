import type { Rect } from '../../../layout/tree.ts';
import { contains } from '../../../ui/render/frame.ts';
import type { DialogScene, MenuRow } from '../../../ui/scene.ts';
import type { Key } from '../../../vt/input/key.ts';
import { bindingNames, keyName } from '../../../vt/input/key-names.ts';
import { isWheel, type Mouse } from '../../../vt/input/mouse.ts';
import type { Client } from '../client.ts';
import { CANCEL_KEYS, type Dialog, listStep, type Outcome, wheelStep } from './dialog.ts';

export type MenuItem = MenuRow;

interface MenuOptions {
  title: string;
  rect: Rect;
  items: MenuItem[];
  first?: number;
}

export class MenuDialog implements Dialog {
  private selected: number;
  /** The button that opened the menu chooses by its release only if it has been dragged. */
  private hasPointed = false;

  constructor(
    private readonly client: Client,
    private readonly options: MenuOptions,
    private readonly chosen: (index: number | undefined) => void,
  ) {
    const { items, first } = options;
    this.selected = first === -1 ? -1 : items.findIndex(({ isEnabled }, index) => isEnabled && index >= (first ?? 0));
  }

  scene(): DialogScene {
    const { title, rect, items } = this.options;
    return {
      kind: 'menu',
      title,
      rect,
      selected: this.selected,
      rows: items.map(({ label, key, isEnabled }) => ({ label, key, isEnabled })),
    };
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

  mouse(mouse: Mouse): Outcome {
    if (isWheel(mouse.button)) {
      this.move(wheelStep(mouse));
      return undefined;
    }
    if (mouse.action === 'press' && !contains(this.options.rect, mouse.x, mouse.y)) return () => this.cancel();
    const target = this.client.screen.compositor.targetAt(mouse.x, mouse.y);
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
