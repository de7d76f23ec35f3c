import { describe, expect, it } from 'vitest';
import { QTM_VERSION } from '../../src/os/version.ts';
import { AgentPane, qtmWithoutAgents, recorded } from '../support/agents.ts';
import { isInstalled, needing, type Qtm, report } from '../support/qtm.ts';
import { SSHD, Sshd } from '../support/sshd.ts';
import { installStandIn, promptsOf } from '../support/stand-in.ts';

const listed = async (qtm: Qtm, ...flags: string[]) =>
  JSON.parse((await qtm.run('agent', 'list', '--json', ...flags)).stdout);

describe.skipIf(!isInstalled(SSHD))(needing(SSHD, 'through a real sshd'), () => {
  async function machines(config = '') {
    const [remote, local] = [qtmWithoutAgents(), qtmWithoutAgents(config)];
    return { remote, local, sshd: await Sshd.between(local, remote) };
  }

  it('a waiting agent is listed, counted, approved from the board and jumped to, and a cut is marked and mended', async () => {
    const { remote, local, sshd } = await machines('set -g hosts box');
    await remote.ok('integrations', 'install', 'claude', '--yes');
    const pane = await AgentPane.open(remote);
    await pane.emit(`far away${report('blocked', { kind: 'permission', app: 'claude' })}`, 'waiting');
    const ask = () =>
      pane.hook('claude', 'approvals', 'PermissionRequest', recorded('claude-approvals', 'PermissionRequest'));
    const terminal = await local.attach([], { cols: 120 });
    await terminal.waitForStatus('1 waiting');
    expect(await listed(local)).toMatchObject([{ host: 'box', pane: '%0', state: 'waiting', stale: false }]);

    const denied = ask();
    await pane.pending(1);
    expect(await local.ok('agent', 'deny', '-t', 'box/%0', '--reason', "it's $(not) on")).toContain(
      'touch made-by-agent.txt',
    );
    expect((await denied.done).output).toContain("it's $(not) on");
    await expect.poll(async () => (await listed(local))[0].requests).toEqual([]);
    const allowed = ask();
    terminal.press('A');
    await terminal.waitFor(/Bash in box:.*Ctrl\+y Allow/s);
    await expect.poll(() => terminal.type('\x19') ?? allowed.child.exitCode, { interval: 200 }).toBe(0);
    expect((await allowed.done).output).toContain('"allow"');

    terminal.type(' pnext;\r');
    await terminal.waitFor(/1 queued.*Space menu/s);
    terminal.type(' u');
    await terminal.waitFor(/1 {2}next;$/m);
    terminal.type('d');
    await terminal.waitFor('Nothing is queued');
    terminal.type('q');

    sshd.cut();
    await terminal.waitFor(/! box: .*\n ◆ box\/.*! stale/);
    expect([await local.format('#{agents_waiting}'), (await listed(local))[0].stale]).toEqual(['0', true]);
    expect((await local.run('agent', 'read', '-t', 'box/%0')).status).toBe(9);
    sshd.isDown = false;
    await terminal.waitUntilGone('stale');

    terminal.press('a');
    await terminal.waitFor('far away');
    terminal.type('typed');
    await expect.poll(() => pane.typed()).toBe('typed');
    expect(await local.format('#W #{agents_waiting}')).toBe('box 1');
    sshd.cut();
    await terminal.waitFor('Pane is dead');
    sshd.isDown = false;
    await terminal.waitFor('far away');
    expect(terminal.text().match(/1 waiting/g)).toHaveLength(1);
    terminal.press('b');
    await terminal.waitUntilGone('far away');
  });

  it('a script starts, prompts and waits there with no server on either side, and rides out a cut', async () => {
    const { remote, local, sshd } = await machines();
    installStandIn(remote);
    expect((await local.run('agent', 'list', '--host', 'box')).stderr).toContain('box: no server running');
    expect(await local.ok('agent', 'start', 'claude', '--host', 'box', '--name', 'a')).toBe('%0');
    const text = 'hold `this`\n\\ \'and\' "that";';
    const prompting = local.feed(text, '--host', 'box', 'agent', 'prompt', '-t', 'a', '--wait');
    await expect.poll(() => remote.format('#{pane_agent_state}')).toBe('working');
    const onQueue = (...words: string[]) => local.ok('agent', 'queue', '--host', 'box', '-t', 'a', '--json', ...words);
    expect((await local.feed(text, '--host', 'box', 'agent', 'prompt', '-t', 'a', '--queue')).stdout).toBe('1\n');
    expect(JSON.parse(await onQueue())).toMatchObject([{ id: 1, text }]);
    expect(await onQueue('--drop', '--id', '1')).toBe('[]');
    const waiting = local.run('agent', 'wait', '--host', 'box', '-t', 'box/a');
    await expect.poll(() => remote.format('#{agent_waits}')).toBe('2');
    sshd.cut();
    await expect.poll(() => remote.format('#{agent_waits}')).toBe('0');
    remote.write('go', '');
    sshd.isDown = false;
    expect([(await prompting).stdout, (await waiting).stdout, promptsOf(remote, '%0')]).toEqual([
      'done\n',
      'box/%0 done\n',
      [text],
    ]);
    expect((await local.run('agent', 'read', '--host', 'box', '-t', 'b')).status).toBe(4);
  });
});

describe('a host', () => {
  const HELLO = '{"protocol":1,"version":"0.1.0","pid":1}\n';
  const frame = (message: unknown) => {
    const body = Buffer.from(JSON.stringify(message));
    const header = Buffer.from([1, 0, 0, 0, 0]);
    header.writeUInt32BE(body.length, 1);
    return Buffer.concat([header, body]);
  };
  const saying = (...messages: unknown[]) => Buffer.concat([Buffer.from(HELLO), ...messages.map(frame)]);

  /** Its ssh prints `said`, and then runs `script`. */
  function withSsh(said: string | Buffer, script = 'cat >/dev/null', config?: string) {
    const qtm = qtmWithoutAgents(config);
    qtm.write('bin/ssh', `#!/bin/sh\ncat ${qtm.write('said', said)}; ${script}`, 0o755);
    return qtm;
  }

  it.each([
    ['is down', '', 'echo "ssh: connect to host box: Connection refused" >&2; exit 255', 'Connection refused'],
    ['has no qtm', '', 'exit 127', 'qtm is not on its PATH'],
    [
      'has another version',
      '{"protocol":9,"version":"9.0.0","pid":1}\n',
      undefined,
      `it runs qtm 9.0.0, which qtm ${QTM_VERSION} cannot`,
    ],
    ['prints without end', '', 'cat /dev/zero', 'what answers is not qtm'],
    ['sends too large a frame', `${HELLO}\x01\x7f\x7f\x7f\x7f`, undefined, 'is over 16777216'],
    ['asks for more than it may', saying({ type: 'attach' }), undefined, 'malformed message'],
    [
      'sends nonsense',
      saying({ type: 'stdout', text: '{"now":1,"agents":[{"pane":"%1; x"}]}\n' }),
      undefined,
      'at agents.0.pane',
    ],
  ])('that %s is marked with the reason', async (_, said, script, reason) => {
    expect(JSON.parse(await withSsh(said, script).ok('list-hosts', '--json', '--host', 'box'))).toEqual([
      { host: 'box', agents: 0, fault: expect.stringContaining(reason) },
    ]);
  });

  it('that says nothing delays nothing, and a name is never an option', async () => {
    const qtm = withSsh('', undefined, 'set -g hosts box');
    await qtm.ok('new', '-d');
    expect(await qtm.run('agent', 'list', '--json')).toEqual({
      status: 0,
      stdout: '[]\n',
      stderr: 'box: connecting\n',
    });
    expect((await qtm.run('agent', 'list', '--host=-oProxyCommand=x')).stderr).toContain('bad host name');
  });

  it('cannot write to the terminal through what it prints', async () => {
    const qtm = withSsh(
      saying({ type: 'stdout', text: 'a\x1b]52;c;eA==\x07\n' }, { type: 'exit', status: 0, thenRun: 'echo > ran' }),
    );
    expect([await qtm.ok('agent', 'read', '--host', 'box', '-t', '%0'), qtm.read('ran')]).toEqual([
      'a\ufffd]52;c;eA==\ufffd',
      '',
    ]);
  });
});
