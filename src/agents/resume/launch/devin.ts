import type { LaunchRules } from './rules.ts';

export const DEVIN_LAUNCH: LaunchRules = {
  flags: { dropped: ['--resume OPTIONAL', '--print -p'], granting: ['--permission-mode VALUE'] },
  variables: { own: ['DEVIN_*'], dropped: ['DEVIN_PROJECT_DIR'] },
};
