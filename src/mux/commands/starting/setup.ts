/** The steps that make a new worktree ready. `libexec/worktree-setup` takes them in the agent's pane. */
import { join } from 'node:path';
import { type StatusReport, statusSequence } from '../../../agents/status/program-status.ts';
import { SETUP_RECORD } from '../../../agents/status/setup.ts';
import { INCLUDE_FILE } from '../../../git/includes.ts';
import { setupMarkOf } from '../../../git/worktree-records.ts';
import { cliScript, worktreeFilesScript, worktreeSetupScript } from '../../../os/folders.ts';
import { pathExists } from '../../../os/path-lookups.ts';
import { shellQuoted, shellWords } from '../../../os/shell-text.ts';
import { withoutControls } from '../../../ui/chrome/text.ts';
import type { ProjectCommand } from '../../attention/worktrees/project-commands.ts';

export interface Setup {
  /** The checkout that has files for the worktree, if one has. */
  source: string | undefined;
  command: ProjectCommand | undefined;
}

/** Undefined if `checkout` has nothing that git leaves out of a new worktree. */
export async function sourceOfFiles(checkout: string | undefined): Promise<string | undefined> {
  if (checkout === undefined) return undefined;
  const found = await Promise.all([INCLUDE_FILE, '.gitmodules'].map((name) => pathExists(join(checkout, name))));
  return found.includes(true) ? checkout : undefined;
}

/** `app` is the agent that is waiting for it. */
export function workingReport(app: string): StatusReport {
  return { id: SETUP_RECORD, reading: { state: 'working', app, message: 'Setting up the worktree' } };
}

function failedReport(app: string): StatusReport {
  const message = 'The set-up failed. In the pane, r tries again and s starts the agent anyway';
  return { id: SETUP_RECORD, reading: { state: 'error', app, message } };
}

function saying(text: string): string {
  return `printf '\\033[0;2m[qtm] %s\\033[m\\n' ${shellQuoted(withoutControls(text))}`;
}

/** Shell text that names the command, and runs it. */
export function commandText({ label, words }: ProjectCommand): string {
  return `${saying(`Setting up with ${label}`)}\n${shellWords(words)}`;
}

function wrapper(root: string, app: string, firstTry: string[], nextTries: string[]): string[] {
  const reports = [workingReport(app), failedReport(app), { id: SETUP_RECORD, clear: true } as const];
  const steps = [firstTry, nextTries].map((lines) => lines.join('\n'));
  return ['/bin/sh', worktreeSetupScript(), setupMarkOf(root), ...reports.map(statusSequence), ...steps];
}

function ownSteps(root: string, { source, command }: Setup): { firstTry: string[]; nextTries: string[] } {
  const copying = source ? [shellWords([process.execPath, worktreeFilesScript(), source, root])] : [];
  // The user may have mended the script or the option by then.
  const asking = shellWords([process.execPath, cliScript(), 'worktree', 'show-setup', '-c', root]);
  return {
    firstTry: [...copying, ...(command ? [commandText(command)] : [])],
    nextTries: [...copying, ...(command ? [`qtm_text=$(${asking})`, 'eval "$qtm_text"'] : [])],
  };
}

/**
 * For `Launch.wrapper`. Undefined if there is nothing to do. If the pane `busyPane` is setting that worktree up already,
 * this one waits for it.
 */
export function setupWrapper(root: string, app: string, setup: Setup, busyPane?: number): string[] | undefined {
  const { firstTry, nextTries } = ownSteps(root, setup);
  if (busyPane === undefined) return firstTry.length > 0 ? wrapper(root, app, firstTry, nextTries) : undefined;
  const waiting = [
    saying(`Waiting for the set-up in pane %${busyPane}. Ctrl+C stops waiting.`),
    `while [ -e ${shellQuoted(setupMarkOf(root))} ]; do sleep 1; done`,
  ];
  return wrapper(root, app, waiting, nextTries);
}
