/**
 * Shows tiles with kitty's graphics protocol. Where the terminal has Unicode placeholders and they can express a
 * placement, its cells are placeholders, which scroll and are covered like text. Anything else is shown by one ordinary
 * placement for each visible rectangle. Both kinds use the same upload.
 */
import type { Rect } from '../../../layout/tree.ts';
import { type Color, RGB } from '../../../vt/grid/cell.ts';
import { ASSUMED_CELL_PIXELS, type CellPixels } from '../../../vt/images/cell-pixels.ts';
import type { Placement } from '../../../vt/images/image.ts';
import type { Tile } from '../../../vt/images/tiles.ts';
import type { ByteWriter } from '../encoder/byte-writer.ts';
import { intersect } from '../frame.ts';
import type { Capabilities } from '../outer/capabilities.ts';
import { damagedLabel } from './damaged-label.ts';
import { type Cutout, cutoutFor, suitsPlaceholders } from './kitty-geometry.ts';
import { placeholderText } from './kitty-marks.ts';
import { type Slot, UploadQueue } from './kitty-queue.ts';
import { graphicsCommand } from './kitty-transfer.ts';
import { type Upload, Uploads } from './kitty-uploads.ts';
import type { RequestFrame, TileArea, TileCover, TilePainter, TileText } from './painter.ts';
import { type Converter, placeOf } from './pictures.ts';

/** A program that replaces an image may erase it a moment before it sends the next. */
const SLOT_LINGER_MS = 150;
const VIRTUAL_PLACEMENT_ID = 1;
/** The same for every tile, so that the cells under an ordinary placement are not written again when it is replaced. */
const BLANK: TileCover = { version: 0 };

export interface KittyOptions {
  hasPlaceholders: boolean;
  converter: Converter;
  requestFrame: RequestFrame;
  /** Is given what deletes the images from the terminal, before the first that it does not yet cover is sent. */
  cleanupChanged(cleanup: string): void;
}

interface OrdinaryPlacement extends Cutout {
  imageId: number;
  area: Rect;
}

export class KittyPainter implements TilePainter {
  hasNewText = false;
  private readonly uploads: Uploads;
  private readonly queue: UploadQueue;
  private readonly slots = new Map<string, Slot>();
  private areas: readonly TileArea[] = [];
  /** What the screen should have: the image that each placement's placeholders name, and the other placements. */
  private placeholders = new Map<Placement, Upload>();
  private virtualSizes = new Map<Upload, string>();
  private wanted = new Map<string, OrdinaryPlacement>();
  /** The ordinary placements that the terminal has. A stale one may have been damaged, and is sent again. */
  private readonly placed = new Map<string, { imageId: number; id: number; isStale: boolean }>();
  private lastPlacementId = VIRTUAL_PLACEMENT_ID;
  /** An image has arrived that no frame has shown yet. */
  private isFrameDue = false;
  private lingerTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly capabilities: Capabilities,
    private readonly options: KittyOptions,
  ) {
    this.uploads = new Uploads(options.cleanupChanged);
    this.queue = new UploadQueue(this.uploads, options.converter, this.slots, () => {
      this.isFrameDue = true;
      options.requestFrame();
    });
  }

  get drawsOverCells(): boolean {
    return this.wanted.size + this.placed.size > 0;
  }

  get keepsImages(): boolean {
    return this.uploads.hasBeenUsed;
  }

  get isUnsettled(): boolean {
    return this.isFrameDue || this.placed.size > 0;
  }

  show(areas: readonly TileArea[]): void {
    this.areas = areas;
    this.isFrameDue = false;
    this.updateSlots();
    const before = this.placeholders;
    this.plan();
    this.hasNewText = areas.some(({ placement }) => before.get(placement) !== this.placeholders.get(placement));
  }

  textOf(tile: Tile, background: Color): TileText | TileCover {
    const { placement, row, column } = tile;
    if (this.queue.isDamaged(placement.image)) return damagedLabel(tile, background);
    const upload = this.placeholders.get(placement);
    return upload ? { text: placeholderText(row, column), foreground: RGB | upload.id, background } : BLANK;
  }

  afterText(out: ByteWriter, written: readonly Rect[]): void {
    // Some terminals keep an image in its cells, where text erases it.
    for (const [key, { area }] of this.wanted) {
      const placed = this.placed.get(key);
      if (placed && written.some((run) => intersect(run, area).width > 0)) placed.isStale = true;
    }
    const outdated = [...this.placed].filter(([key, { isStale }]) => isStale || !this.wanted.has(key));
    const isMissing = [...this.wanted.keys()].some((key) => !this.placed.has(key));
    if (outdated.length > 0 || isMissing) this.queue.interruptIfLong(out);
    // The end of the transfer asks for another frame.
    if (this.queue.isMidTransfer) return;
    for (const [upload, size] of this.virtualSizes) {
      if (upload.virtualSize === size) continue;
      upload.virtualSize = size;
      out.text(graphicsCommand(`a=p,U=1,i=${upload.id},p=${VIRTUAL_PLACEMENT_ID},${size}`));
    }
    for (const [key] of outdated) this.placed.delete(key);
    // The new ones come first, so that nothing flickers in a terminal that draws as it reads.
    for (const [key, placement] of this.wanted) if (!this.placed.has(key)) this.place(out, key, placement);
    for (const [, { imageId, id }] of outdated) out.text(graphicsCommand(`a=d,d=i,i=${imageId},p=${id}`));
  }

  sendPending(out: ByteWriter, room: number): void {
    if (this.slots.size === 0 && !this.uploads.hasBeenUsed) return;
    if (!this.queue.isMidTransfer && !this.isFrameDue) out.text(this.uploads.evict(this.uploadsInUse()));
    // The frame that shows an image needs commands of its own, which a long transfer would hold up.
    this.queue.send(out, room, () => this.isFrameDue);
  }

  makeWay(out: ByteWriter): void {
    this.queue.interrupt(out);
  }

  screenCleared(): void {
    for (const placed of this.placed.values()) placed.isStale = true;
  }

  close(): string {
    this.queue.stop();
    clearTimeout(this.lingerTimer);
    return this.uploads.cleanup;
  }

  private uploadsInUse(): Set<Upload | undefined> {
    return new Set([...this.slots.values()].map(({ ready }) => ready && this.uploads.of(ready.image)));
  }

  private updateSlots(): void {
    const visible = new Map(this.areas.map((area) => [placeOf(area), area.placement]));
    for (const [key, wanted] of visible) {
      const slot = this.slots.get(key) ?? { wanted, ready: undefined, hiddenAt: undefined, servedAt: 0 };
      this.slots.set(key, slot);
      slot.wanted = wanted;
      slot.hiddenAt = undefined;
      if (this.uploads.of(wanted.image)) slot.ready = wanted;
      else if (this.queue.isDamaged(wanted.image)) slot.ready = undefined;
    }
    for (const [key, slot] of this.slots) if (!visible.has(key)) slot.hiddenAt ??= performance.now();
    if (this.slots.size > visible.size) this.lingerTimer ??= setTimeout(this.dropHiddenSlots, SLOT_LINGER_MS).unref();
  }

  private readonly dropHiddenSlots = (): void => {
    this.lingerTimer = undefined;
    for (const [key, { hiddenAt }] of this.slots) {
      if (hiddenAt === undefined) continue;
      if (performance.now() - hiddenAt >= SLOT_LINGER_MS) this.slots.delete(key);
      else this.lingerTimer ??= setTimeout(this.dropHiddenSlots, SLOT_LINGER_MS).unref();
    }
    // So that their images are deleted.
    this.options.requestFrame();
  };

  private plan(): void {
    const { cellWidth: width, cellHeight: height } = this.capabilities;
    const knownCell = width && height ? { width, height } : undefined;
    const cell = knownCell ?? ASSUMED_CELL_PIXELS;
    this.placeholders = new Map();
    this.virtualSizes = new Map();
    this.wanted = new Map();
    for (const area of this.areas) {
      const placement = this.uploads.of(area.placement.image) ? area.placement : this.slots.get(placeOf(area))?.ready;
      const upload = placement && this.uploads.of(placement.image);
      if (!placement || !upload) continue;
      this.uploads.markShown(upload);
      if (this.planPlaceholders(placement, upload, cell)) {
        this.placeholders.set(area.placement, upload);
        continue;
      }
      const cutout = cutoutFor({ ...area, placement }, cell, knownCell !== undefined);
      if (cutout)
        this.wanted.set(`${upload.id} ${cutout.x} ${cutout.y} ${cutout.keys}`, { ...cutout, imageId: upload.id, area });
    }
  }

  /** An image has one virtual placement, so placeholders show it at one size at a time. */
  private planPlaceholders(placement: Placement, upload: Upload, cell: CellPixels): boolean {
    if (!this.options.hasPlaceholders || !suitsPlaceholders(placement, cell)) return false;
    const size = `c=${placement.cols},r=${placement.rows}`;
    if ((this.virtualSizes.get(upload) ?? size) !== size) return false;
    this.virtualSizes.set(upload, size);
    return true;
  }

  /** It lies under text, so a dialog can be read even while a transfer holds up the command that cuts the image back. */
  private place(out: ByteWriter, key: string, { imageId, x, y, keys }: OrdinaryPlacement): void {
    const id = ++this.lastPlacementId;
    this.placed.set(key, { imageId, id, isStale: false });
    out.text(`\x1b[${y + 1};${x + 1}H${graphicsCommand(`a=p,i=${imageId},p=${id},${keys},C=1,z=-1`)}`);
  }
}
