import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { shellIn } from '../support/project.ts';
import { Qtm } from '../support/qtm.ts';
import { installStandIn, promptsOf } from '../support/stand-in.ts';

/** The agent writes down its port, a variable that no checkpoint holds, and whether the set-up came first. */
function project(setup: string, config = '') {
  const qtm = new Qtm(`set -g notify-waiting off\n${config}`);
  qtm.env.PATH = qtm.env.TEST_PATH = `${join(qtm.home, 'bin')}:${qtm.env.PATH}`;
  installStandIn(
    qtm,
    'claude',
    "log('seen', [process.env.QTM_PORT, process.env.API_KEY, existsSync('ready')].join());",
  );
  qtm.write('app/.qtm/setup', `#!/bin/sh\n${setup}\n`, 0o755);
  const sh = shellIn(qtm.home);
  sh(
    "repo app; cd app; printf '.env\\nready\\n' >.gitignore; echo .env >.worktreeinclude; git add .; git commit -qm more",
  );
  qtm.write('app/.env', 'from the env file\n');
  const start = (...words: string[]) => qtm.run('agent', 'start', 'claude', '-c', 'app', ...words);
  return { qtm, start };
}

it('a set-up runs only once approved, outlasts a crash, and is followed by the agent with its prompt and port', async () => {
  const { qtm, start } = project(
    'cat .env; echo "port $QTM_PORT"; until [ -e ~/go ]; do sleep 0.05; done; touch ready',
  );
  expect(await start('--worktree', 'fix')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`qtm worktree approve -c ${qtm.home}/app\n`),
  });
  expect(existsSync(join(qtm.home, 'app.worktrees'))).toBe(false);
  expect((await qtm.run('worktree', 'approve', '-c', 'app')).stderr).toMatch(/2 │ cat \.env.*give --yes/s);
  expect(await qtm.ok('worktree', 'approve', '-c', 'app', '--yes')).toMatch(/setup is approved$/);

  const started = start('--worktree', 'fix', '-e', 'API_KEY=secret', '--prompt', 'hello');
  await expect
    .poll(async () => (await qtm.run('capture-pane', '-p')).stdout)
    .toMatch(/from the env file\nport 2\d{3}0/);
  const [, port] = /port (\d+)/.exec(await qtm.capture());
  await qtm.crash();
  expect(await qtm.format('#{pane_agent_app} #{pane_agent_state}')).toBe('claude working');
  qtm.write('go', '');
  expect(await started).toEqual({ status: 0, stdout: '%0\n', stderr: '' });
  expect([promptsOf(qtm, '%0'), qtm.read('seen%0')]).toEqual([['hello'], `${port},secret,true`]);

  // A second agent there gets no second set-up. It may not approve a changed script, even with a grant.
  qtm.write('app/.qtm/setup', '#!/bin/sh\necho changed\n');
  expect(await start('--worktree', 'fix')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('fix (%0) works in ~/app.worktrees/fix too'),
  });
  await qtm.ok('agent', 'grant', '-t', '%1');
  const turn = await qtm.ok(
    'agent',
    'prompt',
    '-t',
    '%1',
    '--wait',
    '--json',
    'run qtm worktree approve -c ~/app --yes',
  );
  expect([JSON.parse(turn).turn, qtm.read('ran%1')]).toEqual([1, expect.stringMatching(/^7 an agent cannot approve/)]);

  // An agent that is started by hand, at a shell somewhere in that worktree, has the port too.
  await qtm.ok('new-window', '-c', 'app.worktrees/fix/.qtm');
  const terminal = await qtm.attach(['attach'], { cols: 120 });
  terminal.type('claude\r');
  await terminal.waitFor('fix (%0), fix-2 (%1) work in ~/app.worktrees/fix too');
  expect(qtm.read('seen%2')).toBe(`${port},,false`);
});

it('after a failed set-up the agent waits with its prompt, until a key tries again or goes on', async () => {
  const { qtm, start } = project('exit 9', "set -g worktree-setup-command 'echo no network; exit 3'");
  const failed = await start('--count', '2', '--prompt', 'Mend the login');
  expect(failed).toMatchObject({ status: 6, stderr: expect.stringMatching(/failed in %0, %1.*no network.*status 3/s) });
  expect(await qtm.ok('agent', 'wait', '-t', 'mend-login-1')).toBe('%0 error');
  expect(qtm.read('seen%0')).toBe('');
  const later = qtm.ok('agent', 'prompt', '-t', '%0', 'rs');
  await qtm.ok(
    'set',
    '-g',
    'worktree-setup-command',
    'touch ready',
    ';',
    'send-keys',
    '-t',
    '%0',
    'r',
    ';',
    'send-keys',
    '-t',
    '%1',
    'xs',
  );
  await later;
  await expect
    .poll(() => ['%0', '%1'].map((pane) => promptsOf(qtm, pane)))
    .toEqual([['Mend the login', 'rs'], ['Mend the login']]);
  const seen = ['%0', '%1'].map((pane) => qtm.read(`seen${pane}`).split(','));
  expect([seen[0][2], seen[1][2], seen[0][0] === seen[1][0]]).toEqual(['true', 'false', false]);
});

it('the form starts attempts after an approval, and their view checks them, notices an edit, and discards the others', async () => {
  const { qtm } = project('touch ready');
  qtm.write('app/.qtm/check', '#!/bin/sh\necho "port $QTM_PORT"; test -e 1\n', 0o755);
  await qtm.ok('new-session', '-d', '-c', 'app');
  const terminal = await qtm.attach(['attach'], { cols: 100, rows: 30 });
  terminal.type('\x02:board\r');
  await terminal.waitFor('Agents ›');
  terminal.type('\x14\t\ttry\t\t2\t\trun echo a >$(pwd | sed s,.*-,,)\r');
  await terminal.waitFor(/Approve \.qtm\/setup.*2 │ touch ready/s);
  terminal.type('y');
  await terminal.waitFor(/✓ try-1.*✓ try-2|✓ try-2.*✓ try-1/s);
  await qtm.ok('compare-attempts', '-t', 'try-1');
  await terminal.waitFor(/try-2 .*\+1 -0 in 1 file +not checked/);
  terminal.type('c');
  await terminal.waitFor('Approve .qtm/check');
  terminal.type('y');
  await terminal.waitFor(/try-1 .*check passed.*\n.*try-2 .*check failed.*\n.*\n port 2\d{4}/);
  qtm.write('app.worktrees/try-1/1', 'edited\n');
  expect(JSON.parse(await qtm.ok('compare-attempts', '-c', 'app', '--json'))).toMatchObject([
    { branch: 'try-1', pane: '%1', changes: { paths: ['1'] }, check: { state: 'passed', out_of_date: true } },
    {
      branch: 'try-2',
      pane: '%2',
      changes: { paths: ['2'] },
      check: { state: 'failed', status: 1, out_of_date: false },
    },
  ]);
  terminal.type('X');
  await terminal.waitFor('Discard try-2');
  terminal.type('y');
  await terminal.waitFor('discarded try-2');
  expect(terminal.text()).not.toMatch(/try-2 .*check failed/);
  await terminal.waitFor(/try-1 .*passed, out of date.*\n─/);
  expect(existsSync(join(qtm.home, 'app.worktrees/try-2'))).toBe(false);
});
