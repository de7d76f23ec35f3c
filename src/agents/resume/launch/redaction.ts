/** Takes the secrets out of a pane's command and variables, for a copy that is to be stored. */
import { hasSecretValue, readArguments } from '../../descriptors/launch-flags.ts';
import { AGENTS } from '../../descriptors/registry.ts';
import { agentAt } from './agent-word.ts';
import type { Variables } from './record.ts';
import { holdsSecret, isSecretName, PLACEHOLDER } from './secrets.ts';
import { shellCommands } from './shell-commands.ts';
import { variableKind } from './variables.ts';

function isSecretAssignment(name: string, value: string): boolean {
  return (
    isSecretName(name) || holdsSecret(value) || AGENTS.some(({ launch }) => variableKind(launch, name) === 'secret')
  );
}

/** Only a command that starts an agent is looked into. */
function secretsIn(words: string[]): string[] {
  const at = words.findIndex((_, index) => agentAt(words, index));
  const agent = at < 0 ? undefined : agentAt(words, at);
  if (!agent) return words.flatMap((word) => (/\s/.test(word) && words.length > 1 ? secretsInText(word) : []));
  const secretArguments = readArguments(agent, words.slice(at + 1)).filter(
    (each) => each.kind !== 'dropped' && hasSecretValue(each),
  );
  return [...assignedSecrets(words.slice(0, at)), ...secretArguments.flatMap(({ values }) => values)];
}

function assignedSecrets(words: string[]): string[] {
  return words.flatMap((word) => {
    const [, name, value] = /^(\w+)=(.+)$/s.exec(word) ?? [];
    return name && isSecretAssignment(name, value) ? [value] : [];
  });
}

function secretsInText(text: string): string[] {
  const commands = shellCommands(text);
  const startsAgent = commands.some((words) => words.some((_, at) => agentAt(words, at)));
  return commands.flatMap((words) => [...secretsIn(words), ...(startsAgent ? assignedSecrets(words) : [])]);
}

/** One word is shell text, and more are an argument vector. */
export function commandWithoutSecrets(command: string[]): string[] {
  const found = command.length === 1 ? secretsInText(command[0]) : secretsIn(command);
  // `$KEY` only names a secret.
  const secrets = found.filter((secret) => secret !== '' && secret !== PLACEHOLDER && !/^[$`]/.test(secret));
  // A secret that is written with escapes cannot be cut out of its shell text, so all of that goes.
  if (secrets.some((secret) => !command.some((word) => word.includes(secret)))) return [PLACEHOLDER];
  return command.map((word) => secrets.reduce((text, secret) => text.replaceAll(secret, PLACEHOLDER), word));
}

export function variablesWithoutSecrets(variables: Variables): Variables {
  return Object.fromEntries(
    Object.entries(variables).map(([name, value]) => [name, isSecretAssignment(name, value) ? PLACEHOLDER : value]),
  );
}
