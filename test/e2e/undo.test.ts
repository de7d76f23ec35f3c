/** Undoing the `-k` forms of commands. restore.test.ts has `kill-pane` and its kin. */
import { expect, it } from 'vitest';
import { ended, isRunning, Qtm } from '../support/qtm.ts';

const PLACES = '#S:#I.#P #{pane_id} #{pane_pid} #{pane_left},#{pane_width} #{@mine}';

/** Window 0 has two panes, and is current. Window 1 is its neighbour, and `other` has one window more. */
async function furnished() {
  const qtm = new Qtm();
  const terminal = await qtm.attach(['new', '-s', 'main'], { cols: 120 });
  await qtm.ok('splitw', '-dh', 'exec cat', ';', 'neww', '-d', 'exec cat', ';', 'set', '-p', '@mine', 'kept');
  await qtm.ok('new', '-ds', 'other', '-x120', 'exec cat', ';', 'neww', '-dt', 'other:5', 'exec cat');
  terminal.type('echo on"" screen\r');
  await terminal.waitFor('on screen');
  const places = async () => (await qtm.ok('list-panes', '-aF', PLACES)).split('\n');
  return { qtm, terminal, places, pid: Number(await qtm.format('#{pane_pid}', '%0')) };
}

it('C-b u brings back what each -k form ended, with its screen and in its place', async () => {
  const { qtm, terminal, places, pid } = await furnished();
  const before = await places();
  const forms = ['respawn-pane -k', 'respawn-window -k', 'unlink-window -k', 'link-window -k -s other:5 -t main:0'];
  for (const form of [...forms, 'move-window -k -s other:5 -t main:0', 'movew -k -s 1 -t 0', 'new-window -k -t 0']) {
    terminal.press(`:${form}\r`);
    await terminal.waitForStatus('C-b u brings it back');
    await terminal.waitUntilGone('on screen');
    expect((await places()).join(), form).not.toContain(` ${pid} `);
    terminal.press('u');
    await terminal.waitFor('on screen');
    // The window that `new-window` made stays, at a free index.
    expect(
      (await places()).filter((line) => !form.startsWith('new') || !line.startsWith('main:2')),
      form,
    ).toEqual(before);
  }
  await qtm.crash();
  expect(await qtm.capture('%0')).toContain('on screen');
  expect(await qtm.format('#{pane_pid}', '%0')).toBe(String(pid));
});

it("a respawn by key keeps the pane's id and options, and a script's respawn ends the program at once", async () => {
  const { qtm, terminal, places, pid } = await furnished();
  const before = await places();
  await qtm.ok('bind', 'R', 'respawn-pane', '-k');
  terminal.type('\x02R\x02Recho $QTM_PANE $$ >fresh\r');
  await expect.poll(() => qtm.read('fresh')).toMatch(/^%0 \d+\n/);
  const fresh = Number(qtm.read('fresh').split(' ')[1]);
  expect(await places()).toEqual(before.with(0, before[0].replace(` ${pid} `, ` ${fresh} `)));
  expect(isRunning(pid)).toBe(true);

  terminal.type('\x02u\x02u');
  await expect.poll(places).toEqual(before);
  await ended(fresh);

  // A replacement that ends at once takes its cell with it.
  terminal.press(':respawn-pane -k true\r');
  await expect.poll(places).toHaveLength(before.length - 1);
  terminal.press('u');
  await expect.poll(places).toEqual(before);

  await qtm.ok('respawn-pane', '-k', '-t', '%0');
  await ended(pid);
  expect((await qtm.run('undo-close')).stderr).toContain('nothing has been closed');
});

it('a window that -k replaced in a group of sessions comes back in all of them', async () => {
  const { qtm, terminal, places } = await furnished();
  await qtm.ok('new', '-ds', 'twin', '-t', 'main');
  const before = await places();
  terminal.press(':move-window -k -s other:5 -t main:0\r');
  await terminal.waitForStatus('brings it back');
  terminal.press('u');
  await expect.poll(places).toEqual(before);
});
