/** Finds an agent's own arguments in the command line of its process. */
import { basename } from 'node:path';
import type { AgentDescriptor } from '../../descriptors/descriptor.ts';
import { agentAt } from './agent-word.ts';

/** These tune an interpreter, and take no right away from its script. */
const HARMLESS_INTERPRETER_FLAG =
  /^(--no-warnings|--no-deprecation|--disable-warning=|--enable-source-maps|--max-old-space-size=|-[eu]+$)/;
/** Beside shells, these run a program with the rights that they have themselves. */
const HARMLESS_WRAPPERS = [
  'node',
  'bun',
  'npm',
  'npx',
  'pnpm',
  'yarn',
  'bunx',
  'volta',
  'mise',
  'env',
  'time',
  'timeout',
  'nice',
  'nohup',
  'script',
  'caffeinate',
  'login',
];

export const UNREADABLE = 'its command line could not be read';

export function isHarmlessWrapper(program: string): boolean {
  return HARMLESS_WRAPPERS.includes(basename(program));
}

/** `hasReport` says that the agent has sent an OSC 7577 report. */
export function ownArguments(
  agent: AgentDescriptor,
  commandLine: string[],
  { hasReport }: { hasReport: boolean },
): { words: string[]; doubts: string[] } {
  const at = commandLine.findIndex((_, index) => agentAt(commandLine, index)?.commands[0] === agent.commands[0]);
  const words = commandLine.slice(at + 1);
  // A program that sets its title fills the rest of its command line with empty words.
  const isOverwritten = words.length > 0 && words.every((word) => word === '');
  if (at < 0 || isOverwritten)
    return { words: [], doubts: agent.launch?.reportsFlags && hasReport ? [] : [UNREADABLE] };
  const unknown = commandLine
    .slice(1, at)
    .filter((word) => word.startsWith('-') && !HARMLESS_INTERPRETER_FLAG.test(word));
  const names = unknown.map((flag) => flag.split('=')[0]).join(' ');
  return { words, doubts: names ? [`it ran under ${basename(commandLine[0])} ${names}, which is left out`] : [] };
}
