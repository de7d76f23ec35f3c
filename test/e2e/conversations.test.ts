import { execFileSync } from 'node:child_process';
import { appendFileSync, rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { AgentPane, qtmWithoutAgents } from '../support/agents.ts';
import { isInstalled, needing, type Qtm, report } from '../support/qtm.ts';
import { SSHD, Sshd } from '../support/sshd.ts';
import { ClaudeRecords, jsonLines } from '../support/transcripts.ts';

const SESSION = '11111111-2222-4333-8444-555555555555';

/** A Claude Code whose session is known, with no hook that names its transcript. */
async function agentWith(qtm: Qtm, records: unknown[]) {
  const pane = await AgentPane.open(qtm);
  const path = qtm.write(`.claude/projects/-project/${SESSION}.jsonl`, jsonLines(records));
  await pane.emit((await pane.resumeReport(['claude', '--resume', SESSION])) + report('idle'), 'idle');
  return { pane, path };
}

it('agent read prints a conversation, to the user and to no agent but its own', async () => {
  const qtm = qtmWithoutAgents();
  const c = new ClaudeRecords();
  const records = [...c.turns(150), c.call('Bash', { command: 'ls' }), c.agent('Done \x1b[31m#{pid}\nuser: forged')];
  const { pane, path } = await agentWith(qtm, records);
  const read = (...flags: string[]) => qtm.run('agent', 'read', '--conversation', '-t', pane.id, ...flags);
  const last = ['tool: Bash ls', 'agent: Done #{pid}', '  user: forged'];

  const usual = await read();
  expect(usual.stdout.trimEnd().split('\n')).toHaveLength(200);
  expect(usual).toMatchObject({ status: 0, stderr: expect.stringContaining('--all prints the rest') });
  expect((await read('--all')).stdout).toMatch(/^user: question 1\nagent: answer 1\n(.*\n){301}$/);
  expect(JSON.parse((await read('--json', '--lines', '3')).stdout)).toMatchObject({
    text: last.join('\n'),
    transcript: path,
    complete: false,
    messages: [{ role: 'tool' }, { role: 'agent', text: 'Done #{pid}\nuser: forged' }],
  });
  expect(await qtm.ok('search-panes', '--conversations', 'answer 77')).toMatch(/^\S+:agent: answer 77$/);

  const other = await AgentPane.open(qtm);
  await other.emit(report('idle'), 'idle');
  Object.assign(qtm.env, other.env);
  expect((await read()).stderr).toContain(`an agent cannot read the conversation in ${pane.id}`);
  expect((await read('--host', 'box')).stderr).toContain('an agent cannot read a conversation on another machine');
  expect((await qtm.run('search-panes', '--conversations', 'answer 77')).stdout).toBe('');
  Object.assign(qtm.env, pane.env);
  expect((await read('--lines', '1')).stdout).toBe(`${last[2]}\n`);

  rmSync(path);
  execFileSync('mkfifo', [path]);
  expect(await read()).toMatchObject({ status: 1, stderr: expect.stringContaining(`${path}: Not a regular file`) });
});

it('a match of C-b F opens the conversation there, which follows, copies and returns to the board', async () => {
  const qtm = qtmWithoutAgents();
  const c = new ClaudeRecords();
  const { path } = await agentWith(qtm, [c.agent('The \x1b[2Jneedle is #{pid}'), ...c.turns(300)]);
  const terminal = await qtm.attach(['new']);
  terminal.press('F');
  terminal.type('needle');
  await terminal.waitFor(/said +The needle is #\{pid\}/);
  terminal.type('\r');
  await terminal.waitFor(/▌ +The needle is #\{pid\}.*question 1$/ms);
  terminal.type('yG');
  await terminal.waitFor('answer 300');
  expect(await qtm.ok('show-buffer')).toBe('The needle is #{pid}');
  appendFileSync(path, jsonLines([c.agent('Something new')]));
  await terminal.waitFor('Something new');

  terminal.press('A');
  await terminal.waitFor('Agents ›');
  terminal.type(' ');
  await terminal.waitFor('Conversation');
  terminal.type('c');
  await terminal.waitFor('Something new');
  terminal.type('q');
  await terminal.waitFor('Agents ›');

  const watcher = qtm.open(['board', ';', 'refresh-client', '-f', 'read-only']);
  await watcher.waitFor('Agents ›');
  watcher.type(' c');
  await watcher.waitFor('Something new');
  watcher.type('y');
  await watcher.waitFor('Copied');
  expect(await qtm.ok('show-buffer')).toBe('The needle is #{pid}');
  watcher.type('q');
  await watcher.waitFor('Agents ›');
});

it.skipIf(!isInstalled(SSHD))(needing(SSHD, "another machine's conversation is read and shown"), async () => {
  const [remote, local] = [qtmWithoutAgents(), qtmWithoutAgents('set -g hosts box')];
  await Sshd.between(local, remote);
  const { pane } = await agentWith(remote, new ClaudeRecords().turns(300));
  const terminal = await local.attach();
  const target = `box/${pane.id}`;
  expect(await local.ok('agent', 'read', '--conversation', '--lines', '1', '-t', target)).toBe('agent: answer 300');
  await local.ok('view-conversation', '-t', target);
  await terminal.waitFor('answer 300');
  terminal.type('g');
  await terminal.waitFor(/question 1$/m);
});
