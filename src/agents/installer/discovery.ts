/** Finds agents on this machine, and their settings. */

import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { spawnProgram } from '../../os/children.ts';
import { UserError } from '../../os/errors.ts';
import { canRun } from '../../os/path-lookups.ts';
import { type AgentDescriptor, LAYERS, type Layer, type Patch } from '../descriptors/descriptor.ts';
import { AGENTS } from '../descriptors/registry.ts';
import { SKILL } from '../descriptors/skill.ts';
import { withoutCodexShim } from './codex-shim.ts';
import { hookCommand } from './launcher.ts';

const VERSION_TIMEOUT_MS = 10_000;
const VERSION_OUTPUT_LENGTH = 64 * 1024;

export interface FoundAgent {
  agent: AgentDescriptor;
  /** Absent if it is not on PATH. */
  program?: string;
  version?: string;
}

export function settingsFolder({ settings }: AgentDescriptor): string {
  const [variable, below] = settings?.overrides?.find(([name]) => process.env[name]) ?? [];
  return variable ? resolve(process.env[variable] as string, below ?? '') : join(homedir(), settings?.home ?? '');
}

export function installableLayers({ hooks, skillFile }: AgentDescriptor): Layer[] {
  return LAYERS.filter((layer) => (layer === 'skill' ? skillFile : hooks?.events[layer]));
}

function relativePatches(agent: AgentDescriptor, layer: Layer): Patch[] {
  const { skillFile, hooks } = agent;
  if (layer === 'skill') return skillFile ? [{ kind: 'file', file: skillFile, content: SKILL }] : [];
  return hooks?.patches(layer, hooks.events[layer] ?? [], hookCommand(agent, layer)) ?? [];
}

/** The edits that install a layer, each with the absolute path of its file. */
export function patchesOf(agent: AgentDescriptor, layer: Layer): Patch[] {
  return relativePatches(agent, layer).map((patch) => ({ ...patch, file: join(settingsFolder(agent), patch.file) }));
}

/** A folder of `path` that does not answer is passed over. */
export async function programOf({ commands }: AgentDescriptor, path = process.env.PATH): Promise<string | undefined> {
  const folders = withoutCodexShim(path ?? '')
    .split(delimiter)
    .filter((folder) => folder.startsWith('/'));
  const paths = folders.flatMap((folder) => commands.map((command) => join(folder, command)));
  const answers = paths.map((each) => canRun(each).catch(() => false));
  for (const [index, answer] of answers.entries()) if (await answer) return paths[index];
  return undefined;
}

function versionOf(
  program: string,
  { versionArguments = ['--version'] }: AgentDescriptor,
  PATH: string | undefined,
): Promise<string | undefined> {
  const env = { ...process.env, PATH };
  const child = spawnProgram(program, versionArguments, { env, stdio: ['ignore', 'pipe', 'ignore'] });
  let output = '';
  child.stdout?.setEncoding('utf8').on('data', (text) => {
    if (output.length < VERSION_OUTPUT_LENGTH) output += text;
  });
  return new Promise((resolve) => {
    const finish = (): void => {
      clearTimeout(timer);
      resolve(/\d+\.\d+[\w.-]*\w|\d+\.\d+/.exec(output)?.[0]);
    };
    const timer = setTimeout(() => {
      child.kill('SIGKILL');
      child.stdout?.destroy();
      finish();
    }, VERSION_TIMEOUT_MS);
    child.on('error', finish).on('close', finish);
  });
}

interface DiscoveryOptions {
  /** Run each program for its version. Without this, one is run only if its version decides which descriptor fits. */
  withVersions?: boolean;
  agents?: AgentDescriptor[];
  /** In place of `PATH`. */
  path?: string;
}

export function discover({
  withVersions = false,
  agents = AGENTS,
  path = process.env.PATH,
}: DiscoveryOptions = {}): Promise<FoundAgent[]> {
  const versions = new Map<string, Promise<string | undefined>>();
  const find = async (agent: AgentDescriptor): Promise<FoundAgent> => {
    const program = await programOf(agent, path);
    if (!program || !(withVersions || agent.versions)) return { agent, program };
    if (!versions.has(program)) versions.set(program, versionOf(program, agent, path));
    const version = await versions.get(program);
    const isOtherVersion = agent.versions !== undefined && !agent.versions.test(version ?? '');
    return isOtherVersion ? { agent } : { agent, program, version };
  };
  return Promise.all(agents.map(find));
}

export function agentNamed(id: string): AgentDescriptor {
  const agent = AGENTS.find((each) => each.id === id) ?? AGENTS.find(({ commands }) => commands.includes(id));
  if (!agent) throw new UserError(`unknown agent: ${id} (qtm integrations status lists them)`);
  return agent;
}

/** With no ids, those that are on PATH. An id that is also a command means whichever version of it is there. */
export async function chooseAgents(ids: string[]): Promise<FoundAgent[]> {
  if (ids.length === 0) return (await discover()).filter(({ program }) => program);
  const named = ids.map(agentNamed);
  const candidates = AGENTS.filter((agent) => named.includes(agent) || ids.some((id) => agent.commands.includes(id)));
  const found = await discover({ agents: candidates });
  const chosen = named.flatMap((agent) => {
    const versionOnPath = found.find((each) => each.program && each.agent.commands.includes(agent.id));
    return versionOnPath ?? found.find((each) => each.agent === agent) ?? [];
  });
  return [...new Set(chosen)];
}
