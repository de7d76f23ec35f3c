import { describe, expect, it } from 'vitest';
import { answer, noisePng, offerImage } from '../support/clipboard.ts';
import { World } from './world.ts';

describe.each(['claude', 'codex'])('%s', (agent) => {
  it.each(['state', 'my state'])('sends the model an image that was pasted from the folder "%s"', async (folder) => {
    const world = await World.create();
    const { qtm, model } = world;
    qtm.env.XDG_STATE_HOME = `${qtm.home}/${folder}`;
    const pane = await world.start(agent);
    const terminal = qtm.open(['attach'], { cols: 120, rows: 40 });
    const clipboard = offerImage(terminal);
    await terminal.waitFor(/scripted|for shortcuts|manual mode/);
    const image = noisePng();
    terminal.press('V');
    terminal.type(answer(await clipboard.nextRequest(), image));
    await world.untilShown(pane, '[Image #1]');
    await world.say(pane, 'SAY:picture');
    await world.untilShown(pane, 'FINISHED:picture');
    expect(model.lastBody).toMatch(/"type":"(input_)?image"/);
    expect(model.lastBody.includes(image.toString('base64'))).toBe(true);
  });
});
