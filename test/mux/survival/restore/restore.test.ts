import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { linkWindow } from '../../../../src/mux/model/sessions.ts';
import { LivePane } from '../../../../src/mux/pane/live-pane.ts';
import { restoreSessions } from '../../../../src/mux/survival/restore/restore.ts';
import { SessionSaver } from '../../../../src/mux/survival/restore/session-saver.ts';
import { openSession, partsIn, throwawayHome } from '../parts.ts';

/** Saves what `furnish` makes, and gives the parts of a later server. Its panes record what they would run. */
async function afterReboot(furnish, { version = '2.1.0' } = {}) {
  const home = throwawayHome();
  const bin = join(home, 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'claude'), `#!/bin/sh\necho ${version}\n`, { mode: 0o755 });
  const earlier = partsIn(home);
  furnish(earlier, home);
  const earlierSaver = new SessionSaver(earlier, () => true);
  await earlierSaver.begin();
  await earlierSaver.end('signal');

  const start = vi.spyOn(LivePane.prototype, 'start').mockImplementation(function (launch) {
    this.pane.launch = launch;
  });
  onTestFinished(() => start.mockRestore());
  const bindings = { secretValuesOf: () => ({}), confirmLater() {}, showCrash() {} };
  const parts = { ...partsIn(home, { startedAt: 2 }), attention: { bindings } };
  const saver = new SessionSaver(parts, () => true);
  const restore = (...names) => restoreSessions(parts, saver, bin, names);
  return { ...parts, home, start, restore, unrestored: () => saver.unrestored.map(({ name }) => name) };
}

function openAgent(parts, name, changes = {}) {
  const { agent } = openSession(parts, name).pane;
  const launch = { flags: ['--model', 'opus', '--dangerously-skip-permissions'] };
  agent.name = name;
  agent.session = { agent: 'claude', id: 'abc', directory: '/', binding: 'active', launch, ...changes };
}

it('a pane gets a shell in its directory, and a shared window is made once', async () => {
  const { restore, state, home, unrestored } = await afterReboot((parts, directory) => {
    const { pane } = openSession(parts, 'one', { command: ['rm -r build'], directory });
    linkWindow(parts.state, openSession(parts, 'two').session, pane.window, 5);
  });
  const [one, two] = await restore();
  expect(one.current.window.active.launch).toEqual({ command: [], directory: home, environment: {} });
  expect(two.links.map(({ index }) => index)).toEqual([0, 5]);
  expect(two.links[1].window).toBe(one.current.window);
  expect([state.panes.size, unrestored()]).toEqual([2, []]);
});

it('only the named sessions come back, and a name that is taken gets a number', async () => {
  const later = await afterReboot((parts) => ['one', 'two'].map((name) => openSession(parts, name)));
  openSession(later, 'one');
  await expect(later.restore('three')).rejects.toThrow('no saved session: three');
  expect(await later.restore('one')).toMatchObject([{ name: 'one-2' }]);
  expect(later.unrestored()).toEqual(['two']);
});

it('a session that cannot be restored whole leaves nothing, and stays saved', async () => {
  const { restore, start, state, unrestored } = await afterReboot((parts) => {
    const { session } = openSession(parts, 'one');
    linkWindow(parts.state, session, openSession(parts, 'two').pane.window, 1);
  });
  start
    .mockImplementationOnce(() => {})
    .mockImplementationOnce(() => {
      throw new Error('no terminal is free');
    });
  await expect(restore('one')).rejects.toThrow('cannot restore one, which stays saved: no terminal is free');
  expect([state.sessions.size, state.windows.size, state.panes.size, unrestored()]).toEqual([0, 0, 0, ['one', 'two']]);
});

it('an agent is resumed under its name, without the flags that bypass permissions', async () => {
  const { restore, state, home } = await afterReboot((parts) => openAgent(parts, 'lead'));
  await restore();
  expect(state.panes.get(0)).toMatchObject({
    launch: { command: [join(home, 'bin/claude'), '--resume', 'abc', '--model', 'opus'], isDirect: true },
    agent: { name: 'lead', session: { binding: 'restoring', withholdsGrants: true } },
  });
});

it.each([
  ['is too old', (parts) => openAgent(parts, 'a'), '0.0.1', 'unverified', 'is older than'],
  [
    'has lost its directory',
    (parts) => openAgent(parts, 'a', { directory: '/no/such/place' }),
    '2.1.0',
    'failed',
    '/no/such/place',
  ],
  [
    'shares its session',
    (parts) => ['a', 'b'].map((name) => openAgent(parts, name)),
    '2.1.0',
    'failed',
    'another pane claims',
  ],
])('an agent that %s gets a shell, and keeps its session', async (_, furnish, version, binding, reason) => {
  const { restore, state } = await afterReboot(furnish, { version });
  await restore();
  expect(state.panes.get(0)).toMatchObject({
    launch: { command: [] },
    agent: { session: { id: 'abc', binding, reason: expect.stringContaining(reason) } },
  });
});
