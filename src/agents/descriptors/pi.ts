import { PI_LAUNCH } from '../resume/launch/pi.ts';
import type { AgentDescriptor } from './descriptor.ts';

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
};
