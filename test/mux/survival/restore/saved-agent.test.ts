import * as v from 'valibot';
import { expect, it } from 'vitest';
import { applySignal } from '../../../../src/agents/status/pane-status.ts';
import { attentionState, byStanding, reviewResult } from '../../../../src/mux/model/attention.ts';
import { createPaneAgent, resetAgent } from '../../../../src/mux/model/pane-agent.ts';
import { describeAgent, restoreAgent, SAVED_AGENT } from '../../../../src/mux/survival/restore/saved-agent.ts';

const SPEAKER = { kind: 'process', pid: 7 };
const EXCHANGE = { task: 'Fix it', reply: 'Two tests still fail.' };
let time = 1000;

function signal(pane, said) {
  const before = pane.agent.status.current;
  applySignal(pane.agent.status, said, { now: ++time, speaker: SPEAKER, isWatched: false });
  reviewResult(pane, before);
}

function say(pane, state, app = 'claude-code') {
  signal(pane, { type: 'program-status', report: { id: '', reading: { state, app } } });
}

function finished({ isKept = false } = {}) {
  const pane = { agent: { ...createPaneAgent(), exchange: EXCHANGE } };
  say(pane, 'working');
  say(pane, 'done');
  if (isKept) pane.agent.isKept = pane.agent.status.seen = true;
  return pane;
}

function rebooted({ agent }, others = []) {
  const pane = { agent: createPaneAgent() };
  const saved = v.parse(SAVED_AGENT, JSON.parse(JSON.stringify(describeAgent(agent))));
  restoreAgent({ panes: new Map(others.entries()) }, pane, saved);
  return pane;
}

it.each([false, true])("a result outlives a reboot and its agent's start, until new work (kept: %s)", (isKept) => {
  const before = finished({ isKept });
  const { since } = before.agent.status.current;
  const pane = rebooted(rebooted(before));
  pane.agent = resetAgent(pane.agent);
  signal(pane, { type: 'reset' });
  signal(pane, { type: 'process', app: 'claude' });
  say(pane, 'idle');
  expect(pane.agent).toMatchObject({
    exchange: EXCHANGE,
    status: { seen: isKept, current: { since, speaker: SPEAKER } },
  });
  expect([attentionState(pane), pane.agent.status.current.isLeftOver, pane.agent.status.turn]).toEqual([
    'done',
    undefined,
    undefined,
  ]);
  say(pane, 'working');
  expect([attentionState(pane), pane.agent.isKept, pane.agent.status.restored]).toEqual([
    'working',
    undefined,
    undefined,
  ]);
});

it('a dialog at the start only hides the result, also from another reboot', () => {
  const pane = rebooted(finished({ isKept: true }));
  say(pane, 'waiting');
  expect([attentionState(pane), attentionState(rebooted(pane))]).toEqual(['waiting', 'done']);
  say(pane, 'idle');
  expect([attentionState(pane), pane.agent.isKept]).toEqual(['done', true]);
});

it('a restored result that has been seen gives way to what the agent says', () => {
  const pane = rebooted(finished());
  pane.agent.status.seen = true;
  for (let count = 0; count < 2; count++) signal(pane, { type: 'process', app: 'claude' });
  expect(attentionState(pane)).toBe('unknown');
});

it('another agent does not inherit the result', () => {
  const pane = rebooted(finished({ isKept: true }));
  say(pane, 'idle', 'pi');
  expect([attentionState(pane), pane.agent.isKept]).toEqual(['idle', undefined]);
});

it('nothing is saved of a result that has been seen', () => {
  const { agent } = finished();
  agent.status.seen = true;
  expect(JSON.stringify(describeAgent(agent))).toBe('{}');
});

it('names come back unless they are taken, and a prompt that was being typed is in doubt', () => {
  const prompts = ['submitted', 'queued'].map((stage, at) => ({ id: at + 4, text: stage, at, stage }));
  const names = { name: 'api', automaticName: { stem: 'shop', number: 2 } };
  const pane = { agent: { ...createPaneAgent(), ...names, queue: { prompts } } };
  expect(rebooted(pane).agent).toMatchObject({
    ...names,
    receipts: [{ id: 5 }],
    queue: { prompts: [{ stage: 'in-doubt' }, { stage: 'queued' }], pausedBecause: 'the session was restored' },
  });
  const { name, automaticName } = rebooted(pane, [pane]).agent;
  expect([name, automaticName]).toEqual([undefined, undefined]);
});

it('kept results stand after fresh ones, and before agents that need nothing', () => {
  const order = [['waiting'], ['error'], ['done'], ['error', true], ['done', true], ['working'], ['idle']];
  const standings = order.map(([state, isKept], at) => ({ state, isKept, since: -at }));
  expect(standings.toReversed().sort(byStanding)).toEqual(standings);
});
