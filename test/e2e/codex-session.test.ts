import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runsCodex } from '../../src/mux/pane/compat/codex.ts';
import { qtmWithoutAgents } from '../support/agents.ts';
import { isInstalled, needing, type Qtm } from '../support/qtm.ts';

/** As Codex does, it names its session only if it has the token and sees no tmux. A key ends it. */
const NATIVE = `#!/usr/bin/env node
const { TMUX, TMUX_PANE, OSC7577_TOKEN, NODE_OPTIONS = 'none', QTM_PANE, TERM } = process.env;
if (process.argv[2] === '--version') { console.log('codex-cli 0.177.3'); process.exit(); }
const id = process.argv[2] === 'resume' ? process.argv[3] : 'session' + QTM_PANE.slice(1);
const argv = ['codex', 'resume', id].map((word) => Buffer.from(word).toString('base64'));
const body = 'pid=' + process.pid + ':time=' + Math.floor(Date.now() / 1000) + ':argv=' + argv;
const mac = require('node:crypto').createHash('sha256').update(body + ':' + OSC7577_TOKEN).digest('hex');
const isNamed = !TMUX && !TMUX_PANE && !/^(tmux|screen)/.test(TERM) && OSC7577_TOKEN;
process.stdin.setRawMode(true).on('data', () => process.exit());
if (isNamed) process.stdout.write('\\x1b]7577;' + body + ':mac=' + mac + '\\x07');
console.log('\\x1b[?2004h\\x1b]7501;state=idle:app=codex\\x07' + (isNamed ? 'named ' + id : 'silent') + ', options ' + NODE_OPTIONS);
`;

/** As npm's launcher behaves on a Node without execve. */
const LAUNCHER = `#!/usr/bin/env node
// @openai/codex
import { spawn } from 'node:child_process';
const { OSC7577_TOKEN, ...env } = process.env;
spawn(env.HOME + '/native/codex', process.argv.slice(2), { stdio: 'inherit', env }).on('exit', process.exit);
`;

function withCodex(compat: 'on' | 'off', from: 'native' | 'npm', more = ''): Qtm {
  const qtm = qtmWithoutAgents(`set -g tmux-compat ${compat}\nset -g default-size 200x50\n${more}`);
  qtm.write('native/codex', NATIVE, 0o755);
  qtm.write('node_modules/@openai/codex/package.json', '{"type":"module"}');
  qtm.write('npm/npx', '#!/bin/sh\nexec "$HOME/native/codex"\n', 0o755);
  symlinkSync(qtm.write('node_modules/@openai/codex/bin/codex.js', LAUNCHER, 0o755), join(qtm.home, 'npm/codex'));
  qtm.env.PATH = qtm.env.TEST_PATH = `${qtm.home}/${from}:${qtm.env.PATH}`;
  return qtm;
}

const pathOf = (program: string) =>
  spawnSync('sh', ['-c', `command -v ${program}`])
    .stdout.toString()
    .trim();
const bindings = async (qtm: Qtm) => JSON.parse(await qtm.ok('agent', 'list', '--json')).map(({ binding }) => binding);
const untilShown = (qtm: Qtm, wanted: string | RegExp) => expect.poll(() => qtm.capture('%0')).toMatch(wanted);
const type = (qtm: Qtm, line: string) => qtm.ok('send', '-t', '%0', '-l', `${line}\r`);

describe.each([
  ['on', 'native'],
  ['on', 'npm'],
  ['off', 'npm'],
] as const)('with tmux-compat %s, a Codex from %s', (compat, from) => {
  it('names its session when qtm starts it, and again when qtm resumes it', async () => {
    const qtm = withCodex(compat, from);
    await qtm.ok('agent', 'start', 'codex');
    await qtm.ok('agent', 'start', 'codex');
    await untilShown(qtm, 'named session0, options none');
    await expect.poll(() => bindings(qtm)).toEqual(['active', 'active']);
    await expect.poll(() => qtm.stateFile('sessions.json')).toContain('session1');
    await qtm.powerCut();
    await qtm.ok('restore');
    for (const window of [0, 1])
      await expect.poll(() => qtm.capture(`:${window}`)).toContain(`named session${window}, options none`);
  });
});

it("Codex names its session when default-terminal is tmux's, which other programs still get", async () => {
  const qtm = withCodex('on', 'native', 'set -g default-terminal tmux-256color');
  await qtm.ok('new', '-d');
  await type(qtm, 'echo "is $TERM"; codex');
  await untilShown(qtm, /is tmux-256color\snamed session0/);
  await qtm.ok('agent', 'start', 'codex');
  await expect.poll(() => bindings(qtm)).toEqual(['active', 'active']);
});

it("Codex names its session when it is typed under tmux's TERM without tmux-compat", async () => {
  const qtm = withCodex('off', 'native', 'set -g default-terminal tmux-256color');
  await qtm.ok('new', '-d', 'exec sh');
  await type(qtm, 'echo "is $TERM"; codex');
  await untilShown(qtm, /is tmux-256color\snamed session0/);
});

describe('under tmux-compat', () => {
  const PROFILES = {
    bash: ['.bash_profile', "PS1='$ '; PATH=$HOME/npm:$TEST_PATH; trap 'traced=yes' DEBUG"],
    zsh: ['.zshrc', "PS1='$ '; PATH=$HOME/npm:$TEST_PATH; preexec() { traced=yes; }"],
    fish: [
      '.config/fish/config.fish',
      `function fish_prompt; echo '$ '; end; set -gx PATH $HOME/npm $TEST_PATH; set traced yes`,
    ],
  };

  for (const [shell, [file, profile]] of Object.entries(PROFILES)) {
    it.skipIf(!isInstalled(shell))(
      needing(shell, `a Codex typed in ${shell} names its session, and other commands keep TMUX and the shim`),
      async () => {
        const qtm = withCodex('on', 'native');
        qtm.env.SHELL = pathOf(shell);
        qtm.env.TEST_PATH += ':/usr/bin:/bin';
        qtm.write(file, `${profile}\n`);
        qtm.write('.local/share/fish/generated_completions/none', '');
        qtm.write('.cache/fish/generated_completions/none', '');
        qtm.write('script', '#!/bin/sh\ncodex\n', 0o755);
        await qtm.ok('new', '-d');
        await untilShown(qtm, /^\$/m);
        const lines = ['codex', '~/native/codex', 'npx -y @openai/codex@latest', 'cd . && A=1 codex', './script'];
        for (const [index, line] of lines.entries()) {
          await type(qtm, line);
          await expect
            .poll(async () => (await qtm.capture('%0')).match(/named session0, options none/g), { message: line })
            .toHaveLength(index + 1);
          expect(await bindings(qtm)).toEqual(['active']);
          await qtm.ok('send', '-t', '%0', 'q');
          await expect.poll(() => qtm.format('#{pane_current_command}', '%0')).toBe(shell);
          await type(qtm, `sh -c 'tmux -S "\${TMUX%%,*}" display -p "${index} #D=$TMUX_PANE $1"' codex $traced`);
          await untilShown(qtm, `${index} %0=%0 yes`);
        }
      },
    );
  }

  it.skipIf(!isInstalled('bash'))(needing('bash', "bash's own variables are left as they were"), async () => {
    const qtm = withCodex('on', 'native', 'set -g default-command "exec $SHELL"');
    qtm.env.SHELL = pathOf('bash');
    qtm.write('.bashrc', "PS1='rc$ '\n");
    await qtm.ok('new', '-d');
    await untilShown(qtm, 'rc$');
    await type(qtm, `[[ ab =~ a(.) ]]; false last; echo "$? $_ \${BASH_REMATCH[1]}"; ~/native/codex`);
    await untilShown(qtm, /1 last b\nnamed/);
  });

  it("a window's command names its session, and a shell that follows it has TMUX", async () => {
    const qtm = withCodex('on', 'native');
    await qtm.ok('new', '-d', 'codex; echo "pane $TMUX_PANE"; cd && exec cat');
    await untilShown(qtm, 'named');
    await qtm.ok('send', '-t', '%0', 'q');
    await untilShown(qtm, 'pane %0');
    await qtm.ok('respawn-pane', '-k', '-t', '%0', 'cd / && ~/native/codex');
    await expect.poll(() => bindings(qtm)).toEqual(['active']);
  });

  it('there is no codex on PATH where Codex is not installed', async () => {
    const qtm = qtmWithoutAgents('set -g tmux-compat on');
    await qtm.ok('new', '-d');
    await type(qtm, 'command -v codex; echo "status $?"');
    await untilShown(qtm, /status [1-9]/);
  });
});

describe('doctor', () => {
  const codexLines = async (qtm: Qtm) => (await qtm.run('doctor')).stdout.match(/^.* codex: .*%0.*/gm) ?? [];

  it.each([
    { compat: 'on', line: `sh -c '"$0"' ~/native/codex`, cause: /TMUX/, other: /Node/ },
    { compat: 'off', line: 'TERM=screen-256color codex', cause: /TERM/, other: /Node/ },
    { compat: 'off', line: '~/npm/codex', cause: /Node/, other: /TMUX/ },
  ] as const)('names $cause as the reason why a Codex is silent', async ({ compat, line, cause, other }) => {
    const qtm = withCodex(compat, 'native');
    await qtm.ok('new', '-d');
    await type(qtm, line);
    await untilShown(qtm, 'silent');
    expect(await bindings(qtm)).toEqual([null]);
    const [finding] = await codexLines(qtm);
    expect(finding).toMatch(/^fault/);
    expect(finding).toMatch(cause);
    expect(finding).not.toMatch(other);
  });

  it('says nothing of Node to a Codex that works', async () => {
    const qtm = withCodex('on', 'npm');
    await qtm.ok('agent', 'start', 'codex');
    expect((await qtm.run('doctor')).stdout).not.toMatch(/codex: .*(Node|%0)/);
  });
});

it.each([
  ['codex', true],
  ['"/a b/codex" -m x', true],
  ['env -i A=/b nice pnpm dlx @openai/codex', true],
  ['/usr/bin/node $HOME/lib/codex.js', true],
  ['vim codex', false],
  ['cd ~/src/codex && vim .', false],
  ['tmux new -s codex', false],
  ['codex-other', false],
  ['codex; bash', false],
])('%s is a command that runs Codex: %s', (text, expected) => {
  expect(runsCodex(['sh', '-c', text])).toBe(expected);
});
