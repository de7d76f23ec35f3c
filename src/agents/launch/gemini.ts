import type { LaunchRules } from './rules.ts';

export const GEMINI_LAUNCH: LaunchRules = {
  kept: ['--model -m VALUE', '--include-directories VALUE', '--sandbox -s', '--approval-mode VALUE', '--yolo -y'],
  bypass: /^--(yolo|approval-mode (?!(default|plan)$))/,
};
