/** What the words of `agent start` ask for. Reading them changes nothing. */
import type { AgentDescriptor } from '../../../agents/descriptors/descriptor.ts';
import { STAND_IN } from '../../../agents/descriptors/stand-in.ts';
import { agentNamed } from '../../../agents/installer/discovery.ts';
import { UserError } from '../../../os/errors.ts';
import type { Context } from '../definition.ts';
import { operandWords } from '../launching.ts';
import { integerFlag } from '../numbers.ts';

const MAX_ATTEMPTS = 16;
const STEM_WORDS = 3;
const STEM_LENGTH = 30;

export interface StartRequest {
  /** One for each pane. */
  agents: AgentDescriptor[];
  flags: string[];
  name: string | undefined;
  /** For several attempts, their branches are this with a number. */
  branch: string | undefined;
  isAttempts: boolean;
}

/** The first words of a prompt, as the name of a branch. */
function stemFromPrompt(prompt: string): string {
  const words = prompt.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const telling = words.filter((word) => !/^(a|an|the|please)$/.test(word)).slice(0, STEM_WORDS);
  return [...telling.join('-')].slice(0, STEM_LENGTH).join('').replace(/-$/, '') || 'attempt';
}

export function startRequest(context: Context): StartRequest {
  const { args } = context;
  const [ids, ...flags] = operandWords(context);
  const kinds = ids.split(',').map((id) => (id === STAND_IN.id ? STAND_IN : agentNamed(id)));
  const count = integerFlag(context, 'count', `the number of attempts (1 to ${MAX_ATTEMPTS}) is`, 1, MAX_ATTEMPTS);
  if (kinds.length > (count ?? MAX_ATTEMPTS))
    throw new UserError(`${kinds.length} agents are named, and only ${count ?? MAX_ATTEMPTS} can be started`);
  const isAttempts = count !== undefined || kinds.length > 1;
  const name = args.value('name');
  const stem = isAttempts ? (name ?? stemFromPrompt(args.value('prompt') ?? '')) : undefined;
  const branch = args.value('worktree') ?? stem;
  const needsWorktree = ['base', 'no-setup'].find((flag) => args.has(flag));
  if (branch === undefined && needsWorktree) throw new UserError(`--${needsWorktree} goes with --worktree or --count`);
  const agents = Array.from({ length: count ?? kinds.length }, (_, index) => kinds[index % kinds.length]);
  return { agents, flags, name, branch, isAttempts };
}
