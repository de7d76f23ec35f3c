/** Reads an agent's arguments by its launch rules. Every word ends up in exactly one `Argument`. */
import { type LaunchRules, LISTED_KINDS, type ListedKind } from '../resume/launch/rules.ts';
import { holdsSecret, isSecretName } from '../resume/launch/secrets.ts';
import type { AgentDescriptor } from './descriptor.ts';

/** A flag with its values, a subcommand, or an operand. */
export interface Argument {
  kind: ListedKind | 'unknown';
  /** The flag or subcommand as it was written. An operand has none. */
  name?: string;
  values: string[];
  /** What joins the value to the name, if they are one word: `=`, or nothing as in `-mopus`. */
  joiner?: string;
  takesPaths?: boolean;
}

interface FlagRule {
  kind: ListedKind;
  names: string[];
  /** The last word of its entry, unless it takes nothing. */
  takes?: string;
}

function flagRules({ launch, resume = [] }: AgentDescriptor): FlagRule[] {
  const lists = launch?.flags ?? { dropped: resume.filter(isFlag).map((flag) => `${flag} VALUE`) };
  return LISTED_KINDS.flatMap((kind) =>
    (lists[kind] ?? []).map((entry) => {
      const words = entry.split(' ');
      return { kind, names: words.filter(isFlag), takes: words.find((word) => !isFlag(word)) };
    }),
  );
}

function isFlag(word: string): boolean {
  return /^-./s.test(word);
}

/** Removes up to `limit` words from the front of `rest`, as far as the next flag. */
function takeValues(rest: string[], limit = rest.length): string[] {
  const nextFlag = rest.findIndex(isFlag);
  return rest.splice(0, nextFlag < 0 ? limit : Math.min(nextFlag, limit));
}

/** An unknown flag may take any number of values, so it is given all the words up to the next flag. */
function unknownFlag(word: string, rest: string[]): Argument {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
  if (name) return { kind: 'unknown', name, values: [value], joiner: '=' };
  return { kind: 'unknown', name: word, values: takeValues(rest) };
}

function separateValues({ takes }: FlagRule, rest: string[]): string[] {
  if (takes === 'VALUES' || takes === 'PATHS') return takeValues(rest);
  if (takes === 'OPTIONAL') return takeValues(rest, 1);
  // Some parsers take a dash after a flag for its value, and others for the next flag. Only the second can grant.
  if (takes) return /^--?[a-z][\w-]*(=|$)/i.test(rest[0] ?? '') ? [] : rest.splice(0, 1);
  // Some read `--sandbox false` as turning the flag off.
  return rest[0] === 'true' || rest[0] === 'false' ? rest.splice(0, 1) : [];
}

function kindOf({ kind, names, takes }: FlagRule, values: string[], byValue: LaunchRules['byValue']): Argument['kind'] {
  const isMalformed = takes ? values.length === 0 && takes !== 'OPTIONAL' : values.length > 0;
  if (isMalformed) return kind === 'granting' && !takes ? kind : 'unknown';
  return byValue?.find(([flag, pattern]) => flag === names[0] && pattern.test(values[0]))?.[2] ?? kind;
}

/** `word` is one flag, or a cluster of short ones such as `-yd`. Their values are removed from `rest`. */
function readFlags(word: string, rest: string[], rules: FlagRule[], byValue: LaunchRules['byValue']): Argument[] {
  const ruleFor = (name: string): FlagRule | undefined => rules.find(({ names }) => names.includes(name));
  const read = (rule: FlagRule, name: string, attached: string): Argument => {
    const joiner = attached ? (attached.match(/^=?/) as string[])[0] : undefined;
    const values = joiner === undefined ? separateValues(rule, rest) : [attached.slice(joiner.length)];
    return { kind: kindOf(rule, values, byValue), name, values, joiner, takesPaths: rule.takes?.startsWith('PATH') };
  };
  const [name] = word.split('=');
  const whole = ruleFor(name);
  if (whole) return [read(whole, name, word.slice(name.length))];
  if (word.startsWith('--')) return [unknownFlag(word, rest)];

  const cluster: Argument[] = [];
  for (let at = 1; at < word.length; at++) {
    const short = `-${word[at]}`;
    const rule = ruleFor(short);
    if (!rule) return [unknownFlag(word, rest)];
    if (rule.takes || at === word.length - 1) return [...cluster, read(rule, short, word.slice(at + 1))];
    cluster.push({ kind: rule.kind, name: short, values: [] });
  }
  return cluster;
}

function readFirstOperand(word: string, rules: LaunchRules | undefined): Argument {
  if (rules?.subcommands?.session?.includes(word)) return { kind: 'dropped', name: word, values: [] };
  if (rules?.subcommands?.other.includes(word)) return { kind: 'unknown', name: word, values: [] };
  return rules?.takesDirectory
    ? { kind: 'kept', values: [word], takesPaths: true }
    : { kind: 'dropped', values: [word] };
}

/** `words` are those after the agent's own. */
export function readArguments(agent: AgentDescriptor, words: string[]): Argument[] {
  const rules = flagRules(agent);
  const rest = [...words];
  const found: Argument[] = [];
  let hasOperand = false;
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') found.push({ kind: 'dropped', name: word, values: rest.splice(0) });
    else if (isFlag(word)) found.push(...readFlags(word, rest, rules, agent.launch?.byValue));
    else if (hasOperand) found.push({ kind: 'dropped', values: [word] });
    else {
      const operand = readFirstOperand(word, agent.launch);
      if (operand.kind === 'unknown') operand.values = takeValues(rest);
      found.push(operand);
      hasOperand = true;
    }
  }
  return found;
}

export function wordsOf({ name, values, joiner }: Argument): string[] {
  if (name === undefined) return values;
  return joiner === undefined ? [name, ...values] : [name + joiner + values[0]];
}

export function hasSecretValue({ kind, name = '', values }: Argument): boolean {
  if (values.length === 0) return false;
  return kind === 'secret' || (kind === 'unknown' && isSecretName(name)) || values.some(holdsSecret);
}
