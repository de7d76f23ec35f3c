import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { findOutsidePaths } from '../../../src/mux/attention/requests/outside-paths.ts';

const top = realpathSync(mkdtempSync(join(tmpdir(), 'qtm-paths-')));
const project = join(top, 'project');

beforeAll(() => {
  vi.stubEnv('HOME', join(top, 'home'));
  for (const folder of ['project/src/deep', 'other/deep']) mkdirSync(join(top, folder), { recursive: true });
  const links = { out: '../other/deep', in: 'src/deep', dangling: '../other/new', loop: 'loop', spin: 'no/../spin' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(project, name));
  symlinkSync(project, join(top, 'alias'));
});

afterAll(() => {
  vi.unstubAllEnvs();
  rmSync(top, { recursive: true });
});

async function outside(path: string, directory = project): Promise<string[]> {
  const found = vi.fn();
  await findOutsidePaths(directory, [path], found);
  return found.mock.lastCall[0];
}

it.each(['a', 'src/../a', 'new/folder/a', '..a', '~a', 'in/a', '../project/a', `${top}/alias/a`])(
  '%s is inside',
  async (path) => expect(await outside(path)).toEqual([]),
);

it.each([
  ['../a', 'a'],
  ['../project-two/a', 'project-two/a'],
  ['~/.profile', 'home/.profile'],
  ['out/new/a', 'other/deep/new/a'],
  ['out/../a', 'other/a'],
  ['in/../../a', 'a'],
  ['dangling', 'other/new'],
  ['loop', 'project/loop'],
  ['spin', 'project/spin'],
])('%s is flagged as %s', async (path, place) => expect(await outside(path)).toEqual([join(top, place)]));

it('follows a link in the name of the directory too', async () => {
  expect(await outside(join(project, 'a'), join(top, 'alias'))).toEqual([]);
});

it('tells what the names show before any file has been asked', async () => {
  const found = vi.fn();
  const done = findOutsidePaths(project, ['../a', 'b'], found);
  expect(found.mock.calls).toEqual([[[join(top, 'a')]]]);
  await done;
});
