/** Real programs show a picture of four coloured quadrants in a split pane, and the screen's pixels are sampled. */

import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { World } from '../real-agents/world.ts';
import { QTM } from '../support/qtm.ts';
import { QUADRANTS } from '../ui/codec/files.ts';
import { COLS, Desktop, SCREEN, type TerminalName } from './desktop.ts';

const TOLERANCE = 24;
const KITTEN = process.env.QTM_TEST_KITTEN ?? 'kitten';

const PROGRAMS = {
  icat: `${KITTEN} icat --align left picture.png`,
  'icat with placeholders': `${KITTEN} icat --align left --unicode-placeholder picture.png`,
  'chafa with kitty': 'chafa -f kitty -s 40x10 picture.png',
  'chafa with OSC 1337': 'chafa -f iterm -s 40x10 picture.png',
  img2sixel: 'img2sixel picture.png',
  Pi: 'pi',
};

/** How many pixels have each quadrant's colour, and where their middle is. */
async function quadrantsOn(desktop: Desktop) {
  const pixels = await desktop.pixels();
  return QUADRANTS.map(([red, green, blue]) => {
    let [count, x, y] = [0, 0, 0];
    for (let at = 0; at < pixels.length; at += 3) {
      if (Math.abs(pixels[at] - red) + Math.abs(pixels[at + 1] - green) + Math.abs(pixels[at + 2] - blue) > TOLERANCE)
        continue;
      count++;
      x += (at / 3) % SCREEN.width;
      y += Math.floor(at / 3 / SCREEN.width);
    }
    return { count, x: x / count, y: y / count };
  });
}

describe.each<TerminalName>(['kitty', 'xterm'])('in %s', (terminalName) => {
  it.each(Object.entries(PROGRAMS))('%s', async (programName, commandLine) => {
    const world = await World.create();
    const { qtm, model } = world;
    const desktop = await Desktop.start(qtm);
    const [a, b, c, d] = QUADRANTS.map((color) => `xc:rgb(${color})`);
    const picture = join(world.project, 'picture.png');
    const row = (...colors: string[]) => ['(', ...colors, '+append', ')'];
    await desktop.run('convert', '-size', '160x80', ...row(a, b), ...row(c, d), '-append', `PNG24:${picture}`);
    const screenshot = (step: string) =>
      desktop.screenshot(`${terminalName} ${programName} ${step}`.replaceAll(' ', '-'));
    const attach = async () => {
      const terminal = desktop.open(terminalName, [QTM, 'attach']);
      await expect.poll(() => qtm.ok('lsc', '-F', '#{client_cell_width}')).toMatch(/^[1-9]/);
      return terminal;
    };

    await qtm.ok('new', '-d', '-c', world.project);
    let terminal = await attach();
    const cellWidth = Number(await qtm.format('#{client_cell_width}'));
    const pane = await qtm.ok('splitw', '-hPF', '#D', '-c', world.project);
    /** Resolves to where it is, once the whole picture is in the right-hand pane. */
    const shown = async (step: string, check = (_top: number) => {}) => {
      let quadrants: Awaited<ReturnType<typeof quadrantsOn>>;
      const isRight = async () => {
        quadrants = await quadrantsOn(desktop);
        const [first, second, third, fourth] = quadrants;
        expect(first.count, step).toBeGreaterThan(5000);
        for (const { count } of quadrants) expect(Math.abs(count / first.count - 1), step).toBeLessThan(0.1);
        expect(first.x, step).toBeGreaterThan((COLS / 2) * cellWidth);
        expect([second.x > first.x, third.y > first.y, fourth.x > third.x, fourth.y > second.y]).not.toContain(false);
        check(first.y);
        return true;
      };
      await expect.poll(isRight).toBe(true);
      await screenshot(step);
      return quadrants;
    };

    await qtm.ok('send', '-t', pane, `seq 50; ${commandLine}`, 'Enter');
    if (programName === 'Pi') {
      await world.untilReady(pane);
      await world.say(pane, model.script('look', { calls: [{ name: 'read', input: { path: picture } }] }));
      await world.untilShown(pane, 'FINISHED');
    }
    const [{ y: top }] = await shown('1 shown');

    await qtm.ok('send', '-t', pane, programName === 'Pi' ? '!seq 2' : 'seq 5', 'Enter');
    const [left, right] = await shown('2 scrolled', (y) => expect(y).toBeLessThan(top - 20));

    const coveredCols = Math.floor((left.x + right.x) / 2 / cellWidth);
    const popup = qtm.run('popup', '-x', '0', '-y', '0', '-w', String(coveredCols), '-h', '100%', 'cat');
    await expect.poll(async () => (await quadrantsOn(desktop))[0].count).toBeLessThan(left.count / 4);
    await expect.poll(async () => (await quadrantsOn(desktop))[1].count).toBeGreaterThan(right.count * 0.8);
    await screenshot('3 under a popup');
    await qtm.ok('popup', '-C');
    await popup;
    await shown('4 uncovered');

    await qtm.ok('new-window');
    await expect.poll(async () => (await quadrantsOn(desktop))[1].count).toBe(0);
    await qtm.ok('last-window', ';', 'detach');
    await terminal.closed;
    await qtm.ok('restart-server');
    terminal = await attach();
    await shown('5 reattached');
    await qtm.crash();
    await qtm.ok('new-window', ';', 'last-window');
    await shown('6 after a crash');
    await qtm.ok('detach');
    await terminal.closed;
  });
});

it('xterm shows the whole of a large image again after another window has covered it', async () => {
  const { qtm, project } = await World.create();
  const desktop = await Desktop.start(qtm);
  const picture = join(project, 'picture.png');
  // Noise makes the sixel long, so that it goes out in many strips.
  const noise = ['(', '-size', '400x500', 'xc:', '+noise', 'Random', ')'];
  await desktop.run('convert', '-size', '400x500', `xc:rgb(${QUADRANTS[0]})`, ...noise, '+append', `PNG24:${picture}`);
  await qtm.ok('new', '-d', '-c', project);
  desktop.open('xterm', [QTM, 'attach']);
  await expect.poll(() => qtm.ok('lsc', '-F', '#{client_images}')).toBe('sixel');
  await qtm.ok('send', 'img2sixel picture.png', 'Enter');
  const plainPixels = async () => (await quadrantsOn(desktop))[0].count;
  await expect.poll(plainPixels).toBeGreaterThan(400 * 500 * 0.85);

  const window = String(await desktop.run('xdotool', 'search', '--onlyvisible', '--class', 'xterm')).trim();
  const cover = desktop.open('xterm', [QTM, 'wait-for', 'uncover']);
  await expect.poll(plainPixels).toBe(0);
  await qtm.ok('wait-for', '-S', 'uncover');
  await cover.closed;
  // As a window manager would.
  await desktop.run('xdotool', 'windowfocus', window);
  await expect.poll(plainPixels).toBeGreaterThan(400 * 500 * 0.85);
});
