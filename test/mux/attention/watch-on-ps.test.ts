/** Where the process table comes from `ps`, it is slow and dear. The state must be the same, from few readings. */
import { describe, expect, it, vi } from 'vitest';
import { now } from '../../../src/mux/model/clock.ts';
import { SHELL, watchedPane } from './fake-pane.ts';

const pass = (milliseconds: number) => vi.advanceTimersByTimeAsync(milliseconds);

describe('on ps', () => {
  it('reports wait for the table in their order, and are credited to a process that has only just started', async () => {
    const { processes, report, states, pane } = watchedPane({ usesPs: true });
    processes.start(200, 'codex');
    for (const state of ['working', 'blocked', 'done']) report(state);
    const afterReports = now();
    expect(states).toEqual([]);
    await pass(500);
    expect(pane.agent.status.current.since).toBeLessThan(afterReports);
    expect([states, pane.agent.status.current.speaker.pid]).toEqual([['working', 'waiting', 'done'], 200]);
  });

  it("a spinner's reports take effect at once, and its frames cause few readings", async () => {
    const { processes, report, watch, runs, states } = watchedPane({ usesPs: true });
    const spin = async (frames: number) => {
      for (let frame = 0; frame < frames; frame++) {
        report('working', 'codex');
        watch.review();
        await pass(100);
      }
    };
    processes.start(200, 'codex');
    await spin(200);
    runs.length = 0;
    await spin(300);
    expect(runs.length).toBeLessThanOrEqual(11);
    report('blocked', 'codex');
    expect(states.at(-1)).toBe('waiting');
  });

  it('an idle agent causes none', async () => {
    const { processes, report, watch, runs } = watchedPane({ usesPs: true });
    processes.start(200, 'codex');
    report('idle', 'codex');
    watch.review();
    await pass(5000);
    runs.length = 0;
    await pass(60_000);
    expect(runs).toEqual([]);
  });

  it('a report after the foreground has changed is not credited to the job before', async () => {
    const { processes, report, pane } = watchedPane({ usesPs: true });
    processes.start(200, 'codex');
    report('idle');
    await pass(20_000);
    processes.suspend(200);
    processes.start(300, 'wren');
    report('working');
    await pass(500);
    expect(pane.agent.status.current).toMatchObject({ state: 'working', speaker: { pid: 300 } });
  });

  it('an agent that ends while ps runs is not brought back by that reading', async () => {
    const { processes, report, print, watch, states } = watchedPane({ usesPs: true });
    processes.start(200, 'sh wrapper');
    processes.start(201, 'codex', { parent: 200, group: 200 });
    report('working', 'codex');
    await pass(5000);
    watch.review();
    await pass(1500);
    watch.readings.now();
    watch.review();
    await pass(5);
    processes.end(201);
    print('killed');
    await pass(5000);
    expect(states).toEqual(['working', 'error']);
  });

  it.each([
    ['has gone', (processes) => processes.end(200)],
    ['is a zombie', (processes) => processes.start(200, 'codex', { state: 'zombie' })],
  ])("the shell gets its modes back if the agent %s at a reading from before the shell's prompt", async (_, end) => {
    const { processes, report, print, watch, terminal } = watchedPane({ usesPs: true });
    processes.start(200, 'codex');
    print('\x1b[?1049h\x1b[?1003h');
    report('working');
    await pass(300);
    end(processes);
    processes.foregrounds.set('outer', 200);
    watch.review();
    await pass(1000);
    if (processes.exists(200)) processes.end(200);
    processes.foregrounds.set('outer', SHELL);
    print('$ ');
    watch.review();
    await pass(1000);
    expect([terminal.onAlternateScreen, terminal.inputModes.mouseTracking]).toEqual([false, 'off']);
  });

  it("what is held when the pane's program ends is still its result", () => {
    const { processes, report, watch, states } = watchedPane({ usesPs: true });
    processes.start(200, 'codex');
    report('working');
    report('done');
    watch.paneEnded({ kind: 'status', status: 0 });
    expect(states).toEqual(['working', 'done']);
  });

  it('what is held does not count as heard, so that the next server would hear it after a crash', async () => {
    const { processes, report, pane } = watchedPane({ usesPs: true });
    processes.start(200, 'codex');
    pane.heardUpTo = 40;
    report('working');
    expect(pane.heardUpTo).toBeUndefined();
    await pass(500);
    expect(pane.heardUpTo).toBe(40);
  });
});
