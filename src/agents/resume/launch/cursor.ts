import type { LaunchRules } from './rules.ts';

export const CURSOR_LAUNCH: LaunchRules = {
  flags: {
    kept: ['--model VALUE'],
    dropped: ['--resume OPTIONAL'],
    granting: ['--force -f --yolo'],
    secret: ['--api-key VALUE'],
  },
  variables: { own: ['CURSOR_*'], configuring: ['CURSOR_CONFIG_DIR'], secret: ['CURSOR_API_KEY'] },
};
