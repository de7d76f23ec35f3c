/** The layout of hooks that Claude Code, Codex, Gemini and Devin share, and the events that three of them share. */
import type { Reading } from '../status/state.ts';
import type { HookEvent, HookMeaning, Hooks, Payload, ToolInventory } from './descriptor.ts';
import { callKey, textIn } from './payloads.ts';

const BRIEF_SECONDS = 3;
/** As long as the agent's own dialog might stay open. */
const WAITING_SECONDS = 86_400;

export function named(names: string): HookEvent[] {
  return names.split(' ').map((name) => ({ name }));
}

/** `unitsPerSecond` is for an agent whose timeouts are not in seconds. */
export function groupedPatches(file: string, unitsPerSecond = 1): Hooks['patches'] {
  return (_, events, command) =>
    events.map(({ name, matcher, waits }) => ({
      kind: 'item',
      file,
      path: ['hooks', name],
      mark: command.shell(name),
      value: {
        matcher,
        hooks: [
          {
            type: 'command',
            command: command.shell(name),
            timeout: (waits ? WAITING_SECONDS : BRIEF_SECONDS) * unitsPerSecond,
          },
        ],
      },
    }));
}

export function readCommonEvent(event: string, payload: Payload, tools: ToolInventory): HookMeaning {
  const message = textIn(payload.last_assistant_message);
  const isQuestion = tools.questions?.includes(String(payload.tool_name));
  const readings: Record<string, Reading | null | undefined> = {
    SessionStart: payload.source === 'compact' ? undefined : { state: 'idle' },
    UserPromptSubmit: { state: 'working' },
    PermissionRequest: { state: 'waiting', kind: isQuestion ? 'question' : 'permission' },
    PostToolUse: { state: 'working' },
    PostToolUseFailure: { state: 'working' },
    Stop: { state: 'done', message },
    StopFailure: { state: 'error', message },
    Interrupt: { state: 'idle' },
    SessionEnd: null,
  };
  const isOfCall = event.startsWith('PostToolUse');
  return {
    sessionId: textIn(payload.session_id),
    reading: readings[event],
    opens: event === 'PermissionRequest' ? { key: callKey(tools, payload.tool_name, payload.tool_input) } : undefined,
    settles: isOfCall
      ? { key: callKey(tools, payload.tool_name, payload.tool_input) }
      : ['Stop', 'Interrupt'].includes(event)
        ? 'all'
        : undefined,
  };
}
