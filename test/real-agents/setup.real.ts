import { join } from 'node:path';
import { expect, it } from 'vitest';
import { shellIn } from '../support/project.ts';
import { shellCalls } from './scripted-model.ts';
import { World } from './world.ts';

it('Claude Code and Codex each start after a set-up, answer the same prompt, and keep their ports through a reboot', async () => {
  const world = await World.create(['project.worktrees/try-1', 'project.worktrees/try-2']);
  const { qtm, project } = world;
  qtm.write('project/.qtm/setup', '#!/bin/sh\necho "$QTM_PORT" >port\n', 0o755);
  shellIn(qtm.home)('repo project');
  await qtm.ok('integrations', 'install', 'claude', 'codex', '--yes');
  // The user accepts Codex's hooks once.
  await qtm.ok('kill-pane', '-t', await world.start('codex'), ';', 'new-session', '-d');
  await qtm.ok('worktree', 'approve', '-c', project, '--yes');
  await qtm.ok('agent', 'start', 'claude,codex', '-c', project, '--name', 'try', '--prompt', 'SAY:hello');
  const compared = async () => JSON.parse(await qtm.ok('compare-attempts', '-c', project, '--json'));
  const answered = { reply: expect.stringContaining('hello'), changes: { paths: ['port'] } };
  await expect.poll(compared).toMatchObject([
    { name: 'try-1', agent: 'claude', ...answered },
    { name: 'try-2', agent: 'codex', ...answered },
  ]);

  // The Codex that accepted the hooks has left a daemon behind, which has no port.
  const order = world.model.script('port', (tools) => ({
    calls: shellCalls(tools, 'echo "port $QTM_PORT" | tee seen'),
  }));
  await qtm.ok('agent', 'prompt', '-t', 'try-2', order);
  await world.untilPending('try-2', 1);
  await qtm.ok('agent', 'approve', '-t', 'try-2');
  await expect
    .poll(() => qtm.read('project.worktrees/try-2/seen'))
    .toBe(`port ${qtm.read('project.worktrees/try-2/port')}`);
  await qtm.ok('agent', 'wait', '-t', 'try-2', '--until', 'done');

  await world.untilOnDisk(['SAY:hello']);
  const bindings = async () => JSON.parse(await qtm.ok('agent', 'list', '--json')).map(({ binding }) => binding);
  await expect.poll(bindings).toEqual(['active', 'active']);
  for (const agent of ['claude', 'codex'])
    await expect.poll(() => qtm.stateFile('sessions.json')).toContain(`"id":"${agent}"`);
  await world.killEverything();
  await qtm.ok('restore');
  for (const { pane, path } of await compared()) {
    const variables = shellIn(qtm.home)(`tr '\\0' '\\n' </proc/${await qtm.format('#{pane_pid}', pane)}/environ`);
    expect(variables).toContain(`QTM_PORT=${shellIn(qtm.home)(`cat ${join(path, 'port')}`)}`);
  }
});
