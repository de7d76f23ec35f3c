/**
 * Each ssh connection has its own SSH_AUTH_SOCK, and a running program's environment cannot be changed. So panes get
 * the path of a link, which is pointed at the agent of whoever attached last. The link is in the server's own folder;
 * what it leads to may be anywhere, so no synchronous call follows it.
 */
import { lstatSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { hasPathFacts, pathFact } from '../../../os/path-facts.ts';
import { pathExists, statOf } from '../../../os/path-lookups.ts';

export function agentLinkPath(socketPath: string): string {
  return `${socketPath}.ssh-agent`;
}

/** Resolves to whether the link now leads to `target`. Never rejects. */
export async function pointAgentLink(socketPath: string, target: string | undefined): Promise<boolean> {
  const link = agentLinkPath(socketPath);
  try {
    if (!target || target === link || !(await statOf(target))?.isSocket()) return false;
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
  const makeUsable = async (): Promise<boolean> =>
    (await pathExists(link).catch(() => false)) || pointAgentLink(socketPath, inherited);
  const isUsable = hasPathFacts()
    ? pathFact(`ssh agent ${inherited}`, makeUsable)
    : lstatSync(link, { throwIfNoEntry: false }) !== undefined;
  return isUsable ? link : inherited;
}
