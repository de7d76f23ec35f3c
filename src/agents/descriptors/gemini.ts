import { GEMINI_LAUNCH } from '../launch/gemini.ts';
import type { Reading } from '../state.ts';
import type { AgentDescriptor } from './descriptor.ts';
import { groupedPatches, named } from './grouped-hooks.ts';
import { objectIn, textIn, toolRequest } from './payloads.ts';

export const GEMINI: AgentDescriptor = {
  id: 'gemini',
  name: 'Gemini CLI',
  support: { level: 'verified', version: '0.72.0' },
  commands: ['gemini'],
  packages: ['@google/gemini-cli'],
  unreportedDialogs: { pastePlaceholder: '[Pasted Text' },
  builtIn: ['status'],
  titles: [
    [/^✋ {2}Action Required/, { state: 'waiting' }],
    [/^✦ {2}\S/, { state: 'working' }],
    [/^◇ {2}Ready/, { state: 'idle' }],
  ],
  settings: { home: '.gemini', overrides: [['GEMINI_CLI_HOME', '.gemini']] },
  resume: ['--resume', '{id}'],
  minimumVersion: '0.20.0',
  launch: GEMINI_LAUNCH,
  // Its notification names the kind of dialog rather than the tool.
  tools: {
    summaries: { exec: ['command'], edit: ['filePath', 'fileDiff'], mcp: ['toolName'], info: ['prompt'] },
    questions: ['ask_user'],
  },
  hooks: {
    events: {
      status: named('BeforeAgent Notification AfterAgent'),
      resume: named('SessionStart BeforeAgent'),
      approvals: named('Notification'),
    },
    patches: groupedPatches('settings.json', 1000),
    keys: { allow: '1', deny: 'Escape', readyAfterMs: 1000 },
    read(event, payload, tools) {
      const { type, title: _, rootCommand: __, ...input } = objectIn(payload.details);
      const isDialog = event === 'Notification' && payload.notification_type === 'ToolPermission';
      const isQuestion = tools.questions?.includes(String(type));
      const readings: Record<string, Reading | undefined> = {
        BeforeAgent: { state: 'working' },
        Notification: isDialog ? { state: 'waiting', kind: isQuestion ? 'question' : 'permission' } : undefined,
        AfterAgent: { state: 'done', message: textIn(payload.prompt_response) },
      };
      // In any other dialog, the first choice may mean more than "allow once".
      const isApproval = isDialog && Object.hasOwn(tools.summaries ?? {}, String(type));
      return {
        sessionId: textIn(payload.session_id),
        reading: readings[event],
        request: isApproval ? toolRequest('type', tools, type, input, payload.cwd) : undefined,
      };
    },
  },
};
