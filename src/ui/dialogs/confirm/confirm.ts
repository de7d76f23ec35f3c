import type { Key } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import type { Dialog, DialogHost, Outcome } from '../dialog.ts';

/** Any key but the one for yes means no. */
export class ConfirmDialog implements Dialog {
  constructor(
    private readonly question: string,
    private readonly yesKeys: string[],
    private readonly answer: (yes: boolean) => void,
  ) {}

  props(): { question: string } {
    return { question: this.question };
  }

  key(key: Key): Outcome {
    return () => this.answer(this.yesKeys.includes(keyName(key)));
  }

  cancel(): void {
    this.answer(false);
  }
}

export function confirmed(host: Pick<DialogHost, 'open'>, question: string): Promise<boolean> {
  return new Promise((resolve) => host.open(new ConfirmDialog(`${question} (y/n)`, ['y'], resolve)));
}
