import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { logoutWarning } from '../../src/cli/verbs/logout.ts';

const MAIN = 'etc/systemd/logind.conf';
const [LOCAL, VENDOR] = ['etc/systemd/logind.conf.d', 'usr/lib/systemd/logind.conf.d'];
const [YES, NO] = ['[Login]\nKillUserProcesses=yes\n', '[Login]\nKillUserProcesses = no\n'];
const IN_OWN_SCOPE = { 'proc/7/cgroup': '0::/user.slice/user-1000.slice/user@1000.service/app.slice/run-r1.scope\n' };

function warningWith(files: Record<string, string>, user = 'ada'): string | undefined {
  const root = mkdtempSync(join(tmpdir(), 'qtm-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const system = { 'run/systemd/system/x': '', 'proc/7/cgroup': '0::/user.slice/user-1000.slice/session-3.scope\n' };
  for (const [path, text] of Object.entries({ ...system, ...files })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return logoutWarning(user, 7, root)?.replace(root, '');
}

it.each([
  ['the main file', { [MAIN]: YES }],
  ['a default that is compiled in', { [MAIN]: '[Login]\n#KillUserProcesses=yes\n' }],
  ["a vendor's drop-in", { [MAIN]: NO, [`${VENDOR}/a.conf`]: YES }],
  ['the drop-in that sorts last', { [`${LOCAL}/10.conf`]: NO, [`${VENDOR}/20.conf`]: YES }],
  ['a list of users, whatever the switch says', { [MAIN]: `${NO}KillOnlyUsers=bob \\\n ada\n` }],
  ['an exclusion that is reset', { [MAIN]: `${YES}KillExcludeUsers=ada\nKillExcludeUsers=\n` }],
  ['a scope of its own, without lingering', { [MAIN]: YES, ...IN_OWN_SCOPE }],
])('warns of %s', (_, files) => {
  expect(warningWith(files)).toMatch(/^logging out ends the server.*loginctl enable-linger/);
});

it.each([
  ['the usual default', { [MAIN]: '[Login]\n#KillUserProcesses=no\n' }],
  ['a drop-in that turns it off', { [MAIN]: YES, [`${LOCAL}/a.conf`]: NO }],
  ['a drop-in that another of its name hides', { [`${VENDOR}/a.conf`]: YES, [`${LOCAL}/a.conf`]: '' }],
  [
    'a file that is no drop-in, or another section',
    { [`${LOCAL}/a.conf.old`]: YES, [MAIN]: YES.replace('Login', 'X') },
  ],
  ['an excluded user', { [MAIN]: `${YES}KillExcludeUsers=ada\nKillExcludeUsers=bob\n` }],
  ['a list of other users', { [MAIN]: `${YES}KillOnlyUsers=bob\n` }],
  ['a scope of its own, with lingering', { [MAIN]: YES, ...IN_OWN_SCOPE, 'var/lib/systemd/linger/ada': '' }],
])('is silent about %s', (_, files) => {
  expect(warningWith(files)).toBeUndefined();
});

it('spares root unless the exclusions are set, and names the file and the cure', () => {
  expect(warningWith({ [MAIN]: YES }, 'root')).toBeUndefined();
  expect(warningWith({ [MAIN]: `${YES}KillExcludeUsers=\n` }, 'root')).toMatch(
    /KillUserProcesses=yes in \/etc\/systemd\/logind.conf.*systemd-run --user --scope qtm$/,
  );
});
