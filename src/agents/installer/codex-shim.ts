import { basename, delimiter } from 'node:path';

/** Panes may have a `codex` of qtm's own on PATH, in a folder of this name. It is not the agent's program. */
export const CODEX_SHIM_FOLDER = 'codex-shim';

export function withoutCodexShim(path: string): string {
  return path
    .split(delimiter)
    .filter((folder) => basename(folder) !== CODEX_SHIM_FOLDER)
    .join(delimiter);
}
