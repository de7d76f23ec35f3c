import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { spawnProgram } from '../../src/os/children.ts';
import { NO_IMAGE, readImageWithProgram } from '../../src/os/clipboard-images.ts';

/** Each script stands in for a program, and nothing else is on the PATH. */
function read(environment: Record<string, string>, scripts: Record<string, string>): Promise<string> {
  const PATH = mkdtempSync(join(tmpdir(), 'qtm-'));
  onTestFinished(() => rmSync(PATH, { recursive: true }));
  for (const [name, script] of Object.entries(scripts))
    writeFileSync(join(PATH, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return readImageWithProgram({ ...environment, PATH }, spawnProgram).then(String, (error) => error.message);
}

const MAC = { TERM_PROGRAM: 'Apple_Terminal' };
const WAYLAND = { WAYLAND_DISPLAY: 'wayland-0' };
const X = { DISPLAY: ':0' };
const XCLIP = 'case "$*" in *TARGETS) printf "TARGETS\\nimage/png\\n";; *image/png) printf picture;; esac';
const WL_PASTE = 'case "$*" in --list-types) echo image/jpeg;; *"--type image/jpeg") printf picture;; esac';

describe("reading an image with the system's program", () => {
  it.each([
    ['osascript', MAC, 'echo "«data PNGf70696374757265»"'],
    ['powershell.exe', { WSL_DISTRO_NAME: 'Debian' }, 'printf cGljdHVyZQ=='],
    ['wl-paste', WAYLAND, WL_PASTE],
    ['xclip', X, XCLIP],
  ])('takes it from %s', async (name, environment, script) => {
    expect(await read(environment, { [name]: script })).toBe('picture');
  });

  it.each([
    ['osascript', MAC, 'echo "execution error: Cannot make some data into the expected type. (-1700)" >&2; exit 1'],
    ['powershell.exe', { WSL_DISTRO_NAME: 'Debian' }, ''],
    ['wl-paste', WAYLAND, 'echo "Nothing is copied" >&2; exit 1'],
    ['xclip', X, 'echo UTF8_STRING'],
  ])('says that %s found no image', async (name, environment, script) => {
    expect(await read(environment, { [name]: script })).toBe(NO_IMAGE);
  });

  it('goes on to the next program after a failure, and names the failure if none works', async () => {
    const broken = { 'wl-paste': 'echo "Failed to connect" >&2; exit 1' };
    expect(await read({ ...WAYLAND, ...X }, { ...broken, xclip: XCLIP })).toBe('picture');
    expect(await read({ ...WAYLAND, ...X }, broken)).toBe('wl-paste failed: Failed to connect');
    expect(await read({ ...WAYLAND, ...X }, {})).toMatch(/no OSC 5522, and there is no .*wl-paste or xclip$/);
  });

  it('over ssh, reads only a forwarded display', async () => {
    const [ssh, scripts] = [
      { SSH_TTY: '/dev/pts/1', ...WAYLAND },
      { xclip: XCLIP, 'wl-paste': WL_PASTE },
    ];
    expect(await read({ ...ssh, ...X }, scripts)).toBe(
      'the terminal has no OSC 5522, and your desktop is out of reach',
    );
    expect(await read({ ...ssh, DISPLAY: 'localhost:10.0' }, scripts)).toBe('picture');
  });

  it('ends a program that never stops printing', async () => {
    expect(await read(X, { xclip: 'exec /bin/cat /dev/zero' })).toBe('the image is over 64 MB');
  });
});
