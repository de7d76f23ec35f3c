import type { LaunchRules } from './rules.ts';

export const OPENCODE_LAUNCH: LaunchRules = {
  kept: ['--model -m VALUE', '--agent VALUE', '--auto --yolo --dangerously-skip-permissions'],
  bypass: /^--auto/,
};
