import type { SessionDraft } from './sessions.ts';

/** These belong to a login rather than to the user, so a session takes them afresh from each client. */
const LOGIN_VARIABLES = [
  'DISPLAY',
  'KRB5CCNAME',
  'SSH_AGENT_PID',
  'SSH_ASKPASS',
  'SSH_AUTH_SOCK',
  'SSH_CONNECTION',
  'WAYLAND_DISPLAY',
  'XAUTHORITY',
];

export function updateEnvironment(session: SessionDraft, from: Record<string, string>): void {
  for (const name of LOGIN_VARIABLES) session.environment.set(name, from[name] ?? null);
}
