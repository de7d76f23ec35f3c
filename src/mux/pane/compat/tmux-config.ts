/** The user's tmux config, and the one hint that it can be brought along. */
import { mkdir, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { defaultConfigFile, userStateFolder } from '../../../os/folders.ts';
import { onPath } from '../../../os/path-calls.ts';
import { pathExists } from '../../../os/path-lookups.ts';

/** In the order that tmux reads them. */
export async function tmuxConfigFiles(): Promise<string[]> {
  const candidates = [
    join(homedir(), '.tmux.conf'),
    join(dirname(defaultConfigFile()), '../tmux/tmux.conf'),
    join(homedir(), '.config/tmux/tmux.conf'),
  ];
  const paths = [...new Set(candidates)];
  const exists = await Promise.all(paths.map(pathExists));
  return paths.filter((_, index) => exists[index]);
}

/** True at most once for a user. Never rejects. */
export async function shouldHintAtImport(): Promise<boolean> {
  const marker = join(userStateFolder(), 'import-hint-shown');
  try {
    if ((await pathExists(defaultConfigFile())) || (await tmuxConfigFiles()).length === 0) return false;
    await onPath(marker, async () => {
      await mkdir(userStateFolder(), { recursive: true, mode: 0o700 });
      await writeFile(marker, '', { flag: 'wx', mode: 0o600 });
    });
    return true;
  } catch {
    return false;
  }
}
