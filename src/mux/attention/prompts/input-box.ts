/** Watches an agent's screen for what it made of a paste and of Enter. No state is ever taken from it. */
import { setTimeout as sleep } from 'node:timers/promises';
import { agentCalled } from '../../../agents/descriptors/detection.ts';
import { endsAtCursor, hasEchoed, type ScreenText, withoutLayout } from '../../../agents/status/paste-echo.ts';
import { captureLines } from '../../../vt/capture.ts';
import { now } from '../../model/clock.ts';
import type { LivePane } from '../../pane/live-pane.ts';
import { textOf } from '../../pane/screen-text.ts';

const MAX_INPUT_BOX_WAIT_MS = 30_000;
const MAX_PASTE_ECHO_MS = 5000;
const POLL_MS = 100;
/** An Enter that has changed nothing by now was dropped, as Gemini and OpenCode drop one while they start. */
const ENTER_EFFECT_MS = 2000;

/**
 * A known agent that draws an input box, as all that ask for focus events do. Such an agent stays `idle` while a menu or a
 * dialog has its keyboard, and there Enter would pick something.
 */
export function hasInputBox({ pane, terminal }: LivePane): boolean {
  const { current, statements } = pane.agent.status;
  return (
    terminal.inputModes.focusEvents && (statements.process !== undefined || agentCalled(current?.app) !== undefined)
  );
}

/** The agent has reported before it takes keys. What is typed now would reach it in one piece, Enter included. */
export function isInputBoxDue({ pane, terminal }: LivePane): boolean {
  const { current } = pane.agent.status;
  if (!current || terminal.inputModes.bracketedPaste || !agentCalled(current.app)?.isIdleBeforeInputBox) return false;
  return now() - current.since < MAX_INPUT_BOX_WAIT_MS;
}

function screenTextOf(live: LivePane): ScreenText {
  const { terminal } = live;
  const rows = captureLines(terminal, { start: 0, end: terminal.cursorY });
  const cursorRow = rows.pop() ?? '';
  return { whole: textOf(live), beforeCursor: rows.join('') + cursorRow.slice(0, terminal.cursorX) };
}

/** To be called before the paste. What it returns resolves to whether the text has appeared in the input box. */
export function watchForEcho(live: LivePane, text: string): () => Promise<boolean> {
  const before = screenTextOf(live);
  return async () => {
    for (let waited = 0; !hasEchoed(text, before, screenTextOf(live)); waited += POLL_MS) {
      if (waited >= MAX_PASTE_ECHO_MS) return false;
      await sleep(POLL_MS);
    }
    // The agent may have read the paste only just now.
    await sleep(POLL_MS);
    return true;
  };
}

/**
 * To be called as Enter is pressed. Resolves to true if `isUnanswered` goes on holding, and the prompt is still in the box:
 * the screen has stayed as it was, or the cursor has stayed at the prompt's end, or it has only gone to the next line. A busy
 * Gemini reads Enter together with the paste, and takes it for a line break.
 */
export async function isEnterDropped(live: LivePane, text: string, isUnanswered: () => boolean): Promise<boolean> {
  const { terminal } = live;
  const { cursorX } = terminal;
  const screen = withoutLayout(textOf(live));
  for (let waited = 0; waited < ENTER_EFFECT_MS; waited += POLL_MS) {
    await sleep(POLL_MS);
    if (!isUnanswered()) return false;
  }
  const after = screenTextOf(live);
  // A hidden cursor that stands still may only be parked there.
  const hasStayed = terminal.view().cursorVisible && terminal.cursorX === cursorX;
  const hasBrokenLine = terminal.cursorX < cursorX;
  return ((hasStayed || hasBrokenLine) && endsAtCursor(text, after)) || withoutLayout(after.whole) === screen;
}
