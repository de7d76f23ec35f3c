/** A prompt of several lines: a new one for one agent or for several, or one that is already in a queue. */
import { isBusy } from '../../../../agents/status/state.ts';
import { describeError, UserError } from '../../../../os/errors.ts';
import type { Key } from '../../../../vt/input/key.ts';
import { keyName } from '../../../../vt/input/key-names.ts';
import type { AgentRow } from '../../../agent-row.ts';
import { CUT_PASTE_NOTICE, TextEditor } from '../../../components/text-editor.ts';
import { CANCEL_KEYS } from '../../dialog.ts';
import type { DraftPlace } from '../drafts.ts';
import type { Board, Mode } from '../mode.ts';
import type { PromptProps } from '../props.ts';
import type { QueuedPrompt } from '../source.ts';

/** How long a prompt that is not queued may wait for its agent, as behind a draft. */
const SEND_SECONDS = 10;

interface PromptPurpose {
  title(): string;
  verb: string;
  agents: AgentRow[];
  draft: DraftPlace;
  /** For when there is no draft. */
  text?: string;
  /** Where to go when it closes, if not to the list. */
  back?: Mode;
  send(text: string): Promise<void>;
}

class PromptForm implements Mode {
  private readonly editor: TextEditor;
  private isSending = false;
  private error: string | undefined;

  constructor(
    private readonly board: Board,
    private readonly purpose: PromptPurpose,
  ) {
    this.editor = new TextEditor(board.data.drafts.get(purpose.draft) ?? purpose.text, { isMultiline: true });
  }

  props(): PromptProps {
    const { purpose, editor, error } = this;
    const title = this.isSending ? 'Sending…' : purpose.title();
    return { kind: 'prompt', title, value: editor.value, verb: purpose.verb, error };
  }

  key(key: Key): undefined {
    const name = keyName(key);
    if (CANCEL_KEYS.includes(name)) this.close();
    else if (this.isSending) return;
    else if (this.editor.key(key)) this.saveDraft();
    else if (name === 'Enter' && this.editor.text.trim()) this.submit();
  }

  paste(text: string): void {
    if (this.isSending) return;
    this.editor.insert(text);
    if (this.editor.room === 0) this.error = CUT_PASTE_NOTICE;
    this.saveDraft();
  }

  pasteImage(): void {
    const { board } = this;
    const [host, ...others] = new Set(
      this.purpose.agents.map(({ id }) => (id.kind === 'remote' ? id.host : undefined)),
    );
    if (others.length > 0) {
      this.error = 'an image cannot go to agents on several machines at once';
      return;
    }
    board.actions.saveImage(host, (path) => {
      if (board.shows(this) && !this.isSending) this.paste(`${/\S$/.test(this.editor.text) ? ' ' : ''}${path} `);
      else board.actions.rescueText(path, 'the prompt closed before its image came');
      board.actions.redraw();
    });
  }

  private saveDraft(): void {
    this.board.data.drafts.set(this.purpose.draft, this.editor.text);
  }

  private close(): void {
    const { board, purpose } = this;
    if (purpose.back && board.shows(this)) board.enter(purpose.back);
    else board.leave(this);
  }

  /** There is no draft while the text is on its way, so that a form which is opened meanwhile cannot send it again. */
  private async submit(): Promise<void> {
    const { board, purpose } = this;
    const { drafts } = board.data;
    const { text } = this.editor;
    this.isSending = true;
    this.error = undefined;
    drafts.set(purpose.draft, '');
    try {
      await purpose.send(text);
      this.close();
    } catch (error) {
      this.error = describeError(error);
      if (board.shows(this)) this.saveDraft();
      else board.actions.rescueText(text, this.error);
    }
    this.isSending = false;
    board.actions.redraw();
  }
}

function namesOf(rows: AgentRow[]): string {
  return rows.map(({ name }) => name).join(', ');
}

/** An agent that has taken the prompt is no longer a recipient, so trying again after a failure sends none twice. */
export function newPrompt(board: Board, rows: AgentRow[], back?: Mode): Mode {
  const { actions, roster, host } = board;
  let recipients = rows;
  // A queue pauses after an error or an interruption. What is written then corrects the agent, and must come first.
  const overtaking = rows.filter(({ queue, mark }) => !back && queue?.pause && !isBusy(mark?.state));
  const sendTo = async (row: AgentRow, text: string): Promise<string | undefined> => {
    try {
      const how = overtaking.includes(row) ? `--timeout=${SEND_SECONDS}` : '--queue';
      await actions.runOn(row.id, 'prompt', [how, '--json', '--', text]);
      recipients = recipients.filter((other) => other !== row);
      roster.unmark([row]);
      return undefined;
    } catch (error) {
      return `${row.name}: ${describeError(error)}`;
    }
  };
  return new PromptForm(board, {
    title: () => `Prompt for ${recipients.length > 2 ? `${recipients.length} agents: ` : ''}${namesOf(recipients)}`,
    verb: 'sends',
    agents: rows,
    draft: { agent: rows.length === 1 ? rows[0].id : undefined, purpose: 'prompt' },
    back,
    async send(text) {
      const failures = (await Promise.all(recipients.map((row) => sendTo(row, text)))).filter(Boolean);
      const reached = rows.filter((row) => !recipients.includes(row));
      const paused = reached.filter(({ queue }) => queue?.pause);
      const [sent, queued] = [true, false].map((is) => reached.filter((row) => overtaking.includes(row) === is));
      const report = [
        sent.length > 0 && `Sent to ${namesOf(sent)}`,
        queued.length > 0 && `Queued for ${namesOf(queued)}`,
        paused.length > 0 && `the queue is paused for ${namesOf(paused)}`,
        ...failures,
      ].filter(Boolean);
      if (failures.length > 0) throw new UserError(report.join('; '));
      host.showMessage(report.join('; '));
    },
  });
}

export function editedPrompt(board: Board, row: AgentRow, { id, text }: QueuedPrompt, back: Mode): Mode {
  return new PromptForm(board, {
    title: () => `Queued for ${row.name}`,
    verb: 'saves',
    agents: [row],
    draft: { agent: row.id, purpose: `edit ${id}` },
    text,
    back,
    async send(edited) {
      try {
        await board.actions.runOn(row.id, 'queue', ['--edit', `--id=${id}`, '--', edited]);
      } catch (error) {
        // The prompt has most likely been delivered meanwhile, and then this form cannot be opened again.
        board.actions.rescueText(edited, 'the edit was not saved');
        throw error;
      }
    },
  });
}
