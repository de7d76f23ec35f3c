/** Puts text on a client's clipboard: through its terminal and, unless that is known to work, through the system's program. */
import { copyWithProgram, type Selection } from '../../os/clipboard-programs.ts';
import { describeError } from '../../os/errors.ts';
import { clipboardSequence, clipboardSupportOf } from '../../ui/render/outer/clipboard.ts';
import type { Viewer } from '../model/viewers.ts';
import type { Core } from '../pane/core.ts';
import type { ClientView } from './client-view.ts';
import type { OuterTerminal, SequenceOutput } from './outer-terminal.ts';

interface ClipboardClient extends Pick<ClientView, 'connection' | 'control' | 'hasLeft'>, Pick<Viewer, 'showMessage'> {
  readonly screen: SequenceOutput;
  readonly outer: Pick<OuterTerminal, 'capabilities' | 'takesStrings'>;
}

export interface CopyOptions {
  /** The selection letters of OSC 52. */
  letters?: string;
  /** A command of the user's gets the text too, and takes the place of the system's program. */
  isPiped?: boolean;
}

export class ClientClipboard {
  /** One program runs at a time, so that the last copy wins. Only the latest text for each selection waits. */
  private readonly waiting = new Map<Selection, Uint8Array>();
  private isCopying = false;

  constructor(
    private readonly parts: Pick<Core, 'jobs'>,
    private readonly client: ClipboardClient,
  ) {}

  copy(data: Uint8Array, { letters = 'c', isPiped = false }: CopyOptions = {}): void {
    const { screen, outer, control } = this.client;
    if (control) return;
    if (outer.takesStrings) screen.announce(`clipboard ${letters}`, clipboardSequence(data, letters));
    if (isPiped || this.support() === 'present') return;
    if (/[cs]/.test(letters)) this.waiting.set('clipboard', data);
    if (letters.includes('p')) this.waiting.set('primary', data);
    if (!this.isCopying) void this.copyWaiting();
  }

  private support(): ReturnType<typeof clipboardSupportOf> {
    return clipboardSupportOf(this.client.outer.capabilities, this.client.connection.request.environment);
  }

  private async copyWaiting(): Promise<void> {
    const { client } = this;
    const { jobs } = this.parts;
    this.isCopying = true;
    // A map's iterator also visits what is added meanwhile.
    for (const [selection, data] of this.waiting) {
      this.waiting.delete(selection);
      const { environment } = client.connection.request;
      const result = await copyWithProgram(data, selection, environment, jobs.spawn.bind(jobs)).catch((error) => ({
        isCopied: false,
        reason: describeError(error),
      }));
      // Any other terminal may well have taken the OSC 52.
      if (result.isCopied || selection !== 'clipboard' || this.support() !== 'missing' || client.hasLeft) continue;
      client.showMessage(`not on the clipboard: ${result.reason}; set copy-command`, { isError: true });
    }
    this.isCopying = false;
  }
}
