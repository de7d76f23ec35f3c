/** A queued prompt reaches its own agent once, or stays and says why. A result that calls for the user stays too. */
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { qtmWithoutAgents } from '../support/agents.ts';
import { ended, report } from '../support/qtm.ts';
import { installStandIn, promptsOf } from '../support/stand-in.ts';

function driving(qtm, pane = '%0') {
  const agent = (verb: string, ...words: string[]) => qtm.run('agent', verb, '-t', pane, ...words);
  const facts = async () => JSON.parse(await qtm.ok('agent', 'list', '--json')).find((each) => each.pane === pane);
  return {
    qtm,
    agent,
    facts,
    add: (text: string) => qtm.ok('agent', 'prompt', '-t', pane, '--queue', text),
    items: async () => JSON.parse((await agent('queue', '--json')).stdout),
    untilFacts: (wanted) => expect.poll(facts).toMatchObject(wanted),
  };
}

async function started(more = '') {
  const qtm = qtmWithoutAgents();
  installStandIn(qtm, 'claude', more);
  await qtm.ok('agent', 'start', 'claude');
  return driving(qtm);
}

it('prompts go in the order given, as last edited, through a restart and a crash, and `wait` waits for all', async () => {
  const { qtm, agent, add, items } = await started();
  await agent('prompt', 'hold');
  expect([await add('one'), await add('two'), await add('three')]).toEqual(['1', '2', '3']);
  const waiting = agent('prompt', 'a command that waits');
  await qtm.feed('\ufefffirst line\r\nsecond \x1b[2J\r\n', 'agent', 'queue', '-t', '%0', '--edit', '--id', '1');
  await agent('queue', '--drop', '--id', '2');
  await qtm.ok('restart-server');
  await qtm.crash();
  await add('four');
  expect((await items()).map(({ id, state }) => `${id} ${state}`)).toEqual(['1 queued', '3 queued', '4 queued']);
  qtm.write('go', '');
  expect((await agent('wait')).stdout).toBe('%0 done\n');
  expect(promptsOf(qtm, '%0')).toEqual(['hold', 'first line\nsecond ␛[2J', 'three', 'a command that waits', 'four']);
  expect((await waiting).status).toBe(0);
  expect((await agent('queue', '--drop', '--id', '3')).stderr).toBe('no prompt is queued for %0\n');
});

it('a failed turn pauses the queue, and so does an interrupted one', async () => {
  const { qtm, agent, add, untilFacts } = await started();
  await agent('prompt', 'hold and fail');
  await add('ask');
  qtm.write('go', '');
  expect((await agent('wait')).stdout).toBe('%0 error\n');
  expect((await agent('prompt', '--queue', 'last')).stderr).toContain('paused: the turn failed');
  await agent('queue', '--resume');
  await untilFacts({ state: 'waiting', queued: 1, queue_paused: null });
  await agent('interrupt');
  await qtm.emit('%0', report('idle'));
  await untilFacts({ queued: 1, queue_paused: 'the turn was interrupted' });
  expect(promptsOf(qtm, '%0')).toEqual(['hold and fail', 'ask']);

  // A correction from the board goes ahead of the paused queue, and a draft is named as what holds the rest.
  await agent('send', '--keys', 'C-c');
  const board = qtm.open(['board']);
  await board.waitFor('paused');
  board.type(' pnot like that\r');
  await expect.poll(() => promptsOf(qtm, '%0')).toEqual(['hold and fail', 'ask', 'not like that']);
  expect((await agent('wait')).stdout).toBe('%0 done\n');
  await agent('send', '--no-enter', 'q');
  await agent('queue', '--resume');
  await board.waitFor(/! (1 queued behind a )?draft/);
  expect((await agent('queue')).stdout).toContain('holds a draft');
});

it('a prompt that a crash cuts off is in doubt, and is typed again only by its id', async () => {
  const killer = `process.stdin.once('data', () => process.kill(+require('node:fs').readFileSync(process.env.HOME + '/server', 'utf8'), 'SIGKILL'));`;
  const { qtm, agent, items, untilFacts } = await started(killer);
  const server = await qtm.serverPid();
  qtm.write('server', `${server}`);
  await agent('prompt', '--queue', 'once');
  await ended(server);
  await untilFacts({ draft: true, queue_paused: expect.stringContaining('prompt 1 may have been typed') });
  await agent('prompt', '--queue', 'next');
  expect((await items()).map(({ state }) => state)).toEqual(['in-doubt', 'queued']);
  expect((await agent('queue', '--resume')).stderr).toContain('--resume --id 1');
  await qtm.ok('send', 'C-c', ';', 'agent', 'queue', '-t', '%0', '--drop', '--id', '2');
  await agent('queue', '--resume', '--id', '1');
  await agent('wait');
  expect(promptsOf(qtm, '%0')).toEqual(['once']);
});

it("nothing goes to a shell or to the next agent, and a closed pane's prompts become a buffer", async () => {
  const qtm = qtmWithoutAgents();
  installStandIn(qtm);
  const { agent, add, untilFacts } = driving(qtm);
  await qtm.ok('new', '-d', ';', 'neww', '-d');
  expect(await agent('prompt', '--queue', 'echo > landed')).toMatchObject({ status: 5 });
  await qtm.ok('send', 'bin/claude; bin/claude', 'Enter');
  await untilFacts({ state: 'idle' });
  await qtm.ok('send', 'di');
  await add('for the first');
  await add('and this');
  await qtm.ok('send', 'e');
  await expect.poll(() => qtm.capture()).toMatch(/ready.*ready/s);
  await untilFacts({ queued: 2, queue_paused: expect.stringMatching(/has gone|another agent/) });
  await agent('close');
  expect([await qtm.ok('show-buffer'), promptsOf(qtm, '%0')]).toEqual(['for the first\n\nand this', []]);
});

it('a queue comes back with its pane, and nothing is queued or typed that cannot be recorded', async () => {
  const { qtm, agent, add, items, untilFacts } = await started();
  await agent('prompt', 'hold');
  await add('recorded');
  await qtm.ok('bind', 'R', 'respawn-pane -k sh', ';', 'bind', 'U', 'undo-close');
  const terminal = qtm.open(['attach']);
  await terminal.waitFor('ready');
  terminal.press('R');
  await expect.poll(items).toEqual([]);
  terminal.press('U');
  await expect.poll(items).toMatchObject([{ text: 'recorded' }]);
  const structure = join(qtm.checkpoints, 'structure');
  const block = () => {
    rmSync(structure, { force: true });
    return mkdirSync(join(structure, 'blocked'), { recursive: true });
  };
  await vi.waitFor(block);
  expect((await agent('prompt', '--queue', 'unrecorded')).stderr).toContain('nothing was queued');
  qtm.write('go', '');
  await untilFacts({ queued: 1, queue_paused: expect.stringContaining('cannot save its state') });
  rmSync(structure, { recursive: true });
  await agent('queue', '--resume');
  await agent('wait');
  expect(promptsOf(qtm, '%0')).toEqual(['hold', 'recorded']);
});

it('kept results come after fresh ones, and outlive a reboot with their task and queue', async () => {
  const { qtm, agent, add, facts } = await started();
  await agent('prompt', '--wait', 'fail now');
  await agent('keep');
  await qtm.ok('send', 'a draft');
  await add('later');
  await qtm.ok('neww', '-d', ';', 'neww', ';', 'report', '-t', '%1', 'done', '--message', 'fresh');
  const visits = [];
  for (let count = 0; count < 3; count++) visits.push(await qtm.ok('jump-waiting', ';', 'display', '-p', '#D'));
  expect(visits).toEqual(['%1', '%0', '%1']);
  const { since } = await facts();
  await qtm.powerCut();
  await qtm.ok('restore');
  expect(JSON.parse(await qtm.ok('agent', 'list', '--json'))).toMatchObject([
    { state: 'done', message: 'fresh', seen: false, kept: false },
    { state: 'error', task: 'fail now', since, kept: true, queued: 1, queue_paused: 'the session was restored' },
  ]);
  expect(await agent('queue', '--resume')).toMatchObject({ status: 5 });
  await agent('keep', '--off');
  expect(await facts()).toMatchObject({ kept: false, seen: true });
});
