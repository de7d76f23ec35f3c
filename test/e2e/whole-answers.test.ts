/** Commands take their words whole, and print whole answers. */
import { describe, expect, it } from 'vitest';
import { qtmWithoutAgents } from '../support/agents.ts';
import { isInstalled, needing, Qtm } from '../support/qtm.ts';
import { SSHD, Sshd } from '../support/sshd.ts';

const numbers = (count: number) => Array.from({ length: count }, (_, index) => `${index + 1}\n`).join('');

describe('agent run --wait', () => {
  it('prints more than the history holds, across a restart', async () => {
    const qtm = new Qtm('set -g history-limit 10');
    await qtm.ok('new', '-d');
    const running = qtm.run(
      'agent',
      'run',
      '--wait',
      'seq 15000; until [ -e go ]; do sleep 0.05; done; seq 15001 30000',
    );
    await expect.poll(async () => (await qtm.run('capture-pane', '-pt', '%1')).stdout).toContain('15000');
    await qtm.ok('restart-server');
    qtm.write('go', '');
    const { stdout, stderr } = await running;
    expect(stdout === numbers(30_000)).toBe(true);
    expect(stderr).not.toContain('missing');
  });

  it('joins wrapped lines, from the history into the screen too', async () => {
    const qtm = new Qtm();
    const text = `${'é 日本👩‍🔬 '.repeat(500)}x\n\n  a\n${'b '.repeat(2000)}c`;
    qtm.write('text', text);
    expect(await qtm.ok('agent', 'run', '--wait', 'cat text')).toBe(text);
  });

  it('prints what is behind the alternate screen', async () => {
    const printed = await new Qtm().ok('agent', 'run', '--wait', String.raw`seq 50; printf '\033[?1049hfull'`);
    expect(printed).toBe(`${numbers(50)}full`);
  });

  it('says when the output is over the limit', async () => {
    const { status, stdout, stderr } = await new Qtm().run('agent', 'run', '--wait', '--json', 'seq 1000100');
    const { text, complete } = JSON.parse(stdout);
    expect([status, complete, text.slice(-8)]).toEqual([0, false, '\n1000100']);
    expect(stderr).toContain('over 1000000 rows');
  });

  it.skipIf(!isInstalled(SSHD))(needing(SSHD, 'prints 20 MB from another machine'), async () => {
    const [remote, local] = [qtmWithoutAgents(), qtmWithoutAgents()];
    await Sshd.between(local, remote);
    remote.write('text', `${'x'.repeat(999)}\n`.repeat(20_000));
    const printed = await local.ok('agent', 'run', '--host', 'box', '--wait', 'cat text');
    expect(`${printed}\n` === remote.read('text')).toBe(true);
  });
});

it('a message may end in a semicolon, on a command line and in bindings', async () => {
  const qtm = new Qtm("bind X report working --message 'from the config;' --progress 2");
  const terminal = await qtm.attach();
  const expectMessage = (text: string) => expect.poll(() => qtm.format('#{pane_agent_message}')).toBe(text);
  const chained = await qtm.ok('report', 'working', '-t', '%0', '--message', 'one;', ';', 'display', '-p', 'next');
  expect(chained).toBe('next');
  await expectMessage('one;');
  terminal.press('X');
  await expectMessage('from the config;');
  await qtm.ok('bind', 'Y', 'report', 'working', '--message', 'bound;', '--progress', '3');
  terminal.press('Y');
  await expectMessage('bound;');
});

it('the event log is read with one name for each agent', async () => {
  const qtm = new Qtm();
  await qtm.ok('new', '-d');
  const names = ['claude', 'claude-code', 'opencode1', 'opencode', 'cursor-agent', 'cursor', 'make'];
  const lines = names.map((agent, index) => {
    const event = { time: '2026-01-01T00:00:00Z', pane: `%${index}`, target: 'a', agent, from: 'working', to: 'done' };
    return `${JSON.stringify({ v: 1, ...event, duration_ms: 1000 })}\n`;
  });
  qtm.write(qtm.statePath('events.jsonl'), lines.join(''));
  const totals = JSON.parse(await qtm.ok('events', 'summary', '--json'));
  expect(totals.map(({ agent, results }) => `${agent} ${results}`)).toEqual([
    'claude-code 2',
    'opencode 2',
    'cursor 2',
    'make 1',
  ]);
  const tail = (await qtm.ok('events', 'tail', '--json')).split('\n');
  expect(tail.slice(0, 2).map((line) => JSON.parse(line).agent)).toEqual(['claude-code', 'claude-code']);
});
