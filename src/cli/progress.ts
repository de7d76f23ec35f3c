/** `qtm progress`, for hooks that people write themselves. It never exits with 2, which would block the agent. */
import { writeFileSync } from 'node:fs';
import type { Signature } from '../mux/commands/definition.ts';
import { UserError } from '../os/errors.ts';

/** The states of OSC 9;4. */
const VALUES = new Map([
  ['working', 3],
  ['waiting', 4],
  ['failed', 2],
  ['completed', 0],
]);

export const PROGRESS: Signature = {
  name: 'progress',
  summary: `For your own hooks in \`claude\` or \`codex\`: report ${[...VALUES.keys()].join(', ')} as OSC 9;4.`,
  own: true,
  operands: 'agent state',
  choices: ['claude', 'codex'],
  examples: ['progress claude working'],
};

/** Returns what to print. */
export function runProgress([agent, state, ...rest]: string[]): string {
  const value = VALUES.get(state);
  if (!PROGRESS.choices?.includes(agent) || value === undefined || rest.length > 0) {
    throw new UserError(`usage: qtm progress claude|codex ${[...VALUES.keys()].join('|')}`);
  }
  const terminalSequence = `\x1b]9;4;${value}\x07`;
  if (agent === 'claude') return JSON.stringify({ terminalSequence });
  try {
    writeFileSync('/dev/tty', terminalSequence, { flag: 'r+' });
  } catch {
    // Its hooks may have no terminal.
  }
  return '{}';
}
