/** Reads what the `tmux` shim has written into a `.call` file. */
import { isAbsolute } from 'node:path';
import { PASSED_VARIABLES, REQUEST_END } from '../../pane/compat/shim-script.ts';

export interface ShimRequest {
  pid: number;
  parentPid: number;
  /** None if the directory has been deleted. */
  cwd: string | undefined;
  environment: Record<string, string>;
  words: string[];
}

/** Undefined unless the whole request is there. */
export function parseShimRequest(text: string): ShimRequest | undefined {
  const [directory, pid, parentPid, ...rest] = text.split('\0');
  const values = rest.splice(0, PASSED_VARIABLES.length);
  const count = Number(rest.shift());
  if (rest.length !== count + 2 || rest[count] !== REQUEST_END) return undefined;
  return {
    pid: Number(pid),
    parentPid: Number(parentPid),
    cwd: isAbsolute(directory) ? directory.slice(0, -1) : undefined,
    environment: Object.fromEntries(PASSED_VARIABLES.flatMap((name, at) => (values[at] ? [[name, values[at]]] : []))),
    words: rest.slice(0, count),
  };
}
