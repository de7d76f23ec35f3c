/** What shells say about themselves: where they are, and where prompts and commands begin and end. */

import { Buffer } from 'node:buffer';
import type { PromptMark } from '../events.ts';
import { RowMark } from '../grid/row.ts';
import { MAX_STRING_BYTES } from '../limits.ts';
import type { TerminalState } from '../terminal-state.ts';
import { hasControls, splitOnce } from './fields.ts';

const ROW_MARKS: Readonly<Record<PromptMark, number>> = { A: RowMark.Prompt, B: 0, C: RowMark.Output, D: 0 };

/** OSC 133. */
export function markPrompt(state: TerminalState, body: string): void {
  const [mark, status = ''] = body.split(';', 2);
  if (mark !== 'A' && mark !== 'B' && mark !== 'C' && mark !== 'D') return;
  markRow(state, ROW_MARKS[mark]);
  if (mark === 'D' && /^-?\d{1,10}$/.test(status)) state.emit({ type: 'prompt-mark', mark, status: Number(status) });
  else state.emit({ type: 'prompt-mark', mark });
}

export function markRow({ screen }: TerminalState, marks: number): void {
  screen.page.grid.edit(screen.y).marks |= marks;
}

/** OSC 633, VS Code's extension of OSC 133. */
export function runEditorShellCommand(state: TerminalState, body: string): void {
  const escapedPath = /^P;Cwd=(.*)$/s.exec(body)?.[1];
  if (escapedPath === undefined) {
    markPrompt(state, body);
    return;
  }
  const path = escapedPath.replace(/\\(?:\\|x([\da-f]{2}))/gi, (_, hex: string | undefined) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : '\\',
  );
  reportDirectory(state, '', path);
}

/** OSC 7. kitty's own scheme is the same as `file:`, except that its path is not percent-encoded. */
export function reportDirectoryUrl(state: TerminalState, url: string): void {
  const [scheme, location] = splitOnce(url, '://');
  const [host, path] = splitOnce(location, '/');
  if (!location.includes('/')) return;
  if (scheme === 'file') reportDirectory(state, host, `/${decodePercents(path)}`);
  else if (scheme === 'kitty-shell-cwd') reportDirectory(state, host, `/${path}`);
}

export function reportDirectory(state: TerminalState, host: string, path: string): void {
  if (!path.startsWith('/') || path.length > MAX_STRING_BYTES || hasControls(host + path)) return;
  state.emit({ type: 'directory', host, path });
}

/** Unlike `decodeURIComponent`, it lets a bare `%` through, which shells that do not encode will send. */
function decodePercents(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}
