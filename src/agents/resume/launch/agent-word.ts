import type { AgentDescriptor } from '../../descriptors/descriptor.ts';
import { agentRunning } from '../../descriptors/detection.ts';
import { AGENTS } from '../../descriptors/registry.ts';

/** The agent that the word at `at` names: by its command, its script, or its package as `npx` takes it. */
export function agentAt(words: string[], at: number): AgentDescriptor | undefined {
  const word = words[at].replace(/^(?:\$\(|`)(?:which|command -v) (\S+)[)`]$/, '$1').replace(/(?<=\w)@[\w.^~-]+$/, '');
  const name = word.slice(word.lastIndexOf('/') + 1);
  return (
    agentRunning([word]) ??
    AGENTS.find(
      ({ packages, commands, subcommand }) =>
        packages?.includes(word) || (subcommand && commands.includes(name) && words.includes(subcommand, at)),
    )
  );
}
