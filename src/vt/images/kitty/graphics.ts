/** Carries out kitty graphics commands. Each is answered at once, so its reply is in order with all others. */
import { Buffer } from 'node:buffer';
import { MAX_STRING_BYTES } from '../../limits.ts';
import { nextLine } from '../../screen/scrolling.ts';
import type { TerminalState } from '../../terminal-state.ts';
import type { StoredImage, StoredPlacement } from '../catalog.ts';
import type { Image, Placement } from '../image.ts';
import { anchor } from '../placing.ts';
import { type Command, isRefusal, keyRefusal, NO_ANIMATION, parseCommand, type Refusal } from './command.ts';
import { deleteImages, namedImage } from './deletion.ts';
import { haveSameLayout, layOut, layOutVirtual } from './layout.ts';
import { Upload } from './upload.ts';

const GRAPHICS = 0x47;
const SEMICOLON = 0x3b;
/** Transmit, transmit and place, query, and add a frame. */
const ACTIONS_WITH_DATA = 'tTqf';
/**
 * kitty does not answer this, so `kitten icat` sends it without `q` and does not wait. An error would be typed into the
 * shell. It is ignored, and the first frame stays.
 */
const ANIMATION_CONTROL = 'a';

const enum Quiet {
  AboutSuccess = 1,
  AboutEverything = 2,
}

/** Programs delete an image and place it again to move it. Keeping the `Placement` keeps what clients have made of it. */
const lastPlacements = new WeakMap<Image, Placement>();

/** `body` is that of an APC, and is not kept. */
export function handleKittyGraphics(state: TerminalState, body: Uint8Array): void {
  if (body[0] !== GRAPHICS) return;
  const text = Buffer.from(body.buffer, body.byteOffset, body.length);
  const keysEnd = text.includes(SEMICOLON) ? text.indexOf(SEMICOLON) : text.length;
  if (keysEnd > MAX_STRING_BYTES) return;
  const command = parseCommand(text.toString('latin1', 1, keysEnd));
  const { action = 't' } = command;
  if (ACTIONS_WITH_DATA.includes(action)) {
    receiveChunk(state, command, text.toString('latin1', keysEnd + 1));
  } else if (action === 'd') {
    state.kittyUpload = undefined;
    if (!keyRefusal(command)) deleteImages(state, command);
  } else if (action === 'p') {
    placeNamed(state, command);
  } else if (action !== ANIMATION_CONTROL) {
    answer(state, command, action === 'c' ? NO_ANIMATION : { code: 'EINVAL', reason: 'the action is unknown' });
  }
}

function receiveChunk(state: TerminalState, chunk: Command, base64: string): void {
  const pending = state.kittyUpload;
  const upload = pending?.isContinuedBy(chunk, { isEmpty: base64 === '' }) ? pending : new Upload(chunk);
  upload.addChunk(chunk, base64);
  state.kittyUpload = chunk.more ? upload : undefined;
  if (chunk.more) return;

  const { command } = upload;
  const image = upload.finish(state.inflateStart);
  if (isRefusal(image)) answer(state, command, image);
  else if (command.action === 'q') answer(state, command, undefined);
  else keepImage(state, command, image);
}

function keepImage(state: TerminalState, command: Command, image: Image): void {
  const { images } = state;
  const { action, number = 0 } = command;
  const page = state.screen.pageName;
  const id = number ? images.freeId(page) : (command.id ?? 0);
  // Nothing could ever name it.
  if (id === 0 && (action !== 'T' || command.isVirtual)) return;
  const stored = images.add({ image, id, number, page });
  const refusal = action === 'T' ? place(state, stored, command) : undefined;
  if (refusal && id === 0) images.remove(stored);
  answer(state, { ...command, id }, refusal);
}

function placeNamed(state: TerminalState, command: Command): void {
  const image = namedImage(state, command);
  const refusal = keyRefusal(command);
  if (refusal || !image) answer(state, command, refusal ?? { code: 'ENOENT', reason: 'there is no such image' });
  else answer(state, { ...command, id: image.id }, place(state, image, command));
}

function place(state: TerminalState, owner: StoredImage, command: Command): Refusal | undefined {
  const { images, screen, cellPixels } = state;
  const { image } = owner;
  const laidOut = (command.isVirtual ? layOutVirtual : layOut)(image, command, cellPixels);
  if (!laidOut) return { code: 'EINVAL', reason: 'the part to show is outside the image' };
  const last = lastPlacements.get(image);
  const placement = last && haveSameLayout(last, laidOut) ? last : laidOut;
  lastPlacements.set(image, placement);

  const id = owner.id === 0 ? 0 : (command.placementId ?? 0);
  const kind = command.isVirtual ? 'virtual' : 'anchored';
  if (id !== 0 || kind === 'virtual') {
    const replaced = images.placementsOf(owner).find((other) => other.id === id && (id !== 0 || other.kind === kind));
    if (replaced) images.removePlacement(replaced);
  }
  const stored = images.place({ kind, owner, placement, id, z: command.z ?? 0 });
  if (kind === 'virtual') return undefined;

  if (owner.id === 0) removeHiddenTwins(state, stored);
  anchor(state, stored, { scrolls: !command.keepsCursor });
  if (command.keepsCursor) return undefined;
  // As in kitty, the cursor goes to the cell after the image's last, which at the edge is on the next line.
  screen.pendingWrap = false;
  if (screen.x + placement.cols <= screen.lastColumn) screen.x += placement.cols;
  else nextLine(screen);
  return undefined;
}

/**
 * Video players put each frame on the last and never delete one. When two images have no id and the same cells and z, no
 * command can remove the upper and leave the lower, so the lower can never show again.
 */
function removeHiddenTwins({ images, screen }: TerminalState, { placement, z }: StoredPlacement): void {
  for (const { placementKey, x, row } of screen.page.grid.row(screen.y).strips ?? []) {
    const other = images.placement(placementKey);
    if (other?.owner.id !== 0 || other.z !== z || x !== screen.x || row !== 0) continue;
    if (other.placement.cols === placement.cols && other.placement.rows === placement.rows)
      images.removePlacement(other);
  }
}

/** Only a command that names its image is answered. */
function answer(state: TerminalState, command: Command, refusal: Refusal | undefined): void {
  const { id, number, placementId, quiet = 0 } = command;
  if ((!id && !number) || quiet >= (refusal ? Quiet.AboutEverything : Quiet.AboutSuccess)) return;
  const names = [id && `i=${id}`, number && `I=${number}`, placementId && `p=${placementId}`].filter(Boolean);
  state.reply(`\x1b_G${names.join(',')};${refusal ? `${refusal.code}:${refusal.reason}` : 'OK'}\x1b\\`);
}
