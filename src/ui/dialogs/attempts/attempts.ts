/** Compares several attempts at one task. The list is on top, and below it the selected attempt's reply or check. */
import type { Key } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import type { Mouse } from '../../../vt/input/mouse.ts';
import type { ClickTarget } from '../../click-target.ts';
import { steppedIndex, Viewport } from '../../components/viewport.ts';
import { CANCEL_KEYS, type Dialog, isLeftClick, type Outcome, wheelStep } from '../dialog.ts';
import type { Attempt } from './attempt.ts';

/** What a read-only client may not do is absent. Each reports its own failure. */
export interface AttemptActions {
  review(attempt: Attempt): void;
  goBack?(): void;
  goToAgent?(attempt: Attempt): void;
  check?(attempts: Attempt[]): void;
  stopChecks?(attempts: Attempt[]): void;
  merge?(attempt: Attempt): void;
  /** Asks about each in turn. */
  discard?(attempts: Attempt[]): void;
}

export interface AttemptsSource {
  /** Called before each drawing. */
  attempts(): Attempt[];
  actions: AttemptActions;
  allowsPrefix: boolean;
}

export type Detail = 'reply' | 'check';

export interface AttemptsProps {
  attempts: Attempt[];
  selected: number;
  detail: Detail;
  list: Viewport;
  text: Viewport;
  /** The detail stays at its end, where a check says how it went, until the user scrolls. */
  followsEnd: boolean;
  canAct: boolean;
  canGoToAgent: boolean;
}

const SELECTING_STEPS = new Map(Object.entries({ Up: -1, k: -1, 'C-p': -1, Down: 1, j: 1, 'C-n': 1 }));
const SCROLLING_PAGES = new Map(Object.entries({ PPage: -1, b: -1, NPage: 1, Space: 1 }));
const DETAIL_KEYS = ['Tab', 'BTab', 'Left', 'Right', 'o'];
const WHEEL_ROWS = 3;

export class AttemptsDialog implements Dialog {
  readonly coversWindow = true;
  readonly tickMs = 1000;
  readonly allowsPrefix: boolean;
  private attempts: Attempt[];
  private selected: number;
  private detail: Detail = 'reply';
  private followsEnd = false;
  private readonly list = new Viewport();
  private readonly text = new Viewport();

  constructor(
    private readonly source: AttemptsSource,
    selectedPath?: string,
  ) {
    this.allowsPrefix = source.allowsPrefix;
    this.attempts = source.attempts();
    this.selected = Math.max(0, this.indexOf(selectedPath));
  }

  refresh(): void {
    const path = this.attempts[this.selected]?.path;
    this.attempts = this.source.attempts();
    const index = this.indexOf(path);
    if (index >= 0) this.selected = index;
    else this.select(this.selected);
  }

  props(): AttemptsProps {
    const { attempts, selected, detail, list, text, followsEnd } = this;
    const { merge, goToAgent } = this.source.actions;
    const canGoToAgent = goToAgent !== undefined && Boolean(attempts[selected]?.pane);
    return { attempts, selected, detail, list, text, followsEnd, canAct: merge !== undefined, canGoToAgent };
  }

  key(key: Key): Outcome {
    const name = keyName(key);
    if (name === 'q' || CANCEL_KEYS.includes(name)) return this.source.actions.goBack ?? 'close';
    const [step, pages] = [SELECTING_STEPS.get(name), SCROLLING_PAGES.get(name)];
    if (step) this.select(this.selected + step);
    else if (pages) this.scroll(pages * this.text.pageSize);
    else if (name === 'g' || name === 'Home') this.scroll(Number.NEGATIVE_INFINITY);
    else if (name === 'G' || name === 'End') this.followsEnd = true;
    else if (DETAIL_KEYS.includes(name)) this.show(this.detail === 'reply' ? 'check' : 'reply');
    else return this.act(name);
    return undefined;
  }

  mouse(mouse: Mouse, target: ClickTarget | undefined): Outcome {
    if (isLeftClick(mouse) && target?.kind === 'row') this.select(target.index);
    else if (wheelStep(mouse) !== 0) this.scroll(WHEEL_ROWS * wheelStep(mouse));
    return undefined;
  }

  private act(name: string): Outcome {
    const { attempts } = this;
    const { actions } = this.source;
    const attempt = attempts[this.selected];
    if (!attempt) return undefined;
    if (name === 'Enter' && attempt.pane && actions.goToAgent) return () => actions.goToAgent?.(attempt);
    if (name === 'v') actions.review(attempt);
    else if (name === 'm') actions.merge?.(attempt);
    else if (name === 'x') actions.discard?.([attempt]);
    else if (name === 'X') actions.discard?.(attempts.filter((each) => each !== attempt));
    else if (name === 's') actions.stopChecks?.(attempts);
    else if ((name === 'c' || name === 'r') && actions.check) {
      actions.check(name === 'c' ? attempts : [attempt]);
      this.show('check');
    }
    return undefined;
  }

  private indexOf(path: string | undefined): number {
    return this.attempts.findIndex((attempt) => attempt.path === path);
  }

  private select(index: number): void {
    this.selected = steppedIndex(index, 0, this.attempts.length);
    this.show(this.detail);
  }

  private show(detail: Detail): void {
    this.detail = detail;
    this.followsEnd = detail === 'check';
    this.text.scrollToStart();
  }

  private scroll(rows: number): void {
    this.followsEnd = false;
    this.text.scrollBy(rows);
  }
}
