/** What an agent was asked and what it said. It opens at the end, and follows that while it is in view. */
import type { Conversation, Message } from '../../../agents/transcripts/conversation.ts';
import { LoadedConversation } from '../../../agents/transcripts/loaded.ts';
import { patternFor } from '../../../agents/transcripts/text.ts';
import { describeError } from '../../../os/errors.ts';
import type { Key } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import type { Mouse } from '../../../vt/input/mouse.ts';
import type { ClickTarget } from '../../click-target.ts';
import { type EditedText, TextEditor } from '../../components/text-editor.ts';
import { CANCEL_KEYS, type Dialog, isLeftClick, type Outcome, wheelStep } from '../dialog.ts';
import { type Direction, findFrom } from './find.ts';
import { type Place, Position } from './position.ts';

const WHEEL_ROWS = 3;
/** Earlier messages are read once fewer than this many are left above the view. */
const MESSAGES_IN_HAND = 50;

/** Those of `less`, vi and emacs, as the plain keys that they stand for. */
const OTHER_KEYS = new Map(
  Object.entries({
    Up: ['k', 'C-p'],
    Down: ['j', 'C-n'],
    PPage: ['b', 'M-v'],
    NPage: ['Space', 'C-v', 'C-f'],
    Home: ['g', 'M-<'],
    End: ['G', 'M->'],
    Left: ['[', 'BTab'],
    Right: [']', 'Tab'],
    '/': ['?', 'C-r', 'C-s'],
    y: ['M-w'],
    Escape: ['q', ...CANCEL_KEYS],
  }).flatMap(([name, others]) => others.map((other) => [other, name] as const)),
);

export interface ConversationOptions {
  /** The agent's name. */
  title: string;
  conversation: Conversation;
  /** How often it is asked for news. */
  followMs: number;
  /** A match to open at. */
  found?: Place & { query: string };
  allowsPrefix: boolean;
  redraw(): void;
  copy(text: string): void;
  goToAgent?(): void;
  /** Called when the user leaves it. */
  goBack?(): void;
}

export interface ConversationProps {
  title: string;
  position: Position;
  /** What is going on or has gone wrong. */
  status?: { text: string; isError?: boolean };
  isEmpty: boolean;
  /** While it is being typed. */
  typedQuery?: EditedText;
  pattern?: RegExp;
  match?: Place;
  canGoToAgent: boolean;
}

export class ConversationDialog implements Dialog {
  readonly coversWindow = true;
  readonly allowsPrefix: boolean;
  private readonly loaded: LoadedConversation;
  private readonly position: Position;
  private readonly opened: Promise<void>;
  private followTimer: NodeJS.Timeout | undefined;
  private isClosed = false;
  /** Why the transcript could not be read, when it was last tried. */
  private fault: string | undefined;
  /** The outcome of the last key. */
  private notice: ConversationProps['status'];
  private isLoadingEarlier = false;
  /** A move that may have to wait for earlier messages. The next move ends it. */
  private journey: AbortController | undefined;
  private typing: { editor: TextEditor; from: Place } | undefined;
  private query = '';
  private match: Place | undefined;

  constructor(private readonly options: ConversationOptions) {
    this.allowsPrefix = options.allowsPrefix;
    this.loaded = new LoadedConversation(options.conversation);
    this.position = new Position(this.loaded);
    this.opened = this.follow();
    if (!options.found) return;
    const { query, ...place } = options.found;
    this.query = query;
    this.match = place;
    this.goTo(place);
  }

  refresh(): void {
    const { loaded } = this;
    if (!loaded.hasEarlier || this.isLoadingEarlier || this.journey || this.fault || this.notice?.isError) return;
    if ((this.position.visibleRows().at(0)?.index ?? 0) >= MESSAGES_IN_HAND) return;
    this.isLoadingEarlier = true;
    loaded
      .loadEarlier()
      .catch((error) => this.failed(error))
      .finally(() => {
        this.isLoadingEarlier = false;
        this.options.redraw();
      });
  }

  props(): ConversationProps {
    const isReading = this.journey !== undefined || this.loaded.path === undefined;
    const fault = this.fault === undefined ? undefined : { text: this.fault, isError: true };
    return {
      title: this.options.title,
      position: this.position,
      status: this.notice ?? fault ?? (isReading ? { text: 'Reading…' } : undefined),
      isEmpty: this.loaded.messages.length === 0,
      typedQuery: this.typing?.editor.value,
      pattern: this.query ? patternFor(this.query) : undefined,
      match: this.match,
      canGoToAgent: this.options.goToAgent !== undefined,
    };
  }

  key(key: Key): Outcome {
    const { position, options } = this;
    if (this.typing) return this.typeKey(key, this.typing.editor);
    const name = OTHER_KEYS.get(keyName(key)) ?? keyName(key);
    const page = Math.max(1, position.size.height - 1);
    const steps: Record<string, number> = { Up: -1, Down: 1, PPage: -page, NPage: page };
    this.stopMoving();
    if (name === 'Escape') return this.leave(options.goBack);
    if (name === 'Enter' && options.goToAgent) return this.leave(options.goToAgent);
    if (Object.hasOwn(steps, name)) position.scrollBy(steps[name]);
    else if (name === 'C-u' || name === 'C-d') position.scrollBy(Math.ceil(page / 2) * (name === 'C-u' ? -1 : 1));
    else if (name === 'Home') this.goTo({ messageId: 0, offset: 0 });
    else if (name === 'End') position.scrollToEnd();
    else if (name === 'Left' || name === 'Right') position.stepMark(name === 'Left' ? -1 : 1);
    else if (name === '/') this.typing = { editor: new TextEditor(), from: this.endOfView() };
    else if (name === 'n' || name === 'N') this.find(this.match ?? this.endOfView(), name === 'n' ? 'older' : 'newer');
    else if (name === 'y') this.copy(position.markedIn(position.visibleRows()));
    return undefined;
  }

  mouse(mouse: Mouse, target: ClickTarget | undefined): Outcome {
    if (mouse.action !== 'press') return undefined;
    this.stopMoving();
    const clicked = isLeftClick(mouse) && target?.kind === 'row' && this.position.visibleRows().at(target.index);
    if (clicked) this.position.mark(clicked.message);
    this.position.scrollBy(WHEEL_ROWS * wheelStep(mouse));
    return undefined;
  }

  paste(text: string): void {
    this.typing?.editor.insert(text);
    this.findTyped();
  }

  cancel(): void {
    this.isClosed = true;
    clearTimeout(this.followTimer);
    this.stopMoving();
  }

  private leave(next: (() => void) | undefined): Outcome {
    this.cancel();
    return next ?? 'close';
  }

  private async follow(): Promise<void> {
    const { loaded, options } = this;
    const before = { path: loaded.path, fault: this.fault };
    let hasChanged = false;
    try {
      hasChanged = await loaded.update();
      this.fault = undefined;
    } catch (error) {
      this.fault = describeError(error);
    }
    if (this.isClosed) return;
    if (before.path !== undefined && before.path !== loaded.path) this.position.scrollToEnd();
    if (hasChanged || this.fault !== before.fault) options.redraw();
    this.followTimer = setTimeout(() => this.follow(), options.followMs).unref();
  }

  private failed(error: unknown): void {
    this.notice = { text: describeError(error), isError: true };
  }

  private stopMoving(): void {
    this.journey?.abort();
    this.journey = undefined;
    this.notice = undefined;
  }

  /** `work` starts once the end of the conversation has been read. */
  private travel(work: (signal: AbortSignal) => Promise<void>): void {
    this.stopMoving();
    const journey = new AbortController();
    this.journey = journey;
    this.opened
      .then(() => work(journey.signal))
      .catch((error) => this.failed(error))
      .finally(() => {
        if (this.journey === journey) this.journey = undefined;
        this.options.redraw();
      });
  }

  private goTo(place: Place): void {
    const { loaded } = this;
    this.travel(async (signal) => {
      while (!signal.aborted && loaded.hasEarlier && loaded.indexOf(place.messageId) === 0) await loaded.loadEarlier();
      if (!signal.aborted) this.position.show(place);
    });
  }

  private endOfView(): Place {
    const last = this.position.isAtEnd ? undefined : this.position.visibleRows().at(-1);
    return last ? { messageId: last.message.id, offset: last.end } : { messageId: Number.MAX_SAFE_INTEGER, offset: 0 };
  }

  private find(from: Place, direction: Direction): void {
    if (this.query === '') return;
    const pattern = patternFor(this.query);
    this.travel(async (signal) => {
      const found = await findFrom(this.loaded, from, { pattern, direction, signal });
      if (signal.aborted) return;
      this.match = found ?? this.match;
      if (found) this.position.show(found);
      else this.notice = { text: `No ${direction} match` };
    });
  }

  private typeKey(key: Key, editor: TextEditor): undefined {
    const name = keyName(key);
    if (CANCEL_KEYS.includes(name)) editor.replace('');
    else if (name !== 'Enter') editor.key(key);
    this.findTyped();
    if (name === 'Enter' || CANCEL_KEYS.includes(name)) this.typing = undefined;
    return undefined;
  }

  private findTyped(): void {
    const { typing } = this;
    if (!typing || typing.editor.text === this.query) return;
    this.query = typing.editor.text;
    this.match = undefined;
    this.stopMoving();
    this.find(typing.from, 'older');
  }

  private copy(message: Message | undefined): void {
    if (!message) return;
    this.options.copy(message.text);
    const count = message.text.split('\n').length;
    this.notice = { text: `Copied ${count} ${count === 1 ? 'line' : 'lines'}` };
  }
}
