import type { LaunchRules } from './rules.ts';

export const COPILOT_LAUNCH: LaunchRules = {
  kept: [
    '--model VALUE',
    '--add-dir VALUE',
    '--deny-tool VALUES',
    '--allow-tool VALUES',
    '--allow-all --yolo',
    '--allow-all-tools',
    '--allow-all-paths',
    '--allow-all-urls',
  ],
  bypass: /^--allow-/,
};
