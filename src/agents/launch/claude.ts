import type { LaunchRules } from './rules.ts';

export const CLAUDE_LAUNCH: LaunchRules = {
  kept: [
    '--model VALUE',
    '--effort VALUE',
    '--add-dir VALUES',
    '--permission-mode VALUE',
    '--allowedTools --allowed-tools VALUES',
    '--disallowedTools --disallowed-tools VALUES',
    '--dangerously-skip-permissions',
    '--allow-dangerously-skip-permissions',
  ],
  bypass: /^--(\S*dangerously|allowedTools|permission-mode (?!(default|manual|plan)$))/,
};
