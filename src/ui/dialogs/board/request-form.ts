/** The board's part in answering one request: Allow, Deny with a reason, or a form of questions. */

import { type RequestLine, requestLines } from '../../../agents/request-text.ts';
import { type Answer, type Question, visibleText } from '../../../agents/requests.ts';
import { monotonicMs } from '../../../os/clock.ts';
import { describeError } from '../../../os/errors.ts';
import { withTilde } from '../../../os/folders.ts';
import { type Key, typedText } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import { type EditedText, TextEditor } from '../../components/text-editor.ts';
import { steppedIndex, Viewport } from '../../components/viewport.ts';
import { CANCEL_KEYS, type DialogHost, listStep } from '../dialog.ts';
import type { BoardRequest } from './source.ts';

/** A key that was on its way when the request changed was meant for the one before. */
const GUARD_MS = 500;
const TOO_SOON = 'that request has only just appeared; press again to answer it';
const NOT_SHOWN = 'that request is not on the screen';
/** More than any screen shows. The rest is counted, so that the board can say how much it leaves out. */
const MAX_SHOWN_LENGTH = 64 * 1024;

type Stage = 'reading' | 'denying' | 'answering';

export interface QuestionProps {
  options: { label: string; description: string; isTicked: boolean }[];
  allowsSeveral: boolean;
  /** An option, or one past them for the user's own text. */
  selected: number;
  viewport: Viewport;
}

export interface RequestProps {
  heading: string;
  /** With nothing invisible in them. */
  lines: RequestLine[];
  /** Where its paths lead that leave the agent's directory. */
  outside: string[];
  /** How many more characters the request has. */
  omitted: number;
  viewport: Viewport;
  /** To be called by each drawing that has room for the request. Without that it cannot be allowed. */
  onShown(): void;
  stage: Stage;
  allowLabel: string;
  canBeDenied: boolean;
  /** Why it cannot be answered here. */
  obstacle?: string;
  typed: EditedText;
  question?: QuestionProps;
}

/** As many of `lines` as may be shown, made visible. */
function shownPart(lines: RequestLine[]): Pick<RequestProps, 'lines' | 'omitted'> {
  const shown: RequestLine[] = [];
  let room = MAX_SHOWN_LENGTH;
  for (const { kind, text } of lines) {
    if (room > 0) shown.push({ kind, text: visibleText(text.slice(0, room)) });
    room -= text.length + 1;
  }
  return { lines: shown, omitted: Math.max(0, -room - 1) };
}

function hasLasted(since: number | undefined): boolean {
  return since !== undefined && monotonicMs() - since >= GUARD_MS;
}

export class RequestForm {
  readonly viewport = new Viewport();
  private stage: Stage = 'reading';
  /** Since when it has been the selected request, whether or not there was room for it. */
  private selectedAt = monotonicMs();
  /** Since when it has been on the screen. */
  private shownAt: number | undefined;
  private readonly text = new TextEditor();
  private answers: string[][] = [];
  /** An option, or one past them for the user's own text. */
  private selected = 0;
  private readonly ticked = new Set<number>();
  private readonly optionsViewport = new Viewport();
  /** Kept from one drawing to the next, so that a long text is split into rows once. */
  private shown: (Pick<RequestProps, 'lines' | 'omitted'> & { question?: Question }) | undefined;
  private isSending = false;

  constructor(
    private readonly host: DialogHost,
    readonly request: BoardRequest,
    private readonly answered: () => void,
  ) {}

  /** It takes every key. */
  get isOpen(): boolean {
    return this.stage !== 'reading';
  }

  /** Why it cannot be answered here. */
  get obstacle(): string | undefined {
    return this.isSending ? 'sending…' : this.request.obstacle();
  }

  get canBeAnswered(): boolean {
    return !this.host.readOnly && !this.obstacle;
  }

  get allowLabel(): string {
    return this.request.action ?? (this.request.questions ? 'Answer' : 'Allow');
  }

  /** Treats it as a request that has just appeared. */
  restartGuard(): void {
    this.shownAt = undefined;
    this.selectedAt = monotonicMs();
  }

  /** `count` is how many requests its agent has. */
  props(count: number): RequestProps {
    const { request, stage } = this;
    const question = request.questions?.at(this.answers.length);
    if (!this.shown || this.shown.question !== question) {
      const asked = question?.text.split('\n').map((text): RequestLine => ({ kind: 'text', text }));
      this.shown = { ...shownPart(asked ?? requestLines(request)), question };
    }
    const { shownAt = monotonicMs() } = this;
    this.shownAt = undefined;
    return {
      heading: this.heading() + (count > 1 ? ` · 1 of ${count} requests` : ''),
      lines: this.shown.lines,
      omitted: this.shown.omitted,
      outside: request.outside.map((path) => visibleText(withTilde(path)).replaceAll('\n', '\\n')),
      viewport: this.viewport,
      onShown: () => {
        this.shownAt = shownAt;
      },
      stage,
      allowLabel: this.allowLabel,
      canBeDenied: !request.action,
      obstacle: this.obstacle,
      typed: this.text.value,
      question: question && {
        options: question.options.map((option, at) => ({ ...option, isTicked: this.ticked.has(at) })),
        allowsSeveral: question.allowsSeveral,
        selected: this.selected,
        viewport: this.optionsViewport,
      },
    };
  }

  /** For while it is open. */
  key(key: Key): void {
    const name = keyName(key);
    if (CANCEL_KEYS.includes(name)) this.restart();
    else if (this.stage === 'answering') this.fillIn(key, name);
    else if (name === 'Enter') this.send({ kind: 'deny', reason: this.text.text.trim() || undefined });
    else this.text.key(key);
  }

  /** Allows it, or opens its questions. */
  allow(): void {
    if (!this.canBeAnswered) return;
    if (this.shownAt === undefined) this.host.showMessage(NOT_SHOWN);
    else if (this.request.questions) this.stage = 'answering';
    else if (hasLasted(this.shownAt)) this.send({ kind: 'allow' });
    else this.host.showMessage(TOO_SOON);
  }

  /** Asks for a reason first, unless the answer is a key, which can carry none. */
  deny(): void {
    if (!this.canBeAnswered || this.request.action) return;
    if (this.request.method !== 'type') this.stage = 'denying';
    else if (hasLasted(this.selectedAt)) this.send({ kind: 'deny' });
    else this.host.showMessage(TOO_SOON);
  }

  /** A click on an option of its question selects or ticks that. It takes Enter to send it. */
  pick(option: number): void {
    const question = this.request.questions?.at(this.answers.length);
    if (!question || !this.canBeAnswered) return;
    this.stage = 'answering';
    this.selected = option;
    if (question.allowsSeveral && option < question.options.length) this.toggleTick();
  }

  paste(text: string): void {
    if (this.stage === 'answering') this.selected = this.request.questions?.[this.answers.length].options.length ?? 0;
    this.text.insert(text);
  }

  private heading(): string {
    const { tool, directory, questions = [] } = this.request;
    if (questions.length > 1) return `Question ${this.answers.length + 1} of ${questions.length}`;
    if (questions.length === 1) return 'Question';
    return directory ? `${tool} in ${withTilde(directory)}` : tool;
  }

  private toggleTick(): void {
    if (!this.ticked.delete(this.selected)) this.ticked.add(this.selected);
  }

  private restart(): void {
    this.stage = 'reading';
    this.answers = [];
    this.clearEntry();
  }

  private clearEntry(): void {
    this.selected = 0;
    this.viewport.scrollToStart();
    this.ticked.clear();
    this.text.replace('');
  }

  private fillIn(key: Key, name: string): void {
    const { questions = [] } = this.request;
    const { options, allowsSeveral } = questions[this.answers.length];
    const isOnOption = this.selected < options.length;
    const step = listStep(name, options.length);
    if (step !== undefined) this.selected = steppedIndex(this.selected, step, options.length + 1);
    else if (name === 'Space' && isOnOption) {
      if (allowsSeveral) this.toggleTick();
    } else if (name !== 'Enter') {
      if (typedText(key) !== undefined) this.selected = options.length;
      if (this.selected === options.length) this.text.key(key);
    } else {
      const own = this.text.text.trim();
      const several = [...options.filter((_, at) => this.ticked.has(at)).map(({ label }) => label), own];
      const answer = (allowsSeveral ? several : [isOnOption ? options[this.selected].label : own]).filter(Boolean);
      if (answer.length === 0) return;
      this.answers.push(answer);
      this.clearEntry();
      if (this.answers.length === questions.length) this.send({ kind: 'answers', questions, answers: this.answers });
    }
  }

  private async send(answer: Answer): Promise<void> {
    this.restart();
    this.isSending = true;
    try {
      await this.request.answer(answer);
      this.answered();
    } catch (error) {
      this.isSending = false;
      this.host.showMessage(describeError(error), { isError: true });
    }
  }
}
