/** The one place where a client's clipboard is read: through its terminal, or else through the system's program. */
import { readImageWithProgram } from '../../os/clipboard-images.ts';
import { describeError, UserError } from '../../os/errors.ts';
import type { Viewer } from '../model/viewers.ts';
import type { Core } from '../pane/core.ts';
import type { ClientView } from './client-view.ts';
import { type OuterTerminal, REPLY_WAIT_MS, type SequenceOutput } from './outer-terminal.ts';
import { TerminalClipboard } from './terminal-clipboard.ts';

export const ONLY_BY_KEY = 'only a key that you press can read the clipboard';
const PROGRESS_NOTICE = "pasting the clipboard's image…";
const FAILURE_NOTICE_MS = 10_000;

interface ImagePasteClient
  extends Pick<ClientView, 'connection' | 'hasLeft' | 'readOnly' | 'message'>,
    Pick<Viewer, 'showMessage'> {
  readonly screen: Pick<SequenceOutput, 'sendNow'>;
  readonly outer: Pick<OuterTerminal, 'takesStrings'>;
  readonly input: { readonly keyRouter: { readonly isInTypedKey: boolean } };
  clearMessage(): void;
  updateResumption(): void;
}

export class ImagePaste {
  readonly terminal = new TerminalClipboard((sequence) => this.client.screen.sendNow(sequence));
  private terminalRead: Promise<unknown> | undefined;
  /** From the key until the path is pasted. A restart waits for it, and the next server reports one that was cut short. */
  isUnderWay = false;

  constructor(
    private readonly parts: Pick<Core, 'jobs' | 'lifecycle'>,
    private readonly client: ImagePasteClient,
  ) {}

  /** Works only while a key from the client's own terminal is being handled. Any failure is shown to the user. */
  start(deliver: (image: Buffer) => Promise<void>): void {
    const { client } = this;
    if (!client.input.keyRouter.isInTypedKey) this.showFailure(ONLY_BY_KEY);
    else if (client.readOnly) this.showFailure('client is read-only');
    else if (this.isUnderWay) client.showMessage('the last image is still on its way', { isError: true });
    else void this.parts.lifecycle.uninterrupted(this.readAndDeliver(deliver));
  }

  /** For a client whose last server went in the middle of a paste. */
  reportInterruption(): void {
    this.showFailure('the server restarted before the image had come');
  }

  /** For a client that leaves. The rest of an answer would be typed at the shell, so `work` waits while more comes. */
  afterAnswer(work: () => void): void {
    this.terminal.limitSilence(REPLY_WAIT_MS);
    if (this.terminalRead) this.terminalRead.then(work, work);
    else work();
  }

  private async readAndDeliver(deliver: (image: Buffer) => Promise<void>): Promise<void> {
    const { client } = this;
    const { jobs } = this.parts;
    this.setUnderWay(true);
    client.showMessage(PROGRESS_NOTICE, { durationMs: 0 });
    try {
      const fromTerminal = await this.readFromTerminal();
      if (client.hasLeft) throw new UserError('the client has left');
      const { environment } = client.connection.request;
      await deliver(fromTerminal ?? (await readImageWithProgram(environment, jobs.spawn.bind(jobs))));
      if (client.message?.text === PROGRESS_NOTICE) client.clearMessage();
    } catch (error) {
      this.showFailure(describeError(error));
    } finally {
      this.setUnderWay(false);
    }
  }

  private setUnderWay(isUnderWay: boolean): void {
    this.isUnderWay = isUnderWay;
    this.client.updateResumption();
  }

  private async readFromTerminal(): Promise<Buffer | undefined> {
    if (!this.client.outer.takesStrings) return undefined;
    const read = this.terminal.readImage();
    this.terminalRead = read;
    return read.finally(() => {
      this.terminalRead = undefined;
    });
  }

  private showFailure(reason: string): void {
    const { client } = this;
    if (!client.hasLeft) client.showMessage(`not pasted: ${reason}`, { isError: true, durationMs: FAILURE_NOTICE_MS });
  }
}
