/** Looks through the folders in which agents keep their transcripts. */
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { onPath } from '../../os/path-calls.ts';

/** One step of a path: a name, which is not checked, or a test of the names that are there. */
type Step = string | ((name: string) => boolean);

/** In falling order of name, which for dated names is newest first. A folder that cannot be listed is empty. */
export async function* eachPathMatching(folder: string, steps: Step[]): AsyncGenerator<string, undefined> {
  const [step, ...rest] = steps;
  if (step === undefined) yield folder;
  else if (typeof step === 'string') yield* eachPathMatching(join(folder, step), rest);
  else {
    const names: string[] = await onPath(folder, () => readdir(folder).catch(() => []));
    for (const name of names.filter(step).sort().reverse()) yield* eachPathMatching(join(folder, name), rest);
  }
}

export async function pathsMatching(folder: string, steps: Step[]): Promise<string[]> {
  const paths: string[] = [];
  for await (const path of eachPathMatching(folder, steps)) paths.push(path);
  return paths;
}
