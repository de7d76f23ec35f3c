/** Every key and command, searchable; Enter runs the one chosen. */
import type { Key } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import type { Mouse } from '../../../vt/input/mouse.ts';
import type { ClickTarget } from '../../click-target.ts';
import { type EditedText, TextEditor } from '../../components/text-editor.ts';
import { steppedIndex, Viewport } from '../../components/viewport.ts';
import { CANCEL_KEYS, type Dialog, isLeftClick, listStep, matchesQuery, type Outcome, wheelStep } from '../dialog.ts';

export interface HelpEntry {
  section: string;
  keys: string;
  note: string;
  /** What it runs. This is searched, but not shown. */
  command: string;
  run(): void;
}

export interface HelpProps {
  prefix: string;
  query: EditedText;
  entries: HelpEntry[];
  selected: number;
  viewport: Viewport;
}

export class HelpDialog implements Dialog {
  readonly allowsPrefix = true;
  private readonly query = new TextEditor();
  private readonly viewport = new Viewport();
  private selected = 0;

  constructor(
    private readonly entries: HelpEntry[],
    private readonly prefix: string,
  ) {}

  props(): HelpProps {
    const { prefix, selected, viewport } = this;
    return { prefix, query: this.query.value, entries: this.matches(), selected, viewport };
  }

  key(key: Key): Outcome {
    const name = keyName(key);
    if (CANCEL_KEYS.includes(name)) return 'close';
    if (name === 'Enter') return this.matches().at(this.selected)?.run;
    const step = listStep(name, this.viewport.pageSize);
    if (step !== undefined) this.move(step);
    else {
      this.query.key(key);
      this.selected = 0;
    }
    return undefined;
  }

  mouse(mouse: Mouse, target: ClickTarget | undefined): Outcome {
    this.move(wheelStep(mouse));
    return isLeftClick(mouse) && target?.kind === 'row' ? this.matches().at(target.index)?.run : undefined;
  }

  paste(text: string): void {
    this.query.insert(text);
    this.selected = 0;
  }

  private move(step: number): void {
    this.selected = steppedIndex(this.selected, step, this.matches().length);
  }

  private matches(): HelpEntry[] {
    return this.entries.filter(({ keys, note, command }) =>
      matchesQuery(this.query.text, `${keys} ${note} ${command}`),
    );
  }
}
