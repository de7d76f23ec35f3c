import type { DialogScene } from '../../../ui/scene.ts';
import { type Key, typedText } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import type { Mouse } from '../../../vt/input/mouse.ts';
import type { Client } from '../client.ts';
import type { Dialog, Outcome } from './dialog.ts';
import { LineEditor } from './line-editor.ts';
import { PagerDialog } from './pager.ts';

/** A diff to read, which is applied only if the user types yes. */
export class ReviewDialog implements Dialog {
  private readonly pager: PagerDialog;
  private readonly reply = new LineEditor();

  constructor(
    client: Client,
    title: string,
    lines: string[],
    private readonly confirmed: () => void,
  ) {
    this.pager = new PagerDialog(client, title, lines);
  }

  scene(): DialogScene {
    return { ...this.pager.scene(), reply: this.reply.text };
  }

  key(key: Key): Outcome {
    const name = keyName(key);
    if (name === 'Enter') return this.reply.text.trim().toLowerCase() === 'yes' ? this.confirmed : undefined;
    if (typedText(key) === undefined && name !== 'BSpace') return this.pager.key(key);
    this.reply.key(key);
    return undefined;
  }

  mouse(mouse: Mouse): Outcome {
    return this.pager.mouse(mouse);
  }
}
