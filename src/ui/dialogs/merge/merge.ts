/** Merges a worktree: a message and two choices, above the plan, then the progress, and then what went wrong if anything did. */
import type { MergeStep } from '../../../git/landing/merge.ts';
import { describeError, UserError } from '../../../os/errors.ts';
import type { Key } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import type { Mouse } from '../../../vt/input/mouse.ts';
import type { ClickTarget } from '../../click-target.ts';
import { type EditedText, TextEditor } from '../../components/text-editor.ts';
import { Viewport } from '../../components/viewport.ts';
import {
  CANCEL_KEYS,
  type Dialog,
  type DialogHost,
  isLeftClick,
  listStep,
  type Outcome,
  wheelStep,
} from '../dialog.ts';

const PROGRESS_TICK_MS = 250;

export const FIELDS = ['message', 'squashes', 'removes'] as const;
export const STEP_TEXTS: Record<MergeStep, string> = {
  commit: 'committing…',
  check: 'running the check…',
  merge: 'merging…',
};

export interface MergeChoices {
  squashes: boolean;
  removes: boolean;
}

export interface MergeFailure {
  message: string;
  output: string;
  /** Present if an agent can be asked to mend it. It resolves to a message for the user. */
  handOver?(): Promise<string>;
}

interface ShownPlan {
  title: string;
  lines: string[];
  defaultMessage: string;
}

export interface MergeSource<Plan> {
  name: string;
  /** A message that was written earlier and not used. */
  draft: string;
  keepDraft(text: string): void;
  plan(choices: MergeChoices): Promise<Plan>;
  /** Resolves to a message for the user. It rejects if the plan no longer holds. */
  merge(
    plan: Plan,
    message: string | undefined,
    signal: AbortSignal,
    report: (step: MergeStep, output: () => string) => void,
  ): Promise<string>;
  describeFailure(error: unknown): MergeFailure;
  /** Opens the dialog that this one took the place of. */
  goBack?(): void;
  redraw(): void;
}

type Stage<Plan> =
  | { kind: 'planning' }
  | { kind: 'ready'; plan: Plan }
  | { kind: 'running'; stop: AbortController; step?: MergeStep; output?(): string }
  | { kind: 'failed'; failure: MergeFailure };

export interface MergeProps extends MergeChoices {
  title: string;
  message: EditedText;
  defaultMessage: string;
  focused: (typeof FIELDS)[number];
  stage: Stage<unknown>['kind'];
  /** What is going on, or what went wrong. */
  status: string;
  /** The plan, or the output of a hook or the check. */
  body: string;
  canHandOver: boolean;
  viewport: Viewport;
  coversWindow: boolean;
}

export class MergeDialog<Plan extends ShownPlan = ShownPlan> implements Dialog {
  readonly coversWindow: boolean;
  private readonly message: TextEditor;
  private readonly choices: MergeChoices = { squashes: false, removes: false };
  private focused: MergeProps['focused'] = 'message';
  private stage: Stage<Plan> = { kind: 'planning' };
  private latestPlan: Plan | undefined;
  private viewport = new Viewport();

  constructor(
    private readonly host: DialogHost,
    private readonly source: MergeSource<Plan>,
  ) {
    this.coversWindow = source.goBack !== undefined;
    this.message = new TextEditor(source.draft, { isMultiline: true });
    this.plan();
  }

  get tickMs(): number | undefined {
    return this.stage.kind === 'running' ? PROGRESS_TICK_MS : undefined;
  }

  props(): MergeProps {
    const { stage, latestPlan } = this;
    return {
      ...this.choices,
      ...this.texts(),
      title: latestPlan?.title ?? `Merge ${this.source.name}`,
      message: this.message.value,
      defaultMessage: latestPlan ? latestPlan.defaultMessage.split('\n')[0] || 'none is needed' : '',
      focused: this.focused,
      stage: stage.kind,
      canHandOver: stage.kind === 'failed' && stage.failure.handOver !== undefined,
      viewport: this.viewport,
      coversWindow: this.coversWindow,
    };
  }

  key(key: Key): Outcome {
    const { stage } = this;
    const name = keyName(key);
    if (name === 'PPage' || name === 'NPage') this.viewport.scrollBy(listStep(name, this.viewport.pageSize) ?? 0);
    else if (stage.kind === 'running') {
      if (CANCEL_KEYS.includes(name)) stage.stop.abort(new UserError('the merge was stopped'));
    } else if (CANCEL_KEYS.includes(name)) return this.source.goBack ?? 'close';
    else if (name === 'C-t' && stage.kind === 'failed' && stage.failure.handOver)
      return this.leaveAfter(stage.failure.handOver());
    else if (this.focused === 'message' && this.message.key(key)) this.source.keepDraft(this.message.text);
    else if (name === 'Space') this.toggle();
    else if (name === 'Enter' && stage.kind === 'ready') this.merge(stage.plan);
    else if (name === 'Enter' && stage.kind === 'failed') this.plan();
    else
      this.focused = FIELDS.at((FIELDS.indexOf(this.focused) + (listStep(name, 0) ?? 0)) % FIELDS.length) ?? 'message';
    return undefined;
  }

  mouse(mouse: Mouse, target: ClickTarget | undefined): Outcome {
    if (isLeftClick(mouse) && target?.kind === 'row' && this.stage.kind !== 'running') {
      this.focused = FIELDS[target.index];
      this.toggle();
    } else this.viewport.scrollBy(wheelStep(mouse));
    return undefined;
  }

  paste(text: string): void {
    if (this.focused !== 'message' || this.stage.kind === 'running') return;
    this.message.insert(text);
    this.source.keepDraft(this.message.text);
  }

  private texts(): Pick<MergeProps, 'status' | 'body'> {
    const { stage } = this;
    switch (stage.kind) {
      case 'planning':
        return { status: 'looking…', body: this.latestPlan?.lines.join('\n') ?? '' };
      case 'ready':
        return { status: '', body: stage.plan.lines.join('\n') };
      case 'failed':
        return { status: stage.failure.message, body: stage.failure.output };
      case 'running': {
        const doing = stage.step ? STEP_TEXTS[stage.step] : 'starting…';
        return { status: stage.stop.signal.aborted ? 'stopping…' : doing, body: stage.output?.() ?? '' };
      }
    }
  }

  private enter(stage: Stage<Plan>): void {
    this.stage = stage;
    this.viewport = new Viewport();
    // What a program printed last matters most.
    if (stage.kind === 'failed') this.viewport.scrollToEnd();
    this.source.redraw();
  }

  private toggle(): void {
    if (this.focused === 'message') return;
    this.choices[this.focused] = !this.choices[this.focused];
    this.plan();
  }

  /** Only the latest plan counts, and Enter does nothing until it is shown. */
  private async plan(): Promise<void> {
    const planning: Stage<Plan> = { kind: 'planning' };
    this.stage = planning;
    const next = await this.source.plan({ ...this.choices }).then(
      (plan): Stage<Plan> => ({ kind: 'ready', plan }),
      (error): Stage<Plan> => ({ kind: 'failed', failure: this.source.describeFailure(error) }),
    );
    if (this.stage !== planning) return;
    if (next.kind === 'ready') this.latestPlan = next.plan;
    this.enter(next);
  }

  /** It goes on if the dialog is closed from outside, and then ends in a message. */
  private async merge(plan: Plan): Promise<void> {
    const { host, source } = this;
    const stop = new AbortController();
    this.enter({ kind: 'running', stop });
    try {
      const outcome = await source.merge(plan, this.message.text.trim() || undefined, stop.signal, (step, output) =>
        this.enter({ kind: 'running', stop, step, output }),
      );
      source.keepDraft('');
      if (host.dialog === this && source.goBack) source.goBack();
      else if (host.dialog === this) host.open(undefined);
      host.showMessage(outcome);
    } catch (error) {
      const failure = source.describeFailure(error);
      this.enter({ kind: 'failed', failure });
      if (host.dialog !== this) host.showMessage(failure.message, { isError: true });
    }
  }

  private leaveAfter(action: Promise<string>): Outcome {
    action.then(
      (text) => this.host.showMessage(text),
      (error) => this.host.showMessage(describeError(error), { isError: true }),
    );
    return this.source.goBack ?? 'close';
  }
}
