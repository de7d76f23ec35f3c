/**
 * Records real programs into test/fixtures/programs: `npx tsx scripts/record-programs.ts [NAME...]`.
 *
 * Each recording is an asciicast with a marker wherever the screen is to be checked. Afterwards,
 * `npx vitest run -u test/vt/programs` rewrites the expected screens, which must then be read.
 */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type IPty, spawn } from 'node-pty';
import { captureLines } from '../src/vt/capture.ts';
import { Terminal } from '../src/vt/terminal.ts';

/** A program is taken to have finished drawing once it shows what is awaited and has been silent this long. */
const QUIET_MS = 400;
const GIVE_UP_MS = 20_000;

const SAMPLES = ['日本語のテキスト', '한국어 문장', 'party 🎉 time 🚀', 'cafe\u0301 naïve', '中文字符 and ASCII'];
const NOTES = Array.from({ length: 60 }, (_, n) => `${n + 1} ${`${SAMPLES[n % 5]} `.repeat(n % 7 ? 1 : 5)}end`);

const FILES = {
  'notes.txt': `${NOTES.join('\n')}\n`,
  '資料.md': '',
  '資産🎉.txt': '',
  'tmux.conf': `set -g status-right '状態 🎉'\nset -g automatic-rename off\nset -g default-command "PS1='$ ' sh"\n`,
  // State, niceness and command, sorted by command.
  htoprc: 'fields=2 18 1\nsort_key=1\nleft_meters=CPU\nleft_meter_modes=1\nright_meters=Blank\nright_meter_modes=2\n',
};

class Recording {
  readonly lines: unknown[];
  private readonly terminal: Terminal;
  private readonly pty: IPty;
  private readonly exited: Promise<unknown>;
  private lastActivity = Date.now();

  constructor(home: string, command: string, cols: number, rows: number) {
    this.lines = [{ version: 2, width: cols, height: rows }];
    const env = { PATH: '/usr/local/bin:/usr/bin:/bin', HOME: home, SHELL: '/bin/sh', LANG: 'C.UTF-8' };
    this.pty = spawn('bash', ['-c', command], { name: 'xterm-256color', cols, rows, cwd: home, env });
    this.exited = new Promise((resolve) => this.pty.onExit(resolve));
    this.terminal = new Terminal({
      cols,
      rows,
      historyLimit: 1000,
      version: '0',
      listener: (event) => event.type === 'reply' && this.pty.write(event.data),
    });
    this.pty.onData((text) => {
      this.lines.push([0, 'o', text]);
      this.terminal.write(Buffer.from(text));
      this.lastActivity = Date.now();
    });
  }

  get screen(): string {
    return captureLines(this.terminal, { start: 0, end: this.terminal.rows - 1 }).join('\n');
  }

  async type(keys: string, awaited: RegExp): Promise<void> {
    this.pty.write(keys);
    const start = Date.now();
    this.lastActivity = start;
    while (!awaited.test(this.screen) || Date.now() - this.lastActivity < QUIET_MS) {
      if (Date.now() - start > GIVE_UP_MS) throw new Error(`${awaited} never appeared:\n${this.screen}`);
      await sleep(20);
    }
  }

  async check(label: string, keys: string, awaited: RegExp): Promise<void> {
    await this.type(keys, awaited);
    this.lines.push([0, 'm', label]);
  }

  async resize(cols: number, rows: number, awaited: RegExp): Promise<void> {
    this.lines.push([0, 'r', `${cols}x${rows}`]);
    this.terminal.resize(cols, rows);
    this.pty.resize(cols, rows);
    await this.check(`resized to ${cols}x${rows}`, '', awaited);
  }

  async close(): Promise<void> {
    this.pty.kill();
    await this.exited;
  }
}

interface Program {
  command: string;
  size?: [cols: number, rows: number];
  play(recording: Recording): Promise<void>;
}

function vttest(menu: number): Program {
  const mainMenu = /Enter choice number/;
  return {
    // A pane cannot widen itself, so the 132-column passes run at 80 too.
    command: 'exec vttest 24x80.80',
    size: [80, 24],
    async play(recording) {
      await recording.type('', mainMenu);
      for (let page = 1; ; page++) {
        await recording.type(page === 1 ? `${menu}\r` : '\r', /RETURN|Enter choice number/);
        if (mainMenu.test(recording.screen)) return;
        recording.lines.push([0, 'm', `page ${page}`]);
      }
    },
  };
}

const PROGRAMS: Record<string, Program> = {
  'vttest-cursor': vttest(1),
  'vttest-screen': vttest(2),
  'vttest-vt102': vttest(8),
  neovim: {
    command: "echo before; nvim --clean -n -c 'set number termguicolors cursorline' notes.txt; echo after; read",
    async play(recording) {
      await recording.check('opened', '', /notes\.txt/);
      await recording.check('scrolled and edited', '3\x05O挿入 ✨ new\x1b', /挿入/);
      await recording.check('split', ':vsplit\r\x04', /notes\.txt.*notes\.txt/);
      await recording.resize(41, 10, /\[\+\]/);
      await recording.resize(72, 16, /\[\+\]/);
      await recording.check('quit', ':qa!\r', /after/);
    },
  },
  htop: {
    // It lists three made-up processes and no others.
    command: `for name in 編集者 build-🚀 web; do (exec -a $name sleep 60) & pids+=,$!; done
      HTOPRC=htoprc htop -d 100 -p \${pids#,}`,
    async play(recording) {
      await recording.check('opened', '', /web/);
      await recording.check('sort menu', '\x1b[17~', /Sort by/);
      await recording.type('\x1b', /F1Help/);
      await recording.resize(41, 10, /web/);
      await recording.resize(72, 16, /F9Kill/);
    },
  },
  fzf: {
    command: 'echo before; fzf --height 10 --border --reverse < notes.txt; echo after; read',
    async play(recording) {
      await recording.check('opened', '', /60\/60/);
      await recording.check('filtered', '日本\x0e', /12\/60/);
      await recording.resize(72, 16, /12\/60/);
      await recording.resize(41, 12, /12\/60/);
      await recording.check('chosen', '\r', /after/);
    },
  },
  less: {
    command: 'echo before; less notes.txt; echo after; read',
    async play(recording) {
      await recording.check('opened', '', /notes\.txt/);
      await recording.check('paged, then scrolled back', ' kkk', /15 /);
      await recording.check('searched', '/🚀\r', /party/);
      await recording.resize(41, 10, /party/);
      await recording.resize(72, 16, /party/);
      await recording.check('quit', 'q', /after/);
    },
  },
  fish: {
    command: `exec fish --no-config -C "function fish_prompt; echo -n '魚 🐟> '; end; function fish_title; end
      set fish_greeting; set fish_color_command blue; set fish_color_param cyan"`,
    async play(recording) {
      await recording.type('', /🐟>/);
      await recording.check('ran a command', 'head -3 notes.txt\r', /3 party/);
      await recording.check('completions', 'cat 資\t', /資産/);
      await recording.check('a long line', `\x15echo ${SAMPLES.join(' ')}`, /ASCII/);
      await recording.resize(41, 10, /ASCII/);
      await recording.resize(72, 16, /ASCII/);
      await recording.check('ran it', '\r', /\n日本語/);
    },
  },
  tmux: {
    command: 'exec tmux -u -S socket -f tmux.conf new-session -s work -n 窓',
    async play(recording) {
      await recording.type('', /\$/);
      // Long lines are left out: tmux 3.3 erases a wide character that it has just wrapped.
      await recording.check('scrolled', "grep -v '.\\{30\\}' notes.txt > short; head -17 short\r", /20 中文/);
      await recording.type('\x02%', /│\$/);
      await recording.check('split, and scrolled on one side', 'tail -18 short\r', /60 中文/);
      await recording.resize(41, 10, /\[work\]/);
      await recording.resize(72, 16, /状態/);
    },
  },
};

async function record(name: string, { command, size = [60, 14], play }: Program): Promise<void> {
  const home = mkdtempSync(join(tmpdir(), 'qtm-record-'));
  for (const [file, text] of Object.entries(FILES)) writeFileSync(join(home, file), text);
  const recording = new Recording(home, command, ...size);
  try {
    await play(recording);
    const cast = recording.lines.map((line) => `${JSON.stringify(line)}\n`).join('');
    const leak = [home, hostname(), userInfo().username].find((word) => cast.includes(word));
    if (leak) throw new Error(`the recording of ${name} mentions ${leak}`);
    writeFileSync(new URL(`../test/fixtures/programs/${name}.cast`, import.meta.url), cast);
  } finally {
    await recording.close();
    if (name === 'tmux')
      spawnSync('tmux', ['-S', join(home, 'socket'), 'kill-server'], { env: { PATH: process.env.PATH, HOME: home } });
    rmSync(home, { recursive: true, force: true });
  }
}

async function main(names: string[]): Promise<void> {
  for (const name of names.length > 0 ? names : Object.keys(PROGRAMS)) {
    if (!PROGRAMS[name]) throw new Error(`${name} is not one of ${Object.keys(PROGRAMS).join(', ')}`);
    await record(name, PROGRAMS[name]);
  }
}

void main(process.argv.slice(2));
