/** The board's part in answering one request: Allow, Deny with a reason, or a form of questions. */

import { type Answer, visibleText } from '../../../agents/requests.ts';
import { describeError } from '../../../os/errors.ts';
import { withTilde } from '../../../os/folders.ts';
import type { RequestScene } from '../../../ui/scene.ts';
import { type Key, typedText } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import type { Client } from '../client.ts';
import type { BoardRequest } from './board-requests.ts';
import { CANCEL_KEYS, listStep } from './dialog.ts';
import { LineEditor } from './line-editor.ts';

/** A key that was on its way when the request changed was meant for the one before. */
const ALLOW_DELAY_MS = 500;
/** More than any screen shows. The rest is counted, so that the board can say how much it leaves out. */
const MAX_SHOWN_LENGTH = 64 * 1024;
const SCROLL_ROWS = 5;

export class RequestForm {
  private stage: 'reading' | 'denying' | 'answering' = 'reading';
  private shownAt: number | undefined;
  private readonly text = new LineEditor();
  private answers: string[][] = [];
  /** An option, or one past them for the user's own text. */
  private cursor = 0;
  private readonly ticked = new Set<number>();
  private top = 0;
  private isSending = false;

  constructor(
    private readonly client: Client,
    readonly request: BoardRequest,
  ) {}

  /** It takes every key. */
  get isOpen(): boolean {
    return this.stage !== 'reading';
  }

  scene(count: number): RequestScene {
    const { request, stage } = this;
    const { tool, summary, details, directory, questions = [] } = request;
    const question = questions.at(this.answers.length);
    const whole =
      question?.text ??
      [summary, ...details.map(([label, text]) => `${label}:${text.includes('\n') ? '\n' : ' '}${text}`)]
        .filter(Boolean)
        .join('\n');
    const place = questions.length > 1 ? ` ${this.answers.length + 1} of ${questions.length}` : '';
    this.shownAt ??= performance.now();
    return {
      heading: `${question ? `Question${place}` : tool}${directory && !question ? ` in ${withTilde(directory)}` : ''}${count > 1 ? ` · 1 of ${count} requests` : ''}`,
      text: visibleText(whole.slice(0, MAX_SHOWN_LENGTH)),
      omitted: Math.max(0, whole.length - MAX_SHOWN_LENGTH),
      top: this.top,
      stage,
      action: request.action,
      obstacle: this.isSending ? 'sending…' : request.obstacle(),
      typed: this.text.text,
      form: question && {
        options: question.options.map((option, at) => ({ ...option, isTicked: this.ticked.has(at) })),
        allowsSeveral: question.allowsSeveral,
        cursor: this.cursor,
      },
    };
  }

  /** Returns false for a key that is the board's. */
  key(key: Key): boolean {
    const name = keyName(key);
    if (this.stage === 'reading') {
      if (name === 'C-y' || name === 'C-x') this.act(name === 'C-y' ? 'allow' : 'deny');
      else if (name === 'S-Down' || name === 'S-Up') this.scroll(name === 'S-Down' ? 1 : -1);
      else return false;
    } else if (CANCEL_KEYS.includes(name)) this.restart();
    else if (this.stage === 'answering') this.fillIn(key, name);
    else if (name === 'Enter') this.send({ kind: 'deny', reason: this.text.text.trim() || undefined });
    else this.text.key(key);
    return true;
  }

  act(action: 'allow' | 'deny'): void {
    const { request } = this;
    if (this.client.readOnly || this.isSending) return;
    if (action === 'deny' && request.action) return;
    // A key can carry no reason.
    if (action === 'deny' && request.method === 'type') this.send({ kind: 'deny' });
    else if (action === 'deny') this.stage = 'denying';
    else if (request.questions) this.stage = 'answering';
    else if (performance.now() - (this.shownAt ?? Number.POSITIVE_INFINITY) >= ALLOW_DELAY_MS)
      this.send({ kind: 'allow' });
  }

  paste(text: string): void {
    if (this.stage === 'answering') this.cursor = this.request.questions?.[this.answers.length].options.length ?? 0;
    this.text.insert(text);
  }

  /** The drawing says how far there is to go. */
  scroll(steps: number, furthest = this.client.screen.compositor.furthestScroll()): void {
    this.top = Math.max(0, Math.min(this.top + steps * SCROLL_ROWS, furthest));
  }

  private restart(): void {
    Object.assign(this, { stage: 'reading', answers: [] });
    this.clearEntry();
  }

  private clearEntry(): void {
    this.cursor = this.top = 0;
    this.ticked.clear();
    this.text.replace('');
  }

  private fillIn(key: Key, name: string): void {
    const { questions = [] } = this.request;
    const { options, allowsSeveral } = questions[this.answers.length];
    const isOnOption = this.cursor < options.length;
    const step = listStep(name, options.length);
    if (step !== undefined) this.cursor = Math.max(0, Math.min(this.cursor + step, options.length));
    else if (name === 'Space' && isOnOption) {
      if (allowsSeveral && !this.ticked.delete(this.cursor)) this.ticked.add(this.cursor);
    } else if (name !== 'Enter') {
      if (typedText(key) !== undefined) this.cursor = options.length;
      if (this.cursor === options.length) this.text.key(key);
    } else {
      const own = this.text.text.trim();
      const several = [...options.filter((_, at) => this.ticked.has(at)).map(({ label }) => label), own];
      const answer = (allowsSeveral ? several : [isOnOption ? options[this.cursor].label : own]).filter(Boolean);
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
      this.client.showMessage(describeError(error), { isError: true });
    }
  }
}
