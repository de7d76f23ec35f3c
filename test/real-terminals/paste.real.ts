/** An image on an X clipboard is pasted with real keys. It needs xclip and sshd too. */
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { AgentPane, qtmWithoutAgents } from '../support/agents.ts';
import { noisePng } from '../support/clipboard.ts';
import { QTM, type Qtm } from '../support/qtm.ts';
import { Sshd } from '../support/sshd.ts';
import { Desktop } from './desktop.ts';

/** kitty's question has a green Y. With these options that is magenta, which nothing else on the screen is. */
const GREEN_AS_MAGENTA = ['-o', 'color2=#ff00ff', '-o', 'color10=#ff00ff'];

async function showsMagenta(desktop: Desktop): Promise<boolean> {
  const pixels = await desktop.pixels();
  return pixels.some((red, at) => at % 3 === 0 && red > 150 && pixels[at + 1] < 20 && pixels[at + 2] > 150);
}

async function desktopWithImage(qtm: Qtm, image: Buffer): Promise<Desktop> {
  const desktop = await Desktop.start(qtm);
  desktop.env.PATH += ':/usr/bin:/bin';
  const args = ['-quiet', '-selection', 'clipboard', '-target', 'image/png', qtm.write('screenshot.png', image)];
  const owner = spawn('xclip', args, { env: desktop.env, stdio: 'ignore' });
  onTestFinished(() => void owner.kill());
  return desktop;
}

/** With no window manager, the window under the pointer has the keyboard. */
async function pressPasteKey(desktop: Desktop, server: Qtm): Promise<void> {
  await expect.poll(() => server.ok('list-clients')).not.toBe('');
  await desktop.run('xdotool', 'search', '--sync', '--onlyvisible', '--class', 'kitty|xterm');
  await desktop.run('xdotool', 'mousemove', '100', '100', 'key', 'ctrl+b', 'V');
}

async function expectPasted(pane: AgentPane, image: Buffer): Promise<string> {
  await expect.poll(() => pane.typed()).toMatch(/^\/\S+\.png$/);
  const path = pane.typed();
  expect(readFileSync(path).equals(image)).toBe(true);
  return path;
}

async function kittyOverSsh(image: Buffer, options: string[]) {
  const [remote, local] = [qtmWithoutAgents(), qtmWithoutAgents()];
  await Sshd.between(local, remote);
  const pane = await AgentPane.open(remote);
  const desktop = await desktopWithImage(local, image);
  desktop.open('kitty', [`${local.home}/bin/ssh`, '-t', 'box', 'qtm attach'], options);
  await pressPasteKey(desktop, remote);
  return { remote, pane, desktop };
}

it('kitty gives a 4K image through sshd', async () => {
  const image = noisePng(3840, 2160);
  const { remote, pane } = await kittyOverSsh(image, ['-o', 'clipboard_control=read-clipboard']);
  expect(await expectPasted(pane, image)).toContain(remote.home);
});

it('kitty asks the user first, whose answer decides', async () => {
  const image = noisePng(640, 480);
  const { remote, pane, desktop } = await kittyOverSsh(image, GREEN_AS_MAGENTA);
  const answerQuestion = async (key: string) => {
    const isAsking = () => showsMagenta(desktop);
    await expect.poll(isAsking).toBe(true);
    await desktop.screenshot('kitty-asks-for-the-clipboard');
    await desktop.run('xdotool', 'key', key);
    await expect.poll(isAsking).toBe(false);
  };
  await answerQuestion('n');
  await expect.poll(() => remote.ok('show-messages')).toContain('the terminal did not allow');
  await pressPasteKey(desktop, remote);
  await answerQuestion('y');
  await expectPasted(pane, image);
});

it('xclip gives the image to qtm in xterm', async () => {
  const image = noisePng(1920, 1080);
  const qtm = qtmWithoutAgents();
  const pane = await AgentPane.open(qtm);
  const desktop = await desktopWithImage(qtm, image);
  desktop.open('xterm', [QTM, 'attach']);
  await pressPasteKey(desktop, qtm);
  await expectPasted(pane, image);
});
