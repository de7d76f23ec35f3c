/** Files of every kind, from a real turn in a real repository to the screen. */
import { expect, it } from 'vitest';
import { Project } from '../../../git/snapshots/project.ts';
import { review } from '../../../support/review.ts';

const BEFORE = String.raw`
  printf 'one\n' >becomes-link; printf 'echo\n' >run.sh; printf 'gone\n' >deleted; seq 20 >before-move
  printf 'a\r\nb\r\n' >endings; printf 'a\0b' >picture; ln -s run.sh link; printf 'caf\351\n' >latin1`;

const TURN = String.raw`
  rm becomes-link deleted link; ln -s /etc/hosts becomes-link; ln -s latin1 link; chmod +x run.sh; mv before-move moved
  printf 'a\nb\n' >endings; head -c 2048 /dev/zero >picture; : >empty; printf 'caf\351s\n' >latin1
  printf '\033[2J\033]0;title\007\n\tif (admin\342\200\256) {\342\200\213' >"$(printf 'odd\n\033[31m\tname')"
  echo dash >-rf; echo wide >日本語.txt; head -c 200000 /dev/zero >huge
  git update-index --add --cacheinfo 160000,1111111111111111111111111111111111111111,module; mkdir module`;

it('each is shown for what it is, and its content stays text', async () => {
  const project = new Project(BEFORE);
  await project.turn(TURN);
  const shown = await review({}, { size: [72, 66], source: { compare: () => project.branch() } });
  await expect.poll(async () => (await shown.settle()).text).not.toContain('Reading…');
  await expect(shown.text).toMatchFileSnapshot('screens/odd-files.txt');
});

it('a change that is too large to show is never read', async () => {
  const file = {
    path: 'dump',
    rawPath: 'dump',
    status: 'added',
    insertions: 100_001,
    deletions: 0,
    isBinary: false,
  } as const;
  const shown = await review(
    {},
    { comparison: { files: [{ ...file, version: '1', new: { mode: '100644', id: '1' } }] } },
  );
  expect((await shown.press('Enter', 'Enter', '/', 'x')).text).toContain(
    '100,001 lines changed, which is too many to show',
  );
  expect(shown.reads).toEqual([]);
});
