import { expect, it, onTestFinished, vi } from 'vitest';
import { CLAUDE } from '../../../src/agents/descriptors/claude.ts';
import { PendingRequests } from '../../../src/mux/attention/requests/pending-requests.ts';
import { Changes } from '../../../src/mux/model/changes.ts';
import { createPaneAgent } from '../../../src/mux/model/pane-agent.ts';

const STAYS = new Promise(() => {});

function paneWithRequests() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const pane = { id: 0, agent: createPaneAgent() };
  const world = { isWatched: false, shownWait: undefined };
  pane.agent.status.ignoresProgress = true;
  const requests = new PendingRequests({
    state: { panes: new Map([[0, pane]]) },
    panes: { fitted: () => ({ inputCount: 0 }) },
    viewers: { isWatched: () => world.isWatched },
    changes: new Changes(),
    showWait(_, reading) {
      world.shownWait = reading?.state;
    },
    answered: () => {},
  });
  const becomes = (state: string) => {
    pane.agent.status.current = { state };
    requests.statusChanged(pane);
  };
  const open = (method: string, key = 'ls') =>
    requests.open(pane, CLAUDE, { method, key, tool: 'Bash', summary: key, details: [] }, STAYS);
  return { pane, world, requests, becomes, open };
}

it('a request is answered once', async () => {
  const { pane, requests, becomes, open } = paneWithRequests();
  const answer = open('race');
  becomes('waiting');
  const [request] = requests.of(pane);
  requests.answer(request, { kind: 'allow' });
  expect(await answer).toEqual({ kind: 'allow' });
  expect(() => requests.answer(request, { kind: 'deny' })).toThrow('no longer pending');
});

it('a request leaves with no answer when the wait ends in the pane', async () => {
  const { pane, requests, becomes, open } = paneWithRequests();
  const answer = open('race');
  becomes('waiting');
  becomes('working');
  expect([await answer, requests.of(pane)]).toEqual([undefined, []]);
});

it('the end of an allowed call does not take an identical request with it', () => {
  const { pane, requests, becomes, open } = paneWithRequests();
  open('race');
  open('race');
  becomes('waiting');
  const [first, second] = requests.of(pane);
  requests.answer(first, { kind: 'allow' });
  requests.settle(pane, { key: 'ls' });
  expect(requests.of(pane)).toEqual([second]);
});

it.each([
  ['someone looks at the pane', (world) => Object.assign(world, { isWatched: true })],
  ['a minute has passed', () => vi.advanceTimersByTime(60_000)],
])('a held request shows as waiting, and is let go once %s', async (_, happen) => {
  const { world, requests, open } = paneWithRequests();
  const answer = open('hold');
  expect(world.shownWait).toBe('waiting');
  happen(world);
  requests.review();
  expect([await answer, world.shownWait]).toEqual([undefined, undefined]);
});
