/** Brings a pane from its checkpoint to where the last server had it: the output since, the input not yet taken, its pipe. */
import { PASTE_END } from '../../vt/input/paste-markers.ts';
import { bytesOf, spellSkippedString } from '../../vt/parser/unfinished.ts';
import { readLeftInput, removeLeftInput } from '../pane/input-queue.ts';
import type { LivePane } from '../pane/live-pane.ts';
import type { JournalEntry } from '../pane/output-journal.ts';
import { interruptPaste } from '../pane/pane-paste.ts';
import { PanePipe } from '../pane/pane-pipe.ts';
import type { StoredScreen } from './checkpoint-schema.ts';
import { printNote } from './restore/resuming.ts';

/** Ends any sequence that a gap has cut. */
const CANCEL = '\x18';

/** Returns whether there was a gap. */
function replayJournal(live: LivePane, entries: JournalEntry[]): boolean {
  for (const entry of entries) {
    if (entry.type === 'output') live.output.replayEntry(entry);
    else if (entry.type === 'size') live.terminal.resize(entry.cols, entry.rows);
    else {
      live.replay(CANCEL);
      if (!live.terminal.onAlternateScreen)
        printNote(live, 'output is missing here: the server crashed before it could save it');
      if (entry.endsInString) live.output.replay(bytesOf(spellSkippedString()));
    }
  }
  return entries.some(({ type }) => type === 'gap');
}

/** Returns false if the input had to be dropped, since nothing may be written twice. */
function passOnInput(live: LivePane, screen: StoredScreen | undefined): boolean {
  const left = readLeftInput(live.files);
  const bytes = left?.bytes ?? Buffer.from(screen?.unreadInput ?? '', 'base64');
  if (live.pty && bytes.length > 0 && !left?.isInDoubt) live.pty.inheritInput(bytes);
  else if (left) removeLeftInput(live.files);
  if (!live.pty || !left?.isInDoubt) return true;
  if (live.pane.pastingClientPid !== undefined) interruptPaste(live);
  else if (bytes.includes(Buffer.from(PASTE_END))) live.write(PASTE_END);
  return false;
}

/** `live` has its pty, and `screen` if that could be loaded. `fileNames` are its live files. Returns what was lost, in words for the user. */
export function catchUp(
  live: LivePane,
  screen: StoredScreen | undefined,
  { isRestart, skipsJournal, fileNames }: { isRestart: boolean; skipsJournal: boolean; fileNames: string[] },
): string[] {
  const { pane, terminal, output } = live;
  const entries = output.journal.load(screen?.journalFrom ?? 0, fileNames);
  const unparsed = Buffer.from(screen?.unparsed ?? '', 'base64');
  if (isRestart) output.slicer.take(unparsed, unparsed.length);
  else output.replay(unparsed);
  // Without the screen, the journal's start is missing too, and that loss has been named.
  const kept = skipsJournal ? [] : entries.slice(!screen && entries[0]?.type === 'gap' ? 1 : 0);
  const hasGap = replayJournal(live, kept);
  if (hasGap || (!screen && kept.length < entries.length)) pane.hasLostOutput = true;
  pane.heardUpTo = output.journal.position;
  // The pty may have been resized after the last of this was written.
  live.sizePty();
  if (!screen || (!isRestart && terminal.onAlternateScreen)) live.nudge();

  const losses = hasGap ? [`%${pane.id} lost some output that could not be saved`] : [];
  if (!passOnInput(live, isRestart ? screen : undefined))
    losses.push(`a paste or other input to %${pane.id} was cut short`);
  return losses;
}

export function adoptPipe(live: LivePane, descriptors: number[]): void {
  const directions = live.pane.pipeDirections ?? { getsOutput: true, types: false };
  live.setPipe((listener) => PanePipe.adopt(descriptors, directions, listener));
}
