/** Whether systemd-logind ends the server and its standby when the user logs out. The rules are those of logind.conf(5). */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../os/processes.ts';

/** The first that has a file of a given name wins. */
const CONFIG_FOLDERS = ['etc/systemd', 'run/systemd', 'usr/local/lib/systemd', 'usr/lib/systemd', 'lib/systemd'];
const TRUE_WORDS = /^(1|y|yes|t|true|on)$/i;
const FALSE_WORDS = /^(0|n|no|f|false|off)$/i;

interface KillRules {
  /** The file that turned killing on, if one did. */
  killedBy: string | undefined;
  only: { users: string[]; file: string } | undefined;
  /** Unset, it means root. */
  excluded: string[] | undefined;
}

const textOf = (path: string): string => attempt(() => readFileSync(path, 'utf8')) ?? '';

/** In the order in which they apply: the main file, then the drop-ins of all folders by name. */
function configFiles(root: string): string[] {
  const folders = CONFIG_FOLDERS.map((folder) => join(root, folder));
  const firstWith = (name: string): string[] =>
    folders
      .map((folder) => join(folder, name))
      .filter((path) => existsSync(path))
      .slice(0, 1);
  const dropIns = folders
    .flatMap((folder) => attempt(() => readdirSync(join(folder, 'logind.conf.d'))) ?? [])
    .filter((name) => name.endsWith('.conf') && !name.startsWith('.'));
  return ['logind.conf', ...[...new Set(dropIns)].sort().map((name) => `logind.conf.d/${name}`)].flatMap(firstWith);
}

function* loginSettings(file: string): Generator<[name: string, value: string]> {
  let section = '';
  for (const line of textOf(file)
    .replace(/^\s*[#;].*\n?/gm, '')
    .replaceAll('\\\n', ' ')
    .split('\n')) {
    section = /^\s*\[(.*)\]\s*$/.exec(line)?.[1] ?? section;
    const setting = /^\s*(\w+)\s*=(.*)/.exec(line);
    if (setting && section === 'Login') yield [setting[1], setting[2].trim()];
  }
}

function readRules(root: string): KillRules {
  const files = configFiles(root);
  // Each distribution compiles in a default of its own, and shows it as a comment in the file that it ships.
  const shipped = CONFIG_FOLDERS.map((folder) => join(root, folder, 'logind.conf'))
    .reverse()
    .find((file) => /^#KillUserProcesses=/m.test(textOf(file)));
  const killsByDefault = shipped && /^#KillUserProcesses=yes/m.test(textOf(shipped));
  const rules: KillRules = { killedBy: killsByDefault ? shipped : undefined, only: undefined, excluded: undefined };
  for (const file of files) {
    for (const [name, value] of loginSettings(file)) {
      // A list grows with each line, and an empty value resets it.
      const extend = (list: string[] = []): string[] => (value === '' ? [] : [...list, ...value.split(/\s+/)]);
      if (name === 'KillUserProcesses' && TRUE_WORDS.test(value)) rules.killedBy = file;
      else if (name === 'KillUserProcesses' && FALSE_WORDS.test(value)) rules.killedBy = undefined;
      else if (name === 'KillOnlyUsers') rules.only = { users: extend(rules.only?.users), file };
      else if (name === 'KillExcludeUsers') rules.excluded = extend(rules.excluded);
    }
  }
  return rules;
}

/** The setting by which logind kills this user's sessions, if any. */
function killingSetting({ killedBy, only, excluded = ['root'] }: KillRules, user: string): string | undefined {
  if (excluded.includes(user)) return undefined;
  if (only?.users.length) return only.users.includes(user) ? `KillOnlyUsers in ${only.file}` : undefined;
  return killedBy && `KillUserProcesses=yes in ${killedBy}`;
}

/** `pid` is the server's, or that of the process which would start it. `root` is where the system's files are. */
export function logoutWarning(user: string, pid: number, root = '/'): string | undefined {
  if (!existsSync(join(root, 'run/systemd/system'))) return undefined;
  const setting = killingSetting(readRules(root), user);
  if (!setting) return undefined;
  const group = textOf(join(root, `proc/${pid}/cgroup`));
  const danger = `logging out ends the server and every program (${setting})`;
  if (/\/session-[^/]+\.scope/.test(group)) {
    return `${danger}; run loginctl enable-linger, and start the server with systemd-run --user --scope qtm`;
  }
  // The user's own service manager stops with their last session, unless they linger.
  const lingers = existsSync(join(root, 'var/lib/systemd/linger', user));
  return /\/user@\d+\.service/.test(group) && !lingers ? `${danger}; run loginctl enable-linger` : undefined;
}
