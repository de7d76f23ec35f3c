import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { qtmWithoutAgents } from '../support/agents.ts';
import { installStandIn, promptsOf } from '../support/stand-in.ts';

const DARK = { '\x1b]11;?': '\x1b]11;rgb:0000/0000/0000\x07' };

/** Each agent has a repository, and has had one turn that adds a line to its file. */
async function afterTurns(...names: string[]) {
  const qtm = qtmWithoutAgents();
  installStandIn(qtm);
  qtm.env.EDITOR = qtm.write('bin/editor', '#!/bin/sh\necho "editing $1"; read line; echo "// $line" >> "$2"\n', 0o755);
  for (const name of names) {
    const cwd = join(qtm.home, name);
    qtm.write(`${name}/${name}.ts`, 'const one = 1;\n');
    const commit = 'git init -qb main; git add .; git -c user.name=t -c user.email=t@example.com commit -qm first';
    execFileSync('sh', ['-c', commit], { cwd, env: qtm.env });
    await qtm.ok('agent', 'start', '-c', cwd, 'claude');
    await qtm.ok('agent', 'prompt', '-t', name, '--wait', `run echo 'return 2;' >> ${name}.ts`);
  }
  return qtm;
}

it('a note outlives a crash and a restart and reaches the agent once, and the review goes on to the next agent', async () => {
  const qtm = await afterTurns('auth', 'docs');
  const terminal = qtm.open(['attach'], { answers: DARK, env: { COLORTERM: 'truecolor' } });
  await terminal.waitFor('ready');
  const reopen = async (): Promise<void> => {
    await expect.poll(() => qtm.ok('list-clients')).not.toBe('');
    await qtm.ok('review', '-t', 'auth');
    await terminal.waitFor(/Note on line 2\n.*Why two\?/);
  };
  await qtm.ok('review', '-t', 'auth');
  terminal.type(']cWhy two?\r');
  await terminal.waitFor(/2 \+ return 2;\n.*Note on line 2\n.*Why two\?[\s\S]*d deletes/);
  const y = terminal.lines().findIndex((line) => line.includes('const one'));
  await expect.poll(() => terminal.cell(terminal.lines()[y].indexOf('const'), y).isFgRGB()).toBe(true);
  const notes = join(qtm.home, qtm.stateFolders()[0], 'notes');
  await expect
    .poll(() => execFileSync('sh', ['-c', 'cat "$0"/*.json || :', notes]).toString())
    .toMatch(/two\?"(?!,"isDraft)/);

  await qtm.crash();
  await terminal.waitUntilGone('Why two?');
  await reopen();
  await qtm.ok('restart-server');
  await terminal.waitUntilGone('Why two?');
  await reopen();
  terminal.type('S\rS');
  await terminal.waitFor('there is no finished note');
  await expect
    .poll(() => promptsOf(qtm, '%0').slice(1))
    .toEqual([expect.stringMatching(/1\. auth\.ts:2\s+> return 2;\s+Why two\?$/)]);

  await terminal.waitFor('There is a newer turn; R reloads');
  terminal.type('ra');
  await terminal.waitFor(/docs\.ts.*\n.*const one/);
  expect(JSON.parse(await qtm.ok('agent', 'list', '--json'))).toContainEqual(
    expect.objectContaining({ pane: '%1', seen: true }),
  );
  terminal.type('ra');
  await terminal.waitFor('No other agent has unreviewed work');
});

it('the editor opens at the line and gives way to the review again, and a read-only client only looks', async () => {
  const qtm = await afterTurns('auth');
  const terminal = qtm.open(['attach']);
  await terminal.waitFor('ready');
  terminal.press('vm');
  await terminal.waitFor('there is nothing to merge, because the agent works in the main checkout');
  terminal.type('ss]e');
  await terminal.waitFor('editing +2');
  terminal.type('mine\r');
  await terminal.waitFor(/▌ +2 \+ return 2;\n +3 \+ \/\/ mine/);
  terminal.type('s');
  await terminal.waitUntilGone('// mine');

  const watcher = qtm.open(['attach', '-r']);
  await watcher.waitFor('ready');
  watcher.press('v]e');
  await watcher.waitFor(/return 2;[\s\S]*this client is read-only/);
  terminal.type('q');
  await qtm.ok('new-window', '-c', qtm.home);
  terminal.press('v');
  await terminal.waitFor('is not in a git checkout');
  expect(await qtm.run('review', '--scope', 'all')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('turn, new, branch'),
  });
});
