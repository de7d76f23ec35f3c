/** A pane with a real emulator and a made-up table of processes, watched as the server would watch it. */
import { onTestFinished, vi } from 'vitest';
import { AgentWatch } from '../../../src/mux/attention/watch/agent-watch.ts';
import { createPaneAgent } from '../../../src/mux/model/pane-agent.ts';
import { Foreground } from '../../../src/mux/pane/foreground.ts';
import { PsTable } from '../../../src/os/process-table/ps.ts';
import { treeOf } from '../../../src/os/process-table/table.ts';
import { parseKeyName } from '../../../src/vt/input/key-names.ts';
import { Terminal } from '../../../src/vt/terminal.ts';

export const SHELL = 100;
/** Longer than any of the watch's own delays. */
const SETTLING_MS = 4000;
const PS_MS = 80;

export class FakeProcesses {
  readonly isLive = true;
  readonly readAt = Number.POSITIVE_INFINITY;
  private readonly byPid = new Map();
  /** For each terminal, the process group in its foreground. */
  readonly foregrounds = new Map([['outer', SHELL]]);

  constructor() {
    this.start(SHELL, 'bash', { parent: 1 });
  }

  /** Unless it is given a `group`, it leads a job that takes its terminal's foreground. */
  start(pid: number, line: string, more = {}) {
    const { parent = SHELL, group = pid, terminal = 'outer', isBackground = false, ...rest } = more;
    const usual = { state: 'running', startedAt: pid, childUsage: 0, hasWritten: true, input: '/dev/pts/1' };
    const words = line.split(' ');
    this.byPid.set(pid, { ...usual, pid, parent, group, terminal, words, name: words[0], program: words[0], ...rest });
    if (group === pid && !isBackground) this.foregrounds.set(terminal, pid);
  }

  /** Its parent collects it, and gets the terminal back if that was the whole job. */
  end(pid: number) {
    const { parent, group, terminal } = this.byPid.get(pid);
    this.byPid.delete(pid);
    this.byPid.get(parent).childUsage++;
    if (!this.exists(-group) && this.foregrounds.get(terminal) === group)
      this.foregrounds.set(terminal, this.byPid.get(parent).group);
  }

  suspend(pid: number) {
    this.byPid.get(pid).state = 'stopped';
    this.foregrounds.set('outer', SHELL);
  }

  exists = (pid) => (pid > 0 ? this.byPid.has(pid) : [...this.byPid.values()].some(({ group }) => group === -pid));
  info = (pid) => {
    const process = this.byPid.get(pid);
    return process && { ...process, foreground: this.foregrounds.get(process.terminal) };
  };
  children = (parent) =>
    [...this.byPid.values()].filter((each) => each.parent === parent).map(({ pid }) => this.info(pid));
  refresh = ({ ask } = {}) => void ask?.();
  hasWritten = (pid) => this.byPid.get(pid)?.hasWritten;
  standardInput = (pid) => this.byPid.get(pid)?.input;
  hasSocket = (pid) => this.byPid.get(pid)?.hasSocket === true;
}

/** The same processes through the real table for `ps`. Each run of `ps` shows them as they were when it began. */
function throughPs(processes: FakeProcesses, runs: string[]) {
  const line = ({ pid, parent, group, terminal, foreground, state, name, words }) =>
    `${pid} ${parent} ${group} ${terminal} ${foreground} ${{ running: 'S', stopped: 'T', zombie: 'Z' }[state]} ${name} ` +
    `Tue Dec  1 06:01:16 2026 ${words.join(' ')}\n`;
  const table = new PsTable((program) => {
    const text = treeOf(processes, SHELL, () => false)
      .map(line)
      .join('');
    runs.push(program);
    return new Promise((resolve) => setTimeout(resolve, PS_MS, text));
  });
  return Object.assign(table, { exists: processes.exists });
}

export function watchedPane({ usesPs = false } = {}) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const processes = new FakeProcesses();
  const pane = { id: 0, pid: SHELL, agent: createPaneAgent() };
  const terminal = new Terminal({
    cols: 40,
    rows: 10,
    historyLimit: 0,
    version: '0',
    listener: (event) => watch.hear(event),
  });
  const [states, endings, keys] = [[], [], []];
  const sendKeys = (pressed) => {
    keys.push(...pressed);
    watch.keysSent(pressed);
  };
  const runs = [];
  const table = usesPs ? throughPs(processes, runs) : processes;
  const pty = { foregroundName: () => processes.info(processes.foregrounds.get('outer'))?.name };
  const live = { pane, terminal, pty, lastOutputAt: 0, sendKeys, output: { flushReplies: () => {} } };
  live.foreground = new Foreground(live, () => {}, table);
  const watch = new AgentWatch(live, table, {
    isWatched: () => false,
    statusChanged(before) {
      if (before?.state !== pane.agent.status.current?.state) states.push(pane.agent.status.current?.state);
    },
    agentEnded: (how) => endings.push(how),
    guard: (work) => work(),
    ...Object.fromEntries(['inputChanged', 'keySent', 'screenChanged'].map((name) => [name, () => {}])),
  });
  onTestFinished(() => watch.dispose());
  const print = (text: string) => {
    watch.beforeOutput();
    terminal.write(Buffer.from(text));
  };
  return {
    processes,
    pane,
    terminal,
    watch,
    /** Every state that the pane has shown, how each agent ended, and every key that was sent. */
    states,
    endings,
    keys,
    /** Each helper program that has been started. */
    runs,
    print,
    report: (state: string, app?: string) => print(`\x1b]7501;state=${state}${app ? `:app=${app}` : ''}\x07`),
    press: (...names: string[]) => sendKeys(names.map(parseKeyName)),
    /** Lets time pass, with the review that follows output, and gives the state. */
    settle() {
      watch.review();
      vi.advanceTimersByTime(SETTLING_MS);
      watch.review();
      return pane.agent.status.current?.state;
    },
  };
}
