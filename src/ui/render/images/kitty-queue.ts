/**
 * Sends the images that the screen wants, one at a time. The next is chosen only when the last has gone, so an image that
 * was replaced while it waited is never sent.
 */
import type { Image, Placement } from '../../../vt/images/image.ts';
import type { ByteWriter } from '../encoder/byte-writer.ts';
import { convertedPayload, directPayload, type Payload, Transfer } from './kitty-transfer.ts';
import type { Uploads } from './kitty-uploads.ts';
import type { Converter } from './pictures.ts';

/** A transfer with less than this to go is over sooner than anyone would notice. */
const NEARLY_DONE_BYTES = 256 * 1024;

/** A block of the screen that shows one placement after another. */
export interface Slot {
  wanted: Placement;
  /** The latest placement here whose image the terminal has. It stands in until `wanted` has arrived. */
  ready: Placement | undefined;
  /** When it left the screen, if it has. */
  hiddenAt: number | undefined;
  /** When it last had its turn, as a count of turns. */
  servedAt: number;
}

interface Job {
  readonly slot: Slot;
  readonly placement: Placement;
  /** Undefined while the image is being converted. */
  transfer?: Transfer;
  wasInterrupted?: boolean;
}

export class UploadQueue {
  private job: Job | undefined;
  private readonly damaged = new WeakSet<Image>();
  private turnCount = 0;

  constructor(
    private readonly uploads: Uploads,
    private readonly converter: Converter,
    private readonly slots: ReadonlyMap<string, Slot>,
    private readonly progressed: () => void,
  ) {}

  /** No other graphics command may be sent. */
  get isMidTransfer(): boolean {
    return this.job?.transfer?.isOpen === true;
  }

  isDamaged(image: Image): boolean {
    return this.damaged.has(image);
  }

  interrupt(out: ByteWriter): void {
    this.job?.transfer?.interrupt(out);
  }

  /** Each transfer gives way once at most, so that it ends however busy the screen is. */
  interruptIfLong(out: ByteWriter): void {
    const { job } = this;
    if (!job?.transfer?.isOpen || job.wasInterrupted || job.transfer.bytesLeft < NEARLY_DONE_BYTES) return;
    job.transfer.interrupt(out);
    job.wasInterrupted = true;
  }

  /** With `onlyWhole`, no transfer is opened that would not also end within `room`. */
  send(out: ByteWriter, room: number, onlyWhole: () => boolean): void {
    const end = out.length + room;
    if (this.job?.transfer && this.job.slot.hiddenAt !== undefined) this.giveUpIfOthersWait(out, this.job);
    while (out.length < end) {
      const job = this.job ?? this.startNext();
      const transfer = job?.transfer;
      if (!job || !transfer) return;
      if (!transfer.isOpen && onlyWhole() && 1.5 * transfer.bytesLeft > end - out.length) return;
      transfer.sendChunk(out);
      if (transfer.bytesLeft > 0) continue;
      this.uploads.add(job.placement.image, transfer.id);
      job.slot.ready = job.placement;
      this.job = undefined;
      this.progressed();
    }
  }

  stop(): void {
    this.job = undefined;
  }

  private giveUpIfOthersWait(out: ByteWriter, { transfer, placement }: Job): void {
    const waiting = this.waitingSlots();
    if (!transfer || transfer.bytesLeft < NEARLY_DONE_BYTES || waiting.length === 0) return;
    if (waiting.some(({ wanted }) => wanted.image === placement.image)) return;
    transfer.interrupt(out);
    out.text(this.uploads.releaseId(transfer.id));
    this.job = undefined;
  }

  private waitingSlots(): Slot[] {
    return [...this.slots.values()].filter(
      ({ hiddenAt, wanted: { image } }) =>
        hiddenAt === undefined && !this.uploads.of(image) && !this.damaged.has(image),
    );
  }

  /** Slots take turns, so that a stream of images in one does not starve the others. */
  private startNext(): Job | undefined {
    const [slot] = this.waitingSlots().sort((a, b) => a.servedAt - b.servedAt);
    if (!slot) return undefined;
    slot.servedAt = ++this.turnCount;
    const job: Job = { slot, placement: slot.wanted };
    this.job = job;
    const payload = directPayload(job.placement.image);
    if (payload) this.load(job, payload);
    else void this.convert(job);
    return job;
  }

  private async convert(job: Job): Promise<void> {
    const payload = await convertedPayload(this.converter, job.placement.image);
    if (this.job !== job) return;
    this.load(job, payload);
    this.progressed();
  }

  private load(job: Job, payload: Payload | undefined): void {
    if (payload && payload.bytes.length > 0) {
      job.transfer = new Transfer(this.uploads.takeId(), payload);
      return;
    }
    this.damaged.add(job.placement.image);
    this.job = undefined;
  }
}
