import { existsSync, lstatSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { qtmWithoutAgents, runHook } from '../support/agents.ts';

const SETTINGS = '.claude/settings.json';
const MINE = '{\n  "model": "x"\n}\n';

describe('the installer', () => {
  it('takes the agents found, shows the diff, and needs a typed yes or --yes', async () => {
    const qtm = qtmWithoutAgents();
    qtm.write('bin/claude', '#!/bin/sh\necho "9.9.9 (stand-in)"\n', 0o755);
    qtm.write('bin/opencode', '#!/bin/sh\necho 1.19.5\n', 0o755);
    qtm.write(SETTINGS, MINE);
    const refused = await qtm.run('integrations', 'install');
    expect(refused.stdout).toMatch(
      /^Claude Code: status, resume, approvals, turns, skill\nOpenCode 1: status, resume, approvals, turns\n\n--- ~\/.claude\/settings.json\n.*\+ +"hooks"/s,
    );
    expect(refused.status).toBe(1);
    for (const [answer, status] of [
      ['y', 1],
      ['yes', 0],
    ]) {
      expect(qtm.read(SETTINGS)).toBe(MINE);
      const terminal = qtm.open(['integrations', 'install']);
      await terminal.waitFor('Type yes');
      terminal.type(`${answer}\r`);
      expect(await terminal.exited()).toBe(status);
    }
    expect(await qtm.ok('integrations', 'status')).toMatch(
      /^claude +9\.9\.9 +(installed +){5}verified at .*^cursor +no .*documented only.*^kiro .*unsupported: its/ms,
    );
    expect(await qtm.ok('integrations', 'install')).toMatch(/Nothing to change\.$/);
  });

  it('leaves no trace of any agent after uninstall, keeps links and modes, and keeps a backup', async () => {
    const qtm = qtmWithoutAgents();
    const real = qtm.write('dotfiles/claude.json', MINE, 0o640);
    mkdirSync(join(qtm.home, 'elsewhere'));
    symlinkSync(real, join(qtm.home, 'elsewhere/settings.json'));
    qtm.env.CLAUDE_CONFIG_DIR = join(qtm.home, 'elsewhere');
    const tree = () =>
      readdirSync(qtm.home, { recursive: true })
        .filter((path) => !/^(\.local|qtm-)/.test(path))
        .sort();
    const before = tree();
    expect(
      await qtm.ok(
        'integrations',
        'install',
        '--yes',
        ...'claude codex pi opencode opencode1 gemini copilot cursor devin'.split(' '),
      ),
    ).toContain('claude is not on PATH');
    expect([
      lstatSync(join(qtm.home, 'elsewhere/settings.json')).isSymbolicLink(),
      statSync(real).mode & 0o777,
    ]).toEqual([true, 0o640]);
    await qtm.ok('integrations', 'uninstall', '--only', 'status', '--yes');
    expect(JSON.parse(qtm.read('.copilot/hooks/qtm.json')).version).toBe(1);
    await qtm.ok('integrations', 'uninstall', '--yes');
    expect([tree(), qtm.read('dotfiles/claude.json')]).toEqual([before, MINE]);
    const backups = readdirSync(join(qtm.home, '.local/state/qtm/backups')).map((name) =>
      qtm.read(`.local/state/qtm/backups/${name}`),
    );
    expect(backups).toContain(MINE);
  });

  it('leaves and reports what the user has changed, and the doctor says how to mend it', async () => {
    const qtm = qtmWithoutAgents();
    await qtm.ok('integrations', 'install', 'claude', '--only', 'approvals', '--yes');
    qtm.write(SETTINGS, qtm.read(SETTINGS).replace('86400', '99'));
    const doctor = await qtm.run('doctor');
    expect([doctor.status, doctor.stdout]).toEqual([
      1,
      expect.stringContaining(
        'fault  claude: part of the approvals layer is missing or changed; run qtm integrations install',
      ),
    ]);
    expect(await qtm.ok('integrations', 'uninstall', '--yes')).toContain(
      'left as it is, since it is not what qtm wrote: ~/.claude/settings.json at hooks.PermissionRequest',
    );
    expect(Object.keys(JSON.parse(qtm.read(SETTINGS)).hooks)).toEqual(['PermissionRequest']);
  });

  it('calls a file from an earlier qtm outdated, which is no fault', async () => {
    const qtm = qtmWithoutAgents();
    await qtm.ok('integrations', 'install', 'pi', '--only', 'skill', '--yes');
    for (const file of ['.pi/agent/skills/qtm/SKILL.md', '.local/state/qtm/integrations.json'])
      qtm.write(file, qtm.read(file).replace('## Rules', '## Older rules'));
    const [status] = JSON.parse(await qtm.ok('integrations', 'status', 'pi', '--json'));
    expect([status.layers.skill, status.faults]).toEqual(['outdated', []]);
  });

  it.each([
    ['{\n"a": 1\n"b": 2}', 'not valid JSON: comma expected on line 3'],
    ['[]', 'not a JSON object'],
    ['{"hooks": []}', 'hooks is not an object'],
    ['{"hooks": {"Stop": 1}}', 'hooks.Stop is not an array'],
    [Buffer.from('{"a": "é"}', 'latin1'), 'not UTF-8'],
  ])('refuses %s, and writes nothing for any agent', async (content, cause) => {
    const qtm = qtmWithoutAgents();
    qtm.write(SETTINGS, content);
    expect(await qtm.run('integrations', 'install', 'codex', 'claude', '--yes')).toEqual({
      status: 1,
      stdout: '',
      stderr: `~/${SETTINGS}: ${cause}\n`,
    });
    expect(existsSync(join(qtm.home, '.codex'))).toBe(false);
  });

  it('refuses a file that has changed since the preview', async () => {
    const qtm = qtmWithoutAgents();
    const terminal = qtm.open(['integrations', 'install', 'claude'], { cols: 120 });
    await terminal.waitFor('Type yes');
    qtm.write(SETTINGS, MINE);
    terminal.type('yes\r');
    await terminal.waitFor(`~/${SETTINGS}: it has changed since the preview`);
    expect(qtm.read(SETTINGS)).toBe(MINE);
  });

  it('works from a sheet inside qtm', async () => {
    const qtm = qtmWithoutAgents();
    const terminal = await qtm.attach([], { rows: 50, answers: { '\x1b]11;?': '\x1b]11;rgb:0000/0000/0000\x07' } });
    terminal.press('S');
    await terminal.waitFor('Integrations');
    terminal.type('codex\r\ry');
    await terminal.waitFor(/\+\+\+ ~\/.codex\/hooks.json.*Type yes to apply, or Esc: y/s);
    const y = terminal.lines().findIndex((line) => line.includes('"command": '));
    const x = terminal.lines()[y].indexOf('+');
    expect(terminal.cell(x, y + 1).getChars(), 'the line wraps').not.toBe('+');
    expect(terminal.cell(x, y).isFgDefault()).toBe(false);
    expect(terminal.cell(x + 4, y + 1).getFgColor()).toBe(terminal.cell(x, y).getFgColor());
    expect(qtm.read('.codex/hooks.json')).toBe('');
    terminal.type('es\r');
    await terminal.waitFor('Wrote ~/.codex/hooks.json');
    expect((await qtm.run('doctor')).stdout).toContain('fault  codex: Codex does not trust');
  });

  it('installs hooks that do nothing once qtm or its launcher is gone', async () => {
    const qtm = qtmWithoutAgents();
    await qtm.ok('integrations', 'install', 'claude', '--yes');
    const { command } = JSON.parse(qtm.read(SETTINGS)).hooks.Stop[0].hooks[0];
    const env = { PATH: join(qtm.home, 'bin'), QTM: `${qtm.socket},1,0` };
    const launcher = qtm.write(
      '.local/state/qtm/hook',
      qtm.read('.local/state/qtm/hook').replaceAll('/dist/', '/removed/'),
    );
    expect(await runHook(command, {}, env).done).toEqual({ status: 0, output: '' });
    await qtm.ok('new', '-d');
    expect(qtm.read('.local/state/qtm/hook')).not.toContain('/removed/');
    rmSync(launcher);
    expect(await runHook(command, {}, env).done).toEqual({ status: 0, output: '' });
  });
});

describe('qtm progress', () => {
  it.each([
    ['working', 3],
    ['waiting', 4],
    ['failed', 2],
    ['completed', 0],
  ])('gives %s as %i', async (state, value) => {
    const qtm = qtmWithoutAgents();
    expect(JSON.parse(await qtm.ok('progress', 'claude', state))).toEqual({
      terminalSequence: `\x1b]9;4;${value}\x07`,
    });
    const terminal = qtm.spawn('/bin/sh', ['-c', `qtm progress codex ${state}; cat`]);
    await expect.poll(() => terminal.received).toBe(`\x1b]9;4;${value}\x07{}\r\n`);
  });

  it.each([[[]], [['claude']], [['vim', 'working']], [['codex', 'busy']], [['codex', 'working', 'x']]])(
    'exits with 1 for %j',
    async (words) => {
      expect(await qtmWithoutAgents().run('progress', ...words)).toMatchObject({ status: 1, stdout: '' });
    },
  );
});
