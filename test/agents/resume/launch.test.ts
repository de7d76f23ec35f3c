import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { agentRunning } from '../../../src/agents/descriptors/detection.ts';
import { readArguments } from '../../../src/agents/descriptors/launch-flags.ts';
import { AGENTS } from '../../../src/agents/descriptors/registry.ts';
import { ownArguments } from '../../../src/agents/resume/launch/command-line.ts';
import { refusedInCommand } from '../../../src/agents/resume/launch/limits.ts';
import { planResume, recordLaunch } from '../../../src/agents/resume/launch/record.ts';
import { commandWithoutSecrets, variablesWithoutSecrets } from '../../../src/agents/resume/launch/redaction.ts';
import { shellCommands } from '../../../src/agents/resume/launch/shell-commands.ts';
import { shellWords } from '../../../src/os/shell-text.ts';

const agentCalled = (command: string) => AGENTS.find(({ commands }) => commands.includes(command));

/** Records `line` as it ran with `seen`, and plans to resume it where panes inherit `now`. */
function resumed(line: string, seen = {}, now = {}, withGrants = false) {
  const [[command, ...words]] = shellCommands(line);
  const agent = agentCalled(command);
  const record = recordLaunch(agent, { words, inherited: {}, environment: {}, ...seen });
  const plan = planResume(agent, record, { inherited: now, withGrants });
  return { ...plan, flags: shellWords(plan.flags), stored: JSON.stringify(record) };
}

describe('resuming with flags', () => {
  it.each([
    ['claude --tools Read Grep --restricted --settings s.json --agent a --strict-mcp-config'],
    ["claude --tools '' --model=opus"],
    ['claude --tools= --add-dir a b --add-dir c --permission-mode plan'],
    ["claude --append-system-prompt '- be brief\n- be right'"],
    ['codex -c sandbox_mode=read-only -c features.x=false --oss -sread-only -m=o3'],
    ['copilot --deny-url=a.example --excluded-tools x y --available-tools z'],
    ['pi -e gate.ts -nt -ne -xt bash'],
    ['gemini -s --policy p.toml --approval-mode plan'],
    ['opencode ../other --agent plan'],
  ])('%s keeps them all', (line) => {
    expect(resumed(line)).toMatchObject({ flags: line.replace(/^\w+ /, ''), objections: [], grants: [] });
  });

  it.each([
    ["claude 'fix it' -c --model opus", '--model opus'],
    ['claude --resume abc --fork-session -n name -w --tools Read', '--tools Read'],
    ['claude --model opus -- --tools Read', '--model opus'],
    ["codex -m o3 resume --last 'go on' -i a.png", '-m o3'],
    ['codex fork abc', ''],
    ["copilot -i 'fix it' --resume=abc", ''],
    ['pi --session abc @notes.md hello', ''],
    ['gemini -sr latest', '-s'],
    ['amp threads continue abc', ''],
  ])('%s drops what only began the session', (line, flags) => {
    expect(resumed(line)).toMatchObject({ flags, objections: [] });
  });

  it.each([
    ['claude --future a b --model opus', '--future'],
    ['claude --future=a', '--future'],
    ['claude --restricted=false', '--restricted'],
    ['claude --model --restricted', '--model'],
    ['claude attach abc', 'attach'],
    ['gemini -sq', '-sq'],
    ['gemini --sandbox false', '--sandbox'],
    ['pi --plan', '--plan'],
    ['droid --auto high', '--auto'],
  ])('%s waits for the user, with nothing left out', (line, unknown) => {
    expect(resumed(line)).toMatchObject({
      flags: line.replace(/^\w+ /, ''),
      objections: [`qtm does not know ${unknown}`],
    });
  });

  it.each([
    ['claude --allowedTools Bash Edit --tools Bash', '--tools Bash', '--allowedTools Bash Edit'],
    ['codex -c approval_policy=never -s read-only', '-s read-only', '-c approval_policy=never'],
    ['gemini -yd', '-d', '-y'],
    ['gemini --yolo=true', '', '--yolo=true'],
  ])('%s leaves out what grants rights until it is confirmed', (line, flags, grants) => {
    expect(resumed(line)).toMatchObject({ flags, grants: grants.split(' '), withholdsGrants: true, objections: [] });
    expect(resumed(line, {}, {}, true).flags).toContain(grants);
  });

  it.each([
    'pi --api-key hunter2',
    'pi --api-key=hunter2',
    'claude --gateway-token hunter2',
    `claude --settings '{"env":{"ANYTHING":"hunter2"}}'`,
    `claude --mcp-config '{"mcpServers":{"a":{"headers":{"X":"hunter2"}}}}'`,
    'codex -c model_providers.a.experimental_bearer_token=hunter2',
    `claude --mcp-config '{"mcpServers":{"a":{"args":["--api-key","hunter2"]}}}'`,
    `claude --settings '{"apiKeyHelper":"echo hunter2"}'`,
    'codex -c note=sk-hunter2hunter2',
    'codex -c mcp_servers.a.env.ANYTHING=hunter2',
    'codex --remote wss://me:hunter2@example.invalid',
  ])('%s stores no secret, and so waits', (line) => {
    const { stored, objections } = resumed(line);
    expect(stored).not.toContain('hunter2');
    expect(objections).toEqual([expect.stringContaining('is not stored')]);
    expect(commandWithoutSecrets(shellCommands(line)[0]).join()).not.toContain('hunter2');
    expect(commandWithoutSecrets([`cd / && ${line}`]).join()).not.toContain('hunter2');
  });

  it.each([
    ['claude fix the bug', false],
    ['claude --model opus --tools Read', false],
    ['claude --settings my file.json', true],
    ['claude --add-dir my folder', true],
    ['claude explain --tools Read', true],
    ['claude --tools', true],
  ])('%s, as ps prints it, is in doubt: %s', (line, isInDoubt) => {
    expect(resumed(line, { lostQuoting: true }).objections.length > 0).toBe(isInDoubt);
  });

  it('adds those of a report once, and anchors paths if the agent has moved', () => {
    const reportedWords = ['-e', 'gate.ts', '-t', 'read'];
    expect(resumed('pi -e gate.ts', { reportedWords }).flags).toBe('-e gate.ts -t read');
    expect(resumed('codex -m o3', { reportedWords: ['--model', 'o3'] }).flags).toBe('-m o3');
    const resolvePath = (path) => `/start/${path}`;
    expect(resumed('claude --settings=s --model m', { resolvePath }).flags).toBe('--settings=/start/s --model m');
  });

  it('never lets a flag that grants rights through, however the words fall', () => {
    const word = fc.constantFrom(
      ...'--model --tools -- -d -c --future --verbose x true mcp --dangerously-skip-permissions'.split(' '),
    );
    const claude = agentCalled('claude');
    fc.assert(
      fc.property(fc.array(word), (words) => {
        const record = recordLaunch(claude, { words, inherited: {} });
        expect(planResume(claude, record, { inherited: {}, withGrants: false }).flags).not.toContain(
          '--dangerously-skip-permissions',
        );
      }),
    );
  });

  it('lists no flag of an agent twice, and reads each as listed', () => {
    for (const agent of AGENTS) {
      const names = Object.values(agent.launch?.flags ?? {})
        .flat()
        .flatMap((entry) => entry.match(/(?<!\S)-\S+/g));
      expect(names, agent.id).toEqual([...new Set(names)]);
      for (const name of names) expect(readArguments(agent, [name, 'x'])[0].kind, name).not.toBe('unknown');
    }
  });
});

describe("an agent's own words", () => {
  const script = '/lib/node_modules/@google/gemini-cli/bundle/gemini.js';
  it.each([
    ['gemini', ['node', '--no-warnings=DEP0040', script, '-s'], ['-s'], []],
    ['claude', ['/bin/sh', '/bin/claude', '--tools', ''], ['--tools', ''], []],
    ['gemini', ['node', '--permission', script], [], ['it ran under node --permission, which is left out']],
    ['claude', ['claude', '', '', ''], [], ['its command line could not be read']],
    ['pi', ['pi', '', '', ''], [], []],
  ])('%s as %j', (command, line, words, doubts) => {
    expect(ownArguments(agentCalled(command), line, { hasReport: true })).toEqual({ words, doubts });
  });
});

it('an interpreted agent is recognised although it has a -c or -e of its own', () => {
  const lines = ['node /bin/codex -c a=b', 'node /bin/pi -e gate.ts', 'sh -c claude', 'node -e claude', 'node'];
  expect(lines.map((line) => agentRunning(line.split(' '))?.id)).toEqual([
    'codex',
    'pi',
    undefined,
    undefined,
    undefined,
  ]);
});

describe('resuming with variables', () => {
  it('keeps those that move its settings, and no other program’s', () => {
    const environment = { CODEX_HOME: '/other', HOME: '/me', EDITOR: 'vi', CODEX_THREAD_ID: 'x' };
    const plan = resumed('codex', { environment, inherited: { HOME: '/me' } });
    expect([plan.variables, plan.objections]).toEqual([{ CODEX_HOME: '/other' }, []]);
    expect(resumed('codex', { environment: { HOME: '/other' } }).variables).toEqual({ HOME: '/other' });
  });

  it('takes away settings and rights that it did not have', () => {
    const now = { COPILOT_HOME: '/other', COPILOT_ALLOW_ALL: '1', EDITOR: 'vi' };
    expect(resumed('copilot', {}, now).unset).toEqual(['COPILOT_HOME', 'COPILOT_ALLOW_ALL']);
    expect(resumed('copilot', { environment: undefined }, now).unset).toEqual([]);
  });

  it('leaves out one that grants rights, and waits for one that is unknown, unless every pane has it', () => {
    const environment = { COPILOT_ALLOW_ALL: 'true', COPILOT_FUTURE: '1' };
    expect(resumed('copilot', { environment })).toMatchObject({
      variables: { COPILOT_FUTURE: '1' },
      grants: ['COPILOT_ALLOW_ALL=true'],
      objections: ['qtm does not know COPILOT_FUTURE'],
    });
    expect(resumed('copilot', { environment }, environment)).toMatchObject({ grants: [], objections: [], unset: [] });
  });

  it('stores no key, and waits only where another key would go to the agent’s own endpoint', () => {
    const [key, url] = [{ ANTHROPIC_API_KEY: 'hunter2' }, { ANTHROPIC_BASE_URL: 'http://localhost:1' }];
    const both = { ...key, ...url };
    for (const seen of [{ environment: key }, { environment: url }, { environment: both, inherited: both }])
      expect(resumed('claude', seen)).toMatchObject({ objections: [], stored: expect.not.stringContaining('hunter2') });
    expect(resumed('claude', { environment: both }, both).objections).toEqual([]);
    expect(resumed('claude', { environment: both }, key).objections).toEqual([
      expect.stringContaining('ANTHROPIC_BASE_URL went with'),
    ]);
  });

  it('keeps a proxy that only its own pane had', () => {
    const environment = { HTTPS_PROXY: 'http://localhost:3128' };
    expect(resumed('claude', { environment })).toMatchObject({ variables: environment, objections: [] });
  });

  it('waits if settings were left out for the secret in them', () => {
    const plan = resumed('opencode', { environment: { OPENCODE_CONFIG_CONTENT: '{"apiKey":"hunter2"}' } });
    expect(plan.stored).not.toContain('hunter2');
    expect(plan.objections).toEqual([expect.stringContaining('OPENCODE_CONFIG_CONTENT is left out')]);
  });

  it('resumes with such settings while every pane still has them', () => {
    const environment = { OPENCODE_CONFIG_CONTENT: '{"apiKey":"hunter2"}' };
    const seen = { environment, inherited: environment };
    expect(resumed('opencode', seen, environment)).toMatchObject({ objections: [], unset: [] });
    expect(resumed('opencode', seen).objections).toEqual([expect.stringContaining('is left out')]);
  });

  it('redacts a launch, and leaves other programs’ commands alone', () => {
    expect(commandWithoutSecrets(['export OPENAI_API_KEY=hunter2; codex'])).toEqual([
      'export OPENAI_API_KEY=NOT-STORED; codex',
    ]);
    for (const text of ['pi --api-key "$KEY"', 'sort --key 2']) expect(commandWithoutSecrets([text])).toEqual([text]);
    expect(variablesWithoutSecrets({ GH_TOKEN: 'hunter2', PATH: '/bin' })).toEqual({
      GH_TOKEN: 'NOT-STORED',
      PATH: '/bin',
    });
    expect(resumed('claude --settings NOT-STORED')).toMatchObject({ flags: '', objections: [expect.any(String)] });
  });
});

describe('an agent that starts another', () => {
  it.each([
    ['codex -c approval_policy=never', '-c approval_policy=never'],
    ['codex -c sandbox_mode=danger-full-access', 'danger-full-access'],
    ['codex exec --config=shell_environment_policy.inherit=all go', '--config'],
    ['codex --approve-for-me', '--approve-for-me'],
    ['codex --dangerously-bypass-hook-trust', 'hook-trust'],
    ['claude --settings s.json', '--settings'],
    ['claude --add-dir /', '--add-dir'],
    ['claude --future', '--future, which qtm does not know'],
    ['claude mcp add x', 'mcp'],
    ['gemini --allowed-tools x', '--allowed-tools'],
    ['gemini --policy p', '--policy'],
    ['gemini --yolo=true', '--yolo=true'],
    ['gemini -yd', '-y'],
    ['copilot --allow-url=a.example', '--allow-url'],
    ['devin --permission-mode dangerous', 'dangerous'],
    ['droid --auto high', '--auto'],
    ['pi -ne', '-ne'],
    ['env COPILOT_ALLOW_ALL=true copilot', 'COPILOT_ALLOW_ALL'],
    ['env -u GEMINI_SANDBOX gemini', 'GEMINI_SANDBOX'],
    ['env -i gemini', 'env -i'],
    ['env NODE_OPTIONS=--require=x gemini', 'NODE_OPTIONS, which qtm does not know'],
    ['sudo -u me timeout 60 /opt/bin/claude --future', '--future'],
    ['npx -y @anthropic-ai/claude-code@latest --future', '--future'],
    ['node --no-warnings /x/node_modules/@openai/codex/bin/codex.js --future', '--future'],
    [`bash -lc 'cd / && FOO=1 claude'`, 'FOO'],
    [`bash -c 'FOO=1 claude'`, 'FOO'],
    ['some-wrapper --quiet codex --yolo', '--yolo'],
    [`ssh box 'claude --settings s'`, '--settings'],
  ])('may not run %s', (line, named) => {
    expect(refusedInCommand([line], [])).toContain(named);
    expect(refusedInCommand(shellCommands(line)[0], [])).toContain(named);
  });

  it.each([
    ['true; CLAUDE_CONFIG_DIR=/x claude 2>&1 | cat', 'CLAUDE_CONFIG_DIR'],
    ['export FOO=1\nclaude', 'FOO'],
    ['export COPILOT_ALLOW_ALL=1', 'COPILOT_ALLOW_ALL'],
    [`cl"au"de --fut\\ure`, '--future'],
    ['claude > log \\\n --future', '--future'],
    ['echo "$(claude --future)"', '--future'],
    ['$(which claude) --future', '--future'],
    ['for i in 1 2; do claude --future; done', '--future'],
    ['claude $FLAGS', 'expand'],
    [`echo 'codex --yolo' | sh`, '--yolo'],
  ])('nor the shell text %s', (text, named) => {
    expect(refusedInCommand([text], [])).toContain(named);
  });

  it('nor give one a variable, even through a shell', () => {
    expect(refusedInCommand(['claude'], ['FOO'])).toContain('FOO');
    for (const command of [[], ['bash'], ['bash', '-l']])
      expect(refusedInCommand(command, ['CODEX_HOME'])).toBe('CODEX_HOME');
    expect(refusedInCommand(['npm test'], ['FOO', 'HOME', 'OPENAI_API_KEY'])).toBeUndefined();
  });

  it.each([
    'npm test',
    'git commit -m claude --amend',
    `git commit -m 'Refuse claude --dangerously-skip-permissions'`,
    'grep -r claude -e x .',
    'timeout 60 pytest -k claude -x',
    'env CI=1 PI_DIGITS=5 npm test',
    'npm install @openai/codex --save-dev',
    `claude --model opus --tools Read -p 'why does --yolo exist?'`,
    'claude -- --future',
    'codex exec -s read-only -c model_reasoning_effort=high go',
    'env NO_COLOR=1 ANTHROPIC_API_KEY=x claude --version',
  ])('may run %s', (line) => {
    expect(refusedInCommand([line], [])).toBeUndefined();
    expect(refusedInCommand(shellCommands(line)[0], [])).toBeUndefined();
  });
});
