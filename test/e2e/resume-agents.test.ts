import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { qtmWithoutAgents } from '../support/agents.ts';
import { ended, type Qtm, ROOT } from '../support/qtm.ts';

describe('an agent', () => {
  const ID = '0a1b2c3d-session';
  /** Names its session through the installed hook, as the real one does, and ends on a line of input. */
  const standIn = (agent: string, version: string, event: string) => `#!/bin/sh
[ "$1" = --version ] && echo ${version} && exit
env > ~/variables; echo $$ > ~/pid; for word; do echo "[$word]"; done > ~/args; pwd >> ~/args
[ -e ~/refuse ] && exit 1
echo '{"session_id":"${ID}"}' | ~/.local/state/qtm/hook ${agent} resume ${event}
printf '\\033]7501;state=idle\\007'; read line`;

  async function installed(agent: string, { version = '2.1.0', config = '' } = {}) {
    const qtm = qtmWithoutAgents(config);
    qtm.write(`bin/${agent}`, standIn(agent, version, 'SessionStart'), 0o755);
    mkdirSync(join(qtm.home, 'project'));
    await qtm.ok('integrations', 'install', agent, '--only', 'resume', '--yes');
    return qtm;
  }

  /** `before` is typed ahead of the agent's name. */
  async function running(agent: string, words: string, { count = 1, before = '', ...options } = {}) {
    const qtm = await installed(agent, options);
    for (let made = 0; made < count; made++)
      await qtm.ok('new', '-d', ';', 'send', `cd project; ${before}${agent} ${words}`, 'Enter');
    await untilBindings(qtm, ...Array(count).fill('active'));
    await expect.poll(() => qtm.stateFile('sessions.json').split(ID).length - 1).toBe(count);
    return qtm;
  }

  async function startedByHand(agent: string, words: string, options = {}) {
    const qtm = await running(agent, words, options);
    await qtm.powerCut();
    rmSync(join(qtm.home, 'args'));
    return qtm;
  }

  async function kill(qtm: Qtm) {
    await expect.poll(() => qtm.format('#{pane_agent_state}', '%0')).toBe('idle');
    await ended(Number(qtm.read('pid')), 'SIGKILL');
    rmSync(join(qtm.home, 'args'));
  }

  async function untilBindings(qtm: Qtm, ...wanted: string[]) {
    const list = async () => JSON.parse(await qtm.ok('agent', 'list', '--json'));
    await expect.poll(async () => (await list()).flatMap(({ binding }) => binding ?? [])).toEqual(wanted);
    return list();
  }

  it('resumes by its id with the flags that are allowed, bypasses only when confirmed, and leaves a shell', async () => {
    const qtm = await startedByHand(
      'claude',
      `'do it' --model 'a; $(b)' --add-dir x y --tools '' -c --dangerously-skip-permissions`,
    );
    await qtm.ok('restore');
    const [listed] = await untilBindings(qtm, 'active');
    const kept = `[--resume]\n[${ID}]\n[--model]\n[a; $(b)]\n[--add-dir]\n[x]\n[y]\n[--tools]\n[]\n`;
    expect(qtm.read('args')).toBe(`${kept}${qtm.home}/project\n`);
    expect(listed.binding_note).toContain('without --dangerously-skip-permissions');
    expect(await qtm.run('agent', 'retry')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('--dangerously-skip-permissions bypasses'),
    });
    await qtm.ok('agent', 'retry', '--yes');
    await expect.poll(() => qtm.read('args')).toContain('[--dangerously-skip-permissions]');
    await qtm.crash();
    await qtm.ok('send', 'Enter');
    await expect.poll(() => qtm.capture()).toMatch(/^\$$/m);
    await untilBindings(qtm);
    expect(
      [qtm.log(), await qtm.ok('events', 'tail'), JSON.stringify(listed), (await qtm.run('doctor')).stdout].join(),
    ).not.toContain(ID);
  });

  it.each([
    ['devin', {}, 'known only from its documentation'],
    ['claude', { version: '0.9.1' }, '0.9.1 is older than 1.0.0'],
    ['claude', { config: 'set -g restore-agents off' }, 'restore-agents is off'],
  ])('%s with %j gets a shell, and retry shows the command and runs it', async (agent, options, reason) => {
    const qtm = await startedByHand(agent, '', options);
    const terminal = qtm.open([], { cols: 140 });
    await terminal.waitFor(reason);
    terminal.press('A');
    await terminal.waitFor('unverified');
    expect(qtm.read('args')).toBe('');
    expect(await qtm.ok('agent', 'retry')).toBe(`${qtm.home}/bin/${agent} --resume ${ID}`);
    await terminal.waitUntilGone('unverified');
  });

  it.each([
    ['bin/claude', 'claude is not on PATH'],
    ['project', '~/project: No such file or directory'],
  ])(
    'whose %s is missing gets a shell and the reason, and keeps its id until it is forgotten',
    async (path, reason) => {
      const qtm = await startedByHand('claude', '');
      rmSync(join(qtm.home, path), { recursive: true });
      await qtm.ok('restore');
      expect(await untilBindings(qtm, 'failed')).toMatchObject([{ binding_note: reason }]);
      expect((await qtm.run('agent', 'retry')).stderr).toContain(reason);
      expect(qtm.stateFile('sessions.json')).toContain(ID);
      await qtm.ok('agent', 'forget');
      await expect.poll(() => qtm.stateFile('sessions.json')).not.toContain(ID);
    },
  );

  it('that cannot open its session has failed, and retry spares a shell that is busy', async () => {
    const qtm = await startedByHand('claude', '');
    qtm.write('refuse', '');
    await qtm.ok('restore');
    expect(await untilBindings(qtm, 'failed')).toMatchObject([{ binding_note: 'it exited with status 1' }]);
    await qtm.ok('send', 'cat', 'Enter');
    await expect.poll(() => qtm.format('#{pane_current_command}')).toBe('cat');
    expect((await qtm.run('agent', 'retry')).stderr).toContain('something is running');
  });

  it('with a flag that qtm does not know waits, until one key on the board runs the command that it shows', async () => {
    const qtm = await startedByHand('claude', `--future 'a b' --dangerously-skip-permissions`, {
      before: 'CLAUDE_NEW=1 ',
    });
    const terminal = qtm.open([], { cols: 140 });
    await terminal.waitFor('qtm does not know --future, CLAUDE_NEW');
    // A key that comes with the board cannot have been meant for a command that nobody has read.
    terminal.press('A\x19');
    await terminal.waitFor(/CLAUDE_NEW=1 claude --resume SESSION --future 'a b'\n.*Ctrl\+y Resume/s);
    await untilBindings(qtm, 'unverified');
    expect(qtm.read('args')).toBe('');
    await expect
      .poll(() => {
        terminal.type('\x19');
        return qtm.read('args');
      })
      .toBe(`[--resume]\n[${ID}]\n[--future]\n[a b]\n${qtm.home}/project\n`);
    expect(qtm.read('variables')).toContain('CLAUDE_NEW=1');
  });

  it('that ran under a program which may have confined it waits', async () => {
    const qtm = await startedByHand('claude', '{} +', { before: '/usr/bin/find . -prune -exec ' });
    await qtm.ok('restore');
    expect(await untilBindings(qtm, 'unverified')).toMatchObject([
      { binding_note: 'it ran under find, which is left out' },
    ]);
  });

  it('gets its own settings folder back and nobody else’s, and a key in its shell does not stop it', async () => {
    const qtm = await startedByHand('claude', '', {
      before: 'export ANTHROPIC_API_KEY=hunter2; CLAUDE_CONFIG_DIR=/work ',
    });
    expect(qtm.stateFile('sessions.json')).not.toContain('hunter2');
    Object.assign(qtm.env, { CLAUDE_CONFIG_DIR: '/private', CLAUDE_CODE_SIMPLE: '1' });
    await qtm.ok('restore');
    await untilBindings(qtm, 'active');
    expect(qtm.read('variables').match(/^CLAUDE_(?!CODE_FORCE_TERMINAL_IMAGES).*/gm)).toEqual([
      'CLAUDE_CONFIG_DIR=/work',
    ]);
  });

  it('that qtm starts with secrets leaves them in no file and no listing', async () => {
    const qtm = await installed('claude');
    await qtm.ok('agent', 'start', '-e', 'ANTHROPIC_API_KEY=hunter2', 'claude', '--', '--gateway-token', 'hunter3');
    const listed = await untilBindings(qtm, 'active');
    await qtm.ok('restart-server');
    const files = readdirSync(qtm.home, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
    const textOf = ({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1');
    expect(files.map(({ name }) => name)).toEqual(expect.arrayContaining(['structure', 'sessions.json']));
    const holders = files.filter((file) => !file.name.endsWith('.new') && /hunter\d/.test(textOf(file)));
    expect(holders.map(({ name }) => name).sort()).toEqual(['args', 'variables']);
    expect(JSON.stringify(listed)).not.toContain('hunter');
  });

  it('of format 1 resumes', async () => {
    const qtm = await installed('claude');
    await qtm.ok('new', '-d', ';', 'kill-server');
    cpSync(join(ROOT, 'test/fixtures/formats/1/sessions.json'), join(qtm.home, qtm.statePath('sessions.json')));
    await qtm.ok('restore');
    await expect.poll(() => qtm.read('args')).toMatch(/^\[--resume]\n\[5f0c.*]\n\[--model]\n\[opus]\n\/usr\n$/);
  });

  it.each([
    ['typed at a prompt', ['new', '-d', ';', 'send', 'ANTHROPIC_API_KEY=mine claude --tools Read', 'Enter']],
    ['that qtm started', ['agent', 'start', '-e', 'ANTHROPIC_API_KEY=mine', 'claude', '--', '--tools', 'Read']],
    ['in a pane that stays', ['agent', 'run', '-e', 'ANTHROPIC_API_KEY=mine', '--', 'claude', '--tools', 'Read']],
  ])('%s shows an error when it is killed, and retry resumes it with its key', async (_, start) => {
    const qtm = await installed('claude');
    await qtm.ok(...start);
    await untilBindings(qtm, 'active');
    await kill(qtm);
    expect(await untilBindings(qtm, 'failed')).toMatchObject([
      {
        state: 'error',
        message: expect.any(String),
        binding_note: 'it crashed',
        resume_command: 'claude --resume SESSION --tools Read',
      },
    ]);
    await qtm.ok('agent', 'retry', '-t%0');
    await untilBindings(qtm, 'active');
    await expect.poll(() => qtm.format('#{pane_agent_state}', '%0')).toBe('idle');
    expect(qtm.read('args')).toContain(`[--resume]\n[${ID}]\n[--tools]\n[Read]\n`);
    expect(qtm.read('variables')).toContain('ANTHROPIC_API_KEY=mine');
  });

  it('that a shutdown killed first is resumed like any other', async () => {
    const qtm = await running('claude', '');
    await kill(qtm);
    await untilBindings(qtm, 'failed');
    await ended(await qtm.serverPid(), 'SIGTERM');
    await qtm.ok('restore');
    await untilBindings(qtm, 'active');
  });

  it('that crashed long before a reboot still shows the error after it, and waits for retry', async () => {
    const qtm = await running('claude', '');
    await kill(qtm);
    await untilBindings(qtm, 'failed');
    // Closing a pane on purpose rules out a shutdown, as waiting would.
    await qtm.ok('splitw', ';', 'kill-pane');
    await expect.poll(() => qtm.stateFile('sessions.json')).toContain('"crashed":true');
    await qtm.powerCut();
    await qtm.ok('restore');
    expect(await untilBindings(qtm, 'failed')).toMatchObject([{ state: 'error', binding_note: 'it crashed' }]);
    await qtm.ok('agent', 'retry');
    await untilBindings(qtm, 'active');
  });

  it('is found on a PATH that only the profile sets', async () => {
    const qtm = await startedByHand('claude', '');
    qtm.write('elsewhere/claude', qtm.read('bin/claude'), 0o755);
    rmSync(join(qtm.home, 'bin/claude'));
    qtm.write('.profile', 'PATH=$TEST_PATH:~/elsewhere\n');
    await qtm.ok('restore');
    await untilBindings(qtm, 'active');
  });

  it('fails in both panes that claim one session', async () => {
    const qtm = await startedByHand('claude', '', { count: 2 });
    await qtm.ok('restore');
    await untilBindings(qtm, 'failed', 'failed');
    await qtm.ok('agent', 'forget', '-t%0', ';', 'agent', 'retry', '-t%1');
    await untilBindings(qtm, 'active');
  });
});
