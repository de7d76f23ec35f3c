import { captureLines } from '../../vt/capture.ts';
import type { Terminal } from '../../vt/terminal.ts';

/** The last `count` lines, or the screen. A full-screen program has no history of its own. */
export function textOf({ terminal }: { terminal: Terminal }, count?: number): string {
  const history = terminal.onAlternateScreen ? 0 : terminal.historySize;
  let start = count === undefined ? 0 : -Math.min(history, count);
  const linesFrom = (): string[] => {
    while (start > -history && terminal.rowAt(start - 1).wrapped) start--;
    const lines = captureLines(terminal, { start, end: terminal.rows - 1, joinWrapped: true });
    return lines
      .map((line) => line.trimEnd())
      .join('\n')
      .replace(/^\n+|(?<!\n)\n+$/g, '')
      .split('\n');
  };
  let lines = linesFrom();
  // Wrapped lines take several rows each.
  while (count !== undefined && lines.length < count && start > -history) {
    start = Math.max(-history, 2 * start);
    lines = linesFrom();
  }
  return lines.slice(count === undefined ? 0 : -count).join('\n');
}
