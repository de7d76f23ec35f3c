import { expect, it } from 'vitest';
import { applyKeyChanges, keyChangesOf } from '../../../../src/mux/model/keys/changes.ts';
import { bindDefaultKeys, moveToSpareKey } from '../../../../src/mux/model/keys/defaults.ts';

const binding = (name) => ({ commands: [{ words: [name], line: 1 }], repeats: false });
const commandOn = (tables, key) => tables.get('prefix').get(key)?.commands[0].words[0];

function defaults(added = {}) {
  const tables = new Map();
  bindDefaultKeys(tables);
  for (const [key, name] of Object.entries(added)) tables.get('prefix').set(key, binding(name));
  return tables;
}

function carried(from, to) {
  applyKeyChanges(to, JSON.parse(JSON.stringify(keyChangesOf(from))));
  return to;
}

it("new and changed defaults arrive, and the user's bindings and unbindings stay", () => {
  const mine = defaults({ F1: 'mine' });
  mine.get('prefix').delete('c');
  mine.get('prefix').set('n', { ...mine.get('prefix').get('n') });
  const next = carried(mine, defaults({ F1: 'new', F2: 'new', c: 'new', n: 'new', t: 'new' }));
  expect(['F1', 'F2', 'c', 'n', 't'].map((key) => commandOn(next, key))).toEqual([
    'mine',
    'new',
    undefined,
    'next-window',
    'new',
  ]);
});

it('a table that was emptied gets no new defaults', () => {
  const mine = defaults();
  mine.set('prefix', new Map([['c', binding('mine')]]));
  expect([
    ...carried(mine, defaults({ F2: 'new' }))
      .get('prefix')
      .keys(),
  ]).toEqual(['c']);
});

it("a new command of qtm's own moves to a spare key if the user has its key", () => {
  const next = defaults({ F1: 'board' });
  next.get('prefix').delete('A');
  carried(defaults({ F1: 'mine' }), next);
  expect([commandOn(next, 'F1'), commandOn(next, 'G')]).toEqual(['mine', 'board']);
});

it('a spare key that the user has unbound stays unbound', () => {
  const mine = defaults({ A: 'mine' });
  moveToSpareKey(mine, binding('board'));
  expect(mine.get('prefix').delete('G')).toBe(true);
  expect(carried(mine, defaults())).toEqual(mine);
});

it('a user who binds both v and V keeps the review and the pasting of images', () => {
  const mine = defaults({ v: 'mine', V: 'mine' });
  for (const name of ['review', 'paste-image']) moveToSpareKey(mine, binding(name));
  expect([commandOn(mine, 'M-v'), commandOn(mine, 'M-V')]).toEqual(['review', 'paste-image']);
});
