import { CLAUDE } from './claude.ts';
import { CODEX } from './codex.ts';
import { COPILOT } from './copilot.ts';
import { CURSOR } from './cursor.ts';
import type { AgentDescriptor } from './descriptor.ts';
import { DEVIN } from './devin.ts';
import { GEMINI } from './gemini.ts';
import { OPENCODE, OPENCODE_1 } from './opencode.ts';
import { PI } from './pi.ts';
import { STAND_IN } from './stand-in.ts';

/** Recognised, and resumable by its documentation if its session id is learnt. */
function documented(id: string, name: string, command: string, resume: string): AgentDescriptor {
  return { id, name, commands: [command], support: { level: 'documented' }, resume: resume.split(' ') };
}

/** Only recognised. */
function unsupported(id: string, name: string, command: string, reason: string): AgentDescriptor {
  return { id, name, commands: [command], support: { level: 'unsupported', reason } };
}

export const AGENTS: AgentDescriptor[] = [
  CLAUDE,
  CODEX,
  PI,
  OPENCODE,
  OPENCODE_1,
  GEMINI,
  COPILOT,
  CURSOR,
  DEVIN,
  documented('omp', 'Oh My Pi', 'omp', '--resume {id}'),
  documented('amp', 'Amp', 'amp', 'threads continue {id}'),
  documented('antigravity', 'Antigravity', 'agy', '--conversation {id}'),
  documented('hermes', 'Hermes', 'hermes', '--resume {id}'),
  documented('droid', 'Droid', 'droid', '--resume {id}'),
  documented('qoder', 'Qoder', 'qodercli', '--resume {id}'),
  documented('kimi', 'Kimi', 'kimi', '--session {id}'),
  unsupported('grok', 'Grok', 'grok', 'several products use this command, and they differ'),
  unsupported('campfire', 'Campfire', 'the-campfire', 'it has no sessions'),
  unsupported('kiro', 'Kiro', 'kiro-cli', 'its versions have incompatible hooks'),
  { ...unsupported('rovo-dev', 'Rovo Dev', 'acli', 'it gives no session id'), subcommand: 'rovodev' },
  unsupported('codebuddy', 'CodeBuddy', 'codebuddy', 'its hooks are only in beta'),
  { ...unsupported('ollama', 'Ollama', 'ollama', 'it has no lasting sessions'), subcommand: 'run' },
];

/** What qtm recognises in a pane. The demo's stand-in is in no list of agents to install or resume. */
export const PANE_AGENTS: AgentDescriptor[] = [...AGENTS, STAND_IN];
