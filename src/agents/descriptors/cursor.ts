import { CURSOR_LAUNCH } from '../resume/launch/cursor.ts';
import type { Reading } from '../status/state.ts';
import type { AgentDescriptor } from './descriptor.ts';
import { named } from './grouped-hooks.ts';
import { textIn } from './payloads.ts';

/** No event of Cursor's means that it waits, so it has no approvals. It is also run as `agent`, which is too common a name. */
export const CURSOR: AgentDescriptor = {
  id: 'cursor',
  name: 'Cursor',
  support: { level: 'documented' },
  commands: ['cursor-agent'],
  settings: { home: '.cursor', overrides: [['CURSOR_CONFIG_DIR', '']] },
  resume: ['--resume', '{id}'],
  launch: CURSOR_LAUNCH,
  hooks: {
    events: { status: named('sessionStart beforeSubmitPrompt stop sessionEnd'), resume: named('sessionStart') },
    patches: (_, events, command) => [
      { kind: 'value', file: 'hooks.json', path: ['version'], value: 1 },
      ...events.map(({ name }) => ({
        kind: 'item' as const,
        file: 'hooks.json',
        path: ['hooks', name],
        mark: command.shell(name),
        value: { command: command.shell(name) },
      })),
    ],
    waitsSilently: true,
    read(event, payload) {
      const readings: Record<string, Reading | null | undefined> = {
        sessionStart: { state: 'idle' },
        beforeSubmitPrompt: { state: 'working' },
        stop: { state: payload.status === 'error' ? 'error' : payload.status === 'aborted' ? 'idle' : 'done' },
        sessionEnd: null,
      };
      return { sessionId: textIn(payload.conversation_id), reading: readings[event] };
    },
  },
};
