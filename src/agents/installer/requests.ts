/** How the server uses the installer: in a process of its own for each request, since the installer's file calls block. */
import { text } from 'node:stream/consumers';
import { killGroup, spawnProgram } from '../../os/children.ts';
import { describeError, UserError } from '../../os/errors.ts';
import { installerScript, userStateFolder } from '../../os/folders.ts';
import { MAX_TRANSFER_MS, SilentPathError } from '../../os/path-calls.ts';
import { statOf } from '../../os/path-lookups.ts';
import type { Layer } from '../descriptors/descriptor.ts';
import { agentNamed, type FoundAgent, settingsFolder } from './discovery.ts';
import type { IntegrationStatus } from './status.ts';

export type NamedAgent = Omit<FoundAgent, 'agent'> & { id: string };

export interface PlanRequest {
  action: 'install' | 'uninstall';
  agent: NamedAgent;
  only: Layer[] | undefined;
}

export type InstallerRequest =
  | { kind: 'status'; agents: NamedAgent[] }
  | { kind: 'preview'; plan: PlanRequest }
  /** Changes nothing unless the plan still reads as it did when the user approved it. */
  | { kind: 'carry-out'; plan: PlanRequest; approvedLines: string[] };

export type ListedStatus = IntegrationStatus & { supportText: string };

export interface InstallerAnswers {
  status: ListedStatus[];
  preview: { lines: string[]; changesFiles: boolean };
  'carry-out': string[];
}

async function outputFor(request: InstallerRequest, folders: string[]): Promise<string> {
  const child = spawnProgram(process.execPath, [installerScript()], {
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  let timer: NodeJS.Timeout | undefined;
  return new Promise<string>((resolve, reject) => {
    child.on('error', (error) => reject(new UserError(`cannot run the installer: ${describeError(error)}`)));
    child.stdin?.on('error', () => {}).end(JSON.stringify(request));
    if (child.stdout) text(child.stdout).then(resolve, reject);
    timer = setTimeout(() => {
      killGroup(child);
      reject(new SilentPathError(`a file in ${folders.join(' or ')}`, MAX_TRANSFER_MS));
    }, MAX_TRANSFER_MS);
  }).finally(() => clearTimeout(timer));
}

export async function askInstaller<Request extends InstallerRequest>(
  request: Request,
): Promise<InstallerAnswers[Request['kind']]> {
  const agents = request.kind === 'status' ? request.agents : [request.plan.agent];
  const folders = [...new Set([userStateFolder(), ...agents.map(({ id }) => settingsFolder(agentNamed(id)))])];
  await Promise.all(folders.map(statOf));
  const output = await outputFor(request, folders);
  if (output === '')
    throw new UserError(`cannot run ${installerScript()}; run qtm restart-server if qtm or Node has moved`);
  const { answer, error } = JSON.parse(output);
  if (error !== undefined) throw new UserError(error);
  return answer;
}
