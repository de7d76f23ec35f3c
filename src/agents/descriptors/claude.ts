import type { Answer } from '../requests.ts';
import { CLAUDE_LAUNCH } from '../resume/launch/claude.ts';
import { CLAUDE_TURNS } from '../turns/claude.ts';
import type { AgentDescriptor, Payload } from './descriptor.ts';
import { groupedPatches, named, readCommonEvent } from './grouped-hooks.ts';
import { objectIn, toolRequest } from './payloads.ts';

function permissionReply(answer: Answer, updatedInput?: Payload): unknown {
  const decision =
    answer.kind === 'deny'
      ? { behavior: 'deny', message: answer.reason ?? 'The user denied this.' }
      : { behavior: 'allow', updatedInput };
  return { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } };
}

export const CLAUDE: AgentDescriptor = {
  id: 'claude',
  name: 'Claude Code',
  support: { level: 'verified', version: '2.1.358' },
  commands: ['claude'],
  app: 'claude-code',
  packages: ['@anthropic-ai/claude-code'],
  restoresInterruptedPrompt: true,
  builtIn: ['status'],
  settings: { home: '.claude', overrides: [['CLAUDE_CONFIG_DIR', '']] },
  resume: ['--resume', '{id}'],
  skillFile: 'skills/qtm/SKILL.md',
  minimumVersion: '1.0.0',
  launch: CLAUDE_LAUNCH,
  tools: {
    summaries: {
      Bash: ['command'],
      Edit: ['file_path', 'old_string', 'new_string'],
      Write: ['file_path', 'content'],
      Read: ['file_path'],
      NotebookEdit: ['notebook_path'],
      WebFetch: ['url'],
      WebSearch: ['query'],
      ExitPlanMode: ['plan'],
    },
    questions: ['AskUserQuestion'],
  },
  hooks: {
    events: {
      status: named('SessionStart UserPromptSubmit PermissionRequest PostToolUse Stop StopFailure SessionEnd'),
      resume: named('SessionStart UserPromptSubmit'),
      approvals: [{ name: 'PermissionRequest', waits: true }, ...named('PostToolUse')],
      turns: named('SessionStart UserPromptSubmit Stop'),
    },
    turns: CLAUDE_TURNS,
    patches: groupedPatches('settings.json'),
    foreignVariables: ['DEVIN_PROJECT_DIR', 'CURSOR_VERSION'],
    read(event, payload, tools) {
      // A background subagent's dialog appears only once the hook has left.
      const method = payload.agent_id === undefined ? 'race' : 'hold';
      return {
        ...readCommonEvent(event, payload, tools),
        request:
          event === 'PermissionRequest'
            ? toolRequest(method, tools, payload.tool_name, payload.tool_input, payload.cwd)
            : undefined,
      };
    },
    reply(_, payload, answer) {
      if (answer.kind !== 'answers') return permissionReply(answer);
      const answers = Object.fromEntries(answer.questions.map(({ text }, at) => [text, answer.answers[at].join(', ')]));
      return permissionReply(answer, { ...objectIn(payload.tool_input), answers });
    },
  },
};
