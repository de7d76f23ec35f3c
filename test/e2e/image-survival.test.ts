import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { inlineFile, pngOfSize, sixel } from '../support/cell-images.ts';
import { Qtm } from '../support/qtm.ts';

/** Empty until the pane has a checkpoint. */
function checkpointOf(qtm: Qtm): string {
  const path = join(qtm.checkpoints, 'pane-0.screen');
  return existsSync(path) ? readFileSync(path, 'utf8').split('\n')[1] : '';
}

it.each<[string, (qtm: Qtm) => Promise<unknown>]>([
  ['restart-server', (qtm) => qtm.ok('restart-server')],
  ['kill -9', (qtm) => qtm.crash()],
])('a pane keeps its images, and one that is half sent, across %s', async (_, replaceServer) => {
  const qtm = new Qtm();
  const file = pngOfSize(24, 16, 300_000);
  const [start, rest] = [inlineFile(file).slice(0, 200_000), inlineFile(file).slice(200_000)];
  await qtm.ok('new', '-d', 'exec cat');
  await qtm.emit('%0', `${sixel('"1;1;16;32')}\r\n${start}`);
  await expect.poll(() => checkpointOf(qtm)).toMatch(/"unfinished":\["\\u001b\]",\["image-/);
  await replaceServer(qtm);
  await qtm.emit('%0', `${rest}after`);

  await expect.poll(() => checkpointOf(qtm)).toContain('after');
  expect((await qtm.capture('%0')).trimEnd()).toBe('\n\n   after');
  const { outline, files } = JSON.parse(checkpointOf(qtm)).images;
  expect(outline.images.map(({ format }) => format)).toEqual(['sixel', 'png']);
  expect(outline.main.map(({ tiles }) => tiles[0].length)).toEqual([2, 2, 3]);
  expect(readFileSync(join(qtm.checkpoints, `pane-0.${files[1]}`)).includes(file)).toBe(true);
});
