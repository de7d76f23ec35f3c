import type { LaunchRules } from './rules.ts';

export const CURSOR_LAUNCH: LaunchRules = { kept: ['--model VALUE', '--force -f --yolo'], bypass: /^--force/ };
