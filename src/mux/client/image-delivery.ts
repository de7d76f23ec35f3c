/** Saves an image on the machine of the program that is to read it, and pastes its path. */
import { UserError } from '../../os/errors.ts';
import { shellQuoted } from '../../os/shell-text.ts';
import type { Attention } from '../attention/attention.ts';
import { askHost } from '../attention/machines/remote-commands.ts';
import type { Pane } from '../model/state.ts';
import type { Core } from '../pane/core.ts';
import { pasteInto } from '../pane/pane-paste.ts';
import { checkPastedImage, type PastedImages } from '../pane/pasted-images.ts';

export interface DeliveryParts extends Pick<Core, 'state' | 'socketPath' | 'jobs' | 'panes' | 'changes'> {
  readonly attention: Pick<Attention, 'watchOf'>;
  readonly pastedImages: Pick<PastedImages, 'save'>;
}

function sendToHost(parts: DeliveryParts, host: string, image: Buffer, flags: string[]): Promise<string> {
  checkPastedImage(image);
  return askHost(parts, host, ['paste-image', ...flags, '--', '-'], undefined, async () => image);
}

/** Resolves to the path, quoted as a terminal quotes a file that is dropped on it. With no host, the file is here. */
export async function saveImageOn(parts: DeliveryParts, host: string | undefined, image: Buffer): Promise<string> {
  if (host === undefined) return shellQuoted(await parts.pastedImages.save(image));
  const path = await sendToHost(parts, host, image, ['--print']);
  if (!/^\/\P{Cc}+$/u.test(path)) throw new UserError(`${host} did not answer with a path`);
  return shellQuoted(path);
}

export async function pasteImageOnHost(parts: DeliveryParts, host: string, pane: string, image: Buffer): Promise<void> {
  await sendToHost(parts, host, image, ['-t', pane]);
}

function checkTakesInput({ state }: DeliveryParts, pane: Pane): void {
  if (pane.exit || !state.panes.has(pane.id)) throw new UserError(`the program in pane %${pane.id} has ended`);
  if (pane.inputOff) throw new UserError(`input to pane %${pane.id} is turned off`);
}

/** As a paste from the terminal, it ends copy mode and goes to synchronized panes too. */
export async function pasteImageInto(parts: DeliveryParts, pane: Pane, image: Buffer): Promise<void> {
  const { panes, attention, changes } = parts;
  checkTakesInput(parts, pane);
  const path = await saveImageOn(parts, pane.views?.host, image);
  checkTakesInput(parts, pane);
  panes.fitted(pane).copyMode = undefined;
  changes.structureChanged();
  for (const live of panes.inputTargets(pane)) {
    attention.watchOf(live.pane).userTyped();
    const sink = pasteInto(live, () => {
      throw new UserError(`pane %${live.pane.id} is not reading its input`);
    });
    sink.write(Buffer.from(path));
    sink.end();
  }
  changes.agentChanged();
}
