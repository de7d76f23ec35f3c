import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, it } from 'vitest';
import { AgentPane, qtmWithoutAgents } from '../support/agents.ts';
import { answer, noisePng, offerImage, packet, requestsIn } from '../support/clipboard.ts';
import { isInstalled, needing, type Qtm, report } from '../support/qtm.ts';
import { SSHD, Sshd } from '../support/sshd.ts';

const IMAGE = noisePng();
const BRACKETED_PASTE = '\x1b[?2004h';

/** Once there are `count` of them. */
async function pathsPastedIn(pane: AgentPane, count: number): Promise<string[]> {
  const paths = () => [...pane.typed().matchAll(/\x1b\[200~(.*?)\x1b\[201~/g)].map(([, path]) => path);
  await expect.poll(paths).toHaveLength(count);
  return paths();
}

async function agentIn(qtm: Qtm): Promise<AgentPane> {
  const pane = await AgentPane.open(qtm);
  await pane.emit(`${BRACKETED_PASTE}the agent${report('idle', { app: 'claude' })}`, 'idle');
  return pane;
}

function installXclip(qtm: Qtm, image: Buffer): void {
  qtm.write('image', image);
  const script = 'echo >>"$HOME/reads"; case "$*" in *TARGETS) echo image/png;; *) cat "$HOME/image";; esac';
  qtm.write('bin/xclip', `#!/bin/sh\n${script}\n`, 0o755);
}

it("pastes the terminal's image into the pane of the key, in a private file that goes with the server", async () => {
  const qtm = qtmWithoutAgents();
  const pane = await agentIn(qtm);
  installXclip(qtm, IMAGE);
  const terminal = qtm.open(['attach'], { env: { DISPLAY: ':77' } });
  const clipboard = offerImage(terminal);
  await terminal.waitFor('the agent');

  terminal.press('V');
  const refused = await clipboard.nextRequest();
  terminal.type(packet(refused, 'EPERM'));
  await terminal.waitForStatus('not pasted: the terminal did not allow');
  terminal.type(answer(refused, noisePng()));

  terminal.press('V');
  const id = await clipboard.nextRequest();
  terminal.press('c');
  await terminal.waitUntilGone('the agent');
  terminal.type(answer('unasked', noisePng()) + answer(id, IMAGE));
  const [path] = await pathsPastedIn(pane, 1);
  expect(pane.typed()).toBe(`\x1b[200~${path}\x1b[201~`);
  expect((await qtm.capture()).trim()).toMatch(/^\$?$/);
  expect(readFileSync(path).equals(IMAGE)).toBe(true);
  expect([path, dirname(path)].map((each) => statSync(each).mode & 0o777)).toEqual([0o600, 0o700]);
  expect(qtm.read('reads')).toBe('');

  await qtm.ok('restart-server');
  expect(existsSync(path)).toBe(true);
  await qtm.ok('kill-server');
  await expect.poll(() => existsSync(path)).toBe(false);
});

it('a restart waits for a paste that is under way, and the user is told of one that a crash cut short', async () => {
  const qtm = qtmWithoutAgents();
  const pane = await agentIn(qtm);
  const terminal = qtm.open(['attach']);
  const clipboard = offerImage(terminal);
  await terminal.waitFor('the agent');

  terminal.press('V');
  const id = await clipboard.nextRequest();
  const restarts = [qtm.run('restart-server'), qtm.run('restart-server')];
  expect((await Promise.race(restarts)).stderr).toContain('already restarting');
  terminal.type(answer(id, IMAGE));
  expect((await Promise.all(restarts)).map(({ status }) => status).sort()).toEqual([0, 1]);
  const [path] = await pathsPastedIn(pane, 1);
  expect(readFileSync(path).equals(IMAGE)).toBe(true);

  terminal.press('V');
  await clipboard.nextRequest();
  await qtm.crash();
  await terminal.waitForStatus('not pasted: the server restarted');
});

it('reads the clipboard for no program, command, hook or sent key', async () => {
  const qtm = qtmWithoutAgents('bind K send-keys -K C-b V\nbind H rename-window hooked');
  const pane = await agentIn(qtm);
  installXclip(qtm, IMAGE);
  const terminal = qtm.open(['attach'], { env: { DISPLAY: ':77' }, cols: 120 });
  await terminal.waitFor('the agent');
  const refusals = async () => (await qtm.ok('show-messages')).match(/only a key that you press/g)?.length;

  await pane.emit('\x1b]52;c;?\x07\x1b]5522;type=read;aW1hZ2UvcG5n\x1b\\', 'idle');
  expect((await qtm.run('paste-image')).stderr).toContain('only a key that you press');
  expect((await qtm.feed('paste-image\n', '-C', 'attach')).stdout).toContain('only a key that you press');
  await qtm.ok('send-keys', '-K', 'C-b', 'V');
  await expect.poll(refusals).toBe(1);
  terminal.press('K');
  await expect.poll(refusals).toBe(2);
  await qtm.ok('set-hook', '-g', 'after-rename-window', 'paste-image', ';', 'send-keys', '-K', 'C-b');
  terminal.type('V');
  await expect.poll(refusals).toBe(3);
  terminal.press('H');
  await expect.poll(refusals).toBe(4);
  expect([requestsIn(terminal.received), qtm.read('reads')]).toEqual([[], '']);
  expect(terminal.received).not.toContain(']52;');

  terminal.press('V');
  const [path] = await pathsPastedIn(pane, 1);
  expect(readFileSync(path).equals(IMAGE)).toBe(true);
});

it("a client that is detached in the middle of the terminal's answer leaves none of it for the shell", async () => {
  const qtm = qtmWithoutAgents();
  const pane = await agentIn(qtm);
  const terminal = qtm.spawn('/bin/sh', ['-c', 'qtm attach; echo outside; exec cat >after']);
  const clipboard = offerImage(terminal);
  await terminal.waitFor('the agent');
  terminal.press('V');
  const id = await clipboard.nextRequest();
  // One write, since a real terminal puts no key inside a packet, and making the image must not count as its silence.
  terminal.type(`${packet(id, 'OK')}\x02d${answer(id, noisePng(128, 128))}`);
  await terminal.waitFor('outside');
  terminal.type('typed\r');
  await expect.poll(() => qtm.read('after')).toBe('typed\n');
  expect(pane.typed()).toBe('');
});

it('pastes while typing to an agent from the board, and into a prompt there', async () => {
  const qtm = qtmWithoutAgents();
  const pane = await agentIn(qtm);
  installXclip(qtm, IMAGE);
  await qtm.ok('new-window');
  const terminal = await qtm.attach(['attach'], { env: { DISPLAY: ':77' }, cols: 140 });
  terminal.press('A');
  await terminal.waitFor('the agent');
  terminal.type('\tlook ');
  terminal.press('V');
  const [path] = await pathsPastedIn(pane, 1);
  terminal.type('!');
  await expect.poll(() => pane.typed()).toBe(`look \x1b[200~${path}\x1b[201~!`);

  terminal.press(' psee');
  terminal.press('V');
  await terminal.waitFor(/see \/\S+\.png/);
});

it.skipIf(!isInstalled(SSHD))(needing(SSHD, 'saves the image on the machine of a remote agent'), async () => {
  const [remote, local] = [qtmWithoutAgents(), qtmWithoutAgents('set -g hosts box')];
  await Sshd.between(local, remote);
  const pane = await agentIn(remote);
  const overOneFrame = noisePng(3840, 1500);
  installXclip(local, overOneFrame);
  const terminal = await local.attach([], { env: { DISPLAY: ':77' } });
  terminal.press('A');
  await terminal.waitFor('box/');
  terminal.press('V');
  await terminal.waitFor('Pasted the image into box/%0');

  installXclip(local, IMAGE);
  terminal.type('\r');
  await terminal.waitFor('the agent');
  terminal.press('V');
  const paths = await pathsPastedIn(pane, 2);
  expect(paths.map((path) => path.startsWith(remote.home))).toEqual([true, true]);
  expect([readFileSync(paths[0]).equals(overOneFrame), readFileSync(paths[1]).equals(IMAGE)]).toEqual([true, true]);
});
