import { expect, it } from 'vitest';
import { AgentPane, qtmWithoutAgents, recorded } from '../support/agents.ts';
import { report } from '../support/qtm.ts';

it('doctor --json says what is wrong, and holds none of the values planted around it', async () => {
  const qtm = qtmWithoutAgents('');
  Object.assign(qtm.env, { TERM: 'xterm-planted', LANG: 'planted.UTF-8', API_KEY: 'planted-key' });
  qtm.write('bin/claude', '#!/bin/sh\necho 2.1.3-planted\n', 0o755);
  await qtm.ok('integrations', 'install', 'claude', '--yes');
  const pane = await AgentPane.open(qtm);
  await pane.emit(report('working', { msg: 'planted message' }), 'working');
  const planted = { session_id: 'planted-id', prompt: 'planted prompt', last_assistant_message: 'planted reply' };
  for (const event of ['UserPromptSubmit', 'Stop'])
    await pane.hook('claude', 'turns', event, { ...recorded('claude-approvals', event), ...planted }).done;
  qtm.open(['attach'], { answers: { '\x1b[>0q': '\x1bP>|planted 1.2-planted\x1b\\' } });
  await expect.poll(() => qtm.ok('list-clients')).not.toBe('');
  qtm.write('.config/qtm/qtm.conf', '\nset -g mouse $API_KEY\nsource-file planted.conf\n');
  qtm.write('.codex/hooks.json', '{"token": planted}');

  expect((await qtm.run('doctor')).stdout).toMatch(/xterm-planted.*planted\.UTF-8.*planted-key.*2\.1\.3-planted/s);
  const { status, stdout, stderr } = await qtm.run('doctor', '--json');
  expect([status, stderr]).toEqual([1, '']);
  expect(stdout).not.toMatch(/planted|\//i);
  expect(JSON.parse(stdout)).toEqual(
    expect.arrayContaining(
      [
        { code: 'versions', facts: expect.objectContaining({ node: process.versions.node }) },
        { code: 'server', facts: expect.objectContaining({ sessions: 1 }) },
        { subject: 'server', facts: expect.objectContaining({ columns: 80, rows: 24 }) },
        { subject: 'config', verdict: 'fault', text: 'a line fails', facts: { line: 2 } },
        { subject: 'claude', code: 'agent', facts: expect.objectContaining({ version: '2.1.3' }) },
        { code: 'hook-call', facts: expect.objectContaining({ event: 'Stop' }) },
        { subject: 'codex', code: 'bad-settings' },
      ].map((check) => expect.objectContaining(check)),
    ),
  );
});
