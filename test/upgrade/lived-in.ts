/** A home in which the last release is installed and has been used for a while. */
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject } from 'vitest';
import { qtmWithoutAgents } from '../support/agents.ts';
import type { OuterTerminal } from '../support/outer-terminal.ts';
import { shellIn } from '../support/project.ts';
import { type Qtm, ROOT } from '../support/qtm.ts';

const CONFIG = `set -g notify-waiting off
set -g restore-screens on
set -g @from-config yes
bind j display-message mine
`;

/** The user's own settings, each laid out in a way that a careless rewrite would change. */
const SETTINGS = {
  '.claude/settings.json':
    '{\r\n\t"model": "opus",\r\n\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}\r\n}',
  '.gemini/settings.json': '\ufeff{\n    // mine\n    "theme": "Dracula",\n}\n',
};
const AGENT_FOLDERS = ['.claude', '.gemini', '.codex', '.copilot', '.cursor', '.pi', '.config/opencode'];
/** Each of these programs only prints its version. */
const VERSIONS = {
  gemini: '0.60.0',
  codex: 'codex-cli 0.160.0',
  copilot: '1.0.0',
  'cursor-agent': '2026.1.1',
  pi: '1.0.0',
  opencode: '2.0.0',
};
export const AGENTS = ['claude', 'gemini', 'codex', 'copilot', 'cursor', 'pi', 'opencode'];

export function manifestOf(build: string): { version: string; files: string[] } {
  return JSON.parse(readFileSync(join(build, 'package.json'), 'utf8'));
}

/** As npm does it: the old folder is moved aside, the new one takes its path, and the old one is deleted. */
export function install(qtm: Qtm, build: string): void {
  const folder = join(qtm.home, 'lib/node_modules/qtm');
  mkdirSync(folder, { recursive: true });
  renameSync(folder, `${folder}.old`);
  for (const name of ['package.json', 'node_modules/node-pty', ...manifestOf(build).files])
    cpSync(join(build, name), join(folder, name), { recursive: true });
  rmSync(`${folder}.old`, { recursive: true });
}

/** The hidden folders of the home, where agents keep their settings, with each file's mode and bytes. */
export function agentSettings({ home }: Qtm): Record<string, string> {
  const paths = readdirSync(home)
    .filter((name) => name.startsWith('.') && !['.local', '.profile'].includes(name))
    .flatMap((top) => [top, ...readdirSync(join(home, top), { recursive: true }).map((path) => `${top}/${path}`)]);
  const describe = (path: string): string => {
    const entry = statSync(path);
    return entry.isFile() ? `${entry.mode.toString(8)} ${readFileSync(path, 'latin1')}` : 'folder';
  };
  return Object.fromEntries(paths.map((path) => [path, describe(join(home, path))]));
}

/** Each start of the stand-in agent, oldest first. */
export function startsOf(qtm: Qtm): { session: string; directory: string; args: string[] }[] {
  const lines = qtm.read('starts').split('\n').filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}

export async function shows(qtm: Qtm, target: string, text: string): Promise<void> {
  await expect.poll(() => qtm.capture(target)).toContain(text);
}

export async function reaches(qtm: Qtm, target: string, state: string): Promise<void> {
  await expect.poll(() => qtm.format('#{pane_agent_state}', target)).toBe(state);
}

export async function requestsOf(qtm: Qtm): Promise<string[]> {
  return JSON.parse(await qtm.ok('agent', 'requests', '--json')).map(({ summary }) => summary);
}

export async function typeLine(qtm: Qtm, target: string, line: string): Promise<void> {
  await qtm.ok('send-keys', '-t', target, line, 'Enter');
}

function homeWithLastRelease(): Qtm {
  const qtm = qtmWithoutAgents(CONFIG);
  install(qtm, inject('lastRelease'));
  qtm.program = join(qtm.home, 'bin/qtm');
  symlinkSync('../lib/node_modules/qtm/bin/qtm', qtm.program);
  qtm.env.PATH = qtm.env.TEST_PATH = join(qtm.home, 'bin');
  qtm.write('bin/claude', readFileSync(join(ROOT, 'test/upgrade/hooked-agent.cjs')), 0o755);
  for (const [name, version] of Object.entries(VERSIONS))
    qtm.write(`bin/${name}`, `#!/bin/sh\necho ${version}\n`, 0o755);
  for (const [path, text] of Object.entries(SETTINGS)) qtm.write(path, text, 0o640);
  shellIn(qtm.home)('repo shop');
  return qtm;
}

/**
 * `work:edit` has two shells, the first with 3,000 lines of history, and a terminal is attached to it. The agent in
 * `agents:asker` waits for permission to run `make deploy`. The one in `agents:finisher` has ended a turn in a worktree.
 */
export async function livedIn(): Promise<{ qtm: Qtm; terminal: OuterTerminal; ownSettings: Record<string, string> }> {
  const qtm = homeWithLastRelease();
  const ownSettings = agentSettings(qtm);
  await qtm.ok('integrations', 'install', ...AGENTS, '--yes');
  expect(Object.keys(agentSettings(qtm))).toEqual(expect.arrayContaining(AGENT_FOLDERS));

  const shop = join(qtm.home, 'shop');
  await qtm.ok('new-session', '-ds', 'agents', '-n', 'asker', '-c', shop);
  const start = ['agent', 'start', 'claude', '--name', 'finisher', '--worktree', 'fix', '-c', shop];
  const { pane } = JSON.parse(await qtm.ok(...start, '--json'));
  await qtm.ok('rename-window', '-t', pane, 'finisher');
  await shows(qtm, pane, 'stand-in is ready');
  await typeLine(qtm, pane, 'tidy up');
  await shows(qtm, pane, 'finished tidy up');
  await reaches(qtm, pane, 'done');
  qtm.write('shop.worktrees/fix/uncommitted', 'work\n');

  await qtm.ok('new-session', '-ds', 'work', '-n', 'edit', ';', 'split-window', '-dht', 'work:edit', '-c', shop);
  await qtm.ok('set', '-g', '@set-later', 'yes', ';', 'set-environment', '-g', 'MINE', 'yes');
  await qtm.ok('set-buffer', '-b', 'note', 'some text', ';', 'bind', 'k', 'kill-pane', ';', 'unbind', 'z');
  const terminal = await qtm.attach(['attach', '-t', 'work']);
  terminal.type(`n=0; while [ $n -lt 3000 ]; do n=$((n+1)); printf '\\033[32mline %s\\033[m 漢字\\n' $n; done\r`);
  await terminal.waitFor('line 3000');

  await typeLine(qtm, 'agents:asker', 'claude --model opus');
  await shows(qtm, 'agents:asker', 'stand-in is ready');
  await typeLine(qtm, 'agents:asker', 'run make deploy');
  await expect.poll(() => requestsOf(qtm)).toEqual(['make deploy']);
  await reaches(qtm, 'agents:asker', 'waiting');
  return { qtm, terminal, ownSettings };
}
