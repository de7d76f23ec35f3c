/** Starts a multiplexer, or none, in a pty whose other end reads as fast as it can and draws nothing. */
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Pty } from '../../src/mux/pane/pty.ts';

export const COLS = 200;
export const ROWS = 50;
export const QTM = fileURLToPath(new URL('../../bin/qtm', import.meta.url));
const GIVE_UP_MS = 120_000;

export interface Subject {
  name: string;
  /** What prints its version; the subject is skipped if that fails. */
  version: string[];
  /** The command line that shows each script in a pane, side by side, with the first one active. */
  launch(home: string, scripts: string[]): string[] | undefined;
  /** The start of a command line that takes tmux's commands. */
  control?(home: string): string[];
  stop?(home: string): string[];
  /** Variables to add for it. */
  env?: Record<string, string>;
  /** What its terminal answers to queries that end with DA1. */
  answer?(queries: string): string;
}

function likeTmux(name: string, program: string[]): Subject {
  const control = (home: string) => [...program, '-u', '-S', join(home, 'socket'), '-f', join(home, 'config')];
  return {
    name,
    version: [...program, '-V'],
    control,
    stop: (home) => [...control(home), 'kill-server'],
    launch(home, [first, ...others]) {
      writeFileSync(join(home, 'config'), 'set -g history-limit 10000\n');
      return [...control(home), 'new', first, ...others.flatMap((script) => [';', 'splitw', '-dh', script])];
    },
  };
}

const zellij = process.env.QTM_BENCH_ZELLIJ ?? 'zellij';
const baseline = process.env.QTM_BENCH_BASELINE;

export const SUBJECTS: Subject[] = [
  {
    name: 'bare pty',
    version: ['true'],
    launch: (_, scripts) => (scripts.length === 1 ? ['sh', '-c', scripts[0]] : undefined),
  },
  likeTmux('tmux', [process.env.QTM_BENCH_TMUX ?? 'tmux']),
  {
    name: 'zellij',
    version: [zellij, '--version'],
    stop: () => [zellij, 'kill-session', 'bench'],
    launch(home, scripts) {
      const panes = scripts.map((script, index) => {
        writeFileSync(join(home, `${index}.sh`), script);
        return `pane borderless=true focus=${index === 0} command="sh" { args "${join(home, `${index}.sh`)}"; }`;
      });
      writeFileSync(
        join(home, 'layout.kdl'),
        `layout {\npane split_direction="vertical" {\n${panes.join('\n')}\n}\n}\n`,
      );
      mkdirSync(join(home, '.config/zellij'), { recursive: true });
      writeFileSync(join(home, '.config/zellij/config.kdl'), 'show_startup_tips false\nshow_release_notes false\n');
      return [zellij, '--session', 'bench', '--new-session-with-layout', join(home, 'layout.kdl')];
    },
  },
  ...(baseline ? [likeTmux('baseline', [process.execPath, baseline])] : []),
  likeTmux('qtm', [process.execPath, QTM]),
];

export function versionOf({ version: [file, ...args] }: Subject): string | undefined {
  const { status, stdout } = spawnSync(file, args, { encoding: 'utf8', env: { PATH: process.env.PATH } });
  return status === 0 ? stdout.trim() : undefined;
}

export class Run {
  readonly home = mkdtempSync(join(tmpdir(), 'qtm-bench-'));
  readonly env = {
    PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
    HOME: this.home,
    TMPDIR: this.home,
    QTM_TMPDIR: this.home,
    ZELLIJ_SOCKET_DIR: this.home,
    SHELL: '/bin/sh',
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
    LANG: 'C.UTF-8',
  };
  bytesReceived = 0;
  startedAt = 0;
  private pty: Pty | undefined;
  private awaited: { marker: Buffer; found(at: number): void } | undefined;
  private tail = Buffer.alloc(0);
  private lastOutputAt = 0;

  constructor(readonly subject: Subject) {
    Object.assign(this.env, subject.env);
  }

  serverPid(): number {
    return Number(this.command('display-message', '-p', '#{pid}'));
  }

  resize(cols: number, rows: number): void {
    this.pty.resize(cols, rows);
  }

  /** One more terminal on the same session. It ends with the server. */
  attachAnother(): Pty {
    const [file, ...args] = [...this.subject.control(this.home), 'attach'];
    return Pty.spawn({ file, args, directory: this.home, environment: this.env }, COLS, ROWS, {
      output() {},
      exit() {},
    });
  }

  get clientPid(): number {
    return this.pty.pid;
  }

  /** Returns false if the subject cannot show that many panes. */
  start(...scripts: string[]): boolean {
    const [file, ...args] = this.subject.launch(this.home, scripts) ?? [];
    if (!file) return false;
    this.startedAt = performance.now();
    this.pty = Pty.spawn({ file, args, directory: this.home, environment: this.env }, COLS, ROWS, {
      output: (buffer, length) => this.receive((buffer as Buffer).subarray(0, length)),
      exit: () => {},
    });
    return true;
  }

  type(text: string): void {
    this.pty.write(Buffer.from(text));
  }

  /** Resolves to the time at which `marker` arrives. One character is safest: a renderer may split a longer one. */
  see(marker: string): Promise<number> {
    this.tail = Buffer.alloc(0);
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`${this.subject.name} never showed ${marker}`)), GIVE_UP_MS);
      const found = (at: number) => {
        clearTimeout(timer);
        resolve(at);
      };
      this.awaited = { marker: Buffer.from(marker), found };
    });
  }

  /** Milliseconds from typing `keys` until `marker` arrives. */
  async time(keys: string, marker: string): Promise<number> {
    const seen = this.see(marker);
    const start = performance.now();
    this.type(keys);
    return (await seen) - start;
  }

  async quiet(milliseconds = 300): Promise<void> {
    do await sleep(milliseconds);
    while (performance.now() - this.lastOutputAt < milliseconds);
  }

  command(...words: string[]): string {
    const [file, ...args] = this.subject.control(this.home);
    return execFileSync(file, [...args, ...words], { env: this.env, encoding: 'utf8', maxBuffer: 2 ** 28 }).trim();
  }

  async stop(): Promise<void> {
    const [file, ...args] = (this.pty && this.subject.stop?.(this.home)) || [];
    if (file) spawnSync(file, args, { env: this.env });
    this.pty?.hangUp();
    await sleep(200);
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  private receive(bytes: Buffer): void {
    const at = performance.now();
    if (this.bytesReceived < 65_536 && bytes.includes('\x1b[c'))
      this.type(this.subject.answer?.(bytes.toString('latin1')) ?? '\x1b[?62;22c');
    this.bytesReceived += bytes.length;
    this.lastOutputAt = at;
    if (!this.awaited) return;
    const { marker, found } = this.awaited;
    if (bytes.includes(marker) || Buffer.concat([this.tail, bytes.subarray(0, marker.length)]).includes(marker)) {
      this.awaited = undefined;
      found(at);
    }
    this.tail = Buffer.from(bytes.subarray(-marker.length));
  }
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

export const median = (values: number[]) => quantile(values, 0.5);

/** A figure for each subject that has one. */
export type Row = [title: string, figures: Record<string, number>];

/** Starts `scripts` in every subject that can show them, waits for `READY` in each, and stops them all afterwards. */
export async function withRuns<Result>(subjects: Subject[], scripts: string[], work: (runs: Run[]) => Promise<Result>) {
  const all = subjects.map((subject) => new Run(subject));
  try {
    const runs: Run[] = [];
    for (const run of all) {
      if (!run.start(...scripts)) continue;
      await run.see(READY);
      runs.push(run);
    }
    await sleep(1000);
    return await work(runs);
  } finally {
    for (const run of all) await run.stop();
  }
}

export const READY = '§';

/**
 * Takes `rounds` samples of each run, in turn, so that a slow spell of the machine falls on all alike. Every other round goes
 * backwards, so that no subject always follows the same one.
 */
export async function interleaved(runs: Run[], rounds: number, sample: (run: Run) => Promise<number | number[]>) {
  const samples = new Map<string, number[]>(runs.map((run) => [run.subject.name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const run of round % 2 === 0 ? runs : runs.toReversed())
      samples.get(run.subject.name).push(...[await sample(run)].flat());
  }
  return (summarise = median) => Object.fromEntries([...samples].map(([name, values]) => [name, summarise(values)]));
}
