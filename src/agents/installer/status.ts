/** What is installed for an agent now, read from its files. */
import { join } from 'node:path';
import { describeError } from '../../os/errors.ts';
import { type AgentDescriptor, LAYERS, type Layer, type Patch, type Support } from '../descriptors/descriptor.ts';
import { type FoundAgent, installableLayers, patchesOf, settingsFolder } from './discovery.ts';
import { FileDraft } from './file-draft.ts';
import { readRecords } from './records.ts';
import { namingFile, readSettings } from './settings-file.ts';

/** `outdated` is a file as an earlier qtm wrote it, which still works. */
export type LayerState =
  'installed' | 'outdated' | 'partly installed' | 'not installed' | 'built in' | 'none' | 'unreadable';

export interface IntegrationStatus {
  id: string;
  name: string;
  program: string | null;
  version: string | null;
  support: Support;
  layers: Record<Layer, LayerState>;
  files: string[];
  /** What is wrong, each with how to mend it. */
  faults: string[];
}

export function isAnyInstalled(state: LayerState): boolean {
  return state === 'installed' || state === 'outdated' || state === 'partly installed';
}

export function supportText(support: Support): string {
  if (support.level === 'verified') return `verified at ${support.version}`;
  return support.level === 'documented' ? 'documented only' : `unsupported: ${support.reason}`;
}

function isAsRecorded({ kind, file }: Patch): boolean {
  if (kind !== 'file') return false;
  const text = readSettings(file);
  return readRecords()[file]?.edits.some(({ written }) => written === text) === true;
}

function layerState(agent: AgentDescriptor, layer: Layer): LayerState {
  const isBuiltIn = agent.builtIn?.includes(layer);
  if (!installableLayers(agent).includes(layer)) return isBuiltIn ? 'built in' : 'none';
  // A plain value may be the user's own, so it is no sign of an install.
  const patches = patchesOf(agent, layer).filter(({ kind }) => kind !== 'value');
  const states = patches.map((patch) =>
    namingFile(patch.file, () => new FileDraft(patch.file, undefined).stateOf(patch)),
  );
  if (states.every((state) => state === 'missing')) return isBuiltIn ? 'built in' : 'not installed';
  if (states.every((state) => state === 'present')) return 'installed';
  return patches.every(isAsRecorded) ? 'outdated' : 'partly installed';
}

export function integrationStatus({ agent, program, version }: FoundAgent): IntegrationStatus {
  const faults = new Set<string>();
  const orNoteFault = <Result>(work: () => Result): Result | undefined => {
    try {
      return work();
    } catch (error) {
      faults.add(`${describeError(error)}; mend that file`);
      return undefined;
    }
  };
  const layers = Object.fromEntries(
    LAYERS.map((layer) => [layer, orNoteFault(() => layerState(agent, layer)) ?? 'unreadable']),
  ) as Record<Layer, LayerState>;
  for (const layer of LAYERS.filter((each) => layers[each] === 'partly installed')) {
    faults.add(
      `part of the ${layer} layer is missing or changed; run qtm integrations install ${agent.id} --only ${layer}`,
    );
  }
  const read = (file: string): string | undefined => readSettings(join(settingsFolder(agent), file)) ?? undefined;
  const obstacle = Object.values(layers).includes('installed') && orNoteFault(() => agent.hooks?.obstacle?.(read));
  if (obstacle) faults.add(obstacle);
  const files = [
    ...new Set(installableLayers(agent).flatMap((layer) => patchesOf(agent, layer).map(({ file }) => file))),
  ];
  return {
    id: agent.id,
    name: agent.name,
    program: program ?? null,
    version: version ?? null,
    support: agent.support,
    layers,
    files,
    faults: [...faults],
  };
}
