/** Follows docs/getting-started.md. Every command and key comes from the page; only what should then happen is here. */
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { qtmWithoutAgents, recorded } from '../support/agents.ts';
import { ROOT } from '../support/qtm.ts';
import { installStandIn } from '../support/stand-in.ts';

const REQUEST = {
  ...recorded('claude-approvals', 'PermissionRequest'),
  tool_name: 'Write',
  tool_input: { file_path: 'hello.sh', content: 'echo Hello\n' },
};

/** Asked for hello.sh, the stand-in calls the hook in Claude Code's settings, and writes the file only if it is allowed. */
const ASKS_BEFORE_WRITING = `
const actPlainly = act;
act = (prompt) => {
  if (!prompt.includes('hello.sh')) return actPlainly(prompt);
  const request = { ...${JSON.stringify(REQUEST)}, cwd: process.cwd() };
  const { hooks } = require(process.env.HOME + '/.claude/settings.json');
  say('working');
  say('blocked:kind=permission');
  const commands = hooks.PermissionRequest.map((group) => group.hooks[0].command);
  exec(commands.find((command) => command.includes('approvals')), (error, answer) => {
    if (!answer.includes('"allow"')) return say('error');
    say('working');
    appendFileSync(request.tool_input.file_path, request.tool_input.content);
    say('done');
  }).stdin.end(JSON.stringify(request));
};`;

function bytesOfKey(name: string): string {
  if (name === 'Enter') return '\r';
  return name.startsWith('Ctrl+') ? String.fromCharCode(name.charCodeAt('Ctrl+'.length) & 0x1f) : name;
}

/** What the reader types, in order: each line of a shell block, and the keys in each row of a table. */
function stepsOf(page: string): string[] {
  return [...page.matchAll(/^```sh\n(.*?)^```|^\| (`[^|]*`) \|/gms)].flatMap(([, commands, keys]) => {
    if (keys) return [...keys.matchAll(/`(.*?)`/g)].map(([, name]) => bytesOfKey(name)).join('');
    return commands
      .trim()
      .split('\n')
      .map((line) => `${line}\r`);
  });
}

it('the tour in the docs works as it is written', async () => {
  const steps = stepsOf(readFileSync(join(ROOT, 'docs/getting-started.md'), 'utf8'));
  // The suite runs the build in this checkout, and installs nothing.
  expect(steps.splice(0, 2)).toEqual(['npm ci\r', 'npm install -g --install-links .\r']);

  const qtm = qtmWithoutAgents('');
  installStandIn(qtm, 'claude', ASKS_BEFORE_WRITING);
  symlinkSync('/bin/rm', join(qtm.home, 'bin/rm'));
  qtm.write('.gitconfig', '[user]\nname = t\nemail = t@example.com\n[core]\npager = cat\n');
  const terminal = qtm.spawn('/bin/sh', [], { cols: 120, rows: 30, env: { PS1: 'outside> ' } });
  const step = async (outcome: string | RegExp): Promise<void> => {
    terminal.type(steps.shift());
    await terminal.waitFor(outcome);
  };

  await terminal.waitFor('outside>');
  await step(/yes.*\s*$/);
  await step(/outside>\s*$/);
  await step(/Initialized empty.*\noutside>/);
  await step(/cd .*\noutside>/);
  await step(/root-commit.*\noutside>/);
  await step(/^\$$/m);
  await step(/^%1\n\$/m);
  await step(/^%2\n\$/m);
  await terminal.waitForStatus(/greeting ◆.*ideas ✓/);

  await step(/◆ greeting.*echo Hello.*Allow/s);
  // The board ignores Allow just after a request appears, so the key is pressed until it counts.
  const allow = steps.shift();
  await expect
    .poll(() => {
      terminal.type(allow);
      return qtm.read('qtm-tour.worktrees/greeting/hello.sh');
    })
    .toBe('echo Hello\n');
  await step(/^ready/m);
  await terminal.waitForStatus('greeting ✓');

  await step(/0\/1 reviewed.*\+ echo Hello/s);
  await step('1/1 reviewed');
  await step('Commit hello.sh');
  expect(qtm.read('qtm-tour/hello.sh')).toBe('');
  await step('merged greeting into main');
  await step(/^ready/m);
  await step(/^%2\n\$/m);
  await step(/Write hello\.sh, which prints a greeting\n hello\.sh \| 1 \+/);

  await step(/detached.*\noutside>/);
  await step(/greeting.*outside>\s*$/s);
  await step(/hello\.sh \| 1 \+/);
  await step(/restore greeting.*\n\$/);
  await step(/restore ideas.*\n\$/);
  await step(/exited.*\noutside>/);
  expect([steps, qtm.read('qtm-tour/hello.sh')]).toEqual([[], 'echo Hello\n']);
});
