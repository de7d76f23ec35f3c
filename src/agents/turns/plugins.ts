/**
 * The `turns` layer for agents that load code rather than run hooks. Each plugin gathers a turn from its agent's many
 * events, and makes the same three calls: `session`, `prompt` and `reply`. The agent never waits for one.
 */
import type { HookEvent, TurnReader } from '../descriptors/descriptor.ts';
import { named } from '../descriptors/grouped-hooks.ts';
import { listIn, textIn } from '../descriptors/payloads.ts';
import { contextUse } from './reader.ts';

export const PLUGIN_TURN_EVENTS: HookEvent[] = named('session prompt reply');

export const PLUGIN_TURNS: TurnReader = {
  transcriptPath: (payload) => textIn(payload.transcript),
  read: (event, payload) => ({
    model: textIn(payload.model),
    context: contextUse(listIn(payload.tokens), payload.window),
    prompt: event === 'prompt' ? { text: textIn(payload.text) } : undefined,
    end: event === 'reply' ? { reply: textIn(payload.text) } : undefined,
  }),
};

export const PI_EXTENSION = `
export default function (pi) {
  let typed, reply;
  const tell = (event, ctx, fields) => {
    // Other extensions run their subagents in this process, without a screen.
    if (ctx.mode !== "tui") return;
    const { sessionManager, model } = ctx;
    relay(event, {
      sessionID: sessionManager.getSessionId(), transcript: sessionManager.getSessionFile(), model: model?.id, ...fields,
    });
  };
  pi.on("session_start", (_, ctx) => tell("session", ctx));
  pi.on("model_select", ({ model }, ctx) => tell("session", ctx, { model: model.id }));
  pi.on("input", ({ text, source, streamingBehavior }, ctx) => {
    typed = source === "extension" || streamingBehavior ? undefined : text;
    if (source !== "extension" && streamingBehavior) tell("prompt", ctx, { text });
  });
  pi.on("before_agent_start", (_, ctx) => {
    tell("prompt", ctx, { text: typed });
    typed = undefined;
  });
  pi.on("agent_end", ({ messages }) => {
    const last = messages.findLast(({ role }) => role === "assistant");
    const parts = last && !["error", "aborted"].includes(last.stopReason) ? last.content : [];
    reply = parts.filter(({ type }) => type === "text").map(({ text }) => text).join("\\n\\n");
  });
  pi.on("agent_settled", ({ aborted }, ctx) => {
    const usage = ctx.getContextUsage();
    tell("reply", ctx, { text: aborted ? undefined : reply, tokens: [usage?.tokens], window: usage?.contextWindow });
    reply = undefined;
  });
  // Pi loads its extensions anew for the next session, whose calls must come after these.
  pi.on("session_shutdown", () => queue);
}
`;

const OPENCODE_TOKENS = `
const countsOf = ({ input, output, reasoning, cache } = {}) => [input, output, reasoning, cache?.read, cache?.write];
`;

export const OPENCODE_1_PLUGIN = `${OPENCODE_TOKENS}
export const Qtm = async ({ client }) => {
  // The session that was prompted last, the model's latest message there, and that message's texts by their ids.
  let sessionID, message, texts = new Map();
  let steps = Promise.resolve();
  const inOrder = (work) => void (steps = steps.then(work).catch(() => {}));
  relay("session", {});
  return {
    "chat.message": async ({ sessionID: id, model }, { parts }) => inOrder(async () => {
      if ((await client.session.get({ path: { id } })).data.parentID) return;
      const text = parts.filter((part) => part.type === "text" && !part.synthetic).map((part) => part.text).join("\\n");
      if (!text && sessionID && id !== sessionID) return;
      sessionID = id;
      message = undefined;
      relay("prompt", { sessionID, text, model: model?.modelID });
    }),
    event: async ({ event: { type, properties } }) => inOrder(() => {
      if (!sessionID || properties.sessionID !== sessionID) return;
      const { info, part } = properties;
      if (type === "message.updated" && info.role === "assistant" && !info.summary) {
        if (info.id !== message?.id) texts = new Map();
        message = info;
      } else if (type === "message.part.updated" && part.type === "text" && part.messageID === message?.id) {
        texts.set(part.id, part.text);
      } else if (type === "session.idle") {
        const isFinal = message?.finish && message.finish !== "tool-calls" && !message.error;
        const text = isFinal ? [...texts.values()].join("\\n\\n") : undefined;
        relay("reply", { sessionID, text, model: message?.modelID, tokens: countsOf(message?.tokens) });
        message = undefined;
      }
    }),
  };
};
`;

export const OPENCODE_2_PLUGIN = `${OPENCODE_TOKENS}
export default {
  id: "qtm-turns",
  setup(ctx) {
    const subagents = new Set();
    // The session that was prompted last on this screen, and the model's latest step there.
    let sessionID, step = { texts: [] };
    relay("session", {});
    return ctx.data.listen(({ details: { type, data } }) => {
      if (type === "session.created" && data.parentID) subagents.add(data.sessionID);
      if (!data?.sessionID || subagents.has(data.sessionID)) return;
      // Every client hears every session.
      if (type === "session.inbox.enqueued" && data.sessionID === ctx.ui.router.current().sessionID) {
        if (data.item.type !== "user") return;
        sessionID = data.sessionID;
        relay("prompt", { sessionID, text: data.item.payload.text });
      }
      if (data.sessionID !== sessionID) return;
      if (type === "session.step.started") step = { texts: [], model: data.model?.id };
      else if (type === "session.text.ended") step.texts.push(data.text);
      else if (type === "session.step.ended") step.tokens = countsOf(data.tokens);
      else if (/^session\\.execution\\.(succeeded|failed|interrupted)$/.test(type)) {
        const text = type.endsWith("succeeded") ? step.texts.join("\\n\\n") : undefined;
        relay("reply", { sessionID, text, model: step.model, tokens: step.tokens });
        step = { texts: [] };
      }
    });
  },
};
`;
