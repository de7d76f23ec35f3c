/** A pane that has no window, in a box over the others. */
import type { Rect } from '../../../layout/tree.ts';
import { contains } from '../../../ui/render/frame.ts';
import type { BoxLines, DialogScene } from '../../../ui/scene.ts';
import type { Key } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import type { Mouse } from '../../../vt/input/mouse.ts';
import { exitStatusOf, type Pane } from '../../model/state.ts';
import type { LivePane } from '../../pane/live-pane.ts';
import type { Client } from '../client.ts';
import { sendMouse } from '../mouse-event.ts';
import { CANCEL_KEYS, type Dialog, type Outcome } from './dialog.ts';

/** As for a program that was hung up. */
const CLOSED_STATUS = 129;

interface PopupOptions {
  title: string;
  lines: BoxLines;
  closes: 'always' | 'on-success' | 'never';
  closesOnAnyKey: boolean;
  /** Where it goes on the client as that is now. */
  locate(): Rect;
}

export class PopupDialog implements Dialog {
  readonly pane: Pane;
  private rect: Rect;

  static inside(rect: Rect, lines: BoxLines): Rect {
    const margin = lines === 'none' || rect.width < 3 || rect.height < 3 ? 0 : 1;
    return { x: rect.x + margin, y: rect.y + margin, width: rect.width - 2 * margin, height: rect.height - 2 * margin };
  }

  constructor(
    private readonly client: Client,
    private readonly live: LivePane,
    private readonly options: PopupOptions,
    private readonly done: (status: number) => void,
  ) {
    this.pane = live.pane;
    this.rect = options.locate();
    live.onExit = (exit) => {
      this.pane.exit = exit;
      if (options.closes === 'always' || (options.closes === 'on-success' && exitStatusOf(exit) === 0))
        client.open(undefined);
      client.screen.sceneChanged();
    };
  }

  resized(): void {
    this.rect = this.options.locate();
    this.pane.rect = PopupDialog.inside(this.rect, this.options.lines);
  }

  scene(): DialogScene {
    const { title, lines } = this.options;
    const { pane, rect, live } = this;
    return {
      kind: 'popup',
      title,
      lines,
      rect,
      inside: PopupDialog.inside(rect, lines),
      paneId: pane.id,
      terminal: live.terminal,
      hasEnded: pane.exit !== undefined,
    };
  }

  key(key: Key): Outcome {
    const name = keyName(key);
    const closesByKey = this.pane.exit
      ? this.options.closesOnAnyKey || [...CANCEL_KEYS, 'q', 'Enter'].includes(name)
      : false;
    return closesByKey ? () => this.cancel() : 'pass';
  }

  mouse(mouse: Mouse): Outcome {
    const inside = PopupDialog.inside(this.rect, this.options.lines);
    if (mouse.action !== 'press' || contains(inside, mouse.x, mouse.y)) sendMouse(this.live, inside, mouse);
    return undefined;
  }

  cancel(): void {
    const { pane, client } = this;
    client.parts.state.panes.delete(pane.id);
    client.parts.changes.structureChanged();
    this.done((pane.exit && exitStatusOf(pane.exit)) ?? CLOSED_STATUS);
  }
}
