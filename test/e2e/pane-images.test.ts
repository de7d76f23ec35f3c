import { expect, test } from 'vitest';
import { kitty, placeholder } from '../support/kitty-commands.ts';
import type { OuterTerminal } from '../support/outer-terminal.ts';
import { Qtm } from '../support/qtm.ts';

const RED = 0xff0000;
const RED_PIXEL = Buffer.from([255, 0, 0]);

/** The test's terminal has no graphics, so an image shows as coloured cells. */
function redCellCount(terminal: OuterTerminal): number {
  const { cols, rows } = terminal.screen;
  const cells = Array.from({ length: cols * rows }, (_, at) => terminal.cell(at % cols, Math.floor(at / cols)));
  return cells.filter((cell) => cell.getBgColor() === RED).length;
}

test('kitty images show in a pane, in copy mode after a flood and in a popup, and are captured as blanks', async () => {
  const qtm = new Qtm();
  const terminal = await qtm.attach([], { env: { COLORTERM: 'truecolor' } });
  const placed = kitty('a=T,f=24,s=1,v=1,c=3,r=2', RED_PIXEL);
  const virtual = kitty('a=T,f=24,s=1,v=1,i=1,q=2,U=1,c=2,r=1', RED_PIXEL);
  await qtm.emit('%0', `\r\n${placed}\r\n<${virtual}\x1b[38;5;1m${placeholder(0, 0)}${placeholder()}\x1b[m>\r\n`);
  await expect.poll(() => redCellCount(terminal)).toBe(8);
  expect((await qtm.capture()).trimEnd()).toBe('$\n\n\n<  >');

  await qtm.emit('%0', 'a line\r\n'.repeat(500));
  await expect.poll(() => redCellCount(terminal)).toBe(0);
  await qtm.ok('copy-mode', ';', 'send-keys', '-X', 'history-top');
  await expect.poll(() => redCellCount(terminal)).toBe(8);

  await qtm.ok(
    'send-keys',
    '-X',
    'cancel',
    ';',
    'bind-key',
    'y',
    'display-popup',
    `cat ${qtm.write('picture', placed)}`,
  );
  terminal.press('y');
  await expect.poll(() => redCellCount(terminal)).toBe(6);
});
