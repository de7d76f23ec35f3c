/**
 * Each ssh connection has its own SSH_AUTH_SOCK, and a running program's environment cannot be changed. So panes get
 * the path of a link, which is pointed at the agent of whoever attached last.
 */
import { existsSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';

export function agentLinkPath(socketPath: string): string {
  return `${socketPath}.ssh-agent`;
}

/** Returns whether the link now leads to `target`. */
export function pointAgentLink(socketPath: string, target: string | undefined): boolean {
  const link = agentLinkPath(socketPath);
  try {
    if (!target || target === link || !statSync(target).isSocket()) return false;
    rmSync(`${link}.new`, { force: true });
    symlinkSync(target, `${link}.new`);
    renameSync(`${link}.new`, link);
    return true;
  } catch {
    return false;
  }
}

/** What a new pane gets for the SSH_AUTH_SOCK that it would inherit. */
export function agentSocketFor(socketPath: string, inherited: string): string {
  const link = agentLinkPath(socketPath);
  return existsSync(link) || pointAgentLink(socketPath, inherited) ? link : inherited;
}
