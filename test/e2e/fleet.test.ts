import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { qtmWithoutAgents } from '../support/agents.ts';
import type { Qtm } from '../support/qtm.ts';
import { installStandIn, promptsOf } from '../support/stand-in.ts';

async function fleet(...names: string[]) {
  const qtm = qtmWithoutAgents();
  installStandIn(qtm);
  for (const name of names) await qtm.ok('agent', 'start', 'claude', '--name', name);
  const agent = (...words: string[]) => qtm.run('agent', ...words);
  const untilState = (target: string, state: string) =>
    expect.poll(() => qtm.format('#{pane_agent_state}', target)).toBe(state);
  return { qtm, agent, untilState };
}

const untilWaiting = (qtm: Qtm, count: number) => expect.poll(() => qtm.format('#{agent_waits}')).toBe(String(count));

describe('agent start', () => {
  it('returns when the agent is ready, with its words and prompt intact and its name as a target', async () => {
    const { qtm, agent } = await fleet();
    const text = '$(touch x) #{pid} "é";';
    const facts = JSON.parse(
      await qtm.ok('agent', 'start', 'claude', '--name', 'a', '--json', '--prompt', text, '--', '--model', 'x;', ';'),
    );
    expect(facts).toMatchObject({ pane: '%0', name: 'a', state: expect.stringMatching(/working|done/) });
    expect([promptsOf(qtm, '%0'), JSON.parse(qtm.read('args%0'))]).toEqual([[text], [qtm.home, '--model', 'x;', ';']]);
    expect(await qtm.capture('a')).toContain('ready');
    expect((await agent('start', 'claude', '--name', 'a')).stderr).toBe('the name a is taken by %0\n');
    await qtm.ok('agent', 'run', '--name', 'w-10');
    expect(await agent('close', '-t', 'w-1')).toMatchObject({ status: 4 });
    expect((await agent('start', 'codex')).stderr).toContain('cannot run codex');
    qtm.write('bin/codex', '#!/bin/sh\necho no licence; exit 2', 0o755);
    expect(await agent('start', 'codex')).toMatchObject({ status: 5, stderr: expect.stringContaining('no licence') });
    qtm.write('bin/codex', '#!/bin/sh\ncat', 0o755);
    expect((await agent('start', 'codex', '--timeout', '0.2')).status).toBe(124);
  });
});

describe('agent prompt', () => {
  it('takes standard input, keeps control characters from acting, and gives the outcome of its own turn', async () => {
    const { qtm, agent } = await fleet('a');
    expect(await qtm.feed('\ufeffone\r\n\x1b[201~\x03two\n', 'agent', 'prompt', '-t', 'a', '--wait')).toMatchObject({
      status: 0,
      stdout: 'done\n',
    });
    expect(promptsOf(qtm, '%0')).toEqual(['one\n␛[201~␃two']);
    const failed = await agent('prompt', '-t', 'a', '--wait', '--json', 'fail');
    expect([failed.status, JSON.parse(failed.stdout)]).toEqual([
      6,
      { pane: '%0', turn: 2, state: 'error', message: 'after fail', reply: null },
    ]);
    expect(await agent('prompt', '-t', 'a', '--timeout', '0.5', 'ignore')).toMatchObject({
      status: 124,
      stderr: expect.stringContaining('no turn has begun'),
    });
  });

  it('waits its turn, in order, and through a crash and a restart, without doubling', async () => {
    const { qtm, agent, untilState } = await fleet('a');
    const first = agent('prompt', '-t', 'a', '--wait', 'hold and fail');
    await untilState('a', 'working');
    const second = qtm.feed('second', 'agent', 'prompt', '-t', 'a', '--wait');
    await untilWaiting(qtm, 2);
    for (const replace of [() => qtm.crash(), () => qtm.ok('restart-server')]) {
      await replace();
      await untilWaiting(qtm, 2);
    }
    const third = agent('prompt', '-t', 'a', '--wait', 'third');
    await untilWaiting(qtm, 3);
    expect(await agent('prompt', '-t', 'a', '--timeout', '0.1', 'never')).toMatchObject({
      status: 124,
      stderr: expect.stringContaining('%0 is working, so nothing was typed'),
    });
    qtm.write('go', '');
    expect((await Promise.all([first, second, third])).map(({ stdout }) => stdout)).toEqual([
      'error\n',
      'done\n',
      'done\n',
    ]);
    expect(promptsOf(qtm, '%0')).toEqual(['hold and fail', 'second', 'third']);
  });

  it("waits for a person's draft to go", async () => {
    const { qtm, agent } = await fleet('a');
    const terminal = qtm.open(['attach']);
    await terminal.waitFor('ready');
    terminal.type('half a thou');
    await expect.poll(async () => JSON.parse(await qtm.ok('agent', 'list', '--json'))[0].draft).toBe(true);
    expect((await agent('prompt', '-t', 'a', '--timeout', '0.1', 'x')).stderr).toContain('holds a draft');
    const waiting = agent('prompt', '-t', 'a', 'mine');
    terminal.type('\x03');
    expect([(await waiting).status, promptsOf(qtm, '%0')]).toEqual([0, ['mine']]);
  });

  it('never lands in a shell', async () => {
    const { qtm, agent, untilState } = await fleet();
    await qtm.ok('new', '-d');
    const refusal = async (text = 'echo > landed') => {
      const { status, stderr } = await agent('prompt', '-t', '%0', text);
      expect(status).toBe(5);
      return stderr;
    };
    const typeAndSee = async (line: string, state: string) => {
      await qtm.ok('send', line, 'Enter');
      await untilState('%0', state);
    };
    expect(await refusal()).toContain('nothing in %0 reports');
    await typeAndSee('qtm report idle', 'idle');
    expect(await refusal()).toContain('is not in the foreground');
    await typeAndSee(`qtm report clear; sh -c 'printf "\\033]7501;state=done\\007"; read x'`, 'done');
    await qtm.ok('send', 'Enter');
    await expect.poll(() => qtm.ok('agent', 'explain')).toContain('(ended)');
    expect(await refusal()).toContain('has gone');
    // This one ends between the paste and Enter.
    await typeAndSee('claude', 'idle');
    await refusal('die');
    qtm.write('bin/codex', '#!/bin/sh\ncat', 0o755);
    await typeAndSee('codex', 'unknown');
    expect(await refusal()).toContain('is unknown');
    expect([qtm.read('landed'), await qtm.capture()].join()).not.toMatch(/landed|die: /);
  });

  it('suits a script that reports, one line at a time', async () => {
    const { qtm, agent, untilState } = await fleet();
    await qtm.ok('new', '-d', 'qtm report idle; while read line; do echo "$line" > got; qtm report done; done');
    await untilState('%0', 'idle');
    for (const text of ['one', 'two'])
      expect([(await agent('prompt', '-t', '%0', '--wait', text)).stdout, qtm.read('got')]).toEqual([
        'done\n',
        `${text}\n`,
      ]);
    expect((await agent('prompt', '-t', '%0', 'a\nb')).stderr).toContain('does not take pastes');
  });
});

describe('agent wait and read', () => {
  it('wait for any or all, through a restart, and tell a time-out, a closed pane and a wrong target apart', async () => {
    const { qtm, agent } = await fleet('a', 'b', 'c');
    const both = ['wait', '-t', 'a', '-t', 'b', '--until', 'working,waiting'];
    const [any, all, closing] = [
      agent(...both, '--any'),
      agent(...both, '--json'),
      agent('wait', '-t', 'c', '--until', 'done'),
    ];
    await untilWaiting(qtm, 3);
    await agent('prompt', '-t', 'b', 'brief');
    expect((await any).stdout).toBe('%1 working\n');
    await qtm.ok('restart-server');
    await untilWaiting(qtm, 2);
    await agent('prompt', '-t', 'a', 'ask');
    expect(JSON.parse((await all).stdout)).toMatchObject([
      { pane: '%1', state: 'working' },
      { pane: '%0', state: 'waiting' },
    ]);
    await qtm.ok('agent', 'close', '-t', 'c');
    expect(await closing).toMatchObject({ status: 3, stderr: 'pane %2 has closed\n' });
    expect(await agent('wait', '-t', 'c')).toMatchObject({ status: 4, stderr: "can't find pane: c\n" });
    expect((await agent('wait', '-t', 'b', '--until', 'error', '--timeout', '0')).status).toBe(124);
    expect((await agent('wait', '-t', 'b', '--timeout', 'soon')).stderr).toContain('--timeout takes seconds');
  });

  it('run gives a command its pane, and read its text with wraps joined', async () => {
    const { qtm, agent } = await fleet();
    const long = 'x'.repeat(3000);
    expect(await agent('run', '--wait', `echo first; printf '\\033[31m%s\\n' ${long}; exit 3`)).toMatchObject({
      status: 3,
      stdout: `first\n${long}\n`,
    });
    await qtm.ok('agent', 'run', '--name', 'c', '--', 'sh', '-c', 'stty -echo; echo up; cat');
    await expect.poll(() => qtm.ok('agent', 'read', '-t', 'c')).toBe('up');
    for (const text of ['one', long]) await qtm.ok('agent', 'send', '-t', 'c', text);
    await expect.poll(() => qtm.ok('agent', 'read', '-t', 'c', '--lines', '2')).toBe(`one\n${long}`);
    await qtm.ok('agent', 'interrupt', '-t', 'c');
    expect(JSON.parse(await qtm.ok('agent', 'wait', '-t', 'c', '--until', 'exit', '--json'))).toMatchObject([
      { state: 'exit', status: 130 },
    ]);
  });
});

describe('worktrees', () => {
  async function repository() {
    const made = await fleet();
    const { qtm } = made;
    const git = (folder: string, ...words: string[]) =>
      execFileSync(
        'git',
        ['-C', join(qtm.home, folder), '-c', 'user.name=t', '-c', 'user.email=t@example.com', ...words],
        { env: qtm.env, stdio: 'pipe' },
      );
    for (const name of ['api', 'web']) {
      qtm.write(`${name}/file`, 'one\ntwo\n');
      for (const words of [
        ['init', '-b', 'main'],
        ['add', '.'],
        ['commit', '-m', 'first'],
      ])
        git(name, ...words);
    }
    const start = (folder: string, branch: string) =>
      made.agent('start', 'claude', '-c', folder, `--worktree=${branch}`);
    return { ...made, git, start };
  }

  it('are made for any valid branch, measured, and removed only when nothing would be lost', async () => {
    const { qtm, git, start } = await repository();
    const branch = "fix/$(x);#{pid}'é";
    const folder = 'api.worktrees/fix---x----pid--é';
    expect((await start('api', branch)).status).toBe(0);
    expect(JSON.parse(qtm.read('args%0'))).toEqual([join(qtm.home, folder)]);
    for (const bad of ['--force', 'a..b', '@{-1}', ''])
      expect((await start('api', bad)).stderr).toContain('not a valid branch name');
    expect((await start('bin', 'x')).stderr).toContain('not a git repository');
    const refusal = async () => (await qtm.run('worktree', 'remove', '-c', 'api', branch)).stderr;
    qtm.write(`${folder}/new`, '');
    expect(await refusal()).toContain('has uncommitted work');
    qtm.write(`${folder}/file`, 'one\n2\n3\n');
    git(folder, 'commit', '-am', 'second');
    await expect
      .poll(async () => JSON.parse(await qtm.ok('agent', 'list', '--json')))
      .toMatchObject([{ repository: 'api', branch, changes: { files: 2, insertions: 2, deletions: 1 } }]);
    rmSync(join(qtm.home, folder, 'new'));
    expect(await refusal()).toContain('has 1 commit not merged into main');
    git('api', 'merge', branch);
    expect(await refusal()).toContain('is in use by pane %0');
    await qtm.ok('agent', 'close', '-t', '%0');
    expect([await refusal(), existsSync(join(qtm.home, folder))]).toEqual(['', false]);
  });

  it('group the board, whose form starts an agent, and git does not run for idle panes', async () => {
    const { qtm, start, agent } = await repository();
    const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
    rmSync(join(qtm.home, 'bin/git'));
    qtm.write('bin/git', `#!/bin/sh\necho "$*" >> ~/git-calls; exec ${real} "$@"`, 0o755);
    for (const [folder, branch] of [
      ['api', 'one'],
      ['web', 'two'],
      ['api', 'three'],
    ])
      await start(folder, branch);
    const terminal = qtm.open(['board'], { cols: 120, rows: 30 });
    await terminal.waitFor('three');
    terminal.type('\x12');
    await terminal.waitFor(/^ api\n . one .*\n . three .*\n web\n . two /m);
    await expect.poll(() => qtm.read('git-calls').match(/--numstat/g)).toHaveLength(3);
    // Opening the board also looks for conflicts, one repository after another. These wait behind that, in either order.
    for (const folder of ['api', 'web', 'api']) await qtm.ok('worktree', 'conflicts', '-c', folder);
    qtm.write('git-calls', '');
    qtm.write('web.worktrees/two/file', '');
    await agent('prompt', '-t', '%1', '--wait', 'edit');
    await terminal.waitFor(/two .*\+0 -2/);
    expect(qtm.read('git-calls')).not.toContain('api');
    terminal.type('\x14\t\tfour?\t\t\tnamed\tdo #{this};\r');
    await terminal.waitFor(/Prompt +do #\{this\};\n+ not a valid branch name/);
    await terminal.waitFor(/Directory +~\/(api|web)$/m);
    terminal.type(`${'\x1b[A'.repeat(4)}\x7f\r`);
    await expect.poll(() => promptsOf(qtm, '%3')).toEqual(['do #{this};']);
    await terminal.waitFor(/^ . named /m);
  });
});

describe('an agent that drives panes', () => {
  async function director() {
    const made = await fleet('boss', 'other');
    const does = async (line: string) => {
      made.qtm.write('ran%0', '');
      await made.qtm.ok('agent', 'prompt', '-t', 'boss', '--wait', `run qtm ${line}`);
      return made.qtm.read('ran%0').trim();
    };
    return { ...made, does };
  }

  it('controls only what it opened, up to a limit, and neither answers nor bypasses, until it has a grant', async () => {
    const { qtm, does } = await director();
    expect(await does('agent start claude --name child --prompt hi')).toBe('0 %2');
    for (const line of [
      'agent prompt -t other hi',
      'agent close -t other',
      'agent approve -t child',
      'agent start claude -- --dangerously-skip-permissions',
      'agent start claude -- --future',
      'agent start -e CLAUDE_CONFIG_DIR=/ claude',
      'agent run -e COPILOT_ALLOW_ALL=true',
      'agent run "cd / && codex --yolo"',
      'agent send -t child "FOO=1 claude"',
      'agent send -t child --no-enter "gemini " \\; agent send -t child --keys -- - y Enter',
      'agent send --host box -t %0 hi',
    ])
      expect(await does(line), line).toMatch(/^7 pane %0 holds an agent.*qtm agent grant -t %0$/);
    expect(await does('agent grant -t boss')).toContain('only the user can grant');
    expect(await does(Array(8).fill('agent run cat').join(' \\; '))).toMatch(/%9\n.*more than 8 panes/);
    expect(await does('send -t other x C-c')).toBe('0');
    await qtm.ok('agent', 'grant', '-t', 'boss');
    expect(await does('agent prompt -t other hi')).toBe('0');
    await qtm.ok('agent', 'grant', '--revoke', '-t', 'boss');
    expect(await does('agent interrupt -t other')).toMatch(/^7 /);
  });

  it('stops typing once the user has, or it has handed over, until the pane is handed back', async () => {
    const { qtm, does, untilState } = await director();
    await does('agent run --name job cat');
    const terminal = qtm.open(['attach', '-t', 'job']);
    await terminal.waitForStatus('job');
    terminal.type('mine\r');
    await terminal.waitFor(/mine\nmine/);
    expect(await does('agent send -t job theirs')).toMatch(/which is now the user's.*grant -t %2$/);
    expect(await qtm.ok('agent', 'grant', '-t', 'job')).toBe('%2 is handed back to %0');
    expect(await does('agent handover -t job password please')).toBe('0');
    expect(await qtm.format('#{pane_agent_state} #{pane_agent_message}', 'job')).toBe('waiting password please');
    expect(await does('agent close -t job')).toMatch(/^7 /);
    terminal.type('x');
    await untilState('job', '');
  });

  it('is offered a skill that names only commands which exist', async () => {
    const qtm = qtmWithoutAgents();
    await qtm.ok('integrations', 'install', 'claude', 'codex', 'pi', '--only', 'skill', '--yes');
    const [skill, ...others] = ['.claude', '.codex', '.pi/agent'].map((folder) =>
      qtm.read(`${folder}/skills/qtm/SKILL.md`),
    );
    expect(others).toEqual([skill, skill]);
    const lines = [...skill.matchAll(/^ {4}qtm (agent .*)/gm)].map(([, line]) => line);
    expect(lines.length).toBeGreaterThan(10);
    await qtm.ok('start', ';', 'source', '-n', qtm.write('lines', lines.join('\n')));
    await qtm.ok('integrations', 'uninstall', '--yes');
    expect(existsSync(join(qtm.home, '.pi'))).toBe(false);
  });
});
