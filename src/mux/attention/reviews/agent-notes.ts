/**
 * The notes for one agent, or for a worktree that has none.
 *
 * A note goes to the agent once. It is marked on disk with the id of its prompt, then the prompt is queued, and only then
 * is the note removed. A later server that finds the mark looks for the queue's receipt with that id.
 */
import { randomUUID } from 'node:crypto';
import type { ChangedFile, Comparison } from '../../../git/diff/comparison.ts';
import { UserError } from '../../../os/errors.ts';
import type { Note, NotePlace, Notes } from '../../../ui/dialogs/review/source.ts';
import { followNotes } from './follow-notes.ts';
import type { NoteFile, StoredNote } from './note-file.ts';
import { promptFor } from './note-prompt.ts';

const MAX_NOTES = 500;

export interface NoteRecipient {
  /** As in `StoredNote`. */
  id(): string | undefined;
  /** Whether this is the id of another agent that is here now. Notes for one that has gone pass to whoever is reviewed. */
  isAnother(id: string): boolean;
  queue(prompt: string, requestId: string): Promise<unknown>;
  wasQueued(requestId: string): boolean;
  /** Everything since the base, in which renamed files are looked for. */
  changedFiles(): Promise<ChangedFile[]>;
  /** A restart waits for `work`. */
  uninterrupted<Result>(work: Promise<Result>): Promise<Result>;
}

export class AgentNotes implements Notes {
  private own: { of: NoteFile['notes']; notes: readonly Note[] } | undefined;

  /** `file` gives undefined outside a checkout. */
  constructor(
    private readonly file: () => NoteFile | undefined,
    private readonly recipient: NoteRecipient,
  ) {}

  all(): readonly Note[] {
    const stored = this.file()?.notes;
    if (this.own && this.own.of === stored) return this.own.notes;
    const notes = (stored ?? []).filter(({ recipient }) => !recipient || !this.recipient.isAnother(recipient));
    this.own = { of: stored, notes };
    return notes;
  }

  add(place: NotePlace): Note {
    const note: StoredNote = { ...place, id: randomUUID(), text: '', isDraft: true, recipient: this.recipient.id() };
    this.restore(note);
    return note;
  }

  write(note: Note, text: string, { isDraft }: { isDraft: boolean }): void {
    note.text = text;
    note.isDraft = isDraft || undefined;
    // Another client may have sent or deleted it meanwhile, and what is typed here is still wanted.
    note.sendingId = undefined;
    if (!this.stored().includes(note)) this.replace([...this.stored(), note]);
    if (isDraft) this.openFile().saveSoon();
    else this.save();
  }

  remove(note: Note): void {
    this.replace(this.stored().filter((each) => each !== note));
  }

  restore(note: Note): void {
    if (this.stored().length >= MAX_NOTES) throw new UserError(`a checkout can have ${MAX_NOTES} unsent notes`);
    this.replace([...this.stored().filter((each) => each !== note), note]);
  }

  async follow({ files }: Comparison): Promise<void> {
    const { recipient } = this;
    const file = this.openFile();
    await file.read();
    const isSent = ({ sendingId }: Note): boolean => sendingId !== undefined && recipient.wasQueued(sendingId);
    if (!file.isSending && this.stored().some(isSent)) this.replace(this.stored().filter((note) => !isSent(note)));
    const changedFiles = async (): Promise<ChangedFile[]> => [
      ...files,
      ...(await recipient.changedFiles().catch(() => [])),
    ];
    if (await followNotes(file.root, this.all(), changedFiles)) this.replace([...this.stored()]);
  }

  prompt(): string {
    return promptFor(this.finished());
  }

  async send(): Promise<number> {
    const file = this.openFile();
    const notes = this.finished();
    if (file.isSending || notes.length === 0) throw new UserError('these notes have been sent already');
    file.isSending = true;
    await this.recipient.uninterrupted(this.queue(file, notes)).finally(() => {
      file.isSending = false;
    });
    return notes.length;
  }

  private async queue(file: NoteFile, notes: Note[]): Promise<void> {
    const sendingId = randomUUID();
    const prompt = promptFor(notes);
    for (const note of notes) note.sendingId = sendingId;
    try {
      const fault = await file.save();
      if (fault) throw fault;
      await this.recipient.queue(prompt, sendingId);
      file.notes = this.stored().filter((note) => note.sendingId !== sendingId);
    } finally {
      for (const note of notes) note.sendingId = undefined;
      await file.save();
    }
  }

  private finished(): Note[] {
    return this.all().filter(({ isDraft }) => !isDraft);
  }

  private openFile(): NoteFile {
    const file = this.file();
    if (!file) throw new UserError('there is no checkout to write notes on');
    return file;
  }

  private stored(): readonly StoredNote[] {
    const { notes } = this.openFile();
    if (!notes) throw new UserError('the earlier notes could not be read; R tries again, and says why');
    return notes;
  }

  private replace(notes: readonly StoredNote[]): void {
    this.openFile().notes = notes;
    this.save();
  }

  private save(): void {
    this.recipient.uninterrupted(this.openFile().save());
  }
}
