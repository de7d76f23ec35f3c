/** Turns a client's mouse reports into named keys, such as `MouseDrag1Border`, or gives them to whoever is under them. */

import type { AgentId, ClickTarget } from '../../ui/click-target.ts';
import type { Outcome } from '../../ui/dialogs/dialog.ts';
import { contains } from '../../ui/render/frame.ts';
import { Modifier } from '../../vt/input/key.ts';
import { isWheel, type Mouse, type MouseButton } from '../../vt/input/mouse.ts';
import type { MousePlace } from '../model/keys/mouse-keys.ts';
import { getOption } from '../model/options/store.ts';
import { placeIn, placeOf, visiblePanes } from '../model/places.ts';
import { linkAt } from '../model/sessions.ts';
import type { Pane, Place } from '../model/state.ts';
import type { Core } from '../pane/core.ts';
import type { ClientView } from './client-view.ts';
import type { KeyReader } from './key-reader.ts';
import { type Drag, type MouseEvent, type Point, sendMouse } from './mouse-event.ts';
import type { ClientScreen } from './screen.ts';

const MULTIPLE_CLICK_MS = 300;
const BUTTON_NUMBERS: Partial<Record<MouseButton, number>> = {
  left: 1,
  middle: 2,
  right: 3,
  back: 8,
  forward: 9,
  'button-10': 10,
  'button-11': 11,
};
const WHEEL_EVENTS: Partial<Record<MouseButton, string[]>> = { 'wheel-up': ['WheelUp'], 'wheel-down': ['WheelDown'] };
const STATUS_SIDES: Partial<Record<ClickTarget['kind'], MousePlace>> = { left: 'StatusLeft', right: 'StatusRight' };
const CHROME_COMMANDS: Partial<Record<ClickTarget['kind'], string>> = { queue: 'jump-waiting', board: 'board' };

function modifierPrefix({ modifiers }: Mouse): string {
  return (
    (modifiers & Modifier.Ctrl ? 'C-' : '') +
    (modifiers & Modifier.Alt ? 'M-' : '') +
    (modifiers & Modifier.Shift ? 'S-' : '')
  );
}

type Location = Pick<MouseEvent, 'where' | 'place' | 'range'>;

interface MouseClient
  extends Pick<ClientView, 'session' | 'activePane' | 'dialog' | 'readOnly' | 'fullArea' | 'windowArea'> {
  readonly screen: Pick<ClientScreen, 'compositor' | 'keyWasPressed'>;
  readonly keys: Pick<KeyReader, 'runCommands' | 'takeMouse'>;
  touch(): void;
  clearNotices(): void;
  follow(outcome: Outcome): void;
  jumpToAgent(id: AgentId): void;
}

export class MouseRouter {
  private held:
    | (Pick<MouseEvent, 'start' | 'where' | 'place' | 'range'> & { button: MouseButton; hasMoved: boolean })
    | undefined;
  private lastPress: (Point & { button: MouseButton; at: number; count: number }) | undefined;
  private drag: Drag | undefined;

  constructor(
    private readonly parts: Pick<Core, 'state' | 'panes'>,
    private readonly client: MouseClient,
  ) {}

  private capture(drag: Drag): void {
    this.stop();
    this.drag = drag;
  }

  stop(): void {
    this.drag?.end?.();
    this.drag = undefined;
  }

  route(mouse: Mouse): void {
    const { client } = this;
    if (mouse.action === 'press') {
      client.touch();
      client.clearNotices();
    }
    if (client.dialog) {
      this.held = undefined;
      client.follow(client.dialog.mouse?.(mouse, client.screen.compositor.targetAt(mouse.x, mouse.y)));
    } else if (mouse.action === 'press') this.press(mouse);
    else if (mouse.action === 'release') this.release(mouse);
    else this.move(mouse);
    client.screen.keyWasPressed();
  }

  private press(mouse: Mouse): void {
    const { client } = this;
    const target = client.screen.compositor.targetAt(mouse.x, mouse.y);
    if (mouse.button === 'left' && target && this.clickChrome(target)) return;
    const found = this.locate(mouse, target);
    if (!found) return;
    const start = { x: mouse.x, y: mouse.y };
    if (isWheel(mouse.button)) {
      this.dispatch({ ...found, start, mouse }, WHEEL_EVENTS[mouse.button] ?? []);
      return;
    }
    const last = this.lastPress;
    const isRepeat =
      last?.button === mouse.button &&
      last.y === mouse.y &&
      Math.abs(last.x - mouse.x) <= 1 &&
      performance.now() - last.at < MULTIPLE_CLICK_MS;
    const count = isRepeat ? (last.count % 3) + 1 : 1;
    this.stop();
    this.lastPress = { ...start, button: mouse.button, at: performance.now(), count };
    this.held = { ...found, start, button: mouse.button, hasMoved: false };
    const events = [['MouseDown'], ['DoubleClick', 'SecondClick', 'MouseDown'], ['TripleClick', 'MouseDown']][
      count - 1
    ];
    this.dispatch(
      { ...this.held, mouse },
      events.map((event) => event + BUTTON_NUMBERS[mouse.button]),
    );
  }

  private move(mouse: Mouse): void {
    const { held } = this;
    if (this.drag) this.drag.update(mouse);
    else if (held && mouse.button !== 'none') {
      held.hasMoved = true;
      this.lastPress = undefined;
      this.dispatch({ ...held, mouse }, [`MouseDrag${BUTTON_NUMBERS[held.button]}`]);
      // A binding may just have captured it.
      (this.drag as Drag | undefined)?.update(mouse);
    } else {
      const found = this.locate(mouse, undefined);
      if (found) this.dispatch({ ...found, start: mouse, mouse }, []);
    }
  }

  private release(mouse: Mouse): void {
    const { held } = this;
    this.held = undefined;
    this.stop();
    if (held)
      this.dispatch({ ...held, mouse }, [(held.hasMoved ? 'MouseDragEnd' : 'MouseUp') + BUTTON_NUMBERS[held.button]]);
  }

  private clickChrome(target: ClickTarget): boolean {
    const { client } = this;
    const command = CHROME_COMMANDS[target.kind];
    if (command) client.keys.runCommands([{ words: [command], line: 1 }]);
    else if (target.kind === 'agent' && !client.readOnly) client.jumpToAgent(target.id);
    return command !== undefined || target.kind === 'agent';
  }

  private locateOnStatusLine(target: ClickTarget | undefined): Location {
    const { session } = this.client;
    if (target?.kind === 'range') {
      const place = this.placeOfRange(target.type, Number(target.name.slice(1))) ?? placeIn(session);
      return { where: 'Status', place, range: target.type === 'user' ? target.name : target.type };
    }
    const link = target?.kind === 'window' ? linkAt(session, target.index) : undefined;
    const side = target && STATUS_SIDES[target.kind];
    return { where: link ? 'Status' : (side ?? 'StatusDefault'), place: placeIn(session, link), range: target?.kind };
  }

  private placeOfRange(type: string, id: number): Place | undefined {
    const { state } = this.parts;
    const session = type === 'session' ? state.sessions.get(id) : undefined;
    if (session) return placeOf(state, session.current.window.active, session);
    const pane = type === 'pane' ? state.panes.get(id) : undefined;
    return pane && placeOf(state, pane, this.client.session);
  }

  private locate({ x, y }: Point, target: ClickTarget | undefined): Location | undefined {
    const { client } = this;
    const { session } = client;
    if (!contains(client.fullArea(), x, y)) return this.locateOnStatusLine(target);
    if (!contains(client.windowArea(), x, y)) return undefined;
    const paneAt = (column: number, row: number): Pane | undefined =>
      visiblePanes(session.current.window).find(({ rect }) =>
        contains(client.screen.compositor.onScreen(rect), column, row),
      );
    const inside = paneAt(x, y);
    const pane = inside ?? paneAt(x - 1, y) ?? paneAt(x, y - 1) ?? paneAt(x - 1, y - 1);
    return pane && { where: inside ? 'Pane' : 'Border', place: placeIn(session, session.current, pane) };
  }

  /** Runs the binding of the first of `events` that has one. Without any, a pane gets the report. */
  private dispatch(found: Location & Pick<MouseEvent, 'mouse' | 'start'>, events: string[]): void {
    const { client } = this;
    const { mouse, where, place } = found;
    if (!this.parts.state.panes.has(place.pane.id)) return;
    const isOn = getOption(client.session, 'mouse');
    const names = events.map((event) => modifierPrefix(mouse) + event + where);
    const event: MouseEvent = {
      ...found,
      isDrag: mouse.action === 'move',
      onScreen: (rect) => client.screen.compositor.onScreen(rect),
      capture: (drag) => this.capture(drag),
    };
    if (isOn && names.length > 0 && client.keys.takeMouse(names, event)) return;
    if (where !== 'Pane' || client.readOnly || (!isOn && place.pane !== client.activePane)) return;
    sendMouse(this.parts.panes.fitted(place.pane), event.onScreen(place.pane.rect), mouse);
  }
}
