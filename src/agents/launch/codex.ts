import type { LaunchRules } from './rules.ts';

export const CODEX_LAUNCH: LaunchRules = {
  kept: [
    '--model -m VALUE',
    '--profile -p VALUE',
    '--add-dir VALUE',
    '--sandbox -s VALUE',
    '--ask-for-approval -a VALUE',
    '--no-alt-screen',
    '--no-daemon',
    '--full-auto',
    '--dangerously-bypass-approvals-and-sandbox --yolo',
  ],
  bypass: /^--(dangerously|full-auto|sandbox danger|ask-for-approval never)/,
};
