/** From a prompt to a merge with real agents, all by keys. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { shellIn } from '../support/project.ts';
import { World } from './world.ts';

const BRANCHES = ['green', 'blue', 'docs'];

function patch(...lines: string[]) {
  const cmd = ["apply_patch <<'EOF'", '*** Begin Patch', ...lines, '*** End Patch', 'EOF'].join('\n');
  return { calls: [{ name: 'exec_command', input: { cmd } }] };
}

it('three worktrees: a note is answered, a conflict is flagged, one is merged, two are discarded and one restored', async () => {
  const world = await World.create(BRANCHES.map((branch) => `project.worktrees/${branch}`));
  const { qtm, model } = world;
  const sh = shellIn(qtm.home);
  const worktree = (branch: string, file = '') => join(qtm.home, 'project.worktrees', branch, file);
  const claude = (name: string, branch: string, file: string, input = {}) => ({
    calls: [{ name, input: { file_path: worktree(branch, file), ...input } }],
  });
  qtm.write('.gitconfig', '[user]\nname = t\nemail = t@example.com\n');
  qtm.write('project/theme.css', 'button {\n  color: grey;\n}\n');
  qtm.write('project/.gitignore', '.env\n');
  qtm.write('project/.worktreeinclude', '.env\n');
  qtm.write('project/.env', 'KEY=1\n');
  sh('cd project; git init -qb main; git add .; git commit -qm first');
  await qtm.ok('integrations', 'install', 'claude', 'codex', '--yes');
  const terminal = await qtm.attach(['new', '-c', world.project], { cols: 120, rows: 36 });

  /** Opens the board afresh, with this row selected. */
  const select = async (name: string) => {
    terminal.press('A');
    await terminal.waitFor('Agents › type to filter');
    terminal.type(name);
    await terminal.waitFor(new RegExp(`^─ ${name} · `, 'm'));
  };
  const choose = async (name: string, key: string, label: string) => {
    await select(name);
    terminal.type('  ');
    await terminal.waitFor(`${key}  ${label}`);
    terminal.type(key);
  };
  const start = async (agent: string, branch: string, order: string) => {
    terminal.press('A\x14');
    await terminal.waitFor('Start an agent');
    terminal.type(`\x15${agent}\t\t${branch}\t\t\t\t${order}\r`);
    await terminal.waitUntilGone(/Start an agent|Starting…/);
  };
  const allow = async (name: string, file: string, text: string) => {
    await select(name);
    await terminal.waitFor('Ctrl+y Allow');
    const read = () => qtm.read(`project.worktrees/${name}/${file}`);
    await expect.poll(() => terminal.type('\x19') ?? read(), { interval: 300 }).toContain(text);
    await terminal.waitFor(new RegExp(`✓ ${name} `));
  };

  const recolour = (from: string, to: string) =>
    claude('Edit', 'green', 'theme.css', { old_string: from, new_string: to });
  await start('claude', 'green', model.script('one', claude('Read', 'green', 'theme.css'), recolour('grey', 'lime')));
  await allow('green', 'theme.css', 'lime');
  await start('claude', 'docs', model.script('two', claude('Write', 'docs', 'guide.md', { content: '# Guide\n' })));
  await allow('docs', 'guide.md', 'Guide');
  await start(
    'codex',
    'blue',
    model.script('three', patch('*** Update File: theme.css', '@@', '-  color: grey;', '+  color: blue;')),
  );
  await select('blue');
  await terminal.waitFor('Hooks need review');
  terminal.type('\t2\r\x02');
  await allow('blue', 'theme.css', 'blue');
  await terminal.waitFor(/✓ blue .*! clashes with green/);
  await terminal.waitFor('Clash  with green in theme.css');

  await choose('green', 'v', 'Review');
  await terminal.waitFor(/color: lime/);
  terminal.type(']c');
  await terminal.waitFor(/Note on removed line 2/);
  terminal.type(`Too bright. ${model.script('four', recolour('lime', 'seagreen'))}\r`);
  await terminal.waitFor('1 note');
  terminal.type('S');
  await terminal.waitFor(/Enter sends/);
  terminal.type('\r');
  await expect.poll(() => model.lastBody).toMatch(/1\. .*theme\.css.*Too bright/);
  await allow('green', 'theme.css', 'seagreen');

  await choose('green', 'v', 'Review');
  await terminal.waitFor(/color: seagreen/);
  terminal.type('m');
  await terminal.waitFor('Nothing is pushed.');
  terminal.type('\x15Green buttons\r');
  await terminal.waitFor('merged green into main');
  expect(qtm.read('project/theme.css')).toContain('seagreen');
  await select('green');
  await terminal.waitFor(/✓ green .*· merged/);
  expect(sh('cd project; git status --porcelain; git log --format=%s')).toContain('Green buttons');

  for (const branch of ['docs', 'blue']) {
    await choose(branch, 'd', 'Discard');
    await terminal.waitFor(`Discard ${branch}?`);
    terminal.type('y');
    await terminal.waitFor(`discarded ${branch}`);
    expect(existsSync(worktree(branch))).toBe(false);
  }
  await expect.poll(() => sh("git -C project branch --format='%(refname:short)'")).toBe('green\nmain');
  await choose('green', 'z', 'Restore a worktree');
  await terminal.waitFor(/Restore ›/);
  terminal.type('docs\r');
  await expect.poll(() => qtm.read('project.worktrees/docs/guide.md')).toBe('# Guide\n');
  expect(qtm.read('project.worktrees/docs/.env')).toBe('KEY=1\n');
  await select('docs');
  await terminal.waitFor(/ docs +closed +Not merged into main/);
});
