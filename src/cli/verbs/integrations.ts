import { LAYERS, type Layer } from '../../agents/descriptors/descriptor.ts';
import { AGENTS } from '../../agents/descriptors/registry.ts';
import { agentNamed, chooseAgents, discover, installableLayers } from '../../agents/installer/discovery.ts';
import { Plan } from '../../agents/installer/plan.ts';
import { readRecords, recordsPath } from '../../agents/installer/records.ts';
import { integrationStatus, supportText } from '../../agents/installer/status.ts';
import { chooseSocketPath } from '../../mux/protocol/socket-path.ts';
import { UserError } from '../../os/errors.ts';
import { withTilde } from '../../os/folders.ts';
import { alignedColumns } from '../../ui/columns.ts';
import { askServer } from '../ask-server.ts';
import { requireYes, YES_FLAG } from './confirm.ts';
import type { Verb, VerbContext } from './verb.ts';

const idsOf = ({ args }: VerbContext): string[] => args.positional.map((word) => agentNamed(String(word)).id);

function chosenLayers({ args }: VerbContext): Layer[] | undefined {
  if (!args.has('only')) return undefined;
  return args
    .values('only')
    .join()
    .split(',')
    .map((name) => {
      const layer = LAYERS.find((each) => each === name.trim());
      if (!layer) throw new UserError(`unknown layer: ${name} (it can be ${LAYERS.join(', ')})`);
      return layer;
    });
}

async function status(context: VerbContext): Promise<void> {
  const ids = idsOf(context);
  const all = (await discover(true, ids.length > 0 ? ids.map(agentNamed) : AGENTS)).map(integrationStatus);
  const rows = all.map(({ id, program, version, layers, support }) => [
    id,
    program ? (version ?? 'yes') : 'no',
    ...LAYERS.map((layer) => layers[layer]),
    supportText(support),
  ]);
  const faults = all.flatMap(({ id, faults }) => faults.map((fault) => `${id}: ${fault}`));
  const heading = ['AGENT', 'FOUND', ...LAYERS.map((layer) => layer.toUpperCase()), 'SUPPORT'];
  context.print(context.json ? JSON.stringify(all) : [alignedColumns([heading, ...rows]), ...faults].join('\n'));
}

async function carryOut(context: VerbContext, plan: Plan): Promise<void> {
  const { print } = context;
  for (const line of plan.preview()) print(line);
  if (plan.changesFiles) {
    print('');
    await requireYes(context, 'Type yes to make these changes:');
  } else print('Nothing to change.');
  for (const line of plan.carryOut()) print(line);
}

async function install(context: VerbContext): Promise<void> {
  const only = chosenLayers(context);
  const agents = await chooseAgents(idsOf(context));
  if (agents.length === 0)
    throw new UserError('no agent was found on PATH; name one (qtm integrations status lists them)');
  const plan = new Plan();
  for (const found of agents) plan.install(found, only);
  await carryOut(context, plan);
  for (const fault of agents.flatMap((found) => integrationStatus(found).faults)) context.print(fault);
}

function uninstall(context: VerbContext): Promise<void> {
  const ids = idsOf(context);
  const plan = new Plan();
  plan.uninstall(
    [...ids, ...AGENTS.filter(({ commands }) => ids.includes(commands[0])).map(({ id }) => id)],
    chosenLayers(context),
  );
  return carryOut(context, plan);
}

export interface LatestCall {
  agent: string;
  event: string;
  time: string;
  pane: string;
}

/** Undefined if no server is running. */
export async function latestCalls({ line }: VerbContext): Promise<LatestCall[] | undefined> {
  const printed = await askServer(chooseSocketPath(line.socket, process.env), ['agent', 'hooks', '--json']);
  return printed === undefined ? undefined : JSON.parse(printed);
}

const RECORDED =
  'The event log gets changes of state only. Prompts, commands, answers and session ids are never written to it.';

async function listHooks(context: VerbContext): Promise<void> {
  const calls = await latestCalls(context);
  const records = Object.entries(readRecords());
  const hooks = AGENTS.flatMap((agent) => {
    const { layers } = integrationStatus({ agent });
    return installableLayers(agent)
      .filter((layer) => layer !== 'skill')
      .flatMap((layer) => {
        const file = records.find(([, { edits }]) =>
          edits.some((edit) => edit.agent === agent.id && edit.layer === layer),
        )?.[0];
        if (!file && !/^(partly )?installed$/.test(layers[layer])) return [];
        const events = agent.hooks?.events[layer]?.map(({ name }) => name) ?? [];
        return [
          {
            agent: agent.id,
            layer,
            registered: layers[layer].replace('built in', 'not installed'),
            recorded: file ?? null,
            events,
            latest: calls?.find((call) => call.agent === agent.id) ?? null,
          },
        ];
      });
  });
  const rows = hooks.map(({ agent, layer, registered, recorded, events }) => [
    agent,
    layer,
    registered,
    recorded ? withTilde(recorded) : 'no',
    events.join(' '),
  ]);
  const table =
    rows.length > 0
      ? alignedColumns([['AGENT', 'LAYER', 'REGISTERED', 'RECORDED', 'EVENTS'], ...rows])
      : 'No hooks are installed.';
  const latest =
    calls?.map(({ agent, event, time, pane }) => `Latest from ${agent}: ${event} in ${pane} at ${time}`) ?? [];
  context.print(
    context.json
      ? JSON.stringify(hooks)
      : [table, ...latest, `Installs are recorded in ${withTilde(recordsPath())}.`, RECORDED].join('\n'),
  );
}

const common = { own: true, operands: '[agent ...]', choices: AGENTS.map(({ id }) => id) } as const;
const flags = { ...YES_FLAG, '--only layers': `Some of ${LAYERS.join(', ')}, with commas between.` };

export const INTEGRATION_VERBS: Verb[] = [
  {
    ...common,
    name: 'integrations status',
    summary: 'Say which agents are found, what is installed for each, and how far each is verified.',
    json: true,
    run: status,
  },
  {
    ...common,
    name: 'integrations install',
    summary: "Add qtm's hooks to the agents named, or to those found, after showing the diff.",
    flags,
    run: install,
  },
  {
    ...common,
    name: 'integrations uninstall',
    summary: 'Remove what qtm wrote and is still unchanged, after showing the diff.',
    flags,
    run: uninstall,
  },
  {
    name: 'events hooks',
    summary: 'Show which hooks are registered, and what is recorded.',
    own: true,
    json: true,
    run: listHooks,
  },
];
