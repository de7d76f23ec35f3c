/** The scripted agent of `qtm demo`. It calls its hooks itself, so there is nothing to install. */
import type { AgentDescriptor } from './descriptor.ts';
import { named } from './grouped-hooks.ts';
import { textIn, toolRequest } from './payloads.ts';

export const STAND_IN: AgentDescriptor = {
  id: 'stand-in',
  name: 'Stand-in',
  support: { level: 'unsupported', reason: 'it exists only in qtm demo' },
  commands: ['stand-in'],
  builtIn: ['status'],
  tools: { summaries: { Run: ['command'] } },
  hooks: {
    events: { approvals: [{ name: 'ask', waits: true }, ...named('answered')], turns: named('prompt reply') },
    patches: () => [],
    read: (event, { session, command, directory }, tools) => ({
      sessionId: textIn(session),
      request: event === 'ask' ? toolRequest('race', tools, 'Run', { command }, directory) : undefined,
      settles: event === 'answered' ? 'all' : undefined,
    }),
    reply: (_event, _payload, answer) => answer.kind,
    turns: {
      transcriptPath: ({ transcript }) => textIn(transcript),
      read: (event, { text }) =>
        event === 'prompt' ? { prompt: { text: textIn(text) } } : { end: { reply: textIn(text) } },
    },
  },
};
