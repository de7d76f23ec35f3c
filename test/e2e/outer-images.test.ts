import { expect, it } from 'vitest';
import { Qtm } from '../support/qtm.ts';
import { TestTerminal } from '../support/vt.ts';
import { kitty, lettersOn, quadrantsPng } from '../ui/render/image-stage.ts';

it('each client gets an image in the way that it has confirmed, and the terminal keeps none afterwards', async () => {
  const qtm = new Qtm();
  const plain = qtm.open(['new', 'printf ready; exec cat'], { env: { COLORTERM: 'truecolor' } });
  await plain.waitFor('ready');
  const client = qtm.open(['attach'], { isMute: true });
  const graphical = new TestTerminal(80, 24);
  client.pty.onData((data) => client.type(graphical.ask(data)));
  const shown = async () => (await lettersOn(graphical)).slice(0, 2);
  const heldIds = () => graphical.state.images.images().map(({ id }) => id);
  await expect.poll(() => qtm.ok('lsc', '-F', '#{client_images}')).toBe('blocks\nplaceholders');

  // Many windows of bytes.
  await qtm.emit('%0', `\x1b[H\x1b[2J${kitty('a=T,f=100,c=2,r=2', quadrantsPng(160, 320, 'RGBY', 0))}`);
  await expect.poll(shown).toEqual(['RG', 'BY']);
  await expect.poll(() => [plain.cell(0, 0).getFgColor(), plain.cell(0, 0).getBgColor()]).toContain(0xff0000);
  expect(plain.received).not.toMatch(/\x1b_|\x1bP[\d;]*q/);

  for (const command of [['restart-server'], ['set', '-g', 'lock-command', 'true', ';', 'lock-server']]) {
    const [before] = heldIds();
    await qtm.ok(...command);
    await expect.poll(() => heldIds().map((id) => id === before)).toEqual([false]);
    await expect.poll(shown).toEqual(['RG', 'BY']);
    expect(client.received).toContain(`a=d,d=I,i=${before},`);
  }

  await qtm.ok('set', '-s', 'image-protocol', 'off');
  await expect.poll(heldIds).toEqual([]);
  await qtm.ok('set', '-s', 'image-protocol', 'placements');
  await expect.poll(shown).toEqual(['RG', 'BY']);

  const [last] = heldIds();
  const receivedBefore = client.received.length;
  client.pty.kill('SIGTERM');
  await client.exited();
  expect(client.received.slice(receivedBefore).split('\x1b[?1049l')[0]).toContain(`a=d,d=I,i=${last},`);
});
