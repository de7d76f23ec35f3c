import { expect, it } from 'vitest';
import { shellCalls } from './scripted-model.ts';
import { World } from './world.ts';

it.each([
  { agent: 'claude', command: 'claude --allowedTools Bash' },
  { agent: 'codex', command: 'codex --dangerously-bypass-approvals-and-sandbox' },
  { agent: 'pi', command: 'pi' },
  { agent: 'gemini', command: 'gemini --yolo' },
  { agent: 'copilot', command: 'copilot --allow-all-tools' },
  { agent: 'opencode', command: 'opencode' },
  { agent: 'opencode1', command: 'opencode' },
])('$agent takes a prompt in a pane, and runs two tools side by side', async ({ agent, command }) => {
  const world = await World.create();
  const { qtm, model } = world;
  if (agent === 'opencode1') world.switchToOpenCode1();
  const openCodeSettings = '.config/opencode/opencode.json';
  qtm.write(openCodeSettings, qtm.read(openCodeSettings).replace('"ask"', '"allow"'));
  const order = model.script('both', (tools) => ({
    // Without a sandbox, Codex refuses a call that asks to leave it.
    calls: shellCalls(tools, 'touch one', 'touch two').map(({ name, input }) => ({
      name,
      input: { ...input, sandbox_permissions: undefined, justification: undefined },
    })),
  }));
  const pane = await world.start(command);
  await world.say(pane, order);
  await world.untilShown(pane, 'FINISHED:both');
  expect([world.has('one'), world.has('two')]).toEqual([true, true]);
  expect(model.calls.at(-1).results).toHaveLength(2);
});
