/**
 * The board's form for starting an agent. It runs `agent start`, with each field as one word.
 * It stays until the pane is open, so that an error shows in it and it never has to come back by itself.
 */
import { describeError } from '../../../../os/errors.ts';
import { withTilde } from '../../../../os/folders.ts';
import { andThen } from '../../../../os/maybe-promise.ts';
import type { Key } from '../../../../vt/input/key.ts';
import { keyName } from '../../../../vt/input/key-names.ts';
import { FormFields } from '../../../components/form-fields.ts';
import { CUT_PASTE_NOTICE, TextEditor } from '../../../components/text-editor.ts';
import { CANCEL_KEYS } from '../../dialog.ts';
import type { DraftPlace } from '../drafts.ts';
import type { Board, Mode } from '../mode.ts';
import type { StartProps } from '../props.ts';
import type { StartDefaults } from '../source.ts';

/** Each is passed as the flag of that name, unless it is empty. */
const FLAG_FIELDS = ['worktree', 'base', 'count', 'name', 'prompt'] as const;
const PROMPT_LINES = 3;
const DRAFT: DraftPlace = { purpose: 'start' };

class StartForm implements Mode {
  private readonly editors: Record<'agent' | 'directory' | (typeof FLAG_FIELDS)[number], TextEditor>;
  private readonly form: FormFields;
  private isStarting = false;
  private error: string | undefined;

  constructor(
    private readonly board: Board,
    { programs, directory }: StartDefaults,
  ) {
    const editors = {
      agent: new TextEditor(programs[0]),
      directory: new TextEditor(withTilde(directory)),
      worktree: new TextEditor(),
      base: new TextEditor(),
      count: new TextEditor(),
      name: new TextEditor(),
      prompt: new TextEditor(board.data.drafts.get(DRAFT), { isMultiline: true }),
    };
    const found = programs.length > 0 ? `(on PATH: ${programs.join(', ')})` : '(none is on PATH)';
    this.editors = editors;
    this.form = new FormFields([
      { label: 'Agent', editor: editors.agent, note: found },
      { label: 'Directory', editor: editors.directory },
      { label: 'Worktree', editor: editors.worktree, placeholder: 'a branch, or nothing to work in place' },
      { label: 'Base', editor: editors.base, placeholder: "by default the directory's branch" },
      { label: 'Attempts', editor: editors.count, placeholder: '1; more get a worktree each' },
      { label: 'Name', editor: editors.name, placeholder: 'optional' },
      { label: 'Prompt', editor: editors.prompt, placeholder: 'optional; Ctrl+j adds a line', height: PROMPT_LINES },
    ]);
  }

  props(): StartProps {
    const { form, error } = this;
    return { kind: 'start', heading: this.isStarting ? 'Starting…' : 'Start an agent', form, error };
  }

  key(key: Key): undefined {
    const name = keyName(key);
    if (CANCEL_KEYS.includes(name)) this.board.leave(this);
    else if (this.isStarting) return;
    else if (this.form.key(key)) this.saveDraft();
    else if (name === 'Enter') this.submit();
  }

  paste(text: string): void {
    if (this.isStarting) return;
    if (!this.form.paste(text)) this.error = CUT_PASTE_NOTICE;
    this.saveDraft();
  }

  private saveDraft(): void {
    this.board.data.drafts.set(DRAFT, this.editors.prompt.text);
  }

  /** It is kept while the user reads a script to approve, and while git works. A newer form's draft stays. */
  private dropDraft(): void {
    const { drafts } = this.board.data;
    if (drafts.get(DRAFT) === this.editors.prompt.text) drafts.set(DRAFT, '');
  }

  private commandWords(): string[] {
    const textOf = (field: keyof typeof this.editors): string => this.editors[field].text.trim();
    const isGiven = (flag: (typeof FLAG_FIELDS)[number]): boolean =>
      textOf(flag) !== '' && !(flag === 'count' && textOf(flag) === '1');
    const flags = FLAG_FIELDS.filter(isGiven).map((flag) => `--${flag}=${textOf(flag)}`);
    return ['agent', 'start', '--no-wait', '-c', textOf('directory'), ...flags, '--', ...textOf('agent').split(/\s+/)];
  }

  private async submit(): Promise<void> {
    const { board } = this;
    this.isStarting = true;
    this.error = undefined;
    try {
      await board.actions.run(this.commandWords());
      this.dropDraft();
      board.leave(this);
    } catch (error) {
      this.error = describeError(error);
      if (!board.shows(this)) {
        this.dropDraft();
        board.actions.rescueText(this.editors.prompt.text, this.error || 'no agent was started');
      }
    }
    this.isStarting = false;
    board.actions.redraw();
  }
}

export function openStartForm(board: Board): void {
  andThen(board.data.startDefaults(board.roster.selectedRow?.id), (defaults) => {
    board.enter(new StartForm(board, defaults));
    board.actions.redraw();
  });
}
