import { existsSync, mkdtempSync, rmSync, truncateSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { MAX_PASTED_FOLDER_BYTES, MAX_PASTED_IMAGE_AGE_MS, PastedImages } from '../../../src/mux/pane/pasted-images.ts';
import { MAX_PASTED_IMAGE_BYTES } from '../../../src/os/clipboard-images.ts';
import { noisePng } from '../../support/clipboard.ts';

function emptyFolder() {
  const home = mkdtempSync(join(tmpdir(), 'qtm-'));
  const folder = join(home, 'pasted');
  const images = new PastedImages(folder);
  onTestFinished(() => images.removeAll().then(() => rmSync(home, { recursive: true })));
  return { folder, images };
}

function makeOlder(path: string, ageMs: number): void {
  const time = new Date(Date.now() - ageMs);
  utimesSync(path, time, time);
}

it('saves nothing that is not an image, or is too large', async () => {
  const { folder, images } = emptyFolder();
  await expect(images.save(Buffer.from('a password'))).rejects.toThrow('not a PNG, JPEG or GIF image');
  await expect(images.save(Buffer.concat([noisePng()], MAX_PASTED_IMAGE_BYTES + 1))).rejects.toThrow('over 64 MB');
  expect(existsSync(folder)).toBe(false);
});

it('names a file for its content', async () => {
  expect(await emptyFolder().images.save(Buffer.from('GIF89a\x01\0\x01\0'))).toMatch(/\.gif$/);
});

it('a later server removes the files that are over a day old, without being asked', async () => {
  const { folder, images } = emptyFolder();
  const paths = [await images.save(noisePng()), await images.save(noisePng())];
  makeOlder(paths[0], MAX_PASTED_IMAGE_AGE_MS + 60_000);
  makeOlder(paths[1], MAX_PASTED_IMAGE_AGE_MS - 60_000);
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  new PastedImages(folder);
  vi.advanceTimersToNextTimer();
  vi.useRealTimers();
  await expect.poll(() => paths.map(existsSync)).toEqual([false, true]);
});

it('removes the oldest files from a folder that is over its limit', async () => {
  const { images } = emptyFolder();
  const oldest = await images.save(noisePng());
  truncateSync(oldest, MAX_PASTED_FOLDER_BYTES);
  makeOlder(oldest, 60_000);
  expect([await images.save(noisePng()), oldest].map(existsSync)).toEqual([true, false]);
});
