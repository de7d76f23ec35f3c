import { describe, expect, it } from 'vitest';
import { AgentPane, qtmWithoutAgents, recorded } from '../support/agents.ts';

const report = (state: string) => `\x1b]7501;state=${state}:app=claude-code\x07`;

async function claudePane() {
  const qtm = qtmWithoutAgents();
  await qtm.ok('integrations', 'install', 'claude', '--only', 'turns', '--yes');
  const pane = await AgentPane.open(qtm);
  await pane.emit(report('idle'), 'idle');
  const call = async (event: string, fields: object) => {
    const payload = { ...recorded('claude-question', event), ...fields };
    expect(await pane.hook('claude', 'turns', event, payload).done).toEqual({ status: 0, output: '' });
  };
  const facts = async () => JSON.parse(await qtm.ok('agent', 'list', '--json'))[0];
  return { qtm, pane, call, facts };
}

describe("an agent's task and reply", () => {
  it('outlive a restart and a crash, reach the event log in part, and go with the conversation', async () => {
    const { qtm, pane, call, facts } = await claudePane();
    const [task, reply] = [`${'t'.repeat(90)}\nsecond line`, `${'r'.repeat(170)}\n\nlast line`];
    await call('UserPromptSubmit', { prompt: task });
    await pane.emit(report('working'), 'working');
    await call('Stop', { last_assistant_message: reply });
    await qtm.ok('restart-server');
    expect(await facts()).toMatchObject({ task, reply: null });
    await pane.emit(report('done'), 'done');
    await qtm.crash();
    expect(await facts()).toMatchObject({ task, reply, model: 'claude-opus-5-6', context: null });
    const events = (await qtm.ok('events', 'tail', '--json')).split('\n').map((line) => JSON.parse(line));
    expect(events.slice(1, 3)).toMatchObject([
      { to: 'working', task: 't'.repeat(80), excerpt: null },
      { to: 'done', excerpt: 'r'.repeat(160) },
    ]);
    await call('SessionStart', { session_id: 'after-clear', source: 'clear' });
    expect(await facts()).toMatchObject({ task: null, reply: null });
  });

  it('stay text in formats and in shell commands', async () => {
    const { qtm, pane, call } = await claudePane();
    const text = '#{pid} #[bold] $(echo ran) `echo ran` "\'';
    await call('UserPromptSubmit', { prompt: `${text}\x1b\nmore` });
    await pane.emit(report('working'), 'working');
    await pane.emit(report('done'), 'done');
    await call('Stop', { last_assistant_message: text });
    expect(await qtm.format('#{E:pane_agent_task}|#{E:pane_agent_reply}', pane.id)).toBe(`${text} more|${text}`);
    await qtm.ok(
      'run',
      '-t',
      pane.id,
      'echo "#{pane_agent_task}|#{pane_agent_reply}" "#{pane_agent_summary}" > ~/said',
    );
    expect(qtm.read('said')).toBe(`${text} more|${text} ${text.replaceAll('`', '')}\n`);
  });
});
