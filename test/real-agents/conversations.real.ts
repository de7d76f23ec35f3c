import { expect, it } from 'vitest';
import { shellCalls } from './scripted-model.ts';
import { World } from './world.ts';

/** `rewind` takes back the last turn: a command or a key, and then what the screen shows once that has been taken in. */
const AGENTS = [
  {
    agent: 'claude',
    command: 'claude --allowedTools Bash',
    tool: 'Bash',
    rewind: { '/rewind': /❯ \(current\)/, Up: /❯ SAY:dropped\s+No code/, Enter: /Restore conversation/ },
  },
  {
    agent: 'codex',
    command: 'codex',
    tool: 'exec_command',
    rewind: { Escape: /esc again/, 'C-[': /Browsing transcript/ },
  },
  {
    agent: 'pi',
    command: 'pi',
    tool: 'bash',
    rewind: { '/tree': /› .*assistant: FINISHED:dropped/, Up: /› .*user: SAY:dropped/, Enter: /Summarize branch/ },
  },
  {
    agent: 'gemini',
    command: 'gemini --yolo',
    tool: 'run_shell_command',
    rewind: { '/rewind': /● Stay at/, Up: /● SAY:dropped/, Enter: /Confirm Rewind/ },
  },
  {
    agent: 'copilot',
    command: 'copilot --allow-all-tools',
    tool: 'bash',
    rewind: { '/rewind': /Rewind to a previous/, Enter: /Conversation only/ },
  },
];

it.each(AGENTS)('the conversation of $agent is read, without the turns that were rewound', async (each) => {
  const world = await World.create();
  const { qtm, model } = world;
  const namesItsSession = ['codex', 'pi'].includes(each.agent);
  if (!namesItsSession) await qtm.ok('integrations', 'install', each.agent, '--only', 'resume', '--yes');
  const order = model.script('first', (tools) => ({
    calls: shellCalls(tools, 'touch one').map(({ name, input }) => ({
      name,
      input: { ...input, sandbox_permissions: undefined, justification: undefined },
    })),
  }));
  const pane = await world.start(each.command);
  const conversation = async () => (await qtm.run('agent', 'read', '--conversation', '-t', pane)).stdout;
  const ask = async (prompt: string) => {
    const reply = `FINISHED:${prompt.split(':')[1]}`;
    await world.say(pane, prompt);
    await world.untilShown(pane, reply);
    await expect.poll(conversation).toContain(reply);
  };
  const expected = [`user: ${order}`, `tool: ${each.tool} touch one`, 'agent: FINISHED:first'];
  await ask(order);
  for (const word of ['second', 'third']) {
    await ask('SAY:dropped');
    for (const [step, shown] of Object.entries(each.rewind)) {
      await (step.startsWith('/') ? world.say(pane, step) : qtm.ok('send', '-t', pane, step));
      await world.untilShown(pane, shown);
    }
    await qtm.ok('send', '-t', pane, 'Enter');
    // The prompt comes back in the input box.
    await expect.poll(() => qtm.capture(pane)).toMatch(/^(?!.*(FINISHED:dropped|Rewind|Restore)).*SAY:dropped/s);
    await qtm.ok('send', '-t', pane, 'C-u');
    await expect.poll(() => qtm.capture(pane)).not.toContain('SAY:dropped');
    await ask(`SAY:${word}`);
    expected.push(`user: SAY:${word}`, `agent: FINISHED:${word}`);
    expect(await conversation()).toBe(`${expected.join('\n')}\n`);
  }
});
