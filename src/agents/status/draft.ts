/**
 * Follows whether an agent's input box holds text that has not been submitted, from what was sent to it. A prompt that
 * qtm pastes there would be joined to that text. So wherever a key may have left some, this says that it has.
 */

/** What a key or a paste can do to the box. */
export type Edit =
  | { type: 'text'; text: string }
  /** It may add any text: a paste, a completion, or a line from the history. */
  | { type: 'unknown-text' }
  /** It adds a line in some agents, and submits in others. */
  | { type: 'maybe-submit' }
  | { type: 'submit' }
  | { type: 'clear' }
  | { type: 'backspace' }
  | { type: 'erase-to-start' }
  /** It moves the cursor, after which erasing cannot be counted. */
  | { type: 'move' }
  | { type: 'none' };

const KEYS: [Edit, string][] = [
  [{ type: 'submit' }, 'Enter KPEnter C-m'],
  [{ type: 'maybe-submit' }, 'Tab M-Enter C-Enter'],
  [{ type: 'clear' }, 'C-c'],
  [{ type: 'backspace' }, 'BSpace C-h'],
  [{ type: 'erase-to-start' }, 'C-u'],
  // A new line, the history, an editor, the clipboard, and undoing.
  [{ type: 'unknown-text' }, 'S-Enter C-j Up C-p C-r C-g C-v M-v C-y M-y C-_ C-- M-Up S-Insert'],
  [{ type: 'move' }, 'Left Home C-a C-b M-b C-Left M-Left S-Left'],
];
const EDITS = new Map(KEYS.flatMap(([edit, names]) => names.split(' ').map((name): [string, Edit] => [name, edit])));

/** `name` is tmux's, and `text` is what the key types. */
export function editOfKey(name: string, text: string | undefined): Edit {
  return EDITS.get(name) ?? (text === undefined ? { type: 'none' } : { type: 'text', text });
}

export class Draft {
  /** In characters, while all of it was typed on one line with the cursor at its end. */
  private length: number | undefined;
  /** Enter adds a line after a backslash, and picks a file after `@`. Nothing of the text itself is kept. */
  private ending: 'plain' | 'backslash' | 'mention' = 'plain';
  /** The last key may have submitted it, which a turn that begins now would show. */
  private mayBeSubmitted = false;

  constructor(exists: boolean) {
    this.length = exists ? undefined : 0;
  }

  get exists(): boolean {
    return this.length !== 0;
  }

  apply(edit: Edit): void {
    if (edit.type !== 'none') this.mayBeSubmitted = false;
    switch (edit.type) {
      case 'text':
        for (const character of edit.text) this.add(character);
        return;
      case 'backspace':
        if (this.length) this.length--;
        if (this.length === 0 || this.ending === 'backslash') this.ending = 'plain';
        return;
      case 'erase-to-start':
        if (this.length) this.empty();
        return;
      case 'move':
        if (this.exists) this.length = undefined;
        return;
      case 'submit':
        if (this.ending === 'plain') this.empty();
        else this.loseCount({ mayBeSubmitted: this.ending === 'mention' });
        return;
      case 'maybe-submit':
        this.loseCount({ mayBeSubmitted: true });
        return;
      case 'unknown-text':
        this.loseCount({ mayBeSubmitted: false });
        return;
      case 'clear':
        this.empty();
    }
  }

  /** A turn began just after the last key. A turn that the agent starts by itself leaves the box as it is. */
  turnFollowedKey(): void {
    if (this.mayBeSubmitted) this.empty();
  }

  private add(character: string): void {
    if (this.length !== undefined) this.length++;
    if (character === '\\') this.ending = 'backslash';
    else if (character === '@') this.ending = 'mention';
    else if (character === ' ' || this.ending === 'backslash') this.ending = 'plain';
  }

  private empty(): void {
    this.length = 0;
    this.ending = 'plain';
    this.mayBeSubmitted = false;
  }

  private loseCount({ mayBeSubmitted }: { mayBeSubmitted: boolean }): void {
    this.length = undefined;
    this.ending = 'plain';
    this.mayBeSubmitted = mayBeSubmitted;
  }
}
