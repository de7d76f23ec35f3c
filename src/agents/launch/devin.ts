import type { LaunchRules } from './rules.ts';

export const DEVIN_LAUNCH: LaunchRules = { kept: [] };
