/** Reads an agent's environment by its launch rules. */
import { type LaunchRules, LISTED_KINDS, type ListedKind } from './rules.ts';
import { isSecretName } from './secrets.ts';

/**
 * Beyond the listed kinds: an `endpoint` says where the agent's credentials are sent, and a `home` moves the settings
 * or the traffic of every program. An `unknown` variable has the agent's prefix, and a `foreign` one does not.
 */
export type VariableKind = ListedKind | 'endpoint' | 'home' | 'unknown' | 'foreign';

const HOMES = ['HOME', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME'];
const PROXY = /^(https?|all|no)_proxy$/i;
/** These change only how a program's output looks. */
const COSMETIC = ['TERM', 'COLORTERM', 'NO_COLOR', 'FORCE_COLOR', 'LANG', 'LC_*', 'TZ', 'COLUMNS', 'LINES'];

function isListed(name: string, patterns: string[] = []): boolean {
  return patterns.some((pattern) => {
    const [start, end] = pattern.split('*');
    return end === undefined ? name === pattern : name.startsWith(start) && name.endsWith(end);
  });
}

export function variableKind(rules: LaunchRules | undefined, name: string): VariableKind {
  const listed = LISTED_KINDS.find((kind) => isListed(name, rules?.variables?.[kind]));
  if (listed) return listed;
  if (HOMES.includes(name) || PROXY.test(name)) return 'home';
  if (isListed(name, COSMETIC)) return 'dropped';
  if (!isListed(name, rules?.variables?.own)) return 'foreign';
  return name.endsWith('_BASE_URL') ? 'endpoint' : 'unknown';
}

export function isSecretVariable(rules: LaunchRules | undefined, name: string): boolean {
  const kind = variableKind(rules, name);
  return kind === 'secret' || ((kind === 'unknown' || kind === 'foreign') && isSecretName(name));
}
