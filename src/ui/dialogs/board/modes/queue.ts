/** The prompts that wait for one agent. Each change is an `agent queue` command that names its prompt by id. */
import { describeError } from '../../../../os/errors.ts';
import type { Key } from '../../../../vt/input/key.ts';
import { keyName } from '../../../../vt/input/key-names.ts';
import type { AgentRow } from '../../../agent-row.ts';
import type { ClickTarget } from '../../../click-target.ts';
import { steppedIndex, Viewport } from '../../../components/viewport.ts';
import { CANCEL_KEYS, listStep } from '../../dialog.ts';
import type { Board, Mode } from '../mode.ts';
import type { Choice, QueueProps } from '../props.ts';
import type { QueuedPrompt } from '../source.ts';
import { editedPrompt, newPrompt } from './prompt.ts';

export class QueuePanel implements Mode {
  private readonly viewport = new Viewport();
  private prompts: QueuedPrompt[] | undefined;
  /** If that prompt is delivered, none is selected, so that a key never acts on one that slid into its place. */
  private selectedId: number | undefined;
  /** What the row said of the queue when it was last read. */
  private readFor: string | undefined;
  private readCount = 0;
  private error: string | undefined;

  constructor(
    private readonly board: Board,
    private row: AgentRow,
  ) {}

  refresh(): void {
    this.row = this.board.roster.selectedRow ?? this.row;
    const facts = JSON.stringify([this.row.queue, this.row.mark?.state]);
    if (facts !== this.readFor) this.read();
    this.readFor = facts;
  }

  props(): QueueProps {
    const { row, prompts, viewport, error } = this;
    const hold = row.queue?.isBehindDraft && 'its pane holds a draft; Enter or Ctrl+C there';
    const title = [`Queue of ${row.name}`, row.queue?.pause ? `paused: ${row.queue.pause}` : hold]
      .filter(Boolean)
      .join(' · ');
    const choices = this.choices().map(({ key, label }) => ({ key, label }));
    return { kind: 'queue', title, prompts, selected: this.selectedIndex(), viewport, choices, error };
  }

  key(key: Key): undefined {
    const name = keyName(key);
    const step = listStep(name, this.viewport.pageSize);
    if (name === 'q' || CANCEL_KEYS.includes(name)) this.board.leave(this);
    else if (step !== undefined) this.wheel(step);
    else
      this.choices()
        .find((choice) => choice.key === (name === 'Enter' ? 'e' : name))
        ?.run();
  }

  /** The targets count the prompts first, and then the choices. */
  click(target: ClickTarget | undefined): undefined {
    const { prompts = [] } = this;
    if (target?.kind !== 'row') this.board.leave(this);
    else if (target.index < prompts.length) this.selectedId = prompts[target.index].id;
    else this.choices()[target.index - prompts.length]?.run();
  }

  wheel(step: number): void {
    const { prompts = [] } = this;
    this.selectedId = prompts[steppedIndex(this.selectedIndex(), step, prompts.length)]?.id;
  }

  private selectedIndex(): number {
    return this.prompts?.findIndex(({ id }) => id === this.selectedId) ?? -1;
  }

  private choices(): (Choice & { run(): void })[] {
    const { board, row } = this;
    if (board.host.readOnly) return [];
    const prompt = this.prompts?.find(({ id, state }) => id === this.selectedId && state !== 'typing');
    const open = (mode: Mode): void => {
      this.readFor = undefined;
      board.enter(mode);
    };
    const resume =
      prompt?.state === 'in-doubt'
        ? { key: 'r', label: 'Send it again', run: () => this.change(['--resume', `--id=${prompt.id}`]) }
        : { key: 'r', label: 'Resume', run: () => this.change(['--resume']) };
    return [
      prompt && { key: 'e', label: 'Edit', run: () => open(editedPrompt(board, row, prompt, this)) },
      prompt && { key: 'd', label: 'Drop', run: () => this.drop(prompt) },
      row.queue && (row.queue.pause ? resume : { key: 'h', label: 'Pause', run: () => this.change(['--pause']) }),
      row.mark && { key: 'p', label: 'Add a prompt', run: () => open(newPrompt(board, [row], this)) },
    ].filter((choice) => choice !== undefined);
  }

  private async drop({ id, text }: QueuedPrompt): Promise<void> {
    const next = this.prompts?.[this.selectedIndex() + 1] ?? this.prompts?.[this.selectedIndex() - 1];
    if (!(await this.change(['--drop', `--id=${id}`]))) return;
    this.selectedId = next?.id;
    this.board.actions.rescueText(text, 'dropped');
  }

  private async change(words: string[]): Promise<boolean> {
    this.error = undefined;
    try {
      await this.board.actions.runOn(this.row.id, 'queue', words);
    } catch (error) {
      this.error = describeError(error);
    }
    const hasWorked = this.error === undefined;
    await this.read();
    return hasWorked;
  }

  private async read(): Promise<void> {
    const { data, actions } = this.board;
    const count = ++this.readCount;
    try {
      const prompts = await data.queueOf(this.row.id);
      if (count !== this.readCount) return;
      if (!this.prompts?.length) this.selectedId = prompts[0]?.id;
      this.prompts = prompts;
    } catch (error) {
      this.error = describeError(error);
    }
    actions.redraw();
  }
}
