import type { RequestDraft } from '../requests.ts';
import { COPILOT_LAUNCH } from '../resume/launch/copilot.ts';
import { COPILOT_TURNS, isOfSubagent, transcriptPath } from '../turns/copilot.ts';
import type { AgentDescriptor, HookMeaning, Payload, ToolInventory } from './descriptor.ts';
import { named } from './grouped-hooks.ts';
import { objectIn, textIn, toolRequest } from './payloads.ts';
import { boxShowsText, type ScreenDialog, withoutLayout } from './screen-dialogs.ts';

const FILE = 'hooks/qtm.json';

/** A call's key is the message of the notification that comes with its dialog. */
function keyOf(tool: unknown, value: unknown): string {
  const input = objectIn(value);
  if (tool === 'bash') return `Run command: ${input.command}`;
  if (tool === 'edit' || tool === 'create') return `Edit file: ${input.file_path ?? input.path}`;
  return tool === 'view' ? `Path permission needed: ${input.path}` : String(tool);
}

/** Enter takes the selected choice, and some dialogs open on one that allows for the whole session. */
function shows({ rows, firstChoice, isFirstChoiceSelected }: ScreenDialog, { tool, summary }: RequestDraft): boolean {
  const asks = (question: string): boolean =>
    withoutLayout(rows).endsWith(withoutLayout(`Do you want to ${question}?`));
  if (firstChoice !== 'Yes' || !isFirstChoiceSelected) return false;
  if (tool === 'bash') return asks('run this command') && boxShowsText(rows, summary);
  return asks(`edit ${summary}`) || asks(`create ${summary}`);
}

/** Every failed call of the model is `recoverable`, even the last. No hook fires when Copilot gives up, but its transcript says so. */
function errorMeaning(payload: Payload, environment: Record<string, string>): HookMeaning {
  const message = textIn(objectIn(payload.error).message);
  if (payload.recoverable !== true) return { reading: { state: 'error', message } };
  return {
    reading: { state: 'working' },
    transcript: {
      path: transcriptPath(payload, environment),
      read(entries) {
        const last = entries?.findLast(
          ({ type, agentId }) => !agentId && (type === 'session.error' || type === 'assistant.turn_start'),
        );
        if (last?.type !== 'session.error') return undefined;
        return { state: 'error', message: textIn(objectIn(last.data).message) ?? message };
      },
    },
  };
}

function meaningOf(
  event: string,
  payload: Payload,
  tools: ToolInventory,
  environment: Record<string, string>,
): HookMeaning {
  switch (event) {
    case 'userPromptSubmitted':
      return { reading: { state: 'working' } };
    case 'permissionRequest': {
      const request = toolRequest('type', tools, payload.toolName, payload.toolInput, payload.cwd);
      return { request: request && { ...request, key: keyOf(payload.toolName, payload.toolInput) } };
    }
    case 'notification':
      if (payload.notification_type === 'permission_prompt')
        return { reading: { state: 'waiting', kind: 'permission' }, opens: { key: textIn(payload.message) ?? '' } };
      if (payload.notification_type === 'elicitation_dialog')
        return { reading: { state: 'waiting', kind: 'question' }, opens: { key: 'ask_user' } };
      return {};
    case 'postToolUse':
      return { reading: { state: 'working' }, settles: { key: keyOf(payload.toolName, payload.toolArgs) } };
    case 'agentStop':
      // A subagent's end is not the end of the turn.
      return isOfSubagent(payload) ? {} : { reading: { state: 'done' }, settles: 'all' };
    case 'errorOccurred':
      return errorMeaning(payload, environment);
    case 'sessionEnd':
      return { reading: null };
    default:
      return {};
  }
}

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
      turns: named('userPromptSubmitted agentStop sessionEnd'),
    },
    turns: COPILOT_TURNS,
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
    keys: { allow: 'Enter', deny: 'Escape', readyAfterMs: 1000, awaitsOpening: true, shows },
    read: (event, payload, tools, environment) => ({
      sessionId: textIn(payload.sessionId),
      ...meaningOf(event, payload, tools, environment),
    }),
  },
};
