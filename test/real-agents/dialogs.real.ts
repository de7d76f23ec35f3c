/** What qtm offers and shows when an agent makes several calls at once, or a turn does not end well. */
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { shellCalls } from './scripted-model.ts';
import { World } from './world.ts';

/** The rule that lets each agent run `sh until` unasked. */
const KEYED_AGENTS = {
  copilot: { flags: "--allow-tool 'shell(sh)'", files: {} },
  codex: {
    flags: '',
    files: { '.codex/rules/default.rules': 'prefix_rule(pattern=["sh", "until"], decision="allow")\n' },
  },
  gemini: {
    flags: '',
    files: {
      '.gemini/policies/sh.toml':
        '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "sh"\ndecision = "allow"\npriority = 100\n',
    },
  },
};

async function started(agent: string, commandLine = agent, prepare = (_: World) => {}) {
  const world = await World.create();
  const { qtm, model } = world;
  // `sh until FILE` runs until that file exists.
  qtm.write('project/until', 'while [ ! -e "$1" ]; do sleep 0.1; done; touch "$1-seen"\n');
  prepare(world);
  await qtm.ok('integrations', 'install', agent, '--yes');
  const pane = await world.start(commandLine);
  const order = (word: string, ...steps) => world.say(pane, model.script(word, ...steps));
  return {
    world,
    qtm,
    pane,
    order,
    run: (word: string, ...commands: string[]) => order(word, (tools) => ({ calls: shellCalls(tools, ...commands) })),
    listed: async () => JSON.parse(await qtm.ok('agent', 'list', '--json'))[0],
    async finished(word: string) {
      await world.untilShown(pane, `FINISHED:${word}`);
      await world.untilState(pane, /done|idle/);
    },
  };
}

function startedWithRule(agent: string) {
  const { flags, files } = KEYED_AGENTS[agent];
  return started(agent, `${agent} ${flags}`, ({ qtm }) => {
    for (const [path, text] of Object.entries(files)) qtm.write(path, text);
  });
}

describe.each(Object.keys(KEYED_AGENTS))('%s, which is answered by a key,', (agent) => {
  it('is offered only the call that its dialog asks for', async () => {
    const { world, qtm, pane, run, finished } = await startedWithRule(agent);
    for (const [word, commands] of [
      ['after', ['sh until after', 'touch after']],
      ['before', ['touch before', 'sh until before']],
    ]) {
      await run(word, ...commands);
      expect(await world.untilPending(pane, 1)).toMatchObject([{ summary: `touch ${word}`, obstacle: null }]);
      await qtm.ok('agent', 'approve', '-t', pane);
      await finished(word);
      expect(world.has(`${word}-seen`)).toBe(true);
    }

    await run('both', 'touch one', 'touch one two');
    const [{ summary: first }] = await world.untilPending(pane, 1);
    expect(await qtm.ok('agent', 'approve', '-t', pane)).toContain(first);
    const [{ summary: second }] = await world.untilPending(pane, 1);
    expect([first, second].sort()).toEqual(['touch one', 'touch one two']);
    expect(await qtm.capture(pane)).toMatch(new RegExp(`[$│] ${second} *(│|$)`, 'm'));
    await qtm.ok('agent', 'approve', '-t', pane);
    await finished('both');
    expect(world.has('two')).toBe(true);

    await run('denied', 'touch denied');
    await world.untilPending(pane, 1);
    await qtm.ok('agent', 'deny', '-t', pane);
    await world.untilState(pane, /idle|unknown/);
    expect(world.has('denied')).toBe(false);
  });

  it('is allowed a command that is taller than the pane, and an edit', async () => {
    const { world, qtm, pane, order, run, finished } = await started(agent);
    await run('tall', Array.from({ length: 70 }, (_, at) => `touch "tall-${at}"`).join('\n'));
    await world.untilPending(pane, 1);
    await qtm.ok('agent', 'approve', '-t', pane);
    await finished('tall');
    expect(world.has('tall-69')).toBe(true);

    const path = join(world.project, 'made.txt');
    const patch = "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: made.txt\n+new\n*** End Patch\nEOF";
    const edits = {
      copilot: { name: 'create', input: { path, file_text: 'new\n' } },
      gemini: { name: 'write_file', input: { file_path: path, content: 'new\n' } },
      codex: { name: 'exec_command', input: { cmd: patch } },
    };
    await order('edit', { calls: [edits[agent]] });
    expect((await world.untilPending(pane, 1))[0].summary).toContain('made.txt');
    await qtm.ok('agent', 'approve', '-t', pane);
    await finished('edit');
    expect(qtm.read('project/made.txt')).toBe('new\n');
  });
});

it("Copilot's read outside the project is not granted in the name of a command that a rule has allowed", async () => {
  const { world, qtm, pane, order, listed, finished } = await startedWithRule('copilot');
  qtm.write('outside.txt', 'private words\n');
  const read = { name: 'view', input: { path: join(qtm.home, 'outside.txt') } };
  await order('read', (tools) => ({ calls: [...shellCalls(tools, 'sh until released'), read] }));
  await world.untilShown(pane, /may read the following path/);
  await world.untilState(pane, 'waiting');
  const waiting = await qtm.run('agent', 'wait', '-t', pane, '--until', 'request', '--timeout', '4');
  expect(waiting.status).not.toBe(0);
  expect((await qtm.run('agent', 'approve', '-t', pane)).stderr).toContain('answer in the pane');

  qtm.write('project/released', '');
  await expect.poll(() => qtm.ok('agent', 'hooks')).toContain('postToolUse');
  expect(await listed()).toMatchObject({ state: 'waiting', requests: [] });
  expect(world.model.lastBody).not.toContain('private words');
  await qtm.ok('send', '-t', pane, 'Enter');
  await finished('read');
  expect(world.model.lastBody).toContain('private words');
});

it("Codex's call that another hook has allowed is not shown beside one that asks", async () => {
  const allow = { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } } };
  const command = `grep -q 'sh until' && echo '${JSON.stringify(allow)}'; true`;
  const { world, qtm, pane, run, finished } = await started('codex', 'codex', ({ qtm }) =>
    qtm.write(
      '.codex/hooks.json',
      JSON.stringify({ hooks: { PermissionRequest: [{ hooks: [{ type: 'command', command }] }] } }),
    ),
  );
  await run('reviewed', 'sh until asked', 'touch asked');
  expect(await world.untilPending(pane, 1)).toMatchObject([{ summary: 'touch asked', obstacle: null }]);
  await qtm.ok('agent', 'approve', '-t', pane);
  await finished('reviewed');
});

it('Claude Code waits while its subagents ask, and they are answered from outside', async () => {
  const { world, qtm, pane, order } = await started('claude');
  const subagent = (word: string) => ({
    name: 'Agent',
    input: {
      description: word,
      subagent_type: 'general-purpose',
      prompt: world.model.script(word, (tools) => ({ calls: shellCalls(tools, `touch ${word}`) })),
    },
  });
  await order('subagents', { calls: [subagent('left'), subagent('right')] });
  const requests = await world.untilPending(pane, 2);
  expect(await qtm.format('#{pane_agent_state}', pane)).toBe('waiting');
  for (const { id, summary } of requests)
    await qtm.ok('agent', summary === 'touch left' ? 'approve' : 'deny', '--request', id);
  await expect.poll(() => world.model.resultOf('DO:right')).toContain('denied');
  await expect.poll(() => [world.has('left'), world.has('right')]).toEqual([true, false]);
});

it("Claude Code's request leaves once it is answered in the pane, and the next stays", async () => {
  const { world, qtm, pane, order } = await started('claude');
  const files = ['one.txt', 'two.txt'];
  for (const file of files) qtm.write(file, 'words\n');
  await order('reads', { calls: files.map((file) => ({ name: 'Read', input: { file_path: join(qtm.home, file) } })) });
  await world.untilPending(pane, 2);
  await world.untilState(pane, 'waiting');
  const message = () => qtm.format('#{pane_agent_message}', pane);
  const answered = await message();
  // Claude Code ignores keys in a dialog's first moments.
  const press = async () => (await message()) !== answered || void (await qtm.ok('send', '-t', pane, 'Enter'));
  await expect.poll(press, { interval: 1500 }).toBe(true);
  const [{ summary }] = await world.untilPending(pane, 1);
  expect(await message()).toBe(`approve Read: ${summary}`);
});

it('Claude Code without OSC 7501 does not go on waiting after an answer', async () => {
  const { world, qtm, pane, run, finished } = await started('claude', 'CLAUDE_CODE_DISABLE_TERMINAL_TITLE=1 claude');
  await run('outside', 'sh until outside');
  await world.untilPending(pane, 1);
  await qtm.ok('agent', 'approve', '-t', pane);
  expect(await qtm.format('#{pane_agent_state} #{pane_agent_source}', pane)).toBe('working hook');
  qtm.write('project/outside', '');
  await finished('outside');

  await run('inside', 'sh until inside');
  await world.untilPending(pane, 1);
  await world.untilShown(pane, /Do you want to proceed/);
  await qtm.ok('send', '-t', pane, 'Escape');
  await world.untilState(pane, 'unknown');
  await world.untilPending(pane, 0);
});

describe('a turn that fails at the API', () => {
  it.each(['copilot', 'gemini', 'opencode'])('is an error in %s, until the next', async (agent) => {
    const { world, qtm, pane, listed, finished } = await started(agent);
    await world.say(pane, 'SAY:first');
    await finished('first');
    await world.say(pane, world.model.scriptAlways('fail', { status: 400, after: 3000 }));
    await world.untilState(pane, 'working');
    expect(await qtm.ok('agent', 'wait', '-t', pane, '--until', 'done,error,idle,unknown')).toContain('error');
    await world.untilShown(pane, 'Scripted failure');
    expect(await listed()).toMatchObject({ state: 'error', message: expect.stringContaining('Scripted failure') });
    await world.say(pane, 'SAY:again');
    await finished('again');
  });

  it('is no error in Copilot if a retry succeeds', async () => {
    const { world, qtm, pane, order } = await started('copilot');
    await order('retried', { status: 500 }, { after: 1000 });
    await world.untilShown(pane, /Retrying.*FINISHED:retried/s);
    await world.untilState(pane, 'done');
    await expect.poll(() => qtm.ok('events', 'tail')).toContain('working -> done');
    expect(await qtm.ok('events', 'tail')).not.toContain('error');
  });
});

it('OpenCode 1 waits until its last dialog is answered, and is idle after a refusal', async () => {
  const { world, qtm, pane, run, finished } = await started('opencode1', 'opencode', (each) =>
    each.switchToOpenCode1(),
  );
  await run('both', 'touch one', 'touch two');
  const [first, second] = await world.untilPending(pane, 2);
  await qtm.ok('agent', 'approve', '--request', first.id);
  await expect.poll(() => world.has(first.summary.slice('touch '.length))).toBe(true);
  await qtm.ok('agent', 'deny', '--request', second.id, '--reason', 'one is enough');
  await finished('both');
  await world.untilState(pane, 'done');

  await run('refused', 'touch refused');
  await world.untilPending(pane, 1);
  await world.untilShown(pane, 'Permission required');
  await qtm.ok('send', '-t', pane, 'Escape');
  await world.untilState(pane, 'idle');
});
