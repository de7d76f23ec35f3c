import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { MAX_JOURNAL_BYTES } from '../../../src/mux/pane/output-journal.ts';
import { catchUp } from '../../../src/mux/survival/catch-up.ts';
import { CheckpointFiles } from '../../../src/mux/survival/checkpoint-files.ts';
import { MAX_IMAGE_SAVE_BURST_BYTES } from '../../../src/mux/survival/image-files.ts';
import { loadScreen, ScreenCheckpoints } from '../../../src/mux/survival/screen-checkpoints.ts';
import { captureLines } from '../../../src/vt/capture.ts';
import { putInCells } from '../../../src/vt/images/placing.ts';
import {
  inlineFile,
  inTmuxWrapper,
  multipartFile,
  picture,
  placementAt,
  pngOfSize,
  sixel,
} from '../../support/cell-images.ts';
import { terminalAfter } from '../../support/vt.ts';
import { openSession, partsIn, throwawayHome } from './parts.ts';

const MB = 1024 * 1024;
const kitty = (keys: string, payload = '') => `\x1b_Gq=2,${keys};${payload}\x1b\\`;

function inChunks(file: Buffer): string {
  const chunks = file.toString('base64').match(/.{1,4096}/g);
  const middle = chunks.map((chunk, at) => kitty(at === 0 ? 'a=T,f=100,m=1' : 'm=1', chunk));
  return middle.join('') + kitty('m=0');
}

function print({ output }, text: string): void {
  output.receive(Buffer.from(text), Buffer.byteLength(text));
  while (output.slicer.backlog.length > 0) output.slicer.take(output.slicer.backlog, output.slicer.backlog.length);
}

function watched() {
  const home = throwawayHome();
  const parts = partsIn(home);
  const files = new CheckpointFiles(parts.socketPath);
  const failed = (error) => expect.unreachable(String(error));
  let isActive = true;
  const events = { mayWrite: () => isActive, async stateSaved() {}, saving() {}, failed };
  const screens = new ScreenCheckpoints(files, parts.panes, events);
  const { pane, live } = openSession(parts, 'one');
  onTestFinished(() => {
    isActive = false;
  });
  return {
    live,
    screens,
    /** A checkpoint that no restart has asked for. */
    checkpoint() {
      live.replay('');
      screens.noteEdits();
      return screens.commitEdits();
    },
    imageFiles: () => readdirSync(files.folder).flatMap((name) => (name.includes('.image-') ? files.pathOf(name) : [])),
    /** The pane as the next server has it after a crash. */
    next() {
      const losses: string[] = [];
      const later = partsIn(home).panes.create(pane);
      const screen = loadScreen(new CheckpointFiles(parts.socketPath), later, (error) => losses.push(String(error)));
      losses.push(...catchUp(later, screen, { isRestart: false, skipsJournal: false, fileNames: later.files.names() }));
      return { live: later, terminal: later.terminal, losses };
    },
  };
}

const shown = (terminal) => picture(terminal, -terminal.historySize).filter(Boolean);

const EVERY_PROTOCOL = [
  sixel('"1;1;16;32'),
  inlineFile(pngOfSize(24, 16)),
  kitty('a=T,f=100', pngOfSize(32, 16).toString('base64')),
  `${kitty('a=T,f=100,U=1,i=7,c=1,r=1', pngOfSize(8, 16).toString('base64'))}\x1b[38;5;7m\u{10eeee}\u0305\u0305\x1b[m`,
  '',
].join('\r\n');
const EVERY_PICTURE = ['00', '11', '000', '0000', '0'];

describe('images', () => {
  it('come back in history, on both screens and from the journal', async () => {
    const { live, checkpoint, next } = watched();
    print(live, `${EVERY_PROTOCOL}${'\n'.repeat(30)}${EVERY_PROTOCOL.replace('i=7', 'i=8').replace('5;7m', '5;8m')}`);
    print(live, `\x1b[?1049h\x1b[H${sixel('~')}`);
    await checkpoint();
    print(live, `\r\n${inlineFile(pngOfSize(16, 16))}`);
    const later = next();
    expect(picture(later.terminal).slice(0, 3)).toEqual(['0', '00', '']);
    print(later.live, '\x1b[?1049l');
    expect([shown(later.terminal), later.losses]).toEqual([[...EVERY_PICTURE, ...EVERY_PICTURE], []]);
  });

  it('are written once, and their files go when they do', async () => {
    const { live, checkpoint, imageFiles } = watched();
    const identities = () => imageFiles().map((path) => [path, statSync(path).ino, statSync(path).mtimeMs]);
    print(live, `${sixel('~')}\r\n`);
    await checkpoint();
    const before = identities();
    print(live, 'more');
    await checkpoint();
    expect([before.length, identities()]).toEqual([1, before]);
    print(live, '\x1b[Hx');
    await checkpoint();
    expect(imageFiles()).toEqual([]);
  });

  it('lose only the one whose file is damaged', async () => {
    const { live, checkpoint, imageFiles, next } = watched();
    print(live, `a${inlineFile(pngOfSize(8, 16, 5000))}b${sixel('~')}`);
    await checkpoint();
    writeFileSync(
      imageFiles().find((path) => statSync(path).size > 5000),
      'damaged',
    );
    const { terminal, losses } = next();
    expect([shown(terminal), losses]).toEqual([['a b0'], [expect.stringMatching(/image-.* is damaged/)]]);
  });

  it('are blanks in the text that is saved for a reboot', () => {
    const { live } = watched();
    print(live, `${EVERY_PROTOCOL}end`);
    const saved = captureLines(live.terminal, { start: 0, end: 5, escapes: true, joinWrapped: true }).join('\r\n');
    expect(terminalAfter(saved, 80, 6).lines).toEqual(['', '', '', '', '', 'end']);
    expect(saved).toMatch(/^[ -~\r\n\x1b]*$/);
  });

  it('are written newest first within an allowance, and all for a restart', async () => {
    const clock = vi.spyOn(process, 'hrtime').mockReturnValue(process.hrtime());
    onTestFinished(() => clock.mockRestore());
    const { live, screens, checkpoint, imageFiles, next } = watched();
    const affordable = 4;
    const whole = { x: 0, y: 0, width: 1, height: 1 };
    for (let x = 0; x <= affordable; x++) {
      const bytes = new Uint8Array(MAX_IMAGE_SAVE_BURST_BYTES / affordable);
      const image = { format: 'png', width: 1, height: 1, isDeflated: false, bytes } as const;
      live.terminal.state.screen.x = x;
      putInCells(live.terminal.state, { image, crop: whole, cols: 1, rows: 1, target: whole }, { scrolls: false });
    }
    await checkpoint();
    expect(imageFiles()).toHaveLength(affordable);
    const { terminal, losses } = next();
    expect([shown(terminal), losses]).toEqual([[' 0000'], [expect.stringContaining('faster than')]]);
    await screens.flush();
    expect(imageFiles()).toHaveLength(affordable + 1);
  });
});

describe.each([
  ['one sequence', inlineFile],
  ['a tmux wrapper', (file) => inTmuxWrapper(inlineFile(file))],
  ['parts', (file) => multipartFile(file, 50_000)],
  ["kitty's chunks", inChunks],
])('an image that is larger than the journal, half sent in %s,', (_, send) => {
  const file = pngOfSize(8, 16, MAX_JOURNAL_BYTES);
  const input = `${send(file)}\r\nafter`;
  const cut = MAX_JOURNAL_BYTES + MB / 2;

  it('goes on from a checkpoint', async () => {
    const { live, checkpoint, next } = watched();
    print(live, input.slice(0, cut));
    await checkpoint();
    const later = next();
    print(later.live, input.slice(cut));
    expect([shown(later.terminal), later.losses]).toEqual([['0', 'after'], []]);
    expect(file.equals(placementAt(later.terminal).image.bytes)).toBe(true);
  });

  it('is not printed as text if its start was lost', async () => {
    const { live, checkpoint, next } = watched();
    await checkpoint();
    print(live, input.slice(0, cut));
    const later = next();
    print(later.live, input.slice(cut));
    expect(shown(later.terminal)).toEqual([expect.stringContaining('output is missing here'), 'after']);
  });

  it('is not printed as text if a file of it is damaged', async () => {
    const { live, checkpoint, imageFiles, next } = watched();
    print(live, input.slice(0, cut));
    await checkpoint();
    for (const path of imageFiles()) writeFileSync(path, 'damaged');
    const later = next();
    print(later.live, input.slice(cut));
    expect(shown(later.terminal)).toEqual(['after']);
  });
});
