import type { AgentDescriptor } from './descriptor.ts';

/** Pi reports its state and its session by itself, and asks for no approvals. */
export const PI: AgentDescriptor = {
  id: 'pi',
  name: 'Pi',
  support: { level: 'verified', version: '1.10.0' },
  commands: ['pi'],
  packages: ['@earendil-works/pi-coding-agent', '@mariozechner/pi-coding-agent'],
  builtIn: ['status', 'resume'],
  resume: ['--session', '{id}'],
};
