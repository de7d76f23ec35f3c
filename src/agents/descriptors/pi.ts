import { PI_LAUNCH } from '../resume/launch/pi.ts';
import { PI_EXTENSION, PLUGIN_TURN_EVENTS, PLUGIN_TURNS } from '../turns/plugins.ts';
import type { AgentDescriptor } from './descriptor.ts';
import { textIn } from './payloads.ts';
import { relaySource } from './relay.ts';

/** Pi reports its state and its session by itself, and asks for no approvals. */
export const PI: AgentDescriptor = {
  id: 'pi',
  name: 'Pi',
  support: { level: 'verified', version: '1.10.0' },
  commands: ['pi'],
  packages: ['@earendil-works/pi-coding-agent', '@mariozechner/pi-coding-agent'],
  oldNodeNote: 'on this Node, npm installs an old Pi that reports nothing; use Node 22.19 or later',
  builtIn: ['status', 'resume'],
  resume: ['--session', '{id}'],
  settings: { home: '.pi/agent', overrides: [['PI_CODING_AGENT_DIR', '']] },
  skillFile: 'skills/qtm/SKILL.md',
  minimumVersion: '1.0.0',
  launch: PI_LAUNCH,
  hooks: {
    events: { turns: PLUGIN_TURN_EVENTS },
    patches: (_, events, command) => [
      { kind: 'file', file: 'extensions/qtm-turns.ts', content: relaySource(events, command) + PI_EXTENSION },
    ],
    read: (_, payload) => ({ sessionId: textIn(payload.sessionID) }),
    turns: PLUGIN_TURNS,
  },
};
