import { expect, it } from 'vitest';
import { Draft, editOfKey } from '../../../src/agents/status/draft.ts';

/** A word of one character types it, and `TURN` is a turn that begins just then. */
function draftAfter(keys: string): boolean {
  const draft = new Draft(false);
  for (const name of keys.split(' ')) {
    if (name === 'TURN') draft.turnFollowedKey();
    else draft.apply(editOfKey(name, name === 'Space' ? ' ' : name.length === 1 ? name : undefined));
  }
  return draft.exists;
}

it.each([
  'C-l Left Right Down Home End BSpace DC BTab F1 Escape C-u',
  'a Enter',
  'a C-c',
  'a b BSpace BSpace',
  'a b C-u',
  'Left a BSpace',
  '@ a Space b Enter',
  '@ a Enter TURN',
  'a Tab TURN',
  '\\ BSpace a Enter',
])('%s leaves no draft', (keys) => {
  expect(draftAfter(keys)).toBe(false);
});

it.each([
  'a',
  'a TURN',
  'a C-l Escape',
  'Up',
  'C-v',
  'a S-Enter TURN',
  'a \\ Enter TURN',
  '@ a Enter',
  'a Left BSpace',
  'a Left C-u',
  'a C-j b C-u',
  'a Tab b TURN',
])('%s may leave a draft', (keys) => {
  expect(draftAfter(keys)).toBe(true);
});
