import { spawnSync } from 'node:child_process';
import { existsSync, statSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { ExitRecord } from '../../../src/mux/pane/exit-record.ts';
import { InputQueue, readLeftInput } from '../../../src/mux/pane/input-queue.ts';
import { LiveFiles } from '../../../src/mux/pane/live-files.ts';
import { MAX_JOURNAL_BYTES, OutputJournal } from '../../../src/mux/pane/output-journal.ts';
import { OutputSlicer } from '../../../src/mux/pane/output-slicer.ts';
import { FolderUpkeep } from '../../../src/mux/survival/folder-upkeep.ts';
import { throwawayHome } from '../survival/parts.ts';

const paneFiles = () => new LiveFiles(join(throwawayHome(), 'live'), 7);

describe('the journal', () => {
  const read = (files: LiveFiles, from = 0) =>
    new OutputJournal(files).load(from, files.names()).map(({ type, bytes, cols, rows }) => {
      return type === 'output' ? String(bytes.subarray(0, 10)) : type === 'size' ? `${cols}x${rows}` : type;
    });

  it('gives what came after a checkpoint, or after the one before if that was never written', () => {
    const files = paneFiles();
    const journal = new OutputJournal(files);
    journal.appendOutput(Buffer.from('one'));
    const from = journal.startSegment();
    journal.appendSize(100, 30);
    journal.appendOutput(Buffer.from('two'));
    expect(read(files)).toEqual(['one', '100x30', 'two']);
    expect(read(files, from)).toEqual(['100x30', 'two']);
    journal.dropBefore(from);
    expect(files.names()).toEqual([`output-${from}`]);
    journal.dispose();
    expect(files.names()).toEqual([]);
  });

  it('goes on in the next server after an entry that was torn', () => {
    const files = paneFiles();
    const first = new OutputJournal(files);
    for (const text of ['whole', 'torn']) first.appendOutput(Buffer.from(text));
    truncateSync(files.pathOf('output-0'), first.position - 2);
    const second = new OutputJournal(files);
    second.load(0, files.names());
    second.appendOutput(Buffer.from('later'));
    expect(read(files)).toEqual(['whole', 'later']);
  });

  it('is bounded, and shows where output is missing', () => {
    const files = paneFiles();
    const journal = new OutputJournal(files);
    for (const letter of 'abcdef') journal.appendOutput(Buffer.alloc(MAX_JOURNAL_BYTES * 0.4, letter));
    expect(statSync(files.pathOf('output-0')).size).toBeLessThanOrEqual(MAX_JOURNAL_BYTES);
    expect(read(files)).toEqual(['aaaaaaaaaa', 'bbbbbbbbbb', 'gap']);
    const from = journal.startSegment();
    journal.appendOutput(Buffer.from('after'));
    expect(read(files).slice(2)).toEqual(['gap', 'after']);
    expect(read(files, from)).toEqual(['after']);
  });
});

describe('queued input', () => {
  it('is in a file for as long as the program has not taken it', () => {
    const files = paneFiles();
    const queue = new InputQueue(files);
    queue.push(Buffer.from('abcd'));
    queue.offer(() => 3);
    queue.push(Buffer.from('ef'));
    expect(readLeftInput(files)).toEqual({ bytes: Buffer.from('def'), isInDoubt: false });
    queue.offer(() => {
      expect(readLeftInput(files).isInDoubt).toBe(true);
      return 3;
    });
    expect(files.names()).toEqual([]);
  });

  it('is still delivered when its file cannot be written, which the next server can tell', () => {
    const files = paneFiles();
    const create = files.create.bind(files);
    vi.spyOn(files, 'create').mockImplementation((name) => create(name === 'input' ? name : 'no/such/folder'));
    const queue = new InputQueue(files);
    queue.push(Buffer.from('abcd'));
    expect(readLeftInput(files).isInDoubt).toBe(true);
    expect(queue.offer((bytes) => bytes.length)).toBe(4);
    expect(readLeftInput(files)).toBeUndefined();
  });
});

describe.each(['/bin/sh', '/bin/bash'].filter(existsSync))('the parent that records an exit, as %s', (shell) => {
  const run = (script: string, environment = {}) => {
    const record = new ExitRecord(paneFiles(), { hook: 'a', resume: 'b' });
    const program = { file: process.execPath, args: ['-e', script], directory: '/', environment };
    const { args } = record.wrap(program);
    const result = spawnSync(shell, args, { env: environment, encoding: 'utf8', detached: true, argv0: 'sh' });
    return { record, ...result };
  };

  it.each([
    ['process.exit(0)', { kind: 'status', status: 0 }],
    ['console.error("Killed"); process.exit(137)', { kind: 'status', status: 137 }],
    ['process.kill(process.pid, "SIGKILL")', { kind: 'signal', signal: 9 }],
    ['process.kill(0, "SIGTERM")', { kind: 'signal', signal: 15 }],
    ['process.kill(0, "SIGINT")', { kind: 'signal', signal: 2 }],
    [
      'process.on("SIGINT", () => process.exit(3)).kill(0, "SIGINT"); setTimeout(() => {}, 9e3)',
      { kind: 'status', status: 3 },
    ],
  ])('knows how %s ended', (script, exit) => {
    expect(run(script).record.exit()).toEqual(exit);
  });

  it('gives the program its own variables and errors, and knows its process id', () => {
    const script = 'console.log(process.pid, process.env["a-b"], process.env.status); console.error("oops")';
    const { record, stdout, stderr } = run(script, { 'a-b': '$(x) y', status: 'mine' });
    expect([stdout, stderr]).toEqual([`${record.programPid()} $(x) y mine\n`, 'oops\n']);
  });
});

it('a pane that takes long to parse gives up the turn, and is read again only when it has caught up', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const seen = [];
  const slicer = new OutputSlicer({
    parse(bytes, start) {
      vi.advanceTimersByTime(3);
      seen.push(String.fromCharCode(bytes[start]));
      return start + 1;
    },
    parsed() {},
    setBehind: (isBehind) => seen.push(isBehind ? 'behind' : 'done'),
  });
  const buffer = Buffer.from('abcde');
  slicer.take(buffer, 5);
  buffer.fill(0);
  expect(seen).toEqual(['a', 'b', 'behind']);
  await new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
  expect(seen.slice(3)).toEqual(['c', 'd', 'behind', 'e', 'done']);
});

it('no file of a checkpoint looks old to a cleaner', async () => {
  const files = paneFiles();
  new OutputJournal(files).appendOutput(Buffer.from('x'));
  const folder = join(files.pathOf('x'), '../..');
  const paths = [join(folder, 'settings'), files.pathOf('output-0')];
  writeFileSync(paths[0], '');
  for (const path of paths) utimesSync(path, 1, 1);
  const upkeep = new FolderUpkeep({ folder, isAnyMissing: async () => false }, () => {});
  await upkeep.touch();
  upkeep.stop();
  expect(paths.filter((path) => Math.min(statSync(path).mtimeMs, statSync(path).atimeMs) <= 1000)).toEqual([]);
});
