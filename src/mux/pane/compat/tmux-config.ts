/** The user's tmux config, and the one hint that it can be brought along. */
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { defaultConfigFile, userStateFolder } from '../../../os/folders.ts';

/** In the order that tmux reads them. */
export function tmuxConfigFiles(): string[] {
  const candidates = [
    join(homedir(), '.tmux.conf'),
    join(dirname(defaultConfigFile()), '../tmux/tmux.conf'),
    join(homedir(), '.config/tmux/tmux.conf'),
  ];
  return [...new Set(candidates)].filter((path) => existsSync(path));
}

/** True at most once for a user. */
export function shouldHintAtImport(): boolean {
  if (existsSync(defaultConfigFile()) || tmuxConfigFiles().length === 0) return false;
  try {
    mkdirSync(userStateFolder(), { recursive: true, mode: 0o700 });
    writeFileSync(join(userStateFolder(), 'import-hint-shown'), '', { flag: 'wx', mode: 0o600 });
    return true;
  } catch {
    return false;
  }
}
