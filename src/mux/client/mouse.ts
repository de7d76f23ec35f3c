/** Gives the mouse to the active pane, in that pane's own coordinates. */
import { contains } from '../../ui/frame.ts';
import { isWheel, type Mouse } from '../../vt/input/mouse.ts';
import { encodeMouse } from '../../vt/input/mouse-encoder.ts';
import type { Pane } from '../model/state.ts';
import type { Client } from './client.ts';

export class MouseRouter {
  /** The pane in which a button went down. It gets the drag and the release, wherever they happen. */
  private grabbing: Pane | undefined;

  constructor(private readonly client: Client) {}

  route(mouse: Mouse): void {
    const { client } = this;
    const target = client.screen.compositor.targetAt(mouse.x, mouse.y);
    if (client.dialog?.mouse) {
      client.follow(client.dialog.mouse(mouse));
      return;
    }
    const chosen = target?.kind === 'pane' && client.server.state.panes.get(target.id);
    if (chosen && mouse.action === 'press' && mouse.button === 'left') client.jumpTo(chosen);
    const pane = client.activePane;
    const rect = client.screen.compositor.onScreen(pane.rect);
    const isGrabbed = this.grabbing === pane && mouse.action !== 'press';
    if (mouse.action === 'release') this.grabbing = undefined;
    if (client.dialog || client.readOnly || pane.inputOff || !(isGrabbed || contains(rect, mouse.x, mouse.y))) return;
    if (mouse.action === 'press' && !isWheel(mouse.button)) this.grabbing = pane;
    const x = Math.max(0, Math.min(rect.width - 1, mouse.x - rect.x));
    const y = Math.max(0, Math.min(rect.height - 1, mouse.y - rect.y));
    const host = client.server.host(pane);
    host.write(encodeMouse({ ...mouse, x, y }, host.terminal.inputModes));
  }
}
