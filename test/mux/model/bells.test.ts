import { expect, it } from 'vitest';
import { alertsBesideStates, noteBell, settleBell } from '../../../src/mux/model/bells.ts';

function paneIn(id: number, state?: string) {
  return { id, agent: { status: { statements: {}, current: state && { state, source: 'hook' } } } };
}

const PANES = { a: paneIn(1, 'waiting'), b: paneIn(2, 'waiting'), shell: paneIn(3), silent: paneIn(4, 'unknown') };

it.each([
  ['a', '', true, false],
  ['a', 'a', false, false],
  ['a b', 'a', true, false],
  ['a b', 'a b', false, false],
  ['a shell', 'a', true, true],
  ['shell a', 'a', true, true],
  ['silent', '', true, true],
])('after bells from %j and answers to %j, the flag is %s and the tab shows it: %s', (rung, answered, flag, tab) => {
  const link = {};
  const state = { sessions: new Map([[0, { links: [link] }]]) };
  for (const name of rung.split(' ')) noteBell(link, PANES[name]);
  for (const name of answered.split(' ').filter(Boolean)) settleBell(state, PANES[name]);
  expect([link.alerts !== undefined, alertsBesideStates(link)?.bell === true]).toEqual([flag, tab]);
});
