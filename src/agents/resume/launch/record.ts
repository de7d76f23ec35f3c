/** What qtm keeps of how an agent was started, and what follows from that when it is resumed. */
import type { AgentDescriptor } from '../../descriptors/descriptor.ts';
import { type Argument, hasSecretValue, readArguments, wordsOf } from '../../descriptors/launch-flags.ts';
import { holdsSecret } from './secrets.ts';
import { isSecretVariable, variableKind } from './variables.ts';

export type Variables = Record<string, string>;

/** It is saved, so it never holds a secret's value. */
export interface LaunchRecord {
  /** Its arguments as they were written, less those that are dropped or secret. */
  flags: string[];
  /** Those that the agent reads. Absent if its environment could not be seen. */
  variables?: Variables;
  /** The names of its keys that other panes would not have, and of its settings that hold a secret. */
  secrets?: string[];
  /** Why this may not be all that it was started with. */
  doubts?: string[];
}

/** How an agent was seen to be running. */
export interface Observation {
  /** The words after the agent's own. */
  words: string[];
  /** The words were split at spaces, as `ps` prints them. */
  lostQuoting?: boolean;
  /** From its OSC 7577 report. */
  reportedWords?: string[];
  environment?: Variables;
  /** What any new pane would get. */
  inherited: Variables;
  /** For an agent that has left the directory in which it was started. */
  resolvePath?(path: string): string;
  doubts?: string[];
}

/** Without quotes there is no telling where a value ends, nor whether a flag was only a word of the prompt. */
function dependsOnQuoting(found: Argument[]): boolean {
  const isOperand = (argument: Argument | undefined): boolean => argument !== undefined && !argument.name;
  return found.some((argument, at) => {
    if (argument.kind === 'dropped') return false;
    const followsText = found
      .slice(0, at)
      .some(({ kind, name, values }) => kind === 'dropped' && (!name || values.length > 1));
    return followsText || argument.values.length > 1 || (argument.values.length > 0 && isOperand(found[at + 1]));
  });
}

function notStored(name: string): string {
  return `${name} is left out, since its value may hold a secret and is not stored`;
}

function recordFlags(agent: AgentDescriptor, seen: Observation, doubts: string[]): string[] {
  const own = readArguments(agent, seen.words);
  if (seen.lostQuoting && dependsOnQuoting(own)) doubts.push('its command line was read without its quotes');
  const written = new Set(own.map((argument) => wordsOf(argument).join('\0')));
  // Another agent may report a flag in a second spelling, and then refuse to be given both.
  const reportedWords = (agent.launch?.reportsFlags && seen.reportedWords) || [];
  const reported = readArguments(agent, reportedWords).filter((each) => !written.has(wordsOf(each).join('\0')));
  return [...own, ...reported].flatMap((argument) => {
    if (argument.kind === 'dropped') return [];
    if (hasSecretValue(argument)) {
      doubts.push(notStored(argument.name ?? 'an operand'));
      return [];
    }
    const { resolvePath } = seen;
    const values = argument.takesPaths && resolvePath ? argument.values.map(resolvePath) : argument.values;
    return wordsOf({ ...argument, values });
  });
}

function recordVariables(
  { launch: rules }: AgentDescriptor,
  { environment, inherited }: Observation,
  doubts: string[],
): Pick<LaunchRecord, 'variables' | 'secrets'> {
  if (!environment) return {};
  const variables: Variables = {};
  const secrets: string[] = [];
  for (const [name, value] of Object.entries(environment)) {
    const kind = variableKind(rules, name);
    if (kind === 'foreign' || kind === 'dropped') continue;
    const isInherited = inherited[name] === value;
    if (isSecretVariable(rules, name)) {
      if (!isInherited) secrets.push(name);
    } else if (holdsSecret(value)) {
      secrets.push(name);
      if (!isInherited) doubts.push(notStored(name));
    } else if (!isInherited || (kind !== 'endpoint' && kind !== 'home')) {
      // An endpoint goes with its key, so one that every pane has is taken afresh with that key.
      variables[name] = value;
    }
  }
  return { variables, secrets };
}

export function recordLaunch(agent: AgentDescriptor, seen: Observation): LaunchRecord {
  const doubts = [...(seen.doubts ?? [])];
  return { flags: recordFlags(agent, seen, doubts), ...recordVariables(agent, seen, doubts), doubts };
}

export interface ResumePlan {
  /** The words that follow those which name the session. */
  flags: string[];
  /** To be set, beyond those inherited. */
  variables: Variables;
  /** Inherited now, and absent when the agent ran. */
  unset: string[];
  /** The flags and variables that bypass permissions, as words, whether or not the plan has them. */
  grants: string[];
  withholdsGrants: boolean;
  /** Why the user must see the command before it runs. */
  objections: string[];
}

export function planResume(
  agent: AgentDescriptor,
  record: LaunchRecord,
  { inherited, withGrants }: { inherited: Variables; withGrants: boolean },
): ResumePlan {
  const kindOf = (name: string): string => variableKind(agent.launch, name);
  const found = readArguments(agent, record.flags).filter(({ kind }) => kind !== 'dropped');
  const changed = Object.entries(record.variables ?? {}).filter(([name, value]) => inherited[name] !== value);
  const changedNames = changed.map(([name]) => name);

  const objections = [...(record.doubts ?? [])];
  const lost = record.secrets?.filter((name) => !isSecretVariable(agent.launch, name) && !(name in inherited)) ?? [];
  objections.push(...lost.map(notStored).filter((objection) => !objections.includes(objection)));
  const unknown = [
    ...found.flatMap(({ kind, name }) => (kind === 'unknown' && name ? [name] : [])),
    ...changedNames.filter((name) => kindOf(name) === 'unknown' || kindOf(name) === 'foreign'),
  ];
  if (unknown.length > 0) objections.push(`qtm does not know ${[...new Set(unknown)].join(', ')}`);
  const endpoint = changedNames.find((name) => kindOf(name) === 'endpoint');
  if (endpoint && record.secrets?.length)
    objections.push(`${endpoint} went with ${record.secrets.join(', ')}, whose value is not stored`);

  const isNew = (name: string): boolean => record.variables !== undefined && !(name in record.variables);
  const changesRights = (name: string): boolean =>
    kindOf(name) === 'granting' || (kindOf(name) === 'configuring' && !holdsSecret(inherited[name]));
  const grantingVariables = changed.filter(([name]) => kindOf(name) === 'granting');
  const withheld = withGrants ? [] : grantingVariables.map(([name]) => name);
  const grants = [
    ...grantingVariables.map(([name, value]) => `${name}=${value}`),
    ...found.filter(({ kind }) => kind === 'granting').flatMap(wordsOf),
  ];
  return {
    flags: found.filter(({ kind }) => withGrants || kind !== 'granting').flatMap(wordsOf),
    variables: Object.fromEntries(changed.filter(([name]) => !withheld.includes(name))),
    unset: Object.keys(inherited).filter((name) => withheld.includes(name) || (isNew(name) && changesRights(name))),
    grants,
    withholdsGrants: !withGrants && grants.length > 0,
    objections,
  };
}
