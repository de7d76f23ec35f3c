import { COPILOT_LAUNCH } from '../launch/copilot.ts';
import type { Reading } from '../state.ts';
import type { AgentDescriptor } from './descriptor.ts';
import { named } from './grouped-hooks.ts';
import { callKey, objectIn, textIn, toolRequest } from './payloads.ts';

const FILE = 'hooks/qtm.json';

export const COPILOT: AgentDescriptor = {
  id: 'copilot',
  name: 'Copilot CLI',
  support: { level: 'verified', version: '1.0.102' },
  commands: ['copilot'],
  packages: ['@github/copilot'],
  settings: { home: '.copilot', overrides: [['COPILOT_HOME', '']] },
  resume: ['--resume', '{id}'],
  minimumVersion: '1.0.0',
  launch: COPILOT_LAUNCH,
  tools: { summaries: { bash: ['command'], edit: ['file_path', 'diff'] } },
  hooks: {
    events: {
      status: named('userPromptSubmitted notification postToolUse agentStop errorOccurred sessionEnd'),
      resume: named('sessionStart'),
      approvals: named('permissionRequest notification postToolUse agentStop'),
    },
    patches: (_, events, command) => [
      { kind: 'value', file: FILE, path: ['version'], value: 1 },
      ...events.map(({ name }) => ({
        kind: 'item' as const,
        file: FILE,
        path: ['hooks', name],
        mark: command.shell(name),
        value: { type: 'command', bash: command.shell(name) },
      })),
    ],
    keys: { allow: 'Enter', deny: 'Escape', readyAfterMs: 1000 },
    read(event, payload, tools) {
      const waits: Record<string, Reading | undefined> = {
        permission_prompt: { state: 'waiting', kind: 'permission' },
        elicitation_dialog: { state: 'waiting', kind: 'question' },
      };
      const readings: Record<string, Reading | null | undefined> = {
        userPromptSubmitted: { state: 'working' },
        notification: Object.hasOwn(waits, String(payload.notification_type))
          ? waits[String(payload.notification_type)]
          : undefined,
        postToolUse: { state: 'working' },
        agentStop: { state: 'done' },
        errorOccurred: { state: 'error', message: textIn(objectIn(payload.error).message) },
        sessionEnd: null,
      };
      return {
        sessionId: textIn(payload.sessionId),
        reading: readings[event],
        request:
          event === 'permissionRequest'
            ? toolRequest('type', tools, payload.toolName, payload.toolInput, payload.cwd)
            : undefined,
        settles:
          event === 'postToolUse'
            ? { key: callKey(tools, payload.toolName, payload.toolArgs) }
            : event === 'agentStop'
              ? 'all'
              : undefined,
      };
    },
  },
};
