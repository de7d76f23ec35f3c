/**
 * Files as version 0.2.0 saved them, in the formats that it brought. Every later release must open them, so a change of
 * format adds a sample and leaves these as they are. The names of the files are part of each format.
 */
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseEvent } from '../../../src/agents/events/format.ts';
import { readJournals } from '../../../src/git/landing/merge-journal.ts';
import { listedRepositories } from '../../../src/git/landing/pins.ts';
import { isApproved } from '../../../src/git/project-scripts.ts';
import { Checkout, readHistory } from '../../../src/git/snapshots/checkout.ts';
import { recordOf, setupMarkOf } from '../../../src/git/worktree-records.ts';
import { NoteFile } from '../../../src/mux/attention/reviews/note-file.ts';
import { ExitRecord } from '../../../src/mux/pane/exit-record.ts';
import { readLeftInput } from '../../../src/mux/pane/input-queue.ts';
import { CheckpointFiles } from '../../../src/mux/survival/checkpoint-files.ts';
import { InputRecord } from '../../../src/mux/survival/input-record.ts';
import { readSaved } from '../../../src/mux/survival/restore/saved-format.ts';
import { loadScreen } from '../../../src/mux/survival/screen-checkpoints.ts';
import { readStructure } from '../../../src/mux/survival/structure-checkpoint.ts';
import { saveImages } from '../../../src/vt/images/saved.ts';
import { ROOT } from '../../support/qtm.ts';
import { partsIn, throwawayHome } from './parts.ts';

const ALL_SAMPLES = join(ROOT, 'test/fixtures/formats');
const REPOSITORY = '/home/dev/shop';
const WORKTREE = '/home/dev/shop.worktrees/fix';

const sample = (path: string) => join(ALL_SAMPLES, '2', path);
const jsonIn = (path: string) => JSON.parse(readFileSync(sample(path), 'utf8'));

function rethrow(error: unknown): never {
  throw error;
}

it('no sample names a folder outside a made-up home', () => {
  const files = readdirSync(ALL_SAMPLES, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const text = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')).join('\n');
  const folders = new Set(text.match(/(?<![\w.])\/(home|Users|root|tmp|work|var|opt)\/[\w.-]+/g));
  expect([...folders].sort()).toEqual(['/home/dev', '/home/user']);
});

describe("in the user's state folder, the sample of", () => {
  const copySamples = () => cpSync(sample('state'), join(throwawayHome(), 'state/qtm'), { recursive: true });

  it("a worktree's record is found by its path, with its unfinished set-up", async () => {
    copySamples();
    expect(await recordOf(WORKTREE)).toEqual({
      path: WORKTREE,
      repository: REPOSITORY,
      branch: 'fix',
      base: 'main',
      start: '6ca47b2c542ef39d7836cb7f6aea319734b898ee',
      port: 23940,
      createdAt: 1798570222194,
    });
    expect(existsSync(setupMarkOf(WORKTREE))).toBe(true);
  });

  it('an approval holds for that script in that repository alone', async () => {
    copySamples();
    const script = { name: 'setup', repository: REPOSITORY, content: Buffer.from('#!/bin/sh\nnpm ci\n') };
    expect(await isApproved(script)).toBe(true);
    expect(await isApproved({ ...script, repository: '/home/dev/other' })).toBe(false);
  });

  it('a repository with kept worktrees is listed', async () => {
    copySamples();
    expect(await listedRepositories()).toEqual([`${REPOSITORY}/.git`]);
  });
});

describe("in a server's state folder, the sample of", () => {
  it('snapshots has its turn, its rewind and what was left out', async () => {
    const history = await readHistory(sample('snapshots'));
    expect(history).toMatchObject(jsonIn('snapshots/history.json'));
    const checkout = new Checkout({ generation: 0 }, sample('snapshots'), history, undefined);
    expect([...(await checkout.unsavedIn(history.turns[0].end))]).toEqual([['vendor/', 'repository']]);
  });

  it('review notes is found by its checkout, and read whole', async () => {
    const [name] = readdirSync(sample('notes'));
    const notes = await new NoteFile(sample('notes'), WORKTREE, rethrow).read();
    expect(notes.map(({ text }) => text)).toEqual(['Use cents here.\nRound once.', 'Keep this']);
    expect(notes).toMatchObject(jsonIn(`notes/${name}`).notes);
  });

  it("a merge's journal is read whole", async () => {
    const journals = await readJournals({ mergesFolder: sample('merges') });
    expect(journals).toMatchObject([jsonIn('merges/20270104-153012-9f3c/merge.json')]);
  });

  it.each(['sessions.json', 'sessions-with-result.json'])('%s is read whole', async (name) => {
    expect(await readSaved(sample(name))).toMatchObject(jsonIn(name).sessions);
  });

  it('the event log is read whole', () => {
    const lines = readFileSync(sample('events.jsonl'), 'utf8').trimEnd().split('\n');
    expect(lines.map(parseEvent)).toMatchObject(lines.map((line) => JSON.parse(line)));
  });
});

describe('the sample of a checkpoint with images', () => {
  function opened() {
    const parts = partsIn(throwawayHome());
    const files = new CheckpointFiles(parts.socketPath);
    mkdirSync(dirname(files.folder), { mode: 0o700 });
    cpSync(sample('checkpoint-with-images'), files.folder, { recursive: true });
    cpSync(files.liveFolder, join(dirname(parts.socketPath), 'live'), { recursive: true });
    const { state } = readStructure(files, rethrow);
    const [pictures, agent] = [...state.panes.values()].map((pane) => parts.panes.create(pane));
    return { ...parts, pictures, agent, screen: loadScreen(files, pictures, rethrow) };
  }

  it('has a kitty image, a sixel, and an image that is half sent', () => {
    const { outline, images } = saveImages(opened().pictures.terminal.state);
    expect(outline).toMatchObject({
      images: [
        { format: 'rgb', width: 2, height: 1, id: 7 },
        { format: 'sixel', width: 4, height: 6 },
      ],
      placements: [{ cols: 4, rows: 2 }, { kind: 'cells' }],
      main: [{ y: 1 }, { y: 2 }, { y: 3 }],
      upload: { command: { id: 8 } },
    });
    expect([...images[0].bytes]).toEqual([255, 0, 0, 0, 0, 255]);
  });

  it("has an agent's kept result, its task and its exit status", () => {
    const { pane, files } = opened().agent;
    expect(pane.agent).toMatchObject({
      isKept: true,
      exchange: { task: 'run npm test', reply: 'finished run npm test' },
    });
    const record = new ExitRecord(files, pane.secrets);
    expect([record.programPid(), record.exit()]).toEqual([12837, { kind: 'status', status: 3 }]);
  });

  it('has the output and the input that came after it', () => {
    const { pictures, screen, socketPath } = opened();
    expect(pictures.output.journal.load(screen.journalFrom, pictures.files.names())).toMatchObject([
      { type: 'output', bytes: Buffer.from('later\r\n') },
      { type: 'size', cols: 100, rows: 30 },
      { type: 'gap', endsInString: true },
    ]);
    expect(readLeftInput(pictures.files)).toEqual({ bytes: Buffer.from('not taken'), isInDoubt: false });
    expect(InputRecord.all(socketPath).map((record) => record.read())).toMatchObject([
      { clientPid: 4200, byteCount: 12, eventsBegun: 2, held: '\x1b[' },
    ]);
  });
});
