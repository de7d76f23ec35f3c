import { hostname, userInfo } from 'node:os';
import { QTM_VERSION, TMUX_VERSION } from '../../../../os/version.ts';
import type { Subject } from '../subject.ts';
import { seconds, variablesFrom } from './definition.ts';

/** A container may run as a user who has no name. */
export function userName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    return undefined;
  }
}

export const SERVER_VARIABLES = variablesFrom<Subject>((subject) => subject, {
  pid: ["The server's process id.", () => process.pid],
  version: [`\`${TMUX_VERSION}\`, the tmux that qtm stands in for.`, () => TMUX_VERSION],
  qtm_version: ["qtm's own version.", () => QTM_VERSION],
  host: ['The host name (`#H`).', () => hostname()],
  host_short: ['The host name without its domain (`#h`).', () => hostname().split('.')[0]],
  user: ["The user's name.", userName],
  uid: ["The user's id.", () => process.getuid?.()],
  socket_path: ["The server's socket.", (_, { socketPath }) => socketPath],
  start_time: ['When the server started.', (_, { lifecycle }) => seconds(lifecycle.startedAt)],
  config_files: ['The config files read at the start.', (_, { configFiles }) => configFiles.join(',')],
  sixel_support: ['Always 1.', () => true],
  server_sessions: ['How many sessions there are.', (_, { state }) => state.sessions.size],
  agent_waits: ['How many `qtm agent` commands are waiting.', (_, { attention }) => attention.waitingCommands],
  next_session_id: ['The id that the next session will get.', (_, { state }) => `$${state.nextId.session}`],
  session_format: ['Whether the format is about a session.', ({ kind }) => kind === 'session'],
  window_format: ['Whether the format is about a window.', ({ kind }) => kind === 'window'],
  pane_format: ['Whether the format is about a pane.', ({ kind, pane }) => !kind && pane !== undefined],
});
