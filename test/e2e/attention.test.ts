import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { isInstalled, needing, Qtm, report } from '../support/qtm.ts';

const STATE = '#{pane_agent_state} #{pane_agent_source}';

/** A stand-in agent: it takes the screen, the mouse and the keyboard, reports, and sleeps. */
function writeAgent(qtm: Qtm, name = 'agent'): string {
  const modes = String.raw`\033[?1049h\033[H\033[?1003h\033[?1006h\033[>5u\033[?25l`;
  return qtm.write(
    name,
    `#!/bin/sh\necho $$ > pid\nprintf '${modes}last words\\n\\033]7501;state=working:app=fake\\007'\nexec sleep 600\n`,
    0o755,
  );
}

describe('state ends with its job', () => {
  it.for(['sh', 'bash --norc', 'zsh -f', 'fish -N'])(
    'when it is killed under %s, which is left usable',
    async (shell, { skip }) => {
      skip(!isInstalled(shell.split(' ')[0]), `${shell} is not installed`);
      const qtm = new Qtm();
      writeAgent(qtm);
      const terminal = qtm.open(['new', `exec ${shell}`]);
      await terminal.waitFor(/[$#%>]$/m);
      terminal.type('./agent\r');
      await terminal.waitForStatus('1 working');
      await expect.poll(() => terminal.screen.modes.mouseTrackingMode).toBe('any');
      process.kill(Number(qtm.read('pid')), 'SIGKILL');
      await expect
        .poll(() => qtm.format('#{alternate_on} #{mouse_any_flag} #{cursor_flag} #{pane_agent_state}'))
        .toMatch(/^0 0 1 (error)?$/);
      await terminal.waitFor(/\.\/agent\n(.*\n)*last words/);
      terminal.type('cat -v\r');
      await expect.poll(() => qtm.format('#{pane_current_command}')).toBe('cat');
      terminal.type('\x1b[27;5;97~\r');
      await terminal.waitFor(/^\^A\n\^A$/m);
    },
  );

  it('and the screen comes back although another job runs before the prompt', async () => {
    const qtm = new Qtm();
    writeAgent(qtm);
    await qtm.ok('new', '-d', ';', 'send', './agent; cat', 'Enter');
    await expect.poll(() => qtm.format(STATE)).toBe('working osc7501');
    process.kill(Number(qtm.read('pid')), 'SIGKILL');
    await expect.poll(() => qtm.format('#W #{pane_agent_state}')).toBe('cat ');
    await qtm.ok('send', 'C-d');
    await expect.poll(() => qtm.format('#{alternate_on} #{mouse_any_flag} #{cursor_flag}')).toBe('0 0 1');
  });

  it('although a helper of its lives on', async () => {
    const qtm = new Qtm();
    qtm.write('agent', `sleep 600 & echo $! > helper; exec ${writeAgent(qtm, 'inner')}`);
    await qtm.ok('new', '-d', ';', 'send', 'sh agent', 'Enter');
    await expect.poll(() => qtm.format(STATE)).toBe('working osc7501');
    process.kill(Number(qtm.read('pid')), 'SIGKILL');
    await expect.poll(() => qtm.format(`${STATE}#{alternate_on}`)).toBe(' 0');
    process.kill(Number(qtm.read('helper')));
  });

  it("when the pane's own script goes on to a shell", async () => {
    const qtm = new Qtm();
    qtm.write('codex', `#!/bin/sh\nprintf '\\033]7501;state=working\\007'; read x\n`, 0o755);
    await qtm.ok('new', '-d', './codex; exec sh');
    await expect.poll(() => qtm.ok('agent', 'explain')).toMatch(/working .*process .*unknown/s);
    await qtm.ok('send', 'Enter');
    await expect.poll(() => qtm.format(STATE)).toBe('error exit');
  });

  it('whatever the agent in such a script is called', async () => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d', `${writeAgent(qtm)}; exec sh`);
    await expect.poll(() => qtm.format(STATE)).toBe('working osc7501');
    process.kill(Number(qtm.read('pid')), 'SIGKILL');
    await expect.poll(() => qtm.format(`${STATE}#{alternate_on}`)).toBe(' 0');
  });

  it('when it ends in silence', async () => {
    const qtm = new Qtm();
    writeAgent(qtm);
    await qtm.ok('new', '-d', 'exec 2>/dev/null; PS1= sh -i </dev/tty', ';', 'send', './agent', 'Enter');
    await expect.poll(() => qtm.format(STATE)).toBe('working osc7501');
    process.kill(Number(qtm.read('pid')), 'SIGINT');
    await expect.poll(() => qtm.format(STATE)).toBe(' ');
  });

  it('and pauses while the job is suspended', async () => {
    const qtm = new Qtm();
    writeAgent(qtm);
    await qtm.ok('new', '-d', ';', 'send', './agent', 'Enter');
    await expect.poll(() => qtm.format(STATE)).toBe('working osc7501');
    process.kill(Number(qtm.read('pid')), 'SIGTSTP');
    await expect.poll(() => qtm.format('#{pane_agent_state} #{pane_agent_message}')).toBe('idle suspended');
    await qtm.ok('send', 'fg', 'Enter');
    await expect.poll(() => qtm.format(STATE)).toBe('working osc7501');
  });

  it('and a pane that fails is an error', async () => {
    const qtm = new Qtm('set -g remain-on-exit on');
    await qtm.ok('new', '-d', `printf '${report('working')}\\'; exit 3`);
    await expect.poll(() => qtm.format(`${STATE} #{pane_agent_message}`)).toBe('error exit exited with status 3');
  });

  it('and a known agent that reports nothing is unknown while it runs', async () => {
    const qtm = new Qtm();
    qtm.write('bin/copilot', '#!/bin/sh\necho Do you want to proceed? waiting\nread x\n', 0o755);
    await qtm.ok('new', '-d', ';', 'send', 'bin/copilot', 'Enter');
    await expect.poll(() => qtm.format(`${STATE} #W`)).toBe(`unknown process ${basename(qtm.home)}`);
    await qtm.ok('send', 'Enter');
    await expect.poll(() => qtm.format(`${STATE} #W`)).toBe('  sh');
  });
});

describe('qtm report', () => {
  it('lasts across prompts when typed at one, and ends with a script', async () => {
    const qtm = new Qtm();
    await qtm.ok(
      'new',
      '-d',
      ';',
      'send',
      'qtm report waiting --kind question --message "Which; one?" --progress 40',
      'Enter',
    );
    const fields = `${STATE} #{pane_agent_kind} #{pane_agent_message} #{pane_agent_progress}`;
    await expect.poll(() => qtm.format(fields)).toBe('waiting report question Which; one? 40');
    await qtm.ok('send', String.raw`printf '\033]133;A\007'; echo marked $((1 + 1))`, 'Enter');
    await expect.poll(() => qtm.capture()).toContain('marked 2');
    expect(await qtm.ok('agent', 'explain')).toMatch(
      /waiting for \d+s, from report\n.*SAID\n> +report +\d+s ago +process \d+ +waiting question 40% "Which; one\?"$/,
    );
    await qtm.ok('send', 'sh -c "qtm report working; read x"', 'Enter');
    await expect.poll(() => qtm.format(STATE)).toBe('working report');
    await qtm.ok('send', 'Enter');
    await expect.poll(() => qtm.format(STATE)).toBe(' ');
  });

  it.each([
    ['busy', 'unknown state: busy (it can be waiting, error, done, working, idle, clear)'],
    ['working --progress 101', '--progress takes 0 to 100, and this is too large'],
    ['--app a', 'command report: too few arguments (need at least 1): waiting, error, done, working, idle, clear'],
    ['working --id a//b', 'bad id: a//b (up to 8 names with / between them)'],
    ['working --colour red', 'command report: unknown flag --colour'],
    ['working --message', 'command report: --message expects an argument'],
    ['working', 'not inside a pane of this server: name one with -t'],
  ])('refuses %s', async (words, line) => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d');
    const usage = line.startsWith('command report') ? `${(await qtm.ok('report', '--help')).split('\n\n')[0]}\n` : '';
    const stderr = `${line}\n${usage}`;
    expect(await qtm.run('report', ...words.split(' '))).toEqual({ status: 1, stdout: '', stderr });
  });
});

describe('results', () => {
  it('are queued after waits, errors first, and leave the totals once seen', async () => {
    const qtm = new Qtm('set -g notify-done off; set -g notify-error off; set -g notify-waiting off');
    const terminal = await qtm.attach([], { cols: 160 });
    for (const states of [['done'], ['working', 'idle'], ['error'], ['waiting']]) {
      const pane = await qtm.ok('neww', '-dPF', '#D', 'cat');
      for (const state of states) await qtm.ok('report', '-t', pane, state);
    }
    await terminal.waitForStatus(/1 waiting.*✗ 1 error {2}✓ 2 done/);
    for (const pane of ['%4', '%3', '%1', '%2']) {
      terminal.press('a');
      await expect.poll(() => qtm.format('#D')).toBe(pane);
    }
    await terminal.waitUntilGone(/1 error|\d done/);
    expect(await qtm.ok('lsp', '-sF', '#{pane_agent_state}#{pane_agent_seen}')).toBe(
      '\ndone1\nidle1\nerror1\nwaiting1',
    );
  });

  it('stay unseen in the active pane until its terminal has the focus', async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach();
    terminal.type('\x1b[O');
    await expect.poll(() => qtm.format('#{client_flags}')).not.toContain('focused');
    await qtm.ok('report', '-t', '%0', 'done');
    expect(await qtm.format('#{pane_agent_seen}')).toBe('0');
    terminal.type('\x1b[I');
    await expect.poll(() => qtm.format('#{pane_agent_state} #{pane_agent_seen}')).toBe('done 1');
  });
});

describe('agent list', () => {
  it.skipIf(!isInstalled('git'))(
    needing('git', 'names the repository and branch, of a worktree too, and the subtasks'),
    async () => {
      const qtm = new Qtm();
      const git = (...args: string[]) =>
        execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
          cwd: qtm.home,
          env: qtm.env,
          stdio: 'ignore',
        });
      git('init', '-b', 'main', 'shop');
      git('-C', 'shop', 'commit', '--allow-empty', '-m', 'start');
      git('-C', 'shop', 'worktree', 'add', '-b', 'fix/$(x)', '../other');
      await qtm.ok('new', '-dc', 'shop', 'cat', ';', 'neww', '-c', 'other', 'cat');
      await qtm.ok(
        'report',
        '-t%0',
        'working',
        '--app=a',
        ';',
        'report',
        '-t%1',
        'waiting',
        '--id=tests',
        '--title=Tests',
        '--app=b',
      );
      expect(JSON.parse(await qtm.ok('agent', 'list', '--json'))).toMatchObject([
        {
          pane: '%1',
          state: 'waiting',
          repository: 'shop',
          branch: 'fix/$(x)',
          subtasks: [{ id: 'tests', title: 'Tests' }],
        },
        { pane: '%0', state: 'working', repository: 'shop', branch: 'main', subtasks: [] },
      ]);
      expect(await qtm.ok('agent', 'list')).toMatch(
        /^PANE .*\n%1 +0:1\.0 fix\/\$\(x\) +waiting +\ds +b +shop \(fix\/\$\(x\)\) +Tests\n%0 /,
      );
    },
  );
});

describe('the event log', () => {
  const events = async (qtm: Qtm) =>
    (await qtm.ok('events', 'tail', '-n', '1000', '--json'))
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  const pathOf = async (qtm: Qtm) => JSON.parse(await qtm.ok('events', 'status', '--json')).path;

  it('has each change with a short excerpt, never what a permission request asks, and outlives the server', async () => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d', 'cat');
    const reports = [
      report('working', { app: 'x' }),
      report('working', { app: 'x', msg: 'more' }),
      report('blocked', { app: 'x', kind: 'permission', msg: 'secret' }),
    ];
    await qtm.emit('%0', [...reports, report('done', { app: 'x', msg: '😀'.repeat(300) })].join(''));
    await expect.poll(() => qtm.format(STATE)).toBe('done osc7501');
    await qtm.ok('kill-server');
    expect(await events(qtm)).toMatchObject([
      {
        v: 1,
        pane: '%0',
        target: '0:0.0',
        agent: 'x',
        directory: qtm.home,
        from: null,
        to: 'working',
        source: 'osc7501',
      },
      { from: 'working', to: 'waiting', kind: 'permission', excerpt: null },
      { from: 'waiting', to: 'done', excerpt: '😀'.repeat(160) },
      { from: 'done', to: null, agent: 'x' },
    ]);
  });

  it('is summed for each agent, read past a torn line, followed, and can be turned off', async () => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d', 'cat', ';', 'report', '-t%0', 'idle', '--app=live');
    const line = (from, to, duration_ms) =>
      `${JSON.stringify({ v: 1, time: '2026-01-01T00:00:00Z', pane: '%9', target: 's:0.0', agent: 'old', from, to, duration_ms })}\n`;
    appendFileSync(
      await pathOf(qtm),
      `${line('working', 'waiting', 120_000)}${line('waiting', 'done', 45_000)}{"v":1,"ti`,
    );
    const follower = qtm.open(['events', 'tail', '-f'], { cols: 120 });
    await follower.waitFor('waiting -> done');
    await qtm.ok('report', '-t%0', 'error', '--app=live');
    await follower.waitFor(/live +idle -> error/);
    expect(await qtm.ok('events', 'summary')).toMatch(/^old +2m +45s +1 +1 +0$/m);
    await qtm.ok('set', '-g', 'event-log', 'off', ';', 'report', '-t%0', 'done');
    expect(JSON.parse(await qtm.ok('events', 'status', '--json'))).toMatchObject({
      enabled: false,
      events: 4,
      unreadable_lines: 1,
    });
  });

  it('is rotated at its limit', async () => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d', 'cat', ';', 'report', '-t%0', 'idle');
    appendFileSync(await pathOf(qtm), '\n'.repeat(8 * 1024 * 1024));
    await qtm.ok('report', '-t%0', 'done');
    expect(qtm.read(join(qtm.stateFolders()[0], 'events.jsonl')).split('\n')).toHaveLength(2);
    expect((await events(qtm)).map(({ to }) => to)).toEqual(['idle', 'done']);
  });

  it('says when it cannot be written, and harms nothing', async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach();
    mkdirSync(await pathOf(qtm));
    await qtm.ok('report', '-t%0', 'working');
    await terminal.waitForStatus('cannot write the event log');
    expect(await qtm.format(STATE)).toBe('working report');
  });

  it('keeps a few lines of a flood of reports, and ends at the true state', async () => {
    const qtm = new Qtm();
    const flood = qtm.write('flood', (report('working') + report('idle')).repeat(20_000) + report('error'));
    await qtm.ok('new', '-d', `cat ${flood} -`);
    await expect.poll(async () => (await events(qtm)).at(-1)?.to).toBe('error');
    const logged = await events(qtm);
    expect(logged.length).toBeLessThan(1000);
    expect(logged.reduce((count, { skipped = 0 }) => count + 1 + skipped, 0)).toBe(40_001);
  });
});
