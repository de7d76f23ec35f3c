/** Types text and keys into a pane on a command's behalf. */
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../../os/errors.ts';
import type { Key } from '../../../vt/input/key.ts';
import { parseKeyName } from '../../../vt/input/key-names.ts';
import type { LivePane } from '../../pane/live-pane.ts';
import { pasteInto } from '../../pane/pane-paste.ts';

const MAX_PROMPT_BYTES = 1024 * 1024;
/** Agents take an Enter that follows a paste closely for part of it. */
const PASTE_PAUSE_MS = 200;
const MAX_PASTE_READ_MS = 10_000;

export function keyNamed(name: string): Key {
  const key = parseKeyName(name);
  if (!key) throw new UserError(`unknown key: ${name}`);
  return key;
}

/** Control characters become their pictures, so that none can act as a key. */
export function typeableText(written: string): string {
  if (Buffer.byteLength(written) > MAX_PROMPT_BYTES) throw new UserError(`the text is over ${MAX_PROMPT_BYTES} bytes`);
  return written
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/\n$/, '')
    .replace(/[^\P{Cc}\n\t]/gu, (control) =>
      control < ' ' ? String.fromCharCode(0x2400 + control.charCodeAt(0)) : '\ufffd',
    );
}

/** As `typeableText`, for a prompt. */
export function promptText(written: string): string {
  const text = typeableText(written);
  if (text.trim() === '') throw new UserError('the prompt is empty');
  return text;
}

/** One of an agent's own commands, such as `/clear` or `!ls`, which may begin no turn. */
export function isAgentCommand(text: string): boolean {
  return /^[/!]/.test(text);
}

export function paste(live: LivePane, text: string): void {
  const sink = pasteInto(live, () => {
    throw new UserError(`pane %${live.pane.id} is not reading its input`);
  });
  sink.write(Buffer.from(text));
  sink.end();
}

/** Resolves once an Enter would be read apart from what was pasted. */
export async function pasteRead(live: LivePane): Promise<void> {
  for (let waited = 0; live.pty?.unreadInputBytes && waited < MAX_PASTE_READ_MS; waited += PASTE_PAUSE_MS)
    await sleep(PASTE_PAUSE_MS);
  await sleep(PASTE_PAUSE_MS);
}
