import type { AgentDescriptor } from './descriptor.ts';

export const AGENTS: AgentDescriptor[] = [
  { id: 'claude', name: 'Claude Code', commands: ['claude'], packages: ['@anthropic-ai/claude-code'] },
  { id: 'codex', name: 'Codex', commands: ['codex'], packages: ['@openai/codex'] },
  {
    id: 'pi',
    name: 'Pi',
    commands: ['pi'],
    packages: ['@earendil-works/pi-coding-agent', '@mariozechner/pi-coding-agent'],
  },
  { id: 'opencode', name: 'OpenCode', commands: ['opencode'], packages: ['opencode-ai', '@opencode/cli'] },
  {
    id: 'gemini',
    name: 'Gemini CLI',
    commands: ['gemini'],
    packages: ['@google/gemini-cli'],
    titles: [
      [/^✋ {2}Action Required/, { state: 'waiting' }],
      [/^✦ {2}\S/, { state: 'working' }],
      [/^◇ {2}Ready/, { state: 'idle' }],
    ],
  },
  { id: 'copilot', name: 'Copilot CLI', commands: ['copilot'], packages: ['@github/copilot'] },
  { id: 'cursor', name: 'Cursor', commands: ['cursor-agent'] },
  { id: 'devin', name: 'Devin', commands: ['devin'] },
];
