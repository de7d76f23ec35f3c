/** Stand-in agents that call qtm's installed hooks with recorded payloads. */
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { Qtm, ROOT } from './qtm.ts';

/** With no real agent on its PATH, since the installer and the doctor run those that they find. */
export function qtmWithoutAgents(config = 'set -g notify-waiting off'): Qtm {
  const qtm = new Qtm(config);
  const bin = join(qtm.home, 'bin');
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, 'node'));
  for (const tool of ['sh', 'cat', 'env', 'mv', 'stty', 'id', 'git']) {
    const folder = ['/usr/bin', '/bin'].find((each) => existsSync(join(each, tool)));
    symlinkSync(join(folder, tool), join(bin, tool));
  }
  qtm.env.PATH = qtm.env.TEST_PATH = `${bin}:${join(ROOT, 'bin')}`;
  return qtm;
}

/** The first call of `event` in a recording for which `test` holds. */
export function recorded(name: string, event: string, test = (_) => true) {
  const calls = readFileSync(join(ROOT, 'test/fixtures/hooks', `${name}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return calls.find(([each, payload]) => each === event && test(payload))[1];
}

export function runHook(command: string, payload: unknown, env: Record<string, string>) {
  const child = spawn('/bin/sh', ['-c', command], { env });
  onTestFinished(() => void child.kill());
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (text) => {
      output += text;
    });
  child.stdin.on('error', () => {}).end(typeof payload === 'string' ? payload : JSON.stringify(payload));
  return { child, done: new Promise((resolve) => child.on('close', (status) => resolve({ status, output }))) };
}

export class AgentPane {
  private constructor(
    private readonly qtm: Qtm,
    readonly id: string,
    readonly env: Record<string, string>,
  ) {}

  /** A hidden pane that records what it is typed. */
  static async open(qtm: Qtm): Promise<AgentPane> {
    const id = await qtm.ok(
      'new',
      '-dPF',
      '#D',
      'stty raw -echo; env > tmp$QTM_PANE; mv tmp$QTM_PANE env$QTM_PANE; exec cat > typed$QTM_PANE',
    );
    await expect.poll(() => qtm.read(`env${id}`)).not.toBe('');
    return new AgentPane(
      qtm,
      id,
      Object.fromEntries([...qtm.read(`env${id}`).matchAll(/^(\w+)=(.*)$/gm)].map(([, name, value]) => [name, value])),
    );
  }

  /** Runs the hook as the installer registered it. */
  hook(agent: string, layer: string, event: string, payload: unknown, env = this.env) {
    const { files } = JSON.parse(this.qtm.read('.local/state/qtm/integrations.json'));
    const edit = Object.values(files)
      .flatMap(({ edits }) => edits)
      .find((each) => each.agent === agent && each.layer === layer && (each.kind === 'file' || each.path[1] === event));
    const command =
      edit.kind === 'file'
        ? `exec ~/.local/state/qtm/hook ${agent} ${layer} ${event}`
        : (edit.written.bash ?? edit.written.command ?? edit.written.hooks[0].command);
    return runHook(command, payload, env);
  }

  async emit(bytes: string, state: string): Promise<void> {
    await this.qtm.emit(this.id, bytes);
    await expect.poll(() => this.state()).toBe(state);
  }

  /** OSC 7577, signed as this pane's program would sign it. */
  async resumeReport(argv: string[], token = this.env.OSC7577_TOKEN): Promise<string> {
    const words = argv.map((word) => Buffer.from(word).toString('base64'));
    const body = `pid=${await this.qtm.format('#{pane_pid}', this.id)}:time=${Math.floor(Date.now() / 1000)}:argv=${words}`;
    return `\x1b]7577;${body}:mac=${createHash('sha256').update(`${body}:${token}`).digest('hex')}\x07`;
  }

  state(): Promise<string> {
    return this.qtm.format('#{pane_agent_state}', this.id);
  }

  typed(): string {
    return this.qtm.read(`typed${this.id}`);
  }

  async requests() {
    return JSON.parse(await this.qtm.ok('agent', 'requests', '--json', '-t', this.id));
  }

  async pending(count: number) {
    await expect.poll(() => this.requests()).toHaveLength(count);
    return this.requests();
  }
}
