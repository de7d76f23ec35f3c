import { DEVIN_LAUNCH } from '../resume/launch/devin.ts';
import type { AgentDescriptor } from './descriptor.ts';
import { groupedPatches, named, readCommonEvent } from './grouped-hooks.ts';
import { answersAsProse, toolRequest } from './payloads.ts';

export const DEVIN: AgentDescriptor = {
  id: 'devin',
  name: 'Devin',
  support: { level: 'documented' },
  commands: ['devin'],
  settings: { home: '.config/devin', overrides: [['XDG_CONFIG_HOME', 'devin']] },
  resume: ['--resume', '{id}'],
  launch: DEVIN_LAUNCH,
  tools: {
    summaries: { exec: ['command'], edit: ['file_path'], write: ['file_path'] },
    questions: ['ask_user_question'],
  },
  hooks: {
    events: {
      status: named('SessionStart UserPromptSubmit PermissionRequest PostToolUse Stop SessionEnd'),
      resume: named('SessionStart'),
      approvals: [
        { name: 'PermissionRequest', waits: true },
        { name: 'PreToolUse', matcher: 'ask_user_question', waits: true },
      ],
    },
    patches: groupedPatches('config.json'),
    unattendedFlags: ['-p', '--print'],
    read(event, payload, tools) {
      const asks =
        event === 'PermissionRequest' ||
        (event === 'PreToolUse' && tools.questions?.includes(String(payload.tool_name)));
      return {
        ...readCommonEvent(event, payload, tools),
        request: asks ? toolRequest('hold', tools, payload.tool_name, payload.tool_input, payload.cwd) : undefined,
      };
    },
    reply(event, _, answer) {
      if (answer.kind === 'allow') return { decision: 'approve' };
      if (answer.kind === 'answers' || event === 'PreToolUse')
        return { decision: 'block', reason: answersAsProse(answer) };
      return { decision: 'block', reason: answer.reason ?? 'The user denied this.' };
    },
  },
};
