/** A prompt reaches its agent whole and alone, or the command says truly what happened instead. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { qtmWithoutAgents } from '../support/agents.ts';
import { ended, isInstalled, Qtm, report } from '../support/qtm.ts';
import { SSHD, Sshd } from '../support/sshd.ts';
import { installStandIn, promptsOf } from '../support/stand-in.ts';

function driving(qtm: Qtm) {
  return {
    qtm,
    prompt: (...words: string[]) => qtm.run('agent', 'prompt', '-t', '%0', ...words),
    untilState: (state: string) => expect.poll(() => qtm.format('#{pane_agent_state}', '%0')).toBe(state),
    hasDraft: async () => JSON.parse(await qtm.ok('agent', 'list', '--json'))[0].draft,
  };
}

async function started() {
  const qtm = qtmWithoutAgents();
  installStandIn(qtm);
  await qtm.ok('agent', 'start', 'claude');
  return driving(qtm);
}

describe('an agent behind another terminal', () => {
  const DANGEROUS = 'Do not run `echo > landed` yet';

  it.skipIf(process.platform !== 'linux' || !isInstalled('script'))(
    'under script is prompted while it lives, and never once it has died',
    async () => {
      const { qtm, prompt, untilState } = driving(new Qtm());
      installStandIn(qtm, 'wren');
      await qtm.ok('new', '-d', ';', 'send', "script -qc 'echo $PPID >script-pid; exec sh' /dev/null", 'Enter');
      await expect.poll(() => qtm.capture()).toMatch(/script.*\n[$#]/);
      await qtm.ok('send', 'bin/wren', 'Enter');
      await untilState('idle');
      expect((await prompt('--wait', 'hello')).stdout).toBe('done\n');
      await ended(JSON.parse(await qtm.ok('agent', 'explain', '-t', '%0', '--json')).sources[0].pid, 'SIGKILL');
      expect((await prompt(DANGEROUS)).status).toBe(5);
      expect(await qtm.capture()).not.toContain('landed');
      // script ignores a hangup, so it would outlive the server.
      await ended(Number.parseInt(qtm.read('script-pid'), 10), 'SIGKILL');
    },
  );

  describe.skipIf(!existsSync(SSHD))('behind ssh', () => {
    async function loggedIn(shellPrompt: string) {
      const [local, remote] = [new Qtm(), new Qtm()];
      await Sshd.between(local, remote);
      installStandIn(remote);
      await local.ok('new', '-d', ';', 'send', `bin/ssh -t box "PS1='${shellPrompt}' exec bash --norc"`, 'Enter');
      await expect.poll(() => local.capture()).toMatch(/^far>$/m);
      await local.ok('send', 'bin/claude', 'Enter');
      const made = driving(local);
      await made.untilState('idle');
      return { ...made, remote };
    }

    it('is refused, unless the check is waived', async () => {
      const { prompt, remote } = await loggedIn('far> ');
      expect(await prompt(DANGEROUS)).toMatchObject({
        status: 5,
        stderr: expect.stringMatching(/behind ssh.*--host.*--unchecked/),
      });
      expect((await prompt('--unchecked', '--wait', 'hello')).stdout).toBe('done\n');
      expect(promptsOf(remote, 'undefined')).toEqual(['hello']);
    });

    it('is prompted if the shell there marks its prompts, until it goes', async () => {
      const { qtm, prompt, remote, untilState } = await loggedIn(String.raw`\[\e]133;A\a\]far> `);
      await qtm.ok('restart-server');
      expect((await prompt('--wait', 'hello')).stdout).toBe('done\n');
      await qtm.ok('send', 'quit', 'Enter');
      await expect.poll(() => qtm.ok('agent', 'explain')).toContain('(ended)');
      await untilState('done');
      expect((await prompt(DANGEROUS)).status).toBe(5);
      expect(existsSync(join(remote.home, 'landed'))).toBe(false);
    });
  });
});

describe('a draft', () => {
  it('is made by no key that types nothing, and ends when it is erased', async () => {
    const { qtm, hasDraft } = await started();
    await qtm.ok('send', 'C-l', 'Left', 'Right', 'PPage', 'BTab', 'BSpace', 'F2', 'Escape', 'C-o');
    expect(await hasDraft()).toBe(false);
    await qtm.ok('send', 'ab', 'BSpace');
    expect(await hasDraft()).toBe(true);
    await qtm.ok('send', 'BSpace');
    expect(await hasDraft()).toBe(false);
  });

  it('outlives a turn that the agent starts by itself, a dialog, and the server', async () => {
    const { qtm, prompt, untilState, hasDraft } = await started();
    const terminal = qtm.open(['attach']);
    await terminal.waitFor('ready');
    terminal.type('my note');
    await expect.poll(hasDraft).toBe(true);
    await qtm.emit('%0', report('working') + report('blocked'));
    await untilState('waiting');
    await qtm.ok('send', 'C-c');
    await qtm.emit('%0', report('done'));
    await untilState('done');
    await qtm.crash();
    expect((await prompt('--timeout', '0.1', 'two')).stderr).toContain('holds a draft');
  });

  it.each([
    [['agent', 'send', '-t', '%0', '--no-enter', 'half']],
    [['send-keys', 'half']],
    [['set-buffer', 'half', ';', 'paste-buffer']],
  ])('is left by %j', async (words) => {
    const { qtm, prompt } = await started();
    await qtm.ok(...words);
    expect((await prompt('--timeout', '0.1', 'two')).stderr).toContain('holds a draft');
  });
});

describe('between the paste and Enter', () => {
  /** It does `action` as soon as the first paste has come. */
  async function interfering(action: string) {
    const qtm = qtmWithoutAgents();
    installStandIn(qtm, 'claude', `process.stdin.once('data', () => { ${action} });`);
    await qtm.ok('agent', 'start', 'claude');
    return driving(qtm);
  }

  it('a time-out says that the prompt was submitted, which it was', async () => {
    const { qtm, prompt } = await started();
    expect(await prompt('--timeout', '0.05', 'deploy')).toMatchObject({
      status: 124,
      stderr: expect.stringContaining('the prompt was submitted'),
    });
    await expect.poll(() => promptsOf(qtm, '%0')).toEqual(['deploy']);
  });

  it('a dialog keeps Enter back, and the next prompt is not joined to that half', async () => {
    const { qtm, prompt, untilState } = await interfering("say('blocked')");
    expect(await prompt('one')).toMatchObject({ status: 8, stderr: expect.stringContaining('not submitted') });
    await qtm.emit('%0', report('working') + report('done'));
    await untilState('done');
    expect((await prompt('--timeout', '0.1', 'two')).stderr).toContain('holds a draft');
    await qtm.ok('send', 'C-c');
    await prompt('--wait', 'three');
    expect(promptsOf(qtm, '%0')).toEqual(['three']);
  });

  it('a turn that the agent begins by itself keeps Enter back until it ends', async () => {
    const { qtm, prompt } = await interfering("say('working'); setTimeout(() => say('error'), 500)");
    expect(await prompt('--wait', '--timeout', '20', 'one')).toMatchObject({ status: 0, stdout: 'done\n' });
    expect(promptsOf(qtm, '%0')).toEqual(['one']);
  });

  it('an agent with an input box gets Enter only if the prompt shows', async () => {
    const qtm = qtmWithoutAgents();
    const echoUnlessSwallowed = `process.stdout.write('\\x1b[?1004h'); process.stdin.on('data', (text) => process.stdout.write(text.includes('swallowed') ? '.' : text.replace(/\\x1b.{5}/g, '')));`;
    const ignoreFocus = `process.stdin.on('data', () => { line = line.replace('\\x1b[O', '') });`;
    installStandIn(qtm, 'claude', echoUnlessSwallowed + ignoreFocus);
    await qtm.ok('agent', 'start', 'claude');
    const { prompt } = driving(qtm);
    expect((await prompt('--wait', 'shown')).stdout).toBe('done\n');
    expect(await prompt('swallowed')).toMatchObject({
      status: 8,
      stderr: expect.stringContaining('Enter was not pressed'),
    });
    expect(promptsOf(qtm, '%0')).toEqual(['shown']);
  });

  it.each([
    ['stands still', ''],
    ['changes elsewhere', '\\x1b7\\x1b[9Hloaded\\x1b8'],
    ['gets a line break, with the cursor hidden', '\\x1b[?25l\\r\\n\\x1b7\\x1b[9Hloaded\\x1b8'],
  ])('an Enter that an input box drops is pressed again, if the screen %s', async (_, drawn) => {
    const qtm = qtmWithoutAgents();
    const echo = `process.stdout.write('\\x1b[?1004h'); process.stdin.on('data', (text) => process.stdout.write(text.replace(/\\x1b.{5}|\\r/g, '')));`;
    const dropFirstEnter = `const real = act; act = () => { process.stdout.write('${drawn}'); act = () => real('again') };`;
    installStandIn(qtm, 'claude', echo + dropFirstEnter);
    await qtm.ok('agent', 'start', 'claude');
    expect((await driving(qtm).prompt('--wait', 'hello')).stdout).toBe('done\n');
    expect(promptsOf(qtm, '%0')).toEqual(['again']);
  });

  it('a crash is told as that, and the next prompt is not joined to that half', async () => {
    const { qtm, prompt } = await interfering("process.kill(Number(process.env.QTM.split(',')[1]), 'SIGKILL')");
    expect(await prompt('one')).toMatchObject({ status: 8, stderr: expect.stringContaining('not submitted') });
    expect((await prompt('--timeout', '0.1', 'two')).stderr).toContain('holds a draft');
    expect(promptsOf(qtm, '%0')).toEqual([]);
  });
});

describe('an agent that reports idle before it has an input box', () => {
  async function starting() {
    const qtm = qtmWithoutAgents();
    const titleFirst = `process.stdout.write('\\x1b[?2004l\\x1b]7501;state=clear\\x07\\x1b]0;◇  Ready\\x07');`;
    installStandIn(qtm, 'gemini', titleFirst);
    await qtm.ok('agent', 'start', 'gemini', '--no-wait');
    await expect.poll(() => qtm.format('#{pane_title} #{pane_agent_state}', '%0')).toBe('◇  Ready idle');
    return driving(qtm);
  }

  it('is given nothing until the box takes pastes', async () => {
    const { qtm, prompt } = await starting();
    expect((await prompt('--timeout', '1', 'early')).stderr).toContain('was still starting, so nothing was typed');
    const prompted = prompt('--wait', 'two\nlines');
    await qtm.emit('%0', '\x1b[?2004h');
    expect((await prompted).stdout).toBe('done\n');
    expect(promptsOf(qtm, '%0')).toEqual(['two\nlines']);
  });

  it('is not ready for agent start', async () => {
    const { qtm } = await starting();
    expect((await qtm.run('agent', 'start', 'gemini', '--timeout', '2')).stderr).toContain('timed out');
  });
});

describe('a first prompt that is queued', () => {
  async function behindDialog() {
    const qtm = qtmWithoutAgents();
    installStandIn(qtm, 'claude', "say('blocked', 'Trust this folder?');");
    await qtm.ok('agent', 'start', 'claude', '--no-wait', '--prompt', 'first task');
    const made = driving(qtm);
    await made.untilState('waiting');
    return made;
  }

  it('is delivered once, when the dialog has gone, although the server was replaced', async () => {
    const { qtm, untilState } = await behindDialog();
    await qtm.ok('restart-server');
    await qtm.crash();
    expect(await qtm.ok('agent', 'queue', '-t', '%0')).toMatch(/^1 +queued +first task$/);
    await qtm.emit('%0', report('idle'));
    await untilState('done');
    await expect.poll(() => qtm.ok('agent', 'queue', '-t', '%0')).toBe('');
    expect(promptsOf(qtm, '%0')).toEqual(['first task']);
  });

  it("comes from the board's form, which closes and leaves the keys to the board", async () => {
    const qtm = qtmWithoutAgents();
    installStandIn(qtm, 'claude', "say('blocked', 'Trust this folder?');");
    await qtm.ok('new', '-d');
    const terminal = qtm.open(['board'], { cols: 120 });
    await terminal.waitFor('Agents');
    terminal.type('\x14\x1b[Zfirst task\r');
    await terminal.waitFor(/Trust this folder\? +· 1 queued/);
    await terminal.waitUntilGone(/Start/);
    terminal.dispose();
    await qtm.emit('%1', report('idle'));
    await expect.poll(() => promptsOf(qtm, '%1')).toEqual(['first task']);
  });

  it('can be dropped', async () => {
    const { qtm, prompt } = await behindDialog();
    await qtm.ok('agent', 'queue', '-t', '%0', '--drop');
    await qtm.emit('%0', report('idle'));
    await prompt('--wait', 'another');
    expect(promptsOf(qtm, '%0')).toEqual(['another']);
  });

  it('stays, paused, if the agent ends first', async () => {
    const { qtm } = await behindDialog();
    await qtm.ok('send', 'die');
    await expect.poll(() => qtm.ok('agent', 'queue', '-t', '%0')).toMatch(/^paused: .*\n1 +queued +first task$/);
    expect(await qtm.ok('show-messages')).toMatch(/the queue of .* is paused: the agent /);
  });
});

it("a slow command's output opens no dialog once the user has typed on", async () => {
  const qtm = new Qtm("bind X run-shell 'qtm wait-for go; echo one; echo two'");
  const terminal = await qtm.attach();
  terminal.press('Xecho ty');
  await terminal.waitFor('echo ty');
  await qtm.ok('wait-for', '-S', 'go');
  await terminal.waitForStatus('2 lines of output are in the newest paste buffer');
  terminal.type('ped\r');
  await terminal.waitFor(/^typed$/m);
  expect(await qtm.ok('show-buffer')).toBe('one\ntwo');
});
