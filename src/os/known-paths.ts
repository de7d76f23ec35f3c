/** The facts about paths that starting a program needs, for code that runs under `withPathFacts`. */
import { SilentPathError } from './path-calls.ts';
import { pathFact } from './path-facts.ts';
import { firstRunnable, whyNotDirectory } from './path-lookups.ts';

/** Why a program could not be started in `path`, if it could not. Throws if the path does not answer. */
export function knownDirectoryFault(path: string): string | undefined {
  return pathFact(`directory ${path}`, () => whyNotDirectory(path));
}

/** As `knownDirectoryFault`, where another directory will do: silence is one more fault. */
export function directoryFaultOrSilence(path: string): string | undefined {
  return unlessSilent(() => knownDirectoryFault(path), 'It does not answer');
}

/** The first of the paths that can be run. Throws if an earlier one does not answer. */
export function knownRunnable(paths: string[]): string | undefined {
  return pathFact(`runnable ${paths.join('\0')}`, () => firstRunnable(paths));
}

export function unlessSilent<Answer>(ask: () => Answer, otherwise: Answer): Answer {
  try {
    return ask();
  } catch (error) {
    if (error instanceof SilentPathError) return otherwise;
    throw error;
  }
}
