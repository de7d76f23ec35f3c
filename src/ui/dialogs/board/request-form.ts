/** The board's part in answering one request: Allow, Deny with a reason, or a form of questions. */

import { type Answer, visibleText } from '../../../agents/requests.ts';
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
const ALLOW_DELAY_MS = 500;
/** More than any screen shows. The rest is counted, so that the board can say how much it leaves out. */
const MAX_SHOWN_LENGTH = 64 * 1024;
const SCROLL_ROWS = 5;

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
  lines: string[];
  /** How many more characters the request has. */
  omitted: number;
  viewport: Viewport;
  /** To be called by each drawing that has room for the request. Without that it cannot be allowed. */
  onShown(): void;
  stage: Stage;
  /** The label of its only button, in place of Allow and Deny. */
  action?: string;
  /** Why it cannot be answered here. */
  obstacle?: string;
  typed: EditedText;
  question?: QuestionProps;
}

function describeCall({ summary, details }: BoardRequest): string {
  const labelled = details.map(([label, text]) => `${label}:${text.includes('\n') ? '\n' : ' '}${text}`);
  return [summary, ...labelled].filter(Boolean).join('\n');
}

export class RequestForm {
  private stage: Stage = 'reading';
  /** Since when it has been on the screen. */
  private shownAt: number | undefined;
  private readonly text = new TextEditor();
  private answers: string[][] = [];
  /** An option, or one past them for the user's own text. */
  private selected = 0;
  private readonly ticked = new Set<number>();
  private readonly viewport = new Viewport();
  private readonly optionsViewport = new Viewport();
  /** Kept from one drawing to the next, so that a long text is split into rows once. */
  private shown = { text: '', lines: [''] };
  private isSending = false;

  constructor(
    private readonly host: DialogHost,
    readonly request: BoardRequest,
  ) {}

  /** It takes every key. */
  get isOpen(): boolean {
    return this.stage !== 'reading';
  }

  /** `count` is how many requests its agent has. */
  props(count: number): RequestProps {
    const { request, stage } = this;
    const question = request.questions?.at(this.answers.length);
    const text = question?.text ?? describeCall(request);
    if (text !== this.shown.text)
      this.shown = { text, lines: visibleText(text.slice(0, MAX_SHOWN_LENGTH)).split('\n') };
    const { shownAt = monotonicMs() } = this;
    this.shownAt = undefined;
    return {
      heading: this.heading() + (count > 1 ? ` · 1 of ${count} requests` : ''),
      lines: this.shown.lines,
      omitted: Math.max(0, text.length - MAX_SHOWN_LENGTH),
      viewport: this.viewport,
      onShown: () => {
        this.shownAt = shownAt;
      },
      stage,
      action: request.action,
      obstacle: this.isSending ? 'sending…' : request.obstacle(),
      typed: this.text.value,
      question: question && {
        options: question.options.map((option, at) => ({ ...option, isTicked: this.ticked.has(at) })),
        allowsSeveral: question.allowsSeveral,
        selected: this.selected,
        viewport: this.optionsViewport,
      },
    };
  }

  /** Returns false for a key that is the board's. */
  key(key: Key): boolean {
    const name = keyName(key);
    if (this.stage === 'reading') {
      if (name === 'C-y' || name === 'C-x') this.act(name === 'C-y' ? 'allow' : 'deny');
      else if (name === 'S-Down' || name === 'S-Up')
        this.viewport.scrollBy(name === 'S-Down' ? SCROLL_ROWS : -SCROLL_ROWS);
      else return false;
    } else if (CANCEL_KEYS.includes(name)) this.restart();
    else if (this.stage === 'answering') this.fillIn(key, name);
    else if (name === 'Enter') this.send({ kind: 'deny', reason: this.text.text.trim() || undefined });
    else this.text.key(key);
    return true;
  }

  act(action: 'allow' | 'deny'): void {
    const { request } = this;
    if (this.host.readOnly || this.isSending) return;
    if (action === 'deny' && request.action) return;
    // A key can carry no reason.
    if (action === 'deny' && request.method === 'type') this.send({ kind: 'deny' });
    else if (action === 'deny') this.stage = 'denying';
    else if (this.shownAt === undefined) return;
    else if (request.questions) this.stage = 'answering';
    else if (monotonicMs() - this.shownAt >= ALLOW_DELAY_MS) this.send({ kind: 'allow' });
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
      if (allowsSeveral && !this.ticked.delete(this.selected)) this.ticked.add(this.selected);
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
    } catch (error) {
      this.isSending = false;
      this.host.showMessage(describeError(error), { isError: true });
    }
  }
}
