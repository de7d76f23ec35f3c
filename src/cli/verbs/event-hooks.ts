/** `qtm events hooks`: which hooks are in the agents' settings, and which have called the server. */
import type { AgentDescriptor, Layer } from '../../agents/descriptors/descriptor.ts';
import { AGENTS } from '../../agents/descriptors/registry.ts';
import { MAX_EXCERPT_LENGTH, MAX_TASK_EXCERPT_LENGTH } from '../../agents/events/format.ts';
import { installableLayers } from '../../agents/installer/discovery.ts';
import { type Records, readRecords, recordsPath } from '../../agents/installer/records.ts';
import { integrationStatus, isAnyInstalled, type LayerState } from '../../agents/installer/status.ts';
import { chooseSocketPath } from '../../mux/protocol/socket-path.ts';
import { withTilde } from '../../os/folders.ts';
import { alignedColumns } from '../../ui/columns.ts';
import { askServer } from '../ask-server.ts';
import type { Verb, VerbContext } from './verb.ts';

export interface LatestCall {
  agent: string;
  event: string;
  time: string;
  pane: string;
}

/** One layer of one agent, as `--json` prints it. */
interface HookListing {
  agent: string;
  layer: Layer;
  registered: LayerState;
  /** The file that qtm's records say it was installed in. */
  recorded: string | null;
  events: string[];
  latest: LatestCall | null;
}

const WHAT_IS_LOGGED = `The event log gets changes of state, up to ${MAX_TASK_EXCERPT_LENGTH} characters of a prompt's first line and ${MAX_EXCERPT_LENGTH} of a reply. Permission requests, answers and session ids are never written to it.`;

/** Undefined if no server is running. */
export async function latestCalls({ line }: VerbContext): Promise<LatestCall[] | undefined> {
  const printed = await askServer(chooseSocketPath(line.socket, process.env), ['agent', 'hooks', '--json']);
  return printed === undefined ? undefined : JSON.parse(printed);
}

/** The layers that are in the agent's settings, or that the records say should be. */
function hooksOf(agent: AgentDescriptor, records: Records, calls: LatestCall[]): HookListing[] {
  const { layers } = integrationStatus({ agent });
  const listings: HookListing[] = [];
  for (const layer of installableLayers(agent)) {
    if (layer === 'skill') continue;
    const file = Object.keys(records).find((path) =>
      records[path].edits.some((edit) => edit.agent === agent.id && edit.layer === layer),
    );
    const state = layers[layer];
    if (!file && !isAnyInstalled(state)) continue;
    listings.push({
      agent: agent.id,
      layer,
      registered: state === 'built in' ? 'not installed' : state,
      recorded: file ?? null,
      events: agent.hooks?.events[layer]?.map(({ name }) => name) ?? [],
      latest: calls.find((call) => call.agent === agent.id) ?? null,
    });
  }
  return listings;
}

async function listHooks(context: VerbContext): Promise<void> {
  const { json, print } = context;
  const calls = (await latestCalls(context)) ?? [];
  const records = readRecords();
  const hooks = AGENTS.flatMap((agent) => hooksOf(agent, records, calls));
  if (json) return print(JSON.stringify(hooks));
  const rows = hooks.map(({ agent, layer, registered, recorded, events }) => [
    agent,
    layer,
    registered,
    recorded ? withTilde(recorded) : 'no',
    events.join(' '),
  ]);
  if (rows.length === 0) print('No hooks are installed.');
  else print(alignedColumns([['AGENT', 'LAYER', 'REGISTERED', 'RECORDED', 'EVENTS'], ...rows]));
  for (const { agent, event, time, pane } of calls) print(`Latest from ${agent}: ${event} in ${pane} at ${time}`);
  print(`Installs are recorded in ${withTilde(recordsPath())}.`);
  print(WHAT_IS_LOGGED);
}

export const EVENT_HOOKS: Verb = {
  name: 'events hooks',
  summary: 'Show which hooks are registered, and what is recorded.',
  own: true,
  json: true,
  examples: ['events hooks'],
  run: listHooks,
};
