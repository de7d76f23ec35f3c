/** Upgrades a home in which the last release is running. `npm run test:upgrade` runs this, and `npm test` does not. */
import { readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, inject, it } from 'vitest';
import { type Qtm, ROOT } from '../support/qtm.ts';
import {
  AGENTS,
  agentSettings,
  install,
  livedIn,
  manifestOf,
  reaches,
  requestsOf,
  shows,
  startsOf,
  typeLine,
} from './lived-in.ts';

const PLACES = '#S:#I #W #P #{window_active} #{pane_active} #{pane_left} #{pane_width} #{pane_current_path}';
const PROGRAMS = '#{pane_id} #{pane_pid} #{pane_agent_state}';

const history = async (qtm: Qtm) => (await qtm.ok('capture-pane', '-pJS-', '-t', 'work:edit.0')).trimEnd();

async function events(qtm: Qtm) {
  const lines = (await qtm.ok('events', 'tail', '--json')).split('\n');
  return lines.map((line) => JSON.parse(line)).map(({ time, pane, from, to }) => ({ time, pane, from, to }));
}

/** What a user would miss after a change of server. */
async function everything(qtm: Qtm) {
  const agents = JSON.parse(await qtm.ok('agent', 'list', '--json'));
  const keys = (await qtm.ok('list-keys', '-T', 'prefix')).split('\n').map((line) => line.split(/ +/).slice(3));
  return {
    panes: await qtm.ok('list-panes', '-aF', `${PLACES} ${PROGRAMS}`),
    history: await history(qtm),
    agents: agents.map(({ pane, agent, name, state, binding }) => ({ pane, agent, name, state, binding })),
    settings: await qtm.format('#{@from-config} #{@set-later} #{MINE} #{restore-screens}'),
    keys: keys.filter(([key]) => ['j', 'k', 'z'].includes(key)),
    buffer: await qtm.ok('show-buffer', '-b', 'note'),
    clients: await qtm.ok('list-clients', '-F', '#{client_pid} #{client_session}'),
  };
}

/** A whole turn with a request, which only the installed hooks can tell qtm about. */
async function expectHooksWork(qtm: Qtm, target: string, command: string): Promise<void> {
  await typeLine(qtm, target, `run ${command}`);
  await reaches(qtm, target, 'waiting');
  await expect.poll(() => requestsOf(qtm)).toContain(command);
  await qtm.ok('agent', 'deny', '-t', target);
  await shows(qtm, target, `${command}: deny`);
  await shows(qtm, target, `finished run ${command}`);
  await reaches(qtm, target, 'done');
  expect(qtm.read('hook-failures')).toBe('');
}

async function expectWorktreeKept(qtm: Qtm): Promise<void> {
  expect(await qtm.ok('worktree', 'list', '-c', join(qtm.home, 'shop'))).toContain('shop.worktrees/fix');
  expect(qtm.read('shop.worktrees/fix/uncommitted')).toBe('work\n');
}

async function expectUninstallGives(qtm: Qtm, ownSettings: Record<string, string>): Promise<void> {
  await qtm.ok('integrations', 'uninstall', ...AGENTS, '--yes');
  expect(agentSettings(qtm)).toEqual(ownSettings);
}

describe('a running server of the last release', () => {
  it.each([
    ['restart-server', (qtm: Qtm) => qtm.ok('restart-server')],
    ['a crash that comes before restart-server', (qtm: Qtm) => qtm.crash()],
  ])('is replaced by %s, and nothing is lost', async (_, replaceServer) => {
    const { qtm, terminal, ownSettings } = await livedIn();
    expect(await qtm.format('#{qtm_version}')).toBe(manifestOf(inject('lastRelease')).version);
    const installed = agentSettings(qtm);
    const before = await everything(qtm);
    expect(before.history.match(/^line \d+ 漢字$/gm)).toHaveLength(3000);
    const oldServer = await qtm.serverPid();

    install(qtm, ROOT);
    // Until the server is replaced, the new command and its hooks talk to the old server.
    await expectHooksWork(qtm, 'agents:finisher', 'make early');
    const logged = await events(qtm);
    await replaceServer(qtm);

    expect(await qtm.serverPid()).not.toBe(oldServer);
    expect(await qtm.format('#{qtm_version}')).toBe(manifestOf(ROOT).version);
    await expect.poll(() => everything(qtm)).toEqual(before);
    expect(await qtm.ok('capture-pane', '-peS-', '-t', 'work:edit.0')).toContain('\x1b[32mline 1\x1b[39m 漢字');
    expect(await qtm.ok('list-keys', '-T', 'prefix', 'v')).toContain('review');
    expect(await events(qtm)).toEqual(expect.arrayContaining(logged));
    expect(agentSettings(qtm)).toEqual(installed);
    await expectWorktreeKept(qtm);

    // This hook, like the attached client, is a process of the last release whose files have gone.
    await expect.poll(() => requestsOf(qtm)).toEqual(['make deploy']);
    await qtm.ok('agent', 'approve', '-t', 'agents:asker');
    await shows(qtm, 'agents:asker', 'make deploy: allow');
    await shows(qtm, 'agents:asker', 'finished run make deploy');
    await expectHooksWork(qtm, 'agents:asker', 'make late');

    terminal.type('echo $((6 * 7)) is typed\r');
    await terminal.waitFor('42 is typed');
    terminal.press('d');
    expect(await terminal.exited()).toBe(0);

    await expectUninstallGives(qtm, ownSettings);
  });
});

describe('the saved sessions of the last release', () => {
  it('come back after a reboot, with their agents, and the integrations can be renewed and removed', async () => {
    const { qtm, ownSettings } = await livedIn();
    const places = await qtm.ok('list-panes', '-aF', PLACES);
    const logged = await events(qtm);
    const [asker, finisher] = startsOf(qtm);
    await expect.poll(() => qtm.stateFile('sessions.json')).toContain(finisher.session);
    const screens = () =>
      readdirSync(join(qtm.home, qtm.statePath('screens'))).map((name) => qtm.stateFile(`screens/${name}`));
    await expect.poll(() => screens().join()).toContain('line 3000');

    install(qtm, ROOT);
    await qtm.powerCut();
    // A reboot empties the folder of sockets and checkpoints.
    rmSync(dirname(qtm.socket), { recursive: true });
    const terminal = qtm.open(['attach', '-t', 'work']);
    await terminal.waitForStatus('edit');

    expect(await qtm.format('#{qtm_version}')).toBe(manifestOf(ROOT).version);
    await expect.poll(() => qtm.ok('list-panes', '-aF', PLACES)).toBe(places);
    expect(await history(qtm)).toMatch(/^line 2001 漢字$[\s\S]*^line 3000 漢字$/m);
    expect(await events(qtm)).toEqual(expect.arrayContaining(logged));
    await expectWorktreeKept(qtm);
    const resumed = [asker, finisher].map((start) => ({
      ...start,
      args: expect.arrayContaining([...start.args, '--resume', start.session]),
    }));
    await expect.poll(() => startsOf(qtm).slice(2)).toEqual(expect.arrayContaining(resumed));
    expect(await qtm.format('#{pane_agent_name}', 'agents:finisher')).toBe('finisher');
    await expect
      .poll(async () => JSON.parse(await qtm.ok('agent', 'list', '--json')).map(({ binding }) => binding))
      .toEqual(['active', 'active']);
    await expectHooksWork(qtm, 'agents:asker', 'make again');

    const installed = agentSettings(qtm);
    await qtm.ok('integrations', 'install', ...AGENTS, '--yes');
    expect(agentSettings(qtm)).not.toEqual(installed);
    await expectUninstallGives(qtm, ownSettings);
  });
});
