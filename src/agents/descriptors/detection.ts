/** Tells which agent a command line or a title belongs to. */
import type { Reading } from '../state.ts';
import type { AgentDescriptor } from './descriptor.ts';
import { AGENTS } from './registry.ts';

const INTERPRETER = /^(node(js)?|bun|deno|python[\d.]*|(ba|da|z)?sh)$/;

function commandName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).replace(/\.(exe|[cm]?js)$/, '');
}

/** Only the program counts, or the script that an interpreter runs: `vim claude` is no agent. */
export function agentRunning([program = '', ...args]: string[]): AgentDescriptor | undefined {
  const isInterpreted = INTERPRETER.test(commandName(program)) && !args.some((word) => /^-[a-z]*[ce]$/.test(word));
  const path = (isInterpreted && args.find((word) => !word.startsWith('-'))) || program;
  return AGENTS.find(
    ({ commands, packages = [], subcommand }) =>
      (commands.includes(commandName(path)) && (!subcommand || args.includes(subcommand))) ||
      packages.some((name) => path.includes(`/node_modules/${name}/`)),
  );
}

export function readingFromTitle(title: string): Reading | undefined {
  for (const { id, titles = [] } of AGENTS) {
    for (const [pattern, reading] of titles) if (pattern.test(title)) return { ...reading, app: id };
  }
  return undefined;
}
