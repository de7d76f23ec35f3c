import { basename } from 'node:path';
import type { RequestDraft } from '../requests.ts';
import { GEMINI_LAUNCH } from '../resume/launch/gemini.ts';
import type { Reading } from '../status/state.ts';
import { GEMINI_TURNS, lastMessageIn, NO_RESPONSE } from '../turns/gemini.ts';
import type { AgentDescriptor, Payload, TranscriptCheck } from './descriptor.ts';
import { groupedPatches, named } from './grouped-hooks.ts';
import { callKey, objectIn, textIn, toolRequest } from './payloads.ts';
import { boxShowsText, framedRows, type ScreenDialog, withoutLayout } from './screen-dialogs.ts';

function shows(dialog: ScreenDialog, { tool, summary }: RequestDraft): boolean {
  const body = framedRows(dialog);
  const has = (text: string): boolean => withoutLayout(body).includes(withoutLayout(text));
  if (dialog.firstChoice !== 'Allow once') return false;
  if (tool === 'exec') return has('Allow execution') && boxShowsText(body, summary);
  return tool === 'edit' ? has('Apply this change?') && has(basename(summary)) : has(summary);
}

/** A turn that fails at the API ends like any other, and only the transcript has the error. */
function failureCheck(payload: Payload): TranscriptCheck {
  return {
    path: textIn(payload.transcript_path) ?? '',
    read(entries) {
      const last = lastMessageIn(entries);
      if (last?.type === 'error') return { state: 'error', message: textIn(last.content) };
      return !last && payload.prompt_response === NO_RESPONSE
        ? { state: 'unknown', message: 'the turn ended with no reply, and may have failed' }
        : undefined;
    },
  };
}

export const GEMINI: AgentDescriptor = {
  id: 'gemini',
  name: 'Gemini CLI',
  support: { level: 'verified', version: '0.72.0' },
  commands: ['gemini'],
  packages: ['@google/gemini-cli'],
  builtIn: ['status'],
  isIdleBeforeInputBox: true,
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
      turns: named('SessionStart BeforeAgent AfterAgent'),
    },
    turns: GEMINI_TURNS,
    patches: groupedPatches('settings.json', 1000),
    keys: { allow: '1', deny: 'Escape', readyAfterMs: 1000, shows },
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
        opens: isDialog ? { key: callKey(tools, type, input) } : undefined,
        transcript: event === 'AfterAgent' ? failureCheck(payload) : undefined,
        request: isApproval ? toolRequest('type', tools, type, input, payload.cwd) : undefined,
      };
    },
  },
};
