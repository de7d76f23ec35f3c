/** Turns a client's mouse reports into named keys, such as `MouseDrag1Border`, or gives them to whoever is under them. */

import type { Rect } from '../../layout/tree.ts';
import { contains } from '../../ui/render/frame.ts';
import type { ClickTarget } from '../../ui/scene.ts';
import { Modifier } from '../../vt/input/key.ts';
import { isWheel, type Mouse, type MouseButton } from '../../vt/input/mouse.ts';
import { encodeAlternateScroll, encodeMouse } from '../../vt/input/mouse-encoder.ts';
import type { MousePlace } from '../model/keys/mouse-keys.ts';
import { getOption } from '../model/options/store.ts';
import { placeIn, placeOf, visiblePanes } from '../model/places.ts';
import { linkAt } from '../model/sessions.ts';
import type { Pane, Place } from '../model/state.ts';
import type { LivePane } from '../pane/live-pane.ts';
import { jumpToRow } from './agent-rows.ts';
import type { Client } from './client.ts';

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
const CHROME_COMMANDS: Partial<Record<ClickTarget['kind'], string>> = { queue: 'jump-waiting', board: 'board' };

interface Point {
  x: number;
  y: number;
}

/** What a binding's commands know of the event behind them. */
export interface MouseEvent {
  client: Client;
  mouse: Mouse;
  /** Where the button went down. */
  start: Point;
  isDrag: boolean;
  where: MousePlace;
  /** On the status line: what the range there is called. */
  range?: string;
  /** The pane or tab there. For a border, the pane before it. */
  place: Place;
}

interface Drag {
  update(point: Point): void;
  end?(): void;
}

/** `rect` is the pane on the screen. A drag that leaves it is held at its edge. */
export function sendMouse(live: LivePane, rect: Rect, mouse: Mouse): void {
  const { inputModes, onAlternateScreen } = live.terminal;
  const x = Math.max(0, Math.min(rect.width - 1, mouse.x - rect.x));
  const y = Math.max(0, Math.min(rect.height - 1, mouse.y - rect.y));
  if (live.pane.inputOff || live.copyMode) return;
  if (inputModes.mouseTracking !== 'off') live.write(encodeMouse({ ...mouse, x, y }, inputModes));
  // A pager or editor that has not asked for the mouse still scrolls with the wheel, as in most terminals.
  else if (onAlternateScreen) live.write(encodeAlternateScroll(mouse, { ...inputModes, alternateScroll: true }));
}

function modifierPrefix({ modifiers }: Mouse): string {
  return (
    (modifiers & Modifier.Ctrl ? 'C-' : '') +
    (modifiers & Modifier.Alt ? 'M-' : '') +
    (modifiers & Modifier.Shift ? 'S-' : '')
  );
}

export class MouseRouter {
  private held:
    | (Pick<MouseEvent, 'start' | 'where' | 'place' | 'range'> & { button: MouseButton; hasMoved: boolean })
    | undefined;
  private lastPress: (Point & { button: MouseButton; at: number; count: number }) | undefined;
  private drag: Drag | undefined;

  constructor(private readonly client: Client) {}

  /** Called by a binding's command, to get the rest of the drag. */
  capture(drag: Drag): void {
    this.stop();
    this.drag = drag;
  }

  stop(): void {
    this.drag?.end?.();
    this.drag = undefined;
  }

  route(mouse: Mouse): void {
    const { client } = this;
    if (mouse.action === 'press') client.touch();
    if (client.dialog) {
      this.held = undefined;
      client.follow(client.dialog.mouse?.(mouse));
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
      this.dispatch(
        { ...found, start, mouse },
        mouse.button === 'wheel-up' ? ['WheelUp'] : mouse.button === 'wheel-down' ? ['WheelDown'] : [],
      );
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
    else if (target.kind === 'pane' && !client.readOnly) jumpToRow(client, target.id);
    return command !== undefined || target.kind === 'pane';
  }

  private locate(
    { x, y }: Point,
    target: ClickTarget | undefined,
  ): Pick<MouseEvent, 'where' | 'place' | 'range'> | undefined {
    const { client } = this;
    const { session } = client;
    if (!contains(client.fullArea(), x, y)) {
      const link = target?.kind === 'window' ? linkAt(session, target.index) : undefined;
      const where = link
        ? 'Status'
        : target?.kind === 'left'
          ? 'StatusLeft'
          : target?.kind === 'right'
            ? 'StatusRight'
            : 'StatusDefault';
      if (target?.kind !== 'range') return { where, place: placeIn(session, link), range: target?.kind };
      const { state } = client.server;
      const id = Number(target.name.slice(1));
      const pane =
        target.type === 'pane'
          ? state.panes.get(id)
          : target.type === 'session'
            ? state.sessions.get(id)?.current.window.active
            : undefined;
      const place =
        (pane && placeOf(state, pane, target.type === 'session' ? state.sessions.get(id) : session)) ??
        placeIn(session);
      return { where: 'Status', place, range: target.type === 'user' ? target.name : target.type };
    }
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
  private dispatch(found: Omit<MouseEvent, 'client' | 'isDrag'>, events: string[]): void {
    const { client } = this;
    const { mouse, where, place } = found;
    if (!client.server.state.panes.has(place.pane.id)) return;
    const isOn = getOption(client.session, 'mouse');
    const names = events.map((event) => modifierPrefix(mouse) + event + where);
    if (isOn && names.length > 0 && client.keys.takeMouse(names, { ...found, client, isDrag: mouse.action === 'move' }))
      return;
    if (where !== 'Pane' || client.readOnly || (!isOn && place.pane !== client.activePane)) return;
    sendMouse(client.server.panes.fitted(place.pane), client.screen.compositor.onScreen(place.pane.rect), mouse);
  }
}
