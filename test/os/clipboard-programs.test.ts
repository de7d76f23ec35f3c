import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { spawnProgram } from '../../src/os/children.ts';
import { clipboardProgramsFor, copyWithProgram } from '../../src/os/clipboard-programs.ts';
import { guessCapabilities } from '../../src/ui/render/outer/capabilities.ts';
import { clipboardSupportOf } from '../../src/ui/render/outer/clipboard.ts';

const RECORDS = 'echo "$*" > "$PATH/arguments"; /bin/cat > "$PATH/copied"';
const TEXT = '-n $(id) `id` "é漢"\n\n';
const onLinux = test.runIf(process.platform === 'linux');

async function copyWith(programs: Record<string, string>, environment: Record<string, string>) {
  const PATH = mkdtempSync(join(tmpdir(), 'qtm-clipboard-'));
  onTestFinished(() => rmSync(PATH, { recursive: true }));
  for (const [name, body] of Object.entries(programs))
    writeFileSync(join(PATH, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  const result = await copyWithProgram(Buffer.from(TEXT), 'clipboard', { ...environment, PATH }, spawnProgram);
  return {
    result,
    read: (name: string, encoding: BufferEncoding = 'utf8') => readFileSync(join(PATH, name), encoding),
  };
}

onLinux.each([
  [{}, []],
  [{ WAYLAND_DISPLAY: 'wayland-0', DISPLAY: ':0' }, ['wl-copy', 'xclip', 'xsel']],
  [{ WSL_DISTRO_NAME: 'Debian' }, ['clip.exe']],
  [{ SSH_TTY: '/dev/pts/1', TERM_PROGRAM: 'Apple_Terminal', WAYLAND_DISPLAY: 'wayland-0', DISPLAY: ':0' }, []],
  [{ SSH_TTY: '/dev/pts/1', DISPLAY: 'localhost:10.0' }, ['xclip', 'xsel']],
])('with %j, the programs that reach the user are %j', (environment, names) => {
  expect(clipboardProgramsFor(environment).map(({ name }) => name)).toEqual(names);
});

test('the text goes unchanged to the first program that works', async () => {
  const { result, read } = await copyWith(
    { 'wl-copy': 'exit 1', xsel: RECORDS },
    { WAYLAND_DISPLAY: 'w', DISPLAY: ':9' },
  );
  expect([result, read('copied'), read('arguments')]).toEqual([{ isCopied: true }, TEXT, '--clipboard --input\n']);
});

test('clip.exe gets UTF-16', async () => {
  const { read } = await copyWith({ 'clip.exe': RECORDS }, { WSL_DISTRO_NAME: 'Debian' });
  expect(read('copied', 'utf16le')).toBe(TEXT);
});

onLinux('a failure names the program that failed, or those that are missing', async () => {
  expect((await copyWith({ xsel: 'exit 3' }, { DISPLAY: ':9' })).result).toMatchObject({ reason: 'xsel returned 3' });
  expect((await copyWith({}, { DISPLAY: ':9' })).result).toMatchObject({ reason: 'found no xclip or xsel' });
});

test.each([
  [{ TERM_PROGRAM: 'Apple_Terminal' }, {}, 'missing'],
  [{ VTE_VERSION: '7600' }, {}, 'missing'],
  [{ TERM: 'linux' }, {}, 'missing'],
  [{ VTE_VERSION: '7600' }, { version: 'kitty(0.40.0)' }, 'present'],
  [{ TERM_PROGRAM: 'iTerm.app' }, {}, 'unknown'],
  [{ TERM_PROGRAM: 'iTerm.app' }, { writesClipboard: true }, 'present'],
])('in %j, having answered %j, OSC 52 is %s', (environment, answered, support) => {
  expect(clipboardSupportOf({ ...guessCapabilities(environment), ...answered }, environment)).toBe(support);
});
