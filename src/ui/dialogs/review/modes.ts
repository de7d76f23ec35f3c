/** What can take the keys from the page for a while: typing a search or a note, the list of files, or a text to read. */
import type { Key } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import { TextEditor } from '../../components/text-editor.ts';
import { steppedIndex, Viewport } from '../../components/viewport.ts';
import { CANCEL_KEYS, listStep, matchesQuery } from '../dialog.ts';
import type { FileDiff } from './file-diff.ts';
import type { PlacedItem } from './position.ts';
import type { Reader } from './reader.ts';
import type { Search } from './search.ts';
import type { Note, Notes } from './source.ts';

/** `done` gives the keys back to the page. */
type Handled = 'done' | undefined;

export class SearchMode {
  readonly kind = 'search';
  private readonly origin: PlacedItem;
  readonly editor = new TextEditor();

  constructor(
    private readonly reader: Reader,
    private readonly search: Search,
  ) {
    this.origin = reader.position.cursor;
  }

  key(key: Key): Handled {
    const name = keyName(key);
    const before = this.editor.text;
    if (name === 'Enter') return 'done';
    if (CANCEL_KEYS.includes(name)) this.editor.replace('');
    else this.editor.key(key);
    if (this.editor.text !== before) this.edited();
    return CANCEL_KEYS.includes(name) ? 'done' : undefined;
  }

  edited(): void {
    const { reader, search, origin } = this;
    reader.stopMoving();
    const items = reader.page.sections[origin.section]?.items();
    if (items) reader.position.place({ ...origin, index: Math.min(origin.index, items.length - 1) }, origin.y);
    search.setQuery(this.editor.text);
    search.next(1);
  }
}

/** What is typed is kept in the note at once, as a draft, so that nothing can lose it. */
export class NoteMode {
  readonly kind = 'note';
  readonly editor: TextEditor;
  /** Undefined unless the note had been finished before. */
  readonly finishedText: string | undefined;

  private readonly notes: Notes;

  constructor(
    private readonly reader: Reader,
    readonly note: Note,
  ) {
    this.notes = reader.source.notes;
    this.editor = new TextEditor(note.text, { isMultiline: true });
    this.finishedText = note.isDraft ? undefined : note.text;
    reader.writing = this;
  }

  key(key: Key): Handled {
    const { notes, note, editor, finishedText } = this;
    const name = keyName(key);
    if (CANCEL_KEYS.includes(name)) {
      if (finishedText !== undefined) notes.write(note, finishedText, { isDraft: false });
      return 'done';
    }
    if (editor.key(key)) this.edited();
    else if (name === 'Enter') {
      notes.write(note, editor.text.trim(), { isDraft: false });
      return 'done';
    }
    return undefined;
  }

  edited(): void {
    if (this.editor.text !== this.note.text) this.notes.write(this.note, this.editor.text, { isDraft: true });
  }

  /** An empty note is no note. */
  end(): void {
    const { reader, note } = this;
    reader.writing = undefined;
    if (note.text.trim() !== '') return;
    reader.position.step(-1);
    this.notes.remove(note);
  }
}

export class FilesMode {
  readonly kind = 'files';
  readonly editor = new TextEditor();
  readonly viewport = new Viewport();
  shown: FileDiff[];
  selected: number;

  constructor(private readonly reader: Reader) {
    this.shown = reader.page.diffs;
    this.selected = Math.max(0, this.shown.indexOf(reader.diff as FileDiff));
  }

  key(key: Key): Handled {
    const name = keyName(key);
    const step = listStep(name, this.viewport.pageSize);
    if (CANCEL_KEYS.includes(name)) return 'done';
    if (name === 'Enter') return this.choose(this.selected);
    if (step !== undefined) this.scrollBy(step);
    else if (this.editor.key(key)) this.edited();
    return undefined;
  }

  scrollBy(step: number): void {
    this.selected = steppedIndex(this.selected, step, this.shown.length);
  }

  choose(index: number): Handled {
    const diff = this.shown.at(index);
    if (!diff) return undefined;
    if (this.reader.page.diffs.includes(diff)) this.reader.goToFile(diff);
    return 'done';
  }

  edited(): void {
    this.shown = this.reader.page.diffs.filter(({ file }) => matchesQuery(this.editor.text, file.path));
    this.selected = 0;
  }
}

/** The keys, or the prompt that is about to be sent. */
export class SheetMode {
  readonly kind = 'sheet';
  readonly viewport = new Viewport();

  constructor(
    readonly title: string,
    readonly content: { kind: 'keys'; keys: [string, string][] } | { kind: 'prompt'; text: string; send(): void },
  ) {}

  key(key: Key): Handled {
    const { content, viewport } = this;
    const name = keyName(key);
    const plain = { j: 'Down', k: 'Up', Space: 'NPage', b: 'PPage' }[name as 'j'] ?? name;
    if (name === 'Enter' && content.kind === 'prompt') content.send();
    if ([...CANCEL_KEYS, 'q', 'Enter', '?'].includes(name)) return 'done';
    this.scrollBy(listStep(plain, viewport.pageSize) ?? 0);
    return undefined;
  }

  scrollBy(step: number): void {
    this.viewport.scrollBy(step);
  }
}

export type Mode = SearchMode | NoteMode | FilesMode | SheetMode;
