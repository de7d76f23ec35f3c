import { expect, it, vi } from 'vitest';
import { Project } from './project.ts';

const textsOf = (hunks: { lines: { kind: string; text: string }[] }[]): string[] =>
  hunks.flatMap(({ lines }) => lines.map(({ kind, text }) => `${kind} ${text}`));

it('many small files are read with a few runs of git', async () => {
  const project = new Project('for n in $(seq 100 199); do echo "old $n" >$n; done');
  await project.turn('for n in $(seq 100 199); do echo "new $n" >$n; done');
  const comparison = await project.lastTurn();
  const run = vi.spyOn(project.git, 'run');
  expect(comparison.files).toHaveLength(100);
  for (const file of comparison.files) {
    expect(textsOf(await comparison.hunks(file))).toEqual([`removed old ${file.path}`, `added new ${file.path}`]);
    expect(await comparison.text(file, 'new')).toBe(`new ${file.path}\n`);
  }
  expect(run).toHaveBeenCalledTimes(4);
});

it('odd names, and lines that look like headers, stay with their own file', async () => {
  const project = new Project("echo star >'*'; echo colon >':a b'; seq 20 >moved; echo z >z");
  await project.turn(String.raw`printf 'diff --git a/z b/z\nindex 1..2\n' >'*'; printf 'é\r\nend' >':a b'
    mv moved there; echo 21 >>there; : >z`);
  const comparison = await project.lastTurn();
  const read = async (file: (typeof comparison.files)[number]) => [file.path, textsOf(await comparison.hunks(file))];
  expect(Object.fromEntries(await Promise.all(comparison.files.map(read)))).toEqual({
    '*': ['removed star', 'added diff --git a/z b/z', 'added index 1..2'],
    ':a b': ['removed colon', 'added é\r', 'added end'],
    there: ['context 18', 'context 19', 'context 20', 'added 21'],
    z: ['removed z'],
  });
  expect(await comparison.text(comparison.files[1], 'new')).toBe('é\r\nend');
});
