import { describe, expect, it } from 'vitest';
import type { ToolCall } from './model-apis.ts';
import { World } from './world.ts';

const ERRAND = { description: 'Look', prompt: 'SAY:inner' };

interface Agent {
  agent: string;
  command: string;
  model: string;
  /** Starts a subagent, in the background where the agent can. */
  subagent: ToolCall;
  /** Its command for a new conversation, if it tells of that before the next prompt. */
  clear?: string;
}

const AGENTS: Agent[] = [
  {
    agent: 'claude',
    command: 'claude --model claude-sonnet-4-5',
    model: 'claude-sonnet-4-5',
    subagent: { name: 'Agent', input: { ...ERRAND, subagent_type: 'general-purpose', run_in_background: true } },
    clear: '/clear',
  },
  {
    agent: 'codex',
    command: 'codex',
    model: 'scripted',
    subagent: { name: 'spawn_agent', namespace: 'multi_agent_v1', input: { message: ERRAND.prompt } },
    clear: '/clear',
  },
  {
    agent: 'pi',
    command: 'pi',
    model: 'scripted',
    subagent: { name: 'bash', input: { command: 'pi -p SAY:inner' } },
    clear: '/new',
  },
  {
    agent: 'gemini',
    command: 'gemini --yolo',
    model: 'gemini-2.5-flash',
    subagent: { name: 'invoke_agent', input: { agent_name: 'generalist', prompt: ERRAND.prompt } },
    clear: '/clear',
  },
  {
    agent: 'copilot',
    command: 'copilot --allow-all-tools',
    model: 'scripted',
    subagent: { name: 'task', input: { ...ERRAND, agent_type: 'general-purpose', name: 'look', mode: 'background' } },
    clear: '/clear',
  },
  {
    agent: 'opencode',
    command: 'opencode',
    model: 'scripted',
    subagent: { name: 'subagent', input: { ...ERRAND, agent: 'general' } },
  },
  {
    agent: 'opencode1',
    command: 'opencode',
    model: 'scripted',
    subagent: { name: 'task', input: { ...ERRAND, subagent_type: 'general' } },
  },
];

describe('the turns layer', () => {
  it.each(AGENTS)('gives the tasks and replies of $agent', async ({ agent, command, subagent, clear, ...declared }) => {
    const world = await World.create();
    const { qtm, model } = world;
    if (agent === 'opencode1') world.switchToOpenCode1();
    await qtm.ok('integrations', 'install', agent, '--yes');
    const pane = await world.start(command);
    const facts = async () => JSON.parse(await qtm.ok('agent', 'list', '--json')).find((each) => each.pane === pane);
    const ended = expect.stringMatching(/done|idle/);
    const prompt = async (text: string) => {
      const { stdout, stderr } = await qtm.run(
        'agent',
        'prompt',
        '-t',
        pane,
        '--wait',
        '--json',
        '--timeout',
        '60',
        text,
      );
      expect(stdout, stderr).not.toBe('');
      return JSON.parse(stdout);
    };

    // A prompt that a person types.
    let answer = (_?: unknown): void => {};
    const reply = '## Result\n\nI fixed **three** tests.\n\n2 tests still fail. Shall I update the snapshots?';
    const typed = model.script('typed', { text: reply, after: new Promise((resolve) => (answer = resolve)) });
    await world.say(pane, typed);
    await expect.poll(facts).toMatchObject({ state: 'working', task: typed, reply: null });
    answer();
    await expect
      .poll(facts)
      .toMatchObject({ state: ended, task: typed, reply, model: declared.model, lacks_turns_layer: false });

    // One of several lines, from a script.
    const long = 'SAY:second\n\nand then\nsome more\nlines of it';
    expect(await prompt(long)).toMatchObject({ reply: 'FINISHED:second' });
    expect(await facts()).toMatchObject({ task: long, context: { tokens: expect.any(Number) } });

    // Neither a subagent's prompt nor its report to the agent is the task.
    const outer = model.script('outer', { calls: [subagent] });
    await world.say(pane, outer);
    await expect.poll(() => model.calls.some(({ orders }) => orders.at(-1) === 'SAY:inner')).toBe(true);
    await expect.poll(facts).toMatchObject({ state: ended, task: outer, reply: 'FINISHED:outer' });
    await qtm.ok('restart-server');
    await expect.poll(facts).toMatchObject({ state: ended, task: outer, reply: 'FINISHED:outer' });

    const failing = model.scriptAlways('failing', { status: 400 });
    expect(await prompt(failing)).toMatchObject({ state: 'error', reply: null });
    expect(await facts()).toMatchObject({ task: failing, reply: null });

    expect(await prompt('SAY:again')).toMatchObject({ reply: 'FINISHED:again' });
    if (clear) {
      await world.say(pane, clear);
      await expect.poll(facts).toMatchObject({ task: null, reply: null });
    }

    const endless = model.script('endless', { after: new Promise(() => {}) });
    await world.say(pane, endless);
    await expect.poll(() => model.toolsOfferedWith(endless)).toBeDefined();
    await expect.poll(facts).toMatchObject({ state: 'working', task: endless });
    const interrupt = async () => {
      await qtm.ok('send', '-t', pane, 'Escape');
      return facts();
    };
    await expect.poll(interrupt, { interval: 500 }).toMatchObject({ state: expect.stringMatching(/idle|unknown/) });
    expect(await facts()).toMatchObject({ task: endless, reply: null });

    const log = async () =>
      (await qtm.ok('events', 'tail', '-n', '99', '--json')).split('\n').map((line) => JSON.parse(line));
    const tasks = async () => (await log()).flatMap(({ task }) => task ?? []);
    await expect.poll(tasks).toEqual([typed, 'SAY:second', outer, failing, 'SAY:again', endless]);
    expect((await log()).map(({ excerpt }) => excerpt)).toContain('FINISHED:second');
  });
});
