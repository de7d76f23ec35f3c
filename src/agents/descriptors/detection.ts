/** Tells which agent a command line or a title belongs to. */
import type { Reading } from '../status/state.ts';
import type { AgentDescriptor } from './descriptor.ts';
import { PANE_AGENTS } from './registry.ts';

const INTERPRETER = /^(node(js)?|bun|deno|python[\d.]*|(ba|da|z)?sh)$/;

function commandName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).replace(/\.(exe|[cm]?js)$/, '');
}

/** The program, or the script if that is an interpreter. */
function programPath([program = '', ...args]: string[]): string {
  const scriptAt = INTERPRETER.test(commandName(program)) ? args.findIndex((word) => !word.startsWith('-')) : -1;
  // A `-c` or `-e` after the script is the script's own, as in `node codex.js -c model=o3`.
  const isInlineCode = args.slice(0, scriptAt).some((word) => /^-[a-z]*[ce]$/.test(word));
  return (!isInlineCode && args[scriptAt]) || program;
}

export function programName(words: string[]): string {
  return commandName(programPath(words));
}

/** By its id, its command, or the `app` that it gives in OSC 7501. */
export function agentCalled(name: string | undefined): AgentDescriptor | undefined {
  if (name === undefined) return undefined;
  return PANE_AGENTS.find(({ id, commands, app }) => id === name || app === name || commands.includes(name));
}

/** Two descriptors may be versions of one program. */
export function isSameProgram(a: AgentDescriptor | undefined, b: AgentDescriptor | undefined): boolean {
  return a !== undefined && a.commands[0] === b?.commands[0];
}

/** Only the program counts, or the script that an interpreter runs: `vim claude` is no agent. */
export function agentRunning(words: string[]): AgentDescriptor | undefined {
  const path = programPath(words);
  const args = words.slice(1);
  return PANE_AGENTS.find(
    ({ commands, packages = [], subcommand }) =>
      (commands.includes(commandName(path)) && (!subcommand || args.includes(subcommand))) ||
      packages.some((name) => path.includes(`/node_modules/${name}/`)),
  );
}

export function readingFromTitle(title: string): Reading | undefined {
  for (const { id, titles = [] } of PANE_AGENTS) {
    for (const [pattern, reading] of titles) if (pattern.test(title)) return { ...reading, app: id };
  }
  return undefined;
}
