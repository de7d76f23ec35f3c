/** Exactly what to start in a pane. */
export interface Program {
  file: string;
  args: string[];
  directory: string;
  environment: Record<string, string>;
}

const SHELL_VARIABLE_NAME = /^[A-Za-z_]\w*$/;

/** For a shell to run. Some shells drop variables with odd names, as dash does with the functions that bash exports. */
export function wordsBehindShell({ file, args, environment }: Program): string[] {
  const odd = Object.entries(environment).filter(([name]) => !SHELL_VARIABLE_NAME.test(name));
  const restoring = odd.length > 0 ? ['/usr/bin/env', '--', ...odd.map((pair) => pair.join('='))] : [];
  return [...restoring, file, ...args];
}
