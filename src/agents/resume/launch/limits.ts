/** Finds what one agent may not start another with: whatever can give rights, and whatever the launch rules do not know. */
import type { AgentDescriptor } from '../../descriptors/descriptor.ts';
import { type Argument, hasSecretValue, readArguments, wordsOf } from '../../descriptors/launch-flags.ts';
import { AGENTS } from '../../descriptors/registry.ts';
import { isShell } from '../../shells.ts';
import { agentAt } from './agent-word.ts';
import { shellCommands } from './shell-commands.ts';
import { type VariableKind, variableKind } from './variables.ts';

const ASSIGNMENT = /^([A-Za-z_]\w*)\+?=/;
const EXPORTS = ['export', 'declare', 'typeset', 'set', 'setenv', 'unset'];
/** Words after which a command follows: the shell's own, interpreters, and programs that run another. */
const WRAPPERS = new Set(
  [
    '! { if then else elif while until do time command builtin exec eval',
    'env sudo doas su nohup setsid nice ionice stdbuf timeout xargs watch script caffeinate',
    'node nodejs bun deno python python3 npx bunx pnpx npm pnpm yarn dlx',
  ].flatMap((line) => line.split(' ')),
);
/** Their arguments are text, and are never run. */
const TEXT_TOOLS = ['git', 'gh', 'grep', 'rg', 'man'];
const ALLOWED_KINDS: (VariableKind | Argument['kind'])[] = ['kept', 'dropped', 'secret'];

function programName(word: string): string {
  return word.slice(word.lastIndexOf('/') + 1);
}

/** A value is shown only where it is what gives the rights. */
function describe(argument: Argument): string {
  if (argument.kind === 'unknown') return `${argument.name}, which qtm does not know,`;
  return argument.kind === 'granting' && !hasSecretValue(argument) ? wordsOf(argument).join(' ') : `${argument.name}`;
}

/** `words` follow the agent's own, and `variables` are the names of those that are set or unset for it. */
export function refusedInLaunch(agent: AgentDescriptor, words: string[], variables: string[]): string | undefined {
  const argument = readArguments(agent, words).find(({ kind }) => !ALLOWED_KINDS.includes(kind));
  if (argument) return describe(argument);
  const name = variables.find((each) => !ALLOWED_KINDS.includes(variableKind(agent.launch, each)));
  if (name === undefined) return undefined;
  return ['unknown', 'foreign'].includes(variableKind(agent.launch, name)) ? `${name}, which qtm does not know,` : name;
}

function firstOfKinds(variables: string[], kinds: VariableKind[]): string | undefined {
  return variables.find((name) => AGENTS.some(({ launch }) => kinds.includes(variableKind(launch, name))));
}

/** A shell hands its variables to any agent that is started there later. */
function refusedInShell(variables: string[]): string | undefined {
  return firstOfKinds(variables, ['granting', 'configuring', 'endpoint', 'unknown']);
}

/**
 * A program that qtm does not know may run its arguments, or may only be given an agent's name, as in
 * `pytest -k claude -x`. So only what plainly gives an agent rights counts there.
 */
function refusedInArguments(args: string[], variables: string[]): string | undefined {
  const words = args.flatMap((word) => word.split(/[\s;&|()'"]+/)).filter((word) => word !== '--');
  const givesRights = ({ kind, name }: Argument): boolean =>
    kind === 'granting' || (kind === 'configuring' && name?.startsWith('--') === true);
  const named = words.map((_, at) => agentAt(words, at));
  // Whatever follows a later mention of an agent also follows the first.
  for (const agent of new Set(named)) {
    const argument = agent && readArguments(agent, words.slice(named.indexOf(agent) + 1)).find(givesRights);
    if (argument) return describe(argument);
  }
  const assigned = words.flatMap((word) => ASSIGNMENT.exec(word)?.[1] ?? []);
  return firstOfKinds([...variables, ...assigned], ['granting']);
}

function refusedInAgentCommand(
  agent: AgentDescriptor,
  args: string[],
  variables: string[],
  isShellText: boolean,
): string | undefined {
  const options = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  if (isShellText && options.some((word) => /^[$`]/.test(word))) return 'a word that the shell could expand to a flag';
  return refusedInLaunch(agent, args, variables);
}

function refusedInWords(words: string[], inherited: string[], isShellText: boolean): string | undefined {
  const variables = [...inherited];
  for (const [at, word] of words.entries()) {
    const previous = words[at - 1] ?? '';
    const name = programName(word);
    const assigned = ASSIGNMENT.exec(word)?.[1];
    const agent = assigned ? undefined : agentAt(words, at);
    if (agent) return refusedInAgentCommand(agent, words.slice(at + 1), variables, isShellText);
    if (/\s/.test(word) && at > 0 && (!assigned || /^-\w*[cS]$/.test(previous))) {
      const refused = refusedInText(word, variables);
      if (refused) return refused;
    } else if (assigned) variables.push(assigned);
    else if (words.slice(0, at).map(programName).includes('env') && /^(-u|--unset)$/.test(previous))
      variables.push(word);
    else if (programName(previous) === 'env' && /^(-i?|--ignore-environment|-u.+|--unset=.+)$/.test(word))
      variables.push(`env ${word}`);
    else if (!WRAPPERS.has(name) && !isShell([word]) && !/^[-\d]/.test(word) && !previous.startsWith('-'))
      return TEXT_TOOLS.includes(name) ? undefined : refusedInArguments(words.slice(at + 1), variables);
  }
  // No program came after the assignments and wrappers, so this may leave a shell with those variables.
  return words.some((word) => /\s/.test(word) && !ASSIGNMENT.test(word)) ? undefined : refusedInShell(variables);
}

/** `variables` are the names of those that are set for the whole text. */
export function refusedInText(text: string, variables: string[]): string | undefined {
  const commands = shellCommands(text);
  if (commands.length === 0) return refusedInShell(variables);
  const exported = [...variables];
  for (const words of commands) {
    const isExport = EXPORTS.includes(words[0]) || words.every((word) => ASSIGNMENT.test(word));
    const names = words.flatMap((word) => /^([A-Z_][A-Z_\d]*)(\+?=|$)/.exec(word)?.[1] ?? []);
    const refused = isExport ? refusedInShell(names) : refusedInWords(words, exported, true);
    if (refused) return refused;
    if (isExport) exported.push(...names);
  }
  return undefined;
}

/** As a pane takes a command: none is a shell, one word is shell text, and more are an argument vector. */
export function refusedInCommand(command: string[], variables: string[]): string | undefined {
  return command.length > 1 ? refusedInWords(command, variables, false) : refusedInText(command[0] ?? '', variables);
}
