/**
 * Codex names its session (OSC 7577) only if `TMUX` and `TMUX_PANE` are empty, `TERM` is not a multiplexer's, and it has the
 * pane's token, which npm's launcher passes on only from Node 22.15. Nothing else ties a session to a pane, so these are seen
 * to: directly when qtm starts it, by a `codex` on PATH, and by a hook in the pane's shell (shell-startup.ts).
 */

import { join } from 'node:path';
import { agentRunning } from '../../../agents/descriptors/detection.ts';
import { CODEX_SHIM_FOLDER } from '../../../agents/installer/codex-shim.ts';
import { stateFolder } from '../../../os/folders.ts';
import { pathFact } from '../../../os/path-facts.ts';
import { readEnd } from '../../../os/path-lookups.ts';
import { shellQuoted } from '../../../os/shell-text.ts';
import { folderWith } from './scripts.ts';

const PRELOAD = 'pass-token.cjs';
const NPM_PACKAGE = '@openai/codex';
const SCRIPT_HEAD_BYTES = 8192;
const PLAIN_TERM = 'xterm-256color';

/** Words after which the next word is again a command. */
const RUNNERS = 'env|exec|command|time|nohup|nice|then|do|else|and|or|node|npx|npm|pnpx|pnpm|yarn|bunx|bun|dlx|x';

/** Shell text that runs Codex. JavaScript, bash, zsh and fish all read this expression alike. */
export const CODEX_COMMAND: string = [
  '(^|[;&|({\n])[ \t]*',
  `((([~/.$][^ =]*/)?(${RUNNERS})|-[^ ]*|[A-Za-z0-9_]+=[^ ]*) +)*`,
  `("[^"]*/|'[^']*/|[^ ;&|]*/)?codex([.]js|@[^ ]*)?["']?([ ;&|)\n]|$)`,
].join('');

export function runsCodex(argv: string[]): boolean {
  // In `codex; bash`, the shell that follows must keep the variables.
  const text = argv[1] === '-c' ? (argv[2] ?? '').replace(/^.*(;|&&|\|\|)/s, '') : argv.join(' ');
  return agentRunning(argv)?.id === 'codex' || new RegExp(CODEX_COMMAND).test(text);
}

export function isMultiplexerTerm(term = ''): boolean {
  return /^(tmux|screen)/.test(term);
}

export function withPlainTerm(environment: Record<string, string>): Record<string, string> {
  return isMultiplexerTerm(environment.TERM) ? { ...environment, TERM: PLAIN_TERM } : environment;
}

/** npm's launcher, or a script that names it, as pnpm's does. */
export function isNpmLauncher(program: string): boolean {
  const head = pathFact(`head ${program}`, () => readEnd(program, 'head', SCRIPT_HEAD_BYTES))?.toString();
  return head?.startsWith('#!') === true && head.includes(NPM_PACKAGE);
}

/** For `NODE_OPTIONS`. */
export function preloadOption(folder: string): string {
  return `--require ${JSON.stringify(join(folder, PRELOAD))}`;
}

export function hasPreload(nodeOptions: string): boolean {
  return nodeOptions.includes(PRELOAD);
}

function preloadScript(folder: string): string {
  return `// Written by qtm. Lets Codex's npm launcher pass OSC7577_TOKEN to Codex on a Node without execve.
const children = require('node:child_process');
const { existsSync, realpathSync } = require('node:fs');
const script = process.argv[1] ?? '';
if (existsSync(script) && realpathSync(script).endsWith('/codex/bin/codex.js')) {
  process.env.NODE_OPTIONS = process.env.NODE_OPTIONS.replace(${JSON.stringify(preloadOption(folder))}, '').trim();
  if (!process.env.NODE_OPTIONS) delete process.env.NODE_OPTIONS;
  const { spawn } = children;
  const { OSC7577_TOKEN } = process.env;
  children.spawn = (file, args, options) => spawn(file, args, { ...options, env: { ...options.env, OSC7577_TOKEN } });
  require('node:module').syncBuiltinESMExports();
}
`;
}

/** The wrapper takes itself off PATH, so that it cannot loop with another wrapper that looks for the next `codex`. */
function shimScript(folder: string): string {
  return `#!/bin/sh
# Written by qtm. Runs the next codex on PATH so that it names its session.
qtm_rest=$PATH:
PATH=
while [ -n "$qtm_rest" ]; do
  case \${qtm_rest%%:*} in */${CODEX_SHIM_FOLDER}) ;; *) PATH=\${PATH:+$PATH:}\${qtm_rest%%:*} ;; esac
  qtm_rest=\${qtm_rest#*:}
done
qtm_program=$(command -v codex) || { echo 'codex: command not found' >&2; exit 127; }
[ "$TMUX" = "$QTM" ] && unset TMUX TMUX_PANE
[ -n "$TMUX$STY" ] || case $TERM in tmux*|screen*) TERM=${PLAIN_TERM} ;; esac
if [ "$(command -p head -c 2 "$qtm_program")" = '#!' ] && command -p grep -q ${NPM_PACKAGE} "$qtm_program"; then
  export NODE_OPTIONS="\${NODE_OPTIONS:+$NODE_OPTIONS }"${shellQuoted(preloadOption(folder))}
fi
exec "$qtm_program" "$@"
`;
}

export function codexShimFolder(socketPath: string): string {
  const folder = join(stateFolder(socketPath), CODEX_SHIM_FOLDER);
  return folderWith(folder, { codex: shimScript(folder), [PRELOAD]: preloadScript(folder) });
}
