import { describe, expect, it } from 'vitest';
import { AgentPane, qtmWithoutAgents, recorded } from '../support/agents.ts';
import { codexDialog, copilotDialog, copilotPathDialog, drawn } from '../support/dialogs.ts';
import { report } from '../support/qtm.ts';

const BASH = recorded('claude-approvals', 'PermissionRequest');
const QUESTION = recorded('claude-question', 'PermissionRequest');
const NO_OPINION = { status: 0, output: '' };
const BLOCKED = report('blocked', { kind: 'permission' });
const reply = async (hook) => JSON.parse((await hook.done).output);
const decision = async (hook) => (await reply(hook)).hookSpecificOutput.decision;

async function installed(agent: string, ...flags: string[]) {
  const qtm = qtmWithoutAgents();
  await qtm.ok('integrations', 'install', agent, '--yes', ...flags);
  return { qtm, pane: await AgentPane.open(qtm) };
}

async function claudeAsking(payload = BASH) {
  const { qtm, pane } = await installed('claude', '--only', 'approvals');
  await pane.emit(BLOCKED, 'waiting');
  const ask = (asked = payload) => pane.hook('claude', 'approvals', 'PermissionRequest', asked);
  const hook = ask();
  const [request] = await pane.pending(1);
  return { qtm, pane, hook, request, ask };
}

describe('a request that races its dialog', () => {
  it('is allowed once, printed, and refused after that', async () => {
    const { qtm, pane, hook, request } = await claudeAsking();
    expect(await qtm.ok('agent', 'approve', '-t', pane.id)).toMatch(
      /^approved \w+ %0 Claude Code: Bash in \/home\/dev\/project\n {2}touch made-by-agent.txt/,
    );
    expect(await decision(hook)).toEqual({ behavior: 'allow' });
    expect(await qtm.run('agent', 'deny', '--request', request.id)).toMatchObject({
      status: 1,
      stderr: `request ${request.id} is no longer pending\n`,
    });
    expect(await qtm.ok('events', 'tail')).not.toContain('touch');
  });

  it('stays two when asked twice, and each gets its own answer', async () => {
    const { qtm, pane, hook, ask } = await claudeAsking();
    const twin = ask();
    const [first, second] = await pane.pending(2);
    expect((await qtm.run('agent', 'approve', '-t', pane.id)).stderr).toContain('2 requests are pending');
    await qtm.ok('agent', 'approve', '--request', first.id);
    await pane.hook('claude', 'approvals', 'PostToolUse', BASH).done;
    await qtm.ok('agent', 'deny', '--request', second.id, '--reason', 'not twice');
    expect([await decision(hook), await decision(twin)]).toEqual([
      { behavior: 'allow' },
      { behavior: 'deny', message: 'not twice' },
    ]);
  });

  it('leaves when it is answered in the pane, interrupted, or its pane closes', async () => {
    const { qtm, pane, hook, ask } = await claudeAsking();
    await pane.emit(report('working'), 'working');
    expect(await hook.done).toEqual(NO_OPINION);
    await pane.emit(BLOCKED, 'waiting');
    const interrupted = ask();
    await pane.pending(1);
    interrupted.child.kill();
    await pane.pending(0);
    const orphan = ask();
    await pane.pending(1);
    await qtm.ok('kill-pane');
    expect(await orphan.done).toEqual(NO_OPINION);
  });

  it('leaves when the pane answers it and goes straight on to the next dialog', async () => {
    const { qtm, pane, hook, ask } = await claudeAsking();
    ask({ ...BASH, tool_input: { command: 'touch next' } });
    await pane.pending(2);
    await qtm.ok('send', '-t', pane.id, 'Enter');
    await pane.emit(report('blocked', { kind: 'permission', msg: 'approve Bash: touch next' }), 'waiting');
    expect(await hook.done).toEqual(NO_OPINION);
    expect(await pane.requests()).toMatchObject([{ summary: 'touch next' }]);
  });

  it('leaves if it comes after its dialog was answered', async () => {
    const { pane } = await installed('claude', '--only', 'approvals');
    await pane.emit(report('working'), 'working');
    expect(await pane.hook('claude', 'approvals', 'PermissionRequest', BASH).done).toEqual(NO_OPINION);
  });

  it("shows as waiting if it is a subagent's, whose dialog stays hidden meanwhile", async () => {
    const { pane } = await installed('claude', '--only', 'approvals');
    await pane.emit(report('working'), 'working');
    pane.hook('claude', 'approvals', 'PermissionRequest', { ...BASH, agent_id: 'a1' });
    expect(await pane.pending(1)).toMatchObject([{ method: 'hold' }]);
    expect(await pane.state()).toBe('waiting');
  });

  it('stops the wait of an agent without OSC 7501 when it is answered, here or by a key', async () => {
    const { qtm, pane } = await installed('claude');
    const ask = async () => {
      await pane.hook('claude', 'status', 'PermissionRequest', BASH).done;
      pane.hook('claude', 'approvals', 'PermissionRequest', BASH);
      await pane.pending(1);
    };
    await ask();
    await qtm.ok('agent', 'approve', '-t', pane.id);
    expect(await pane.state()).toBe('working');
    await ask();
    await qtm.ok('send', '-t', pane.id, 'Enter');
    expect([await pane.state(), await pane.requests()]).toEqual(['unknown', []]);
  });

  it('takes an answer for each question, and no bare allow', async () => {
    const { qtm, pane, hook } = await claudeAsking(QUESTION);
    expect((await qtm.run('agent', 'approve', '-t', pane.id)).stderr).toBe(
      'that request is a question: use agent answer\n',
    );
    expect((await qtm.run('agent', 'answer', '-t', pane.id, 'a', 'b')).stderr).toContain('one answer for each');
    await qtm.ok('agent', 'answer', '-t', pane.id, 'blue');
    expect(await decision(hook)).toEqual({
      behavior: 'allow',
      updatedInput: { ...QUESTION.tool_input, answers: { 'Which colour?': 'Blue' } },
    });
  });

  it('cannot be answered from a pane that holds an agent, even with its variables unset', async () => {
    const { qtm, pane } = await claudeAsking();
    const script = `printf '\\033]7501;state=working\\007'; read x; env -u QTM -u QTM_PANE qtm agent approve -t ${pane.id} 2> said; cat`;
    await qtm.ok('neww', script);
    await expect.poll(() => qtm.format('#{pane_agent_state}', '%1')).toBe('working');
    await qtm.ok('send', '-t', '%1', 'Enter');
    await expect.poll(() => qtm.read('said')).toContain('pane %1 holds an agent, and an agent cannot answer requests');
    expect(await pane.requests()).toHaveLength(1);
  });

  it.each(['opencode1', 'opencode'])('of %s is answered through its plugin', async (agent) => {
    const { qtm, pane } = await installed(agent);
    const hook = pane.hook(
      agent,
      'approvals',
      'permission.asked',
      // The plugin adds the call's input.
      {
        ...recorded(`${agent.padEnd(9, '2')}-approvals`, 'permission.asked'),
        input: { command: 'touch made-by-agent.txt' },
      },
    );
    expect(await pane.pending(1)).toMatchObject([{ summary: 'touch made-by-agent.txt' }]);
    expect(await pane.state()).toBe('waiting');
    await qtm.ok('agent', 'approve', '-t', pane.id);
    expect(await reply(hook)).toEqual({ decision: 'once' });
  });
});

describe('a hook gives no opinion', () => {
  it("outside qtm, with a wrong proof, for another agent's call, for bad JSON, and with the server down", async () => {
    const { qtm, pane } = await installed('claude');
    const ask = (env, payload = BASH) => pane.hook('claude', 'approvals', 'PermissionRequest', payload, env).done;
    const calls = [
      ask(qtm.env),
      ask({ ...pane.env, QTM_PANE_PROOF: 'guess' }),
      ask({ ...pane.env, DEVIN_PROJECT_DIR: '/' }),
      ask(pane.env, '{"tool'),
      ask(pane.env, 'x'.repeat(3_000_000)),
    ];
    expect(await Promise.all(calls)).toEqual(Array(5).fill(NO_OPINION));
    expect(await pane.state()).toBe('');
    await qtm.ok('kill-server');
    expect(await ask(pane.env)).toEqual(NO_OPINION);
  });
});

describe('a request that is answered by a key', () => {
  const ASKED = recorded('codex-approvals', 'PermissionRequest');

  async function codexIn(qtm, session: string) {
    const pane = await AgentPane.open(qtm);
    await pane.emit((await pane.resumeReport(['/x/codex', 'resume', session])) + report('working'), 'working');
    return pane;
  }

  it("goes to the pane whose session it is, whatever the daemon's variables say", async () => {
    const { qtm, pane: first } = await installed('codex');
    await first.emit((await first.resumeReport(['codex', 'resume', ASKED.session_id], 'forged')) + BLOCKED, 'waiting');
    const [second, third] = [await codexIn(qtm, ASKED.session_id), await codexIn(qtm, 'other')];
    expect(await first.hook('codex', 'approvals', 'PermissionRequest', ASKED).done).toEqual(NO_OPINION);
    await first.hook('codex', 'approvals', 'PermissionRequest', { ...ASKED, session_id: 'other' }, qtm.env).done;
    expect(await second.requests()).toEqual([]);
    for (const pane of [second, third]) await pane.emit(BLOCKED, 'waiting');
    for (const pane of [second, third]) await pane.pending(1);
    await qtm.ok('agent', 'approve', '-t', second.id, ';', 'agent', 'deny', '-t', third.id);
    await expect.poll(() => [first, second, third].map((pane) => pane.typed())).toEqual(['', 'y', '\x1b']);
  });

  it('is refused after a key has reached the pane, with two pending, and once the wait is over', async () => {
    const { qtm } = await installed('codex');
    const pane = await codexIn(qtm, ASKED.session_id);
    const ask = async (count: number) => {
      await pane.emit(report('working'), 'working');
      for (let asked = 0; asked < count; asked++)
        await pane.hook('codex', 'approvals', 'PermissionRequest', ASKED).done;
      await pane.emit(BLOCKED, 'waiting');
      return (await pane.pending(count))[0].id;
    };
    const refusal = async (id: string) => (await qtm.run('agent', 'approve', '--request', id)).stderr;
    const touched = await ask(1);
    await qtm.ok('send', '-t', pane.id, 'j');
    expect(await refusal(touched)).toContain('a key has reached the pane');
    expect(await refusal(await ask(2))).toContain('more than one request');
    expect(await refusal(touched)).toContain('no longer pending');
    expect(pane.typed()).toBe('j');
  });

  it('is not offered while Codex keeps its dialog back after a key', async () => {
    const { qtm } = await installed('codex');
    const pane = await codexIn(qtm, ASKED.session_id);
    const typedAt = Date.now();
    await qtm.ok('send', '-t', pane.id, 'Enter');
    await pane.hook('codex', 'approvals', 'PermissionRequest', ASKED).done;
    await pane.emit(BLOCKED, 'waiting');
    await pane.pending(1);
    expect(Date.now() - typedAt).toBeGreaterThan(1000);
  });

  it('is the one on screen, never a call that a review has allowed, and the next dialog follows it', async () => {
    const { qtm } = await installed('codex');
    const pane = await codexIn(qtm, ASKED.session_id);
    await pane.emit(drawn(codexDialog('touch a b')), 'working');
    const ask = (command) =>
      pane.hook('codex', 'approvals', 'PermissionRequest', { ...ASKED, tool_input: { command } });
    await Promise.all(['sleep 25', 'touch a', 'touch a b'].map((command) => ask(command).done));
    await pane.emit(BLOCKED, 'waiting');
    expect(await pane.pending(1)).toMatchObject([{ summary: 'touch a b', obstacle: null }]);
    await qtm.ok('agent', 'approve', '-t', pane.id);
    await pane.emit(drawn(codexDialog('touch a')), 'waiting');
    await expect.poll(() => pane.requests()).toMatchObject([{ summary: 'touch a', obstacle: null }]);
    await pane.emit(`\x1b[?1049h${drawn(['Transcript'])}`, 'waiting');
    await pane.pending(0);
    expect((await qtm.run('agent', 'deny', '-t', pane.id)).stderr).toContain('answer in the pane');
    expect(pane.typed()).toBe('y');
  });

  it('is refused if its pane was already waiting for something else', async () => {
    const { qtm } = await installed('codex');
    const pane = await codexIn(qtm, ASKED.session_id);
    await pane.emit(BLOCKED, 'waiting');
    await pane.hook('codex', 'approvals', 'PermissionRequest', ASKED).done;
    await pane.pending(1);
    expect((await qtm.run('agent', 'approve', '-t', pane.id)).stderr).toContain('answer in the pane');
    expect(await qtm.ok('agent', 'list')).not.toContain('touch');
  });

  describe('of Copilot', () => {
    async function copilotRunning(...commands: string[]) {
      const { qtm, pane } = await installed('copilot', '--only', 'approvals');
      const call = (event, payload) => pane.hook('copilot', 'approvals', event, payload).done;
      const asked = recorded('copilot-approvals', 'permissionRequest');
      await Promise.all(commands.map((command) => call('permissionRequest', { ...asked, toolInput: { command } })));
      const notify = (message) => call('notification', { notification_type: 'permission_prompt', message });
      return { qtm, pane, call, notify };
    }

    it('is the call that its notification names, and not one that a rule has allowed', async () => {
      const { qtm, pane, notify } = await copilotRunning('sleep 25', 'touch a');
      await notify('Run command: touch a');
      expect(await pane.pending(1)).toMatchObject([{ summary: 'touch a', obstacle: null }]);
      await qtm.ok('agent', 'approve', '-t', pane.id);
      await expect.poll(() => pane.typed()).toBe('\r');
      expect(await pane.state()).toBe('working');
    });

    it('is not offered while a read outside the project has the dialog', async () => {
      const { qtm, pane, call, notify } = await copilotRunning('sleep 25', 'touch a');
      await qtm.emit(pane.id, drawn(copilotPathDialog('/etc/hosts')));
      await Promise.all([notify('Path permission needed: /etc/hosts'), notify('Run command: touch a')]);
      const wait = await qtm.run('agent', 'wait', '-t', pane.id, '--until', 'request', '--timeout', '1.5');
      expect(wait.status).not.toBe(0);
      expect((await qtm.run('agent', 'approve', '-t', pane.id)).stderr).toContain('answer in the pane');
      await call('postToolUse', { toolName: 'bash', toolArgs: { command: 'sleep 25' } });
      expect(await qtm.ok('agent', 'list')).toMatch(/waiting.*needs permission/);

      await qtm.emit(pane.id, drawn(copilotDialog('touch a')));
      await call('postToolUse', { toolName: 'view', toolArgs: { path: '/etc/hosts' } });
      expect(await pane.pending(1)).toMatchObject([{ summary: 'touch a', obstacle: null }]);
      expect(pane.typed()).toBe('');
    });
  });

  it('of Gemini is shown from its notification', async () => {
    const { qtm, pane } = await installed('gemini');
    await pane.hook('gemini', 'approvals', 'Notification', recorded('gemini-approvals', 'Notification')).done;
    await pane.emit('\x1b]0;✋  Action Required (x)\x07', 'waiting');
    await pane.pending(1);
    expect(await qtm.ok('agent', 'deny', '-t', pane.id)).toContain('touch made-by-agent.txt');
    await expect.poll(() => pane.typed()).toBe('\x1b');
  });

  it("and Codex's question is held, shows as waiting, and is let go when the pane is looked at", async () => {
    const question = recorded('codex-question', 'PreToolUse');
    const { qtm } = await installed('codex');
    const pane = await codexIn(qtm, question.session_id);
    const answered = pane.hook('codex', 'approvals', 'PreToolUse', question);
    await pane.pending(1);
    expect(await pane.state()).toBe('waiting');
    await qtm.ok('agent', 'answer', '-t', pane.id, 'Green, really');
    expect((await reply(answered)).hookSpecificOutput.permissionDecisionReason).toContain(
      'Which colour? Green, really',
    );
    const released = pane.hook('codex', 'approvals', 'PreToolUse', question);
    await pane.pending(1);
    qtm.open(['attach', '-t', pane.id]);
    expect(await released.done).toEqual(NO_OPINION);
    expect(await pane.state()).toBe('working');
  });
});

describe('the status layer', () => {
  it("gives Copilot's states, and admits that it does not know after Escape", async () => {
    const { qtm, pane } = await installed('copilot', '--only', 'status');
    for (const [event, state] of [
      ['userPromptSubmitted', 'working'],
      ['agentStop', 'done'],
      ['userPromptSubmitted', 'working'],
    ]) {
      await pane.hook('copilot', 'status', event, recorded('copilot-approvals', event)).done;
      expect(await qtm.format('#{pane_agent_state} #{pane_agent_source} #{pane_agent_app}')).toBe(
        `${state} hook copilot`,
      );
    }
    await qtm.ok('send', 'Escape');
    expect(await pane.state()).toBe('unknown');
    expect(await qtm.ok('events', 'hooks')).toMatch(
      /copilot +status +installed .*Latest from copilot: userPromptSubmitted in %0/s,
    );
  });
});

describe('the board', () => {
  async function boardWith(payload) {
    const asking = await claudeAsking(payload);
    const terminal = asking.qtm.open(['board']);
    await terminal.waitFor('Ctrl+x Deny');
    return { ...asking, terminal };
  }

  it('ignores Allow just after the request has changed, and takes it later', async () => {
    const { qtm, pane, hook } = await claudeAsking();
    const attached = await qtm.attach(['new']);
    // The keys come in one write, so no time passes between them.
    attached.press('A\x19wait');
    await attached.waitFor('Agents › wait');
    expect(await pane.requests()).toHaveLength(1);
    await expect
      .poll(() => {
        attached.type('\x19');
        return hook.child.exitCode;
      })
      .toBe(0);
    expect(await decision(hook)).toEqual({ behavior: 'allow' });
  });

  it('says how much of a command it leaves out, shows what is invisible, scrolls, and denies with a reason', async () => {
    const command = `echo \x1b[8m\u202e\n${'true\n'.repeat(40)}rm -rf END`;
    const { terminal, hook } = await boardWith({ ...BASH, tool_input: { command } });
    expect(terminal.text()).toMatch(/echo \\u\{1b\}\[8m\\u\{202e\}\n.*… \d+ lines not shown/s);
    terminal.type('\x1b[1;2B'.repeat(10));
    await terminal.waitFor('rm -rf END');
    terminal.type('\x18too risky\r');
    expect(await decision(hook)).toEqual({ behavior: 'deny', message: 'too risky' });
  });

  it('sends a form of single choice, multiple choice and free text only when it is complete', async () => {
    const [single] = QUESTION.tool_input.questions;
    const questions = [single, { ...single, question: 'Which others?', multiSelect: true }, { question: 'Why?' }];
    const { terminal, hook, pane } = await boardWith({ ...QUESTION, tool_input: { questions } });
    terminal.type('\x19\x1b[B\r\r \x1b[B \r\r');
    await terminal.waitFor('Question 3 of 3');
    expect(await pane.requests()).toHaveLength(1);
    terminal.type('just so\r');
    expect((await decision(hook)).updatedInput.answers).toEqual({
      'Which colour?': 'Blue',
      'Which others?': 'Red, Blue',
      'Why?': 'just so',
    });
  });
});
