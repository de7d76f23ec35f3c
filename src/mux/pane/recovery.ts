import { captureLines } from '../../vt/capture.ts';
import type { Terminal } from '../../vt/terminal.ts';

const PLAIN_DRAWING = '\x1b7\x1b[r\x1b8\x1b[?7h\x1b[?25h';

/**
 * Gives the screen back to the shell after a program died without tidying up. What is above the cursor on the
 * alternate screen, the program's last words and the shell's prompt, is carried over to the main one.
 */
export function recoverScreen(terminal: Terminal): void {
  terminal.releaseSynchronized();
  if (!terminal.onAlternateScreen) {
    if (!terminal.view().cursorVisible) terminal.write(Buffer.from(PLAIN_DRAWING));
    return;
  }
  const { cursorX, cursorY } = terminal;
  const { kittyFlags } = terminal.inputModes;
  const text = captureLines(terminal, { start: 0, end: cursorY, escapes: true })
    .join('\r\n')
    .replace(/^(\r\n)+/, '');
  terminal.write(
    Buffer.from(`\x1b[?1049l${PLAIN_DRAWING}\x1b[m\r\x1b[J${text}\x1b[${cursorX + 1}G\x1b[=${kittyFlags};1u`),
  );
}
