import type { LaunchRules } from './rules.ts';

export const PI_LAUNCH: LaunchRules = {
  kept: ['--model VALUE', '--provider VALUE', '--thinking VALUE', '--tools VALUE', '--session-dir VALUE'],
};
