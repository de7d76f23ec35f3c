/** OpenCode has plugins rather than hooks. qtm's passes events to the hook command, and passes its answers back. */

import type { RequestDraft } from '../requests.ts';
import { OPENCODE_LAUNCH } from '../resume/launch/opencode.ts';
import type { Reading } from '../status/state.ts';
import { OPENCODE_1_PLUGIN, OPENCODE_2_PLUGIN, PLUGIN_TURN_EVENTS, PLUGIN_TURNS } from '../turns/plugins.ts';
import type { AgentDescriptor, HookCommand, Hooks, Payload } from './descriptor.ts';
import { named } from './grouped-hooks.ts';
import { listIn, objectIn, questionsIn, textIn } from './payloads.ts';
import { relaySource } from './relay.ts';

const PLUGIN_1 = `
export const Qtm = async ({ client, directory }) => {
  const subagents = new Set();
  return {
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info?.parentID) subagents.add(properties.info.id);
      relay(type, { ...properties, cwd: directory, isSubagent: subagents.has(properties?.sessionID) }, ({ decision, message, answer }) => {
        // The client that plugins get has no method for a reason or for a question, but the server has routes.
        const post = (route, body) => client._client.post({
          url: route.replace("ID", properties.id), body, headers: { "Content-Type": "application/json" },
        });
        if (type === "question.asked")
          return answer ? post("/question/ID/reply", { answers: answer }) : post("/question/ID/reject");
        if (message && client._client) return post("/permission/ID/reply", { reply: decision, message });
        return client.postSessionIdPermissionsPermissionId({
          path: { id: properties.sessionID, permissionID: properties.id },
          body: { response: decision },
        });
      });
    },
  };
};
`;

const plugin2 = (id: string): string => `
export default {
  id: ${JSON.stringify(id)},
  setup(ctx) {
    // A permission names only parts of a command, so the whole is taken from the call that it belongs to.
    const inputs = new Map();
    return ctx.data.listen(({ details: { type, data } }) => {
      if (type === "session.tool.called") {
        inputs.set(data.id, data.input);
        if (inputs.size > 64) inputs.delete(inputs.keys().next().value);
      }
      // Every client hears every session.
      const sessionID = (data?.form ?? data)?.sessionID;
      if (!sessionID || sessionID !== ctx.ui.router.current().sessionID) return;
      const input = inputs.get(data.source?.id);
      relay(type, { ...data, sessionID, input, cwd: process.cwd() }, ({ decision, message, answer }) => {
        if (!data.form) return ctx.client.permission.reply({ sessionID, requestID: data.id, decision, message });
        const form = { sessionID, formID: data.form.id };
        return answer ? ctx.client.session.form.reply({ ...form, answer }) : ctx.client.session.form.cancel(form);
      });
    });
  },
};
`;

/** OpenCode 2 says `idle` straight after a failure. The hook blocks it for a moment, so that qtm hears of the failure first. */
function failurePlugin({ argv }: HookCommand): string {
  return `// Installed by qtm. To remove it: qtm integrations uninstall
import { spawnSync } from "node:child_process";

const [PROGRAM, ...ARGUMENTS] = ${JSON.stringify(argv)};

export default {
  id: "qtm-status",
  setup(ctx) {
    let hasFailed = false;
    return ctx.data.listen(({ details: { type, data } }) => {
      const isFailure = type === "session.execution.failed";
      if (!process.env.QTM || !(isFailure || (hasFailed && type === "session.execution.started"))) return;
      // Every client hears every session.
      if (data.sessionID !== ctx.ui.router.current().sessionID) return;
      hasFailed = isFailure;
      spawnSync(PROGRAM, [...ARGUMENTS, type], { input: JSON.stringify(data), timeout: 3000 });
    });
  },
};
`;
}

function requestIn(event: string, payload: Payload): RequestDraft | undefined {
  const common = { method: 'race', directory: textIn(payload.cwd) } as const;
  if (event === 'form.created' || event === 'question.asked') {
    const form = objectIn(payload.form ?? payload);
    // Other forms have numbers, switches and options whose value is not their label.
    if (event === 'form.created' && objectIn(form.metadata).kind !== 'question') return undefined;
    const questions = questionsIn(form.fields ?? form.questions);
    return (
      questions && {
        ...common,
        tool: 'question',
        summary: questions[0].text,
        details: [],
        questions,
        key: String(form.id),
      }
    );
  }
  if (event !== 'permission.asked') return undefined;
  const tool = textIn(payload.permission) ?? textIn(payload.action) ?? 'tool';
  const { command, ...metadata } = { ...objectIn(payload.input), ...objectIn(payload.metadata) } as Payload;
  const patterns = listIn(payload.patterns ?? payload.resources).join('\n');
  const isShell = tool === 'bash' || tool === 'shell';
  // A command's patterns leave out `cd` and how its parts are joined, so they are not enough to allow it by.
  if (isShell && !textIn(command)) return undefined;
  const details = isShell ? metadata : { command, ...metadata };
  return {
    ...common,
    tool,
    summary: isShell ? String(command) : patterns,
    details: Object.entries(details)
      .filter(([, value]) => value !== undefined)
      .map(([label, value]) => [label, textIn(value) ?? JSON.stringify(value)]),
    key: String(payload.id),
  };
}

function readingOf(event: string, payload: Payload): Reading | undefined {
  const error = objectIn(payload.error);
  if (event === 'permission.asked' || event === 'question.asked')
    return { state: 'waiting', kind: event === 'question.asked' ? 'question' : 'permission' };
  if (/\.(replied|rejected)$/.test(event)) return { state: 'working' };
  if (payload.isSubagent) return undefined;
  if (event === 'session.execution.started') return { state: 'working' };
  if (event === 'session.execution.failed') return { state: 'error', message: textIn(error.message) };
  if (event === 'session.status') return { state: objectIn(payload.status).type === 'idle' ? 'done' : 'working' };
  if (event !== 'session.error') return undefined;
  return error.name === 'MessageAbortedError'
    ? { state: 'idle' }
    : { state: 'error', message: textIn(objectIn(error.data).message) };
}

const DIALECT: Pick<Hooks, 'read' | 'reply' | 'reportsAnswers' | 'turns'> = {
  turns: PLUGIN_TURNS,
  reportsAnswers: true,
  read: (event, payload) => ({
    sessionId: payload.isSubagent ? undefined : textIn(payload.sessionID),
    reading: readingOf(event, payload),
    request: requestIn(event, payload),
    opens: event.endsWith('.asked') ? { key: String(payload.id) } : undefined,
    // A refusal without a reason stops the turn, which OpenCode 1 then ends like a finished one.
    insteadOfDone: payload.reply === 'reject' || event === 'question.rejected' ? { state: 'idle' } : undefined,
    settles: /\.(replied|rejected|cancelled)$/.test(event)
      ? { key: String(payload.requestID ?? payload.id) }
      : undefined,
  }),
  reply(event, _, answer) {
    if (answer.kind !== 'answers')
      return answer.kind === 'allow' ? { decision: 'once' } : { decision: 'reject', message: answer.reason };
    const { questions, answers } = answer;
    if (event === 'question.asked') return { answer: answers };
    return {
      answer: Object.fromEntries(
        questions.map(({ key, allowsSeveral }, at) => [key, allowsSeveral ? answers[at] : answers[at][0]]),
      ),
    };
  },
};

const COMMON = {
  commands: ['opencode'],
  settings: {
    home: '.config/opencode',
    overrides: [
      ['OPENCODE_CONFIG_DIR', ''],
      ['XDG_CONFIG_HOME', 'opencode'],
    ],
  },
  resume: ['--session', '{id}'],
  minimumVersion: '1.0.0',
  launch: OPENCODE_LAUNCH,
} satisfies Partial<AgentDescriptor>;

const PERMISSIONS = [{ name: 'permission.asked', waits: true }, ...named('permission.replied')];

export const OPENCODE: AgentDescriptor = {
  ...COMMON,
  id: 'opencode',
  name: 'OpenCode 2',
  support: { level: 'verified', version: '2.2.5' },
  packages: ['@opencode/cli'],
  versions: /^(?![01]\.)/,
  builtIn: ['status'],
  hooks: {
    ...DIALECT,
    events: {
      status: named('session.execution.started session.execution.failed'),
      resume: named('session.execution.started'),
      approvals: [...PERMISSIONS, { name: 'form.created', waits: true }, ...named('form.replied form.cancelled')],
      turns: PLUGIN_TURN_EVENTS,
    },
    patches(layer, events, command) {
      const plugin = layer === 'turns' ? OPENCODE_2_PLUGIN : plugin2(`qtm-${layer}`);
      const content = layer === 'status' ? failurePlugin(command) : relaySource(events, command) + plugin;
      return [{ kind: 'file', file: `plugins/qtm-${layer}/tui.ts`, content }];
    },
  },
};

export const OPENCODE_1: AgentDescriptor = {
  ...COMMON,
  id: 'opencode1',
  name: 'OpenCode 1',
  support: { level: 'verified', version: '1.19.5' },
  packages: ['opencode-ai'],
  versions: /^[01]\./,
  hooks: {
    ...DIALECT,
    events: {
      status: named(
        'session.status session.error permission.asked permission.replied question.asked question.replied question.rejected',
      ),
      resume: named('session.created session.idle'),
      approvals: [
        ...PERMISSIONS,
        { name: 'question.asked', waits: true },
        ...named('question.replied question.rejected'),
      ],
      turns: PLUGIN_TURN_EVENTS,
    },
    patches: (layer, events, command) => [
      {
        kind: 'file',
        file: `plugins/qtm-${layer}.js`,
        content: relaySource(events, command) + (layer === 'turns' ? OPENCODE_1_PLUGIN : PLUGIN_1),
      },
    ],
  },
};
