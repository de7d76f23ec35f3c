/**
 * The board's form for starting an agent. It runs `agent start`, with each field as one word.
 * It stays until the pane is open, so that an error shows in it and it never has to come back by itself.
 */
import { describeError } from '../../../os/errors.ts';
import { withTilde } from '../../../os/folders.ts';
import type { Key } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import { FormFields } from '../../components/form-fields.ts';
import { MAX_PROMPT_LINE_LENGTH, TextEditor } from '../../components/text-editor.ts';
import { CANCEL_KEYS, type DialogHost } from '../dialog.ts';
import type { BoardActions } from './source.ts';

const PROMPT_LINES = 3;

export interface StartFormProps {
  heading: string;
  form: FormFields;
  /** Why it failed when it was last sent. */
  error?: string;
}

export class StartForm {
  private readonly editors: Record<'agent' | 'directory' | 'worktree' | 'name' | 'prompt', TextEditor>;
  private readonly form: FormFields;
  private phase: 'editing' | 'starting' | 'closed' = 'editing';
  private error: string | undefined;

  constructor(
    private readonly host: DialogHost,
    private readonly actions: Pick<BoardActions, 'run' | 'redraw' | 'reportFailedStart'>,
    { programs, directory }: { programs: string[]; directory: string },
  ) {
    const editors = {
      agent: new TextEditor(programs[0]),
      directory: new TextEditor(withTilde(directory)),
      worktree: new TextEditor(),
      name: new TextEditor(),
      prompt: new TextEditor('', { isMultiline: true }),
    };
    const found = programs.length > 0 ? `(on PATH: ${programs.join(', ')})` : '(none is on PATH)';
    this.editors = editors;
    this.form = new FormFields([
      { label: 'Agent', editor: editors.agent, note: found },
      { label: 'Directory', editor: editors.directory },
      { label: 'Worktree', editor: editors.worktree, placeholder: 'a branch, or nothing to work in place' },
      { label: 'Name', editor: editors.name, placeholder: 'optional' },
      { label: 'Prompt', editor: editors.prompt, placeholder: 'optional; Ctrl+j adds a line', height: PROMPT_LINES },
    ]);
  }

  get isClosed(): boolean {
    return this.phase === 'closed';
  }

  props(): StartFormProps {
    return { heading: this.phase === 'starting' ? 'Starting…' : 'Start an agent', form: this.form, error: this.error };
  }

  key(key: Key): void {
    const name = keyName(key);
    if (CANCEL_KEYS.includes(name)) this.phase = 'closed';
    else if (this.phase !== 'editing') return;
    else if (name === 'Enter') this.submit();
    else this.form.key(key);
  }

  paste(text: string): void {
    if (this.phase === 'editing' && !this.form.paste(text))
      this.error = `the paste was cut at ${MAX_PROMPT_LINE_LENGTH} characters; qtm agent prompt takes more`;
  }

  private commandWords(): string[] {
    const textOf = (field: keyof typeof this.editors): string => this.editors[field].text.trim();
    const flags = (['worktree', 'name', 'prompt'] as const).filter(textOf).map((flag) => `--${flag}=${textOf(flag)}`);
    return ['agent', 'start', '--no-wait', '-c', textOf('directory'), ...flags, '--', ...textOf('agent').split(/\s+/)];
  }

  private async submit(): Promise<void> {
    const { host, actions } = this;
    if (host.readOnly) return;
    const board = host.dialog;
    this.phase = 'starting';
    this.error = undefined;
    try {
      await actions.run(this.commandWords());
      this.phase = 'closed';
    } catch (error) {
      const isShown = !this.isClosed && host.dialog === board;
      this.error = describeError(error);
      this.phase = isShown ? 'editing' : 'closed';
      if (!isShown) actions.reportFailedStart(this.error, this.editors.prompt.text);
    }
    actions.redraw();
  }
}
