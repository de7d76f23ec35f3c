import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { dropStarterVariables } from '../../src/mux/model/environment.ts';
import { userShell, userVariables } from '../../src/mux/model/user-variables.ts';
import { QTM, Qtm } from '../support/qtm.ts';

const variables = (text: string) =>
  Object.fromEntries([...text.matchAll(/(\w+)=(\S*)/g)].map(([, name, value]) => [name, value]));

/** What each agent was seen to give its shell tool and its hooks. */
const FROM_AGENTS = {
  claude: `AI_AGENT=claude-code CLAUDECODE=1 CLAUDE_CODE_CHILD_SESSION=1 CLAUDE_CODE_CHILD_NOTES_DIR=/n CLAUDE_PID=7
    CLAUDE_CODE_ENTRYPOINT=cli CLAUDE_CODE_MESSAGING_TOKEN=t CLAUDE_CODE_SESSION_ID=s CLAUDE_EFFORT=medium
    CLAUDE_PROJECT_DIR=/p CLAUDE_ENV_FILE=/e GIT_EDITOR=true COREPACK_ENABLE_AUTO_PIN=0`,
  codex: `CODEX_CI=1 CODEX_MANAGED_BY_NPM=1 CODEX_SESSION_ID=s CODEX_THREAD_ID=s CODEX_TOOL_CALL_ID=c CODEX_VERSION=1
    CODEX_SANDBOX_NETWORK_DISABLED=1 GH_PAGER=cat GIT_PAGER=cat PAGER=cat LC_ALL=C.UTF-8 LC_CTYPE=C.UTF-8 NO_COLOR=1`,
  pi: 'AI_AGENT=pi PI_CODING_AGENT=true PI_MODEL=m PI_PROVIDER=p PI_SESSION_FILE=/s PI_SESSION_ID=s',
  gemini: `GEMINI_CLI=1 GEMINI_CLI_NO_RELAUNCH=true GEMINI_SESSION_ID=s DBUS_SESSION_BUS_ADDRESS= GIT_ASKPASS=
    GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0= GIT_CONFIG_NOSYSTEM=1 GIT_TERMINAL_PROMPT=0`,
  copilot: `COPILOT_CLI=1 COPILOT_AGENT_SESSION_ID=s COPILOT_LOADER_PID=7 GCM_INTERACTIVE=Never GIT_OPTIONAL_LOCKS=0
    GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=credential.interactive GIT_CONFIG_VALUE_0=never`,
  opencode: 'AGENT=1 OPENCODE=1 OPENCODE_PID=7 OPENCODE_SESSION_ID=s OPENCODE_TERMINAL=1',
};

const SETTINGS = variables(`CLAUDE_CONFIG_DIR=/c ANTHROPIC_API_KEY=k CLAUDE_CODE_USE_BEDROCK=1 CODEX_HOME=/h
  CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS=9 PI_CODING_AGENT_DIR=/p GEMINI_CLI_HOME=/g GEMINI_API_KEY=k COPILOT_HOME=/o
  OPENCODE_CONFIG_DIR=/o EDITOR=vim`);

describe("the user's variables", () => {
  it.each(Object.entries(FROM_AGENTS))('leave out what %s sets, and keep the settings', (_, text) => {
    expect(Object.fromEntries(userVariables({ ...SETTINGS, ...variables(text) }))).toEqual(SETTINGS);
  });

  it('keep the same values when no agent has set them', () => {
    const chosen = variables('NO_COLOR=1 PAGER=cat CI=1 GIT_EDITOR=true GIT_AUTHOR_NAME=me MAKEFLAGS=-j4 PI_MODEL=m');
    expect(Object.fromEntries(userVariables(chosen))).toEqual(chosen);
  });

  it('give the shell of the account where Claude Code has put its own in its place', () => {
    expect(userShell({ SHELL: '/bin/zsh', CLAUDECODE: '1' }, '/bin/fish')).toBe('/bin/fish');
    expect(userShell({ SHELL: '/bin/zsh', CLAUDECODE: '1' }, '/bin/bash')).toBe('/bin/zsh');
    expect(userShell({ SHELL: '/bin/zsh' }, '/bin/fish')).toBe('/bin/zsh');
  });

  it("keep the user's own entries in git's list", () => {
    const mixed = variables(`COPILOT_CLI=1 GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=core.fsmonitor GIT_CONFIG_VALUE_0=false
      GIT_CONFIG_KEY_1=user.name GIT_CONFIG_VALUE_1=me`);
    expect(Object.fromEntries(userVariables(mixed))).toEqual(
      variables('GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=user.name GIT_CONFIG_VALUE_0=me'),
    );
  });
});

async function runWith(qtm: Qtm, added: Record<string, string>, ...args: string[]): Promise<void> {
  Object.assign(qtm.env, added);
  await qtm.ok(...args);
  for (const name of Object.keys(added)) delete qtm.env[name];
}

const DUMP = 'env > tmp; mv tmp seen';

/** What the program that `args` starts is given. */
async function seenBy(qtm: Qtm, added: Record<string, string>, ...args: string[]): Promise<Record<string, string>> {
  qtm.write('seen', '');
  await runWith(qtm, added, ...args);
  await expect.poll(() => qtm.read('seen')).not.toBe('');
  return variables(qtm.read('seen'));
}

const common = (seen: object, given: object) => Object.keys(given).filter((name) => name in seen);

describe('a server that an agent starts', () => {
  const agent = variables(`${FROM_AGENTS.claude} ${FROM_AGENTS.codex} GPG_TTY=/dev/pts/9`);

  it("gives the agent's variables to no pane, agent or job, also after a restart", async () => {
    const qtm = new Qtm();
    qtm.write('bin/claude', `#!/bin/sh\n${DUMP}; exec cat\n`, 0o755);
    qtm.env.PATH = `${qtm.home}/bin:${qtm.env.PATH}`;
    const first = await seenBy(qtm, { ...agent, ...SETTINGS }, 'new', '-d', `${DUMP}; exec cat`);
    expect(common(first, agent)).toEqual([]);
    expect(first).toMatchObject(SETTINGS);
    await qtm.ok('restart-server');
    for (const args of [
      ['new-window', DUMP],
      ['run-shell', DUMP],
      ['agent', 'start', '--no-wait', 'claude'],
    ]) {
      const seen = await seenBy(qtm, agent, ...args);
      expect(common(seen, agent), args[0]).toEqual([]);
      expect(seen).toMatchObject(SETTINGS);
    }
  });

  it("takes the settings that the agent overrode from a session's maker, unless the server has been told others", async () => {
    const qtm = new Qtm();
    await runWith(qtm, agent, 'new', '-d', ';', 'set-environment', '-g', 'GH_PAGER', 'told');
    const seen = await seenBy(qtm, variables('PAGER=less GH_PAGER=less LANG=de_DE.UTF-8 OTHER=1'), 'new', '-d', DUMP);
    expect(seen).toMatchObject({ PAGER: 'less', GH_PAGER: 'told', LANG: 'de_DE.UTF-8' });
    expect(seen.OTHER).toBeUndefined();
  });

  it('still passes on what it is told to', async () => {
    const qtm = new Qtm('set -ga update-environment CLAUDE_PID');
    await runWith(qtm, agent, 'new', '-d', ';', 'set-environment', '-g', 'CLAUDECODE', 'told');
    await qtm.ok('restart-server');
    expect(await seenBy(qtm, agent, 'new', '-d', '-e', 'NO_COLOR=1', DUMP)).toMatchObject(
      variables('CLAUDECODE=told CLAUDE_PID=7 NO_COLOR=1'),
    );
  });

  it('drops them when it takes over from a server that had kept them', async () => {
    const qtm = new Qtm();
    await runWith(qtm, agent, 'new', '-d', ';', 'set-environment', '-g', 'CLAUDECODE', '1');
    await qtm.ok('restart-server');
    expect(await qtm.ok('show-environment', '-g')).not.toContain('CLAUDECODE');

    const global = new Map(Object.entries({ ...agent, ...SETTINGS, PAGER: 'less', NO_COLOR: null }));
    dropStarterVariables(global, { ...agent, ...SETTINGS });
    expect(Object.fromEntries(global)).toEqual({ ...SETTINGS, PAGER: 'less', NO_COLOR: null });
  });
});

it("a server that a git hook starts gives no pane that commit's index, author or date", async () => {
  const qtm = new Qtm();
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd: qtm.home,
      env: qtm.env,
    });
  git('init', '-q');
  qtm.write('.git/hooks/post-commit', `#!/bin/sh\nenv > hook; '${QTM}' new -d\n`, 0o755);
  git('commit', '-qm', 'first', '--allow-empty');
  expect(qtm.read('hook')).toContain('GIT_INDEX_FILE');
  const seen = await seenBy(qtm, {}, 'new-window', DUMP);
  expect(Object.keys(seen).filter((name) => name.startsWith('GIT_'))).toEqual([]);
});

it("a login's variables come from whoever makes the session", async () => {
  const qtm = new Qtm();
  const first = variables('SSH_TTY=/dev/pts/8 SSH_CONNECTION=first');
  qtm.write('bin/claude', `#!/bin/sh\n${DUMP}; exec cat\n`, 0o755);
  qtm.env.PATH = `${qtm.home}/bin:${qtm.env.PATH}`;
  expect(await seenBy(qtm, first, 'agent', 'start', '--no-wait', 'claude')).toMatchObject(first);
  const second = variables('SSH_TTY=/dev/pts/9 SSH_CONNECTION=second');
  expect(await seenBy(qtm, second, 'new', '-d', DUMP)).toMatchObject(second);
  expect(common(await seenBy(qtm, {}, 'new', '-d', DUMP), first)).toEqual([]);
});
