/**
 * Keeps a client's place in its own input, so that the next server neither skips nor repeats a key.
 *
 * The place is the start of the read in hand, and how many of that read's events have been begun. An event is counted
 * before it is acted on, so none happens twice, and a key that hung one server does not hang the next. The place is kept
 * in a file, and where that fails it is told to the client at every step.
 */
import { NO_BYTES } from '../../vt/input/bytes.ts';
import type { DecoderState } from '../../vt/input/decoder.ts';
import type { CommandRequest, InputProgress, SentInput } from '../protocol/messages.ts';
import { InputRecord } from '../survival/input-record.ts';

const latin1Bytes = (text: string): Uint8Array => Buffer.from(text, 'latin1');
const latin1Text = (bytes: Uint8Array): string => (bytes.length === 0 ? '' : Buffer.from(bytes).toString('latin1'));

/** Where a client that has come back goes on. */
export interface StartingPoint {
  earlier: InputProgress | undefined;
  decoder: DecoderState;
  /** No byte is missing between `earlier` and what the client sends next. */
  isUnbroken: boolean;
  /** A paste began or ended in what is missing. */
  hasMissedMarker: boolean;
  /** Some of what is missing may not have been read. */
  mayHaveLostKeys: boolean;
}

interface ProgressSource {
  /** All but the place and the decoder's state. */
  facts(): Pick<InputProgress, 'clientPid' | 'panes' | 'keyTable'>;
  decoder(): DecoderState;
  tell(progress: InputProgress): void;
}

function decoderStateOf({ isPasting, held, expired }: InputProgress): DecoderState {
  return { isPasting, held: latin1Bytes(held), expired: latin1Bytes(expired) };
}

/** Without a record, all that was sent counts as read. Only the client knows the markers in it. */
function guessStart(
  earlier: InputProgress | undefined,
  sent: SentInput | undefined,
  hasCrashed: boolean,
): StartingPoint {
  const isUnbroken = sent ? sent.byteCount === earlier?.byteCount : !hasCrashed;
  const { lastMarker } = sent ?? {};
  const missedMarker = lastMarker && lastMarker.byteCount > (earlier?.byteCount ?? 0) ? lastMarker : undefined;
  const isPasting = missedMarker ? missedMarker.kind === 'start' : earlier?.isPasting === true;
  const unfinishedMarker = latin1Bytes(sent?.unfinishedMarker ?? '');
  const guessed: DecoderState = isPasting
    ? { isPasting, held: unfinishedMarker, expired: NO_BYTES }
    : { isPasting, held: NO_BYTES, expired: unfinishedMarker };
  return {
    earlier,
    decoder: earlier && isUnbroken ? decoderStateOf(earlier) : guessed,
    isUnbroken,
    hasMissedMarker: earlier !== undefined && missedMarker !== undefined,
    mayHaveLostKeys: sent !== undefined && !isUnbroken && sent.confirmedCount < sent.byteCount,
  };
}

export class ProgressKeeper {
  /** Counted from the client's start, through every server that it has had. */
  byteCount = 0;
  /** What the client was last told, for the next server. Ordinary keys do not change it while there is a record. */
  told: InputProgress;
  /** Set for a client that has come back. */
  readonly start: StartingPoint | undefined;
  /** Absent for a client that does not keep its input. */
  private readonly record: InputRecord | undefined;
  /** How much the client had sent to earlier servers. */
  private readonly sentEarlier: number;
  /** The decoder's state before the read in hand. */
  private readStart: DecoderState | undefined;
  private eventsSeen = 0;
  private eventsBegun = 0;
  private isEventRecorded = true;
  private tellsEveryStep = false;

  constructor(
    { socketPath, followsCrash }: { socketPath: string; followsCrash: boolean },
    { clientId, isControl, resumes, sentInput }: CommandRequest,
    private readonly source: ProgressSource,
  ) {
    this.record = clientId && !isControl ? new InputRecord(socketPath, clientId) : undefined;
    this.sentEarlier = sentInput?.byteCount ?? 0;
    const told = resumes?.input;
    const exact = sentInput && this.exactProgress(told, sentInput);
    if (exact) {
      this.byteCount = exact.byteCount;
      this.eventsBegun = exact.eventsBegun;
      this.start = {
        earlier: exact,
        decoder: decoderStateOf(exact),
        isUnbroken: exact.eventsBegun === 0,
        hasMissedMarker: false,
        mayHaveLostKeys: false,
      };
    } else if (resumes) {
      this.byteCount = sentInput?.byteCount ?? told?.byteCount ?? 0;
      this.start = guessStart(told, sentInput, followsCrash && told?.serverPid !== process.pid);
    }
    this.told = this.start?.earlier ?? this.progressWith(source.decoder());
  }

  /** The client keeps its input, and sends again whatever this server leaves unread. */
  get isExact(): boolean {
    return this.record !== undefined;
  }

  /** More of what the client sent to an earlier server is on its way. */
  get isCatchingUp(): boolean {
    return this.byteCount < this.sentEarlier;
  }

  get isInRead(): boolean {
    return this.readStart !== undefined;
  }

  beginRead(): void {
    this.readStart = this.source.decoder();
    this.eventsSeen = 0;
  }

  /** Says whether the next event is new. An earlier server may have finished it, or have died in it. */
  beginEvent(): 'new' | 'done' | 'in-doubt' {
    if (++this.eventsSeen <= this.eventsBegun) return this.eventsSeen < this.eventsBegun ? 'done' : 'in-doubt';
    this.eventsBegun = this.eventsSeen;
    this.isEventRecorded = false;
    return 'new';
  }

  /** To be called just before the event has a lasting effect. A crash between the two loses that one event. */
  recordEvent(): void {
    if (this.isEventRecorded) return;
    this.isEventRecorded = true;
    if (this.record && !this.record.writeEventsBegun(this.eventsBegun)) this.tellExactly(this.exactNow());
  }

  endRead(byteCount: number): void {
    this.byteCount += byteCount;
    this.readStart = undefined;
    this.eventsBegun = 0;
    this.isEventRecorded = true;
  }

  /** `tells` is for a change that the next server must know of even if the record is gone by then. */
  save({ tells }: { tells: boolean }): void {
    const { record } = this;
    if (record && !record.write(this.exactNow())) this.tellExactly(this.exactNow());
    else if (tells || this.tellsEveryStep) {
      this.tellsEveryStep = false;
      this.tell({ ...this.progressWith(this.source.decoder()), eventsBegun: 0 });
    }
  }

  /** `mayReturn` leaves the record for the client's next connection. */
  close({ mayReturn }: { mayReturn: boolean }): void {
    if (mayReturn) this.record?.close();
    else this.record?.remove();
  }

  /** The latest account that is known to be whole, if the client still has all that follows it. */
  private exactProgress(told: InputProgress | undefined, sent: SentInput): InputProgress | undefined {
    return [this.record?.read(), told?.isToldAtEveryStep ? told : undefined]
      .filter((each) => each !== undefined)
      .filter(({ byteCount }) => byteCount >= sent.keptFrom && byteCount <= sent.byteCount)
      .sort((a, b) => b.byteCount - a.byteCount || b.eventsBegun - a.eventsBegun)[0];
  }

  private exactNow(): InputProgress {
    return this.progressWith(this.readStart ?? this.source.decoder());
  }

  private progressWith({ isPasting, held, expired }: DecoderState): InputProgress {
    return {
      serverPid: process.pid,
      byteCount: this.byteCount,
      eventsBegun: this.eventsBegun,
      isPasting,
      held: latin1Text(held),
      expired: latin1Text(expired),
      ...this.source.facts(),
    };
  }

  private tellExactly(progress: InputProgress): void {
    this.tellsEveryStep = true;
    this.tell({ ...progress, isToldAtEveryStep: true });
  }

  private tell(progress: InputProgress): void {
    this.told = progress;
    this.source.tell(progress);
  }
}
