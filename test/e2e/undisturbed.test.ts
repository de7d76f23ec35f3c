/** Looking at a repository or at another machine changes nothing there. */
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { qtmWithoutAgents } from '../support/agents.ts';
import { isInstalled, needing, Qtm, report } from '../support/qtm.ts';
import { SSHD, Sshd } from '../support/sshd.ts';

it.skipIf(!isInstalled('git')).each([false, true])(
  needing('git', 'changes are counted without writing to the repository (split index: %s)'),
  async (isSplit) => {
    const qtm = new Qtm();
    const app = join(qtm.home, 'app');
    const sh = (script: string) => execFileSync('sh', ['-ec', script], { cwd: qtm.home, env: qtm.env, stdio: 'pipe' });
    qtm.write('.gitconfig', `[user]\nname=t\nemail=t@example.invalid\n[core]\nsplitIndex=${isSplit}\n`);
    sh(String.raw`
      git init -q library; (cd library; echo one >f; git add f; git commit -qm one)
      git init -q app; cd app; git -c protocol.file.allow=always submodule -q add ../library sub
      for name in touched edited removed mode; do echo $name >$name; done; seq 50 >old
      printf 'a\0' >'touched binary'; printf 'b\0' >binary; git add .; git commit -qm one
      git mv old new; echo more >>edited; printf 'c\0' >binary; rm removed; chmod +x mode; echo x >untracked`);
    for (const name of ['touched', 'touched binary', 'sub/f']) utimesSync(join(app, name), 1e9, 1e9);
    const gitFiles = () =>
      readdirSync(join(app, '.git'), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ parentPath, name }) => [parentPath, name, readFileSync(join(parentPath, name), 'base64')]);
    const before = gitFiles();

    await qtm.ok('new', '-d', '-c', app, 'cat');
    await qtm.emit('%0', report('working'));
    const changes = async () => JSON.parse(await qtm.ok('agent', 'list', '--json'))[0]?.changes;
    await expect.poll(changes).toEqual({ files: 6, insertions: 2, deletions: 1 });
    expect(gitFiles()).toEqual(before);
  },
);

describe.skipIf(!isInstalled(SSHD))(needing(SSHD, "the user's ssh config"), () => {
  async function machines(settings: string[]) {
    const [remote, local] = [qtmWithoutAgents(), qtmWithoutAgents()];
    await Sshd.between(local, remote);
    const lines = ['', 'ControlMaster auto', `ControlPath ${local.home}/master-%n`, ...settings];
    appendFileSync(join(local.home, 'ssh_config'), lines.join('\n'));
    await remote.ok('new', '-d', 'cat');
    await remote.emit('%0', `far away${report('blocked')}`);
    await expect.poll(() => remote.format('#{agents_waiting}')).toBe('1');
    await local.ok('new', '-d');
    const masters = () => readdirSync(local.home).filter((name) => name.startsWith('master-'));
    return { remote, local, masters };
  }

  it('makes neither the relay nor the viewer a master, runs no command and breaks neither', async () => {
    const { remote, local, masters } = await machines([
      'IgnoreUnknown FromAnotherSsh',
      'FromAnotherSsh yes',
      'PermitLocalCommand yes',
      'LocalCommand echo > "$HOME/ran"',
      'StdinNull yes',
      'SessionType none',
      'ForkAfterAuthentication yes',
    ]);
    const terminal = await local.attach(['--host', 'box', 'attach']);
    await terminal.waitForStatus('1 waiting');
    terminal.press('a');
    await terminal.waitFor('far away');
    terminal.type('\r~.typed');
    // The empty line that cat prints may come in the middle of the echo.
    await expect.poll(async () => (await remote.capture('%0')).replaceAll('\n', '')).toContain('~.typed');
    expect([masters(), existsSync(join(local.home, 'ran'))]).toEqual([[], false]);
  });

  it('lends qtm a master that is open, which outlives a restart', async () => {
    const { remote, local } = await machines([]);
    const ssh = (...args: string[]) => spawnSync(join(local.home, 'bin/ssh'), [...args, 'box'], { env: local.env });
    const master = local.spawn(join(local.home, 'bin/ssh'), ['-N', 'box']);
    onTestFinished(() => master.dispose());
    await expect.poll(() => ssh('-O', 'check').status).toBe(0);
    remote.write('user-key.pub', '');
    await local.ok('set', '-g', 'hosts', 'box');
    expect(await local.ok('agent', 'read', '-t', 'box/%0')).toBe('far away');
    await local.ok('restart-server');
    expect(await local.ok('agent', 'read', '-t', 'box/%0')).toBe('far away');
    expect(ssh('-O', 'check').status).toBe(0);
  });

  it('makes no master of the connection to a jump host', async () => {
    const { local, masters } = await machines([]);
    const config = local.read('ssh_config');
    local.write('ssh_config', `Host box\nProxyJump bastion\n${config.replace('Host box', 'Host box bastion')}`);
    const terminal = await local.attach(['--host', 'box', 'attach']);
    await terminal.waitForStatus('1 waiting');
    terminal.press('a');
    await terminal.waitFor('far away');
    expect(masters()).toEqual([]);
  });
});
