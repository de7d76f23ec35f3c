import { spawn } from 'node-pty';
import { expect, onTestFinished, test } from 'vitest';
import { cellPixelsOfTty } from '../../src/os/tty-pixels.ts';

test("a cell's size comes from a pty's size in pixels, if it has one", async () => {
  const pty = spawn('cat', [], { cols: 80, rows: 24 });
  onTestFinished(() => pty.kill());
  const { ptsName } = pty as unknown as { ptsName: string };
  expect(await cellPixelsOfTty(ptsName)).toBeUndefined();
  // xterm counts its border.
  pty.resize(80, 24, { width: 80 * 9 + 4, height: 24 * 17 + 4 });
  expect(await cellPixelsOfTty(ptsName)).toEqual({ width: 9, height: 17 });
  expect(await cellPixelsOfTty('/dev/null')).toBeUndefined();
});
