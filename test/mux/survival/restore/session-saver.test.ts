import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { now } from '../../../../src/mux/model/clock.ts';
import { removeSession } from '../../../../src/mux/model/sessions.ts';
import { endingOf } from '../../../../src/mux/survival/restore/ending.ts';
import { readSaved } from '../../../../src/mux/survival/restore/saved-format.ts';
import { SessionSaver } from '../../../../src/mux/survival/restore/session-saver.ts';
import { monotonicMs } from '../../../../src/os/clock.ts';
import { stateFolder } from '../../../../src/os/folders.ts';
import { openSession, partsIn, throwawayHome } from '../parts.ts';

const KILLED = { kind: 'signal', signal: 15 };
const status = (number) => ({ kind: 'status', status: number });

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'hrtime'] });
  vi.advanceTimersByTime(60_000);
});
afterEach(() => vi.useRealTimers());

function starting({ home = throwawayHome(), startedAt = 1, file = undefined, mayWrite = () => true } = {}) {
  const parts = partsIn(home, { startedAt });
  const path = join(stateFolder(parts.socketPath), 'sessions.json');
  mkdirSync(dirname(path), { recursive: true });
  if (file) writeFileSync(path, file);
  const saver = new SessionSaver(parts, mayWrite);
  const saved = async () => {
    await saver.saveNow();
    return (await readSaved(path)).map(({ name }) => name).sort();
  };
  const lose = ({ pane, session }, exit) => {
    saver.noteLoss(pane, exit);
    removeSession(parts.state, session);
  };
  const [shell, job] = [openSession(parts, 'shell'), openSession(parts, 'job', { command: ['make'] })];
  return { ...parts, home, path, saver, saved, lose, shell, job };
}

async function saving() {
  const parts = starting();
  await parts.saver.begin();
  expect(await parts.saved()).toEqual(['job', 'shell']);
  return parts;
}

describe('the saver', () => {
  it('writes nothing before the config is read, even if the server ends', async () => {
    const { saver, path } = starting();
    await saver.saveNow();
    await saver.end('signal');
    expect(existsSync(path)).toBe(false);
  });

  it('writes nothing while another server may own the file', async () => {
    const { saver, saved } = starting({ mayWrite: () => false });
    await saver.begin();
    expect(await saved()).toEqual([]);
  });

  it('is blocked by a file that it cannot read, until that is set aside', async () => {
    const { saver, saved, path, reporter } = starting({ file: 'junk' });
    await saver.begin();
    await saver.saveNow();
    expect(readFileSync(path, 'utf8')).toBe('junk');
    expect(reporter.faults.all()).toEqual([expect.stringContaining('is not JSON')]);
    expect(readFileSync(await saver.discard(), 'utf8')).toBe('junk');
    expect(await saved()).toEqual(['job', 'shell']);
    expect(reporter.faults.all()).toEqual([]);
  });

  it('still waits for the config if that sets the file aside', async () => {
    const { saver, saved } = starting({ file: 'junk' });
    await saver.discard();
    expect(await saved()).toEqual([]);
    await saver.begin();
    expect(await saved()).toEqual(['job', 'shell']);
  });

  it.each([
    ['signal', ['job', 'shell']],
    ['command', []],
  ])('after an end by a %s keeps %j, whatever happens next', async (cause, kept) => {
    const { saver, saved, state } = await saving();
    await saver.end(cause);
    state.sessions.clear();
    await saver.begin();
    expect(await saved()).toEqual(kept);
  });

  it("keeps an earlier server's sessions when this one is killed on purpose", async () => {
    const { saver, home } = await saving();
    await saver.end('signal');
    const later = starting({ home, startedAt: 2 });
    await later.saver.begin();
    expect(await later.saved()).toEqual(['job', 'job', 'shell', 'shell']);
    await later.saver.end('command');
    expect(await later.saved()).toEqual(['job', 'shell']);
  });
});

describe('a session whose last pane ends', () => {
  it('goes at once if the user typed that', async () => {
    const { saved, lose, shell } = await saving();
    shell.live.lastInputAt = monotonicMs();
    lose(shell, status(0));
    expect(await saved()).toEqual(['job']);
  });

  it.each([false, true])(
    'stays if what was typed gave its agent work, though it said goodbye: %s',
    async (wasAsked) => {
      const { saved, lose, shell } = await saving();
      shell.live.lastInputAt = monotonicMs() - 4000;
      shell.pane.agent.status.departure = { last: { state: 'working' }, since: now(), wasAsked };
      lose(shell, status(0));
      expect(await saved()).toEqual(['job', 'shell']);
    },
  );

  it('stays if an agent there seems to be told to end after another pane was killed', async () => {
    const { saver, saved, lose, shell } = await saving();
    saver.noteLoss(shell.pane, KILLED);
    shell.live.lastInputAt = shell.pane.agent.startedAt = monotonicMs();
    lose(shell, status(0));
    expect(await saved()).toEqual(['job', 'shell']);
  });

  it('otherwise stays for 30 s', async () => {
    const { saved, lose, job } = await saving();
    lose(job, status(0));
    vi.advanceTimersByTime(29_000);
    expect(await saved()).toEqual(['job', 'shell']);
    vi.advanceTimersByTime(1000);
    expect(await saved()).toEqual(['shell']);
  });

  it('stays longer if another then looks killed', async () => {
    const { saved, lose, job, shell } = await saving();
    lose(job, status(0));
    vi.advanceTimersByTime(20_000);
    lose(shell, KILLED);
    vi.advanceTimersByTime(20_000);
    expect(await saved()).toEqual(['job', 'shell']);
  });

  it.each([
    [KILLED, ['job']],
    [status(0), []],
  ])('with %j, and so ends the server, leaves %j', async (exit, kept) => {
    const { saver, saved, lose, job, shell, state } = await saving();
    removeSession(state, shell.session);
    lose(job, exit);
    await saver.end('empty');
    expect(await saved()).toEqual(kept);
  });
});

it.each([
  [[], status(0), 10, 'asked'],
  [[], undefined, 10, 'asked'],
  [[], undefined, 9000, 'unexplained'],
  [[], status(143), 10, 'unexplained'],
  [[], KILLED, 10, 'killed'],
  [['zsh'], status(1), 9000, 'killed'],
  [['make'], status(1), 9000, 'unexplained'],
  [['make'], status(143), 9000, 'killed'],
  [['make'], { kind: 'unknown' }, 9000, 'killed'],
  [[], { kind: 'unknown' }, 100, 'unexplained'],
])('the end of %j with %j, %i ms after a key, is %s', (command, exit, msSinceInput, ending) => {
  expect(endingOf({ launch: { command }, agent: { status: {} } }, exit, msSinceInput)).toBe(ending);
});
