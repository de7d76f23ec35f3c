/** Enters copy mode and runs its actions. */

import { UserError } from '../../os/errors.ts';
import type { Client } from '../client/client.ts';
import type { Clients } from '../client/clients.ts';
import type { CopyOptions } from '../client/clipboard.ts';
import type { MouseEvent } from '../client/mouse-event.ts';
import { addBuffer, appendToNewestBuffer } from '../model/buffers.ts';
import { getOption } from '../model/options/store.ts';
import type { Pane, Place } from '../model/state.ts';
import { ACTIONS, type Delivery } from '../pane/copy-mode/actions.ts';
import { CopyMode } from '../pane/copy-mode/copy-mode.ts';
import type { Core } from '../pane/core.ts';
import type { ShellText } from '../pane/jobs.ts';

/** How often the view moves on while a drag rests on its edge. */
const DRAG_SCROLL_MS = 50;

type ActionParts = Pick<Core, 'state' | 'panes' | 'jobs' | 'changes'> & { clients: Pick<Clients, 'ofWindow'> };

export function enterCopyMode({ panes }: Pick<Core, 'panes'>, { pane, session }: Place, source: Pane = pane): CopyMode {
  const live = panes.fitted(pane);
  if (!live.copyMode) {
    live.copyMode = new CopyMode(pane, panes.fitted(source).terminal);
    live.copyMode.wordSeparators = getOption(session, 'word-separators');
    live.copyMode.resize(live.terminal.cols, live.terminal.rows);
  }
  return live.copyMode;
}

/** Puts the cursor where the button went down, and lets the drag move it. */
export function followDrag(
  { changes }: Pick<Core, 'changes'>,
  mode: CopyMode,
  { start, isDrag, onScreen, capture }: MouseEvent,
): void {
  /** Returns which way the view should scroll: -1 at the top edge, 1 at the bottom, and otherwise 0. */
  const moveTo = (point: { x: number; y: number }): number => {
    const rect = onScreen(mode.pane.rect);
    const row = point.y - rect.y;
    mode.moveTo({
      x: Math.min(point.x - rect.x, rect.width - 1),
      y: mode.top + Math.max(0, Math.min(row, rect.height - 1)),
    });
    changes.structureChanged();
    if (point.y === start.y) return 0;
    return row <= 0 ? -1 : Number(row >= rect.height - 1);
  };
  moveTo(start);
  mode.isDragged = true;
  if (!isDrag) return;
  let timer: NodeJS.Timeout | undefined;
  const update = (point: { x: number; y: number }): void => {
    clearTimeout(timer);
    const edge = moveTo(point);
    if (edge === 0 || mode.top + edge < 0 || mode.top + edge > mode.bottomTop) return;
    timer = setTimeout(() => {
      mode.top += edge;
      update(point);
    }, DRAG_SCROLL_MS);
  };
  capture({ update, end: () => clearTimeout(timer) });
}

export function copyToClipboards(
  { state }: Pick<Core, 'state'>,
  clients: Client[],
  data: Uint8Array,
  options?: CopyOptions,
): void {
  if (getOption(state, 'set-clipboard') !== 'off') for (const client of clients) client.clipboard.copy(data, options);
}

function deliver(
  parts: ActionParts,
  place: Place,
  client: Client | undefined,
  text: string,
  delivery: Delivery,
  pipe: ShellText | undefined,
): void {
  const { state } = parts;
  const data = Buffer.from(text);
  if (delivery.appends) appendToNewestBuffer(state, data);
  else if (delivery.toBuffer) addBuffer(state, data, delivery.bufferPrefix);
  const command =
    pipe?.command ?? (delivery.pipe !== undefined || delivery.toClipboard ? getOption(state, 'copy-command') : '');
  const clients = client ? [client] : parts.clients.ofWindow(place.window);
  if (delivery.toClipboard) copyToClipboards(parts, clients, data, { isPiped: command !== '' });
  if (!command) return;
  parts.jobs
    .start(command, { session: place.session, input: data, environment: pipe?.environment })
    .done.then(({ status }) => {
      if (status !== 0) client?.showMessage(`'${command}' returned ${status}`, { isError: true });
    });
}

interface ActionRequest {
  words: string[];
  repeats?: number;
  client?: Client;
  mouse?: MouseEvent;
  /** For the shell command of a pipe. */
  forShell?(text: string): ShellText;
}

export function runAction(
  parts: ActionParts,
  place: Place,
  mode: CopyMode,
  { words: [name, ...rest], repeats, client, mouse, forShell }: ActionRequest,
): void {
  const action = ACTIONS.get(name);
  if (!action) throw new UserError(`unknown copy mode command: ${name}`);
  const flags = new Set<string>();
  while (/^-[CPo]+$/.test(rest[0] ?? '')) for (const flag of rest.shift() as string) flags.add(flag);
  if (rest[0] === '--' && rest.length > 1) rest.shift();
  const context = {
    mode,
    flags,
    operands: rest,
    followMouse: () => mouse && followDrag(parts, mode, mouse),
    deliver: (text: string, delivery: Delivery) =>
      deliver(parts, place, client, text, delivery, delivery.pipe ? forShell?.(delivery.pipe) : undefined),
  };
  const count = action.repeats ? (repeats ?? mode.repeats) : 1;
  mode.repeats = 1;
  if (!name.includes('incremental')) mode.searchOrigin = undefined;
  for (let turn = 0; turn < count; turn++) {
    if (action.run(context) !== 'end') continue;
    parts.panes.fitted(place.pane).copyMode = undefined;
    break;
  }
  if (name.startsWith('search')) place.pane.lastSearch = mode.found?.search.query ?? place.pane.lastSearch;
}

/** Copies text from a dialog to wherever copy mode would. */
export function copyForClient(parts: ActionParts, place: Place, client: Client, text: string): void {
  deliver(parts, place, client, text, { toBuffer: true, toClipboard: true }, undefined);
}
