import { LAYERS, type Layer } from '../../agents/descriptors/descriptor.ts';
import { AGENTS } from '../../agents/descriptors/registry.ts';
import { agentNamed, chooseAgents, discover } from '../../agents/installer/discovery.ts';
import { Plan } from '../../agents/installer/plan.ts';
import {
  type IntegrationStatus,
  integrationStatus,
  type LayerState,
  supportText,
} from '../../agents/installer/status.ts';
import { YES_FLAG } from '../../mux/commands/definition.ts';
import { UserError } from '../../os/errors.ts';
import { alignedColumns, type Cell, type CellStyle, headingRow } from '../../ui/columns.ts';
import { requireYes } from './confirm.ts';
import type { Verb, VerbContext } from './verb.ts';

const LAYER_STYLES: Record<LayerState, CellStyle | undefined> = {
  installed: 'green',
  'built in': 'green',
  outdated: 'yellow',
  'partly installed': 'red',
  unreadable: 'red',
  'not installed': undefined,
  none: 'dim',
};

function namedAgentIds({ args }: VerbContext): string[] {
  return args.positional.map((word) => agentNamed(String(word)).id);
}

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

function statusRow({ id, program, version, layers, support }: IntegrationStatus): Cell[] {
  return [
    id,
    program ? { text: version ?? 'yes', style: 'green' } : { text: 'no', style: 'dim' },
    ...LAYERS.map((layer) => ({ text: layers[layer], style: LAYER_STYLES[layers[layer]] })),
    { text: supportText(support), style: support.level === 'verified' ? undefined : 'dim' },
  ];
}

async function status(context: VerbContext): Promise<void> {
  const { json, color, print } = context;
  const ids = namedAgentIds(context);
  const found = await discover({ withVersions: true, agents: ids.length > 0 ? ids.map(agentNamed) : AGENTS });
  const statuses = found.map(integrationStatus);
  if (json) return print(JSON.stringify(statuses));
  const heading = headingRow(['AGENT', 'FOUND', ...LAYERS.map((layer) => layer.toUpperCase()), 'SUPPORT']);
  print(alignedColumns([heading, ...statuses.map(statusRow)], { color }));
  for (const { id, faults } of statuses) for (const fault of faults) print(`${id}: ${fault}`);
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
  const agents = await chooseAgents(namedAgentIds(context));
  if (agents.length === 0)
    throw new UserError('no agent was found on PATH; name one (qtm integrations status lists them)');
  const plan = new Plan();
  for (const found of agents) plan.install(found, only);
  const { changesFiles } = plan;
  await carryOut(context, plan);
  if (changesFiles) context.print('Agents that are running may not take this up until you start them again.');
  for (const fault of agents.flatMap((found) => integrationStatus(found).faults)) context.print(fault);
}

function uninstall(context: VerbContext): Promise<void> {
  const ids = namedAgentIds(context);
  // An id that is also a command, such as `opencode`, means every version of that agent.
  const otherVersions = AGENTS.filter(({ commands }) => ids.includes(commands[0])).map(({ id }) => id);
  const plan = new Plan();
  plan.uninstall([...ids, ...otherVersions], chosenLayers(context));
  return carryOut(context, plan);
}

const common = { own: true, operands: '[agent ...]', choices: AGENTS.map(({ id }) => id) } as const;
const flags = { ...YES_FLAG, '--only layers': `Some of ${LAYERS.join(', ')}, with commas between.` };

export const INTEGRATION_VERBS: Verb[] = [
  {
    ...common,
    name: 'integrations status',
    summary: 'Say which agents are found, what is installed for each, and how far each is verified.',
    json: true,
    examples: ['integrations status', 'integrations status claude codex --json'],
    run: status,
  },
  {
    ...common,
    name: 'integrations install',
    summary: "Add qtm's hooks to the agents named, or to those found, after showing the diff.",
    flags,
    examples: ['integrations install', 'integrations install claude --only approvals --yes'],
    run: install,
  },
  {
    ...common,
    name: 'integrations uninstall',
    summary: 'Remove what qtm wrote and is still unchanged, after showing the diff.',
    flags,
    examples: ['integrations uninstall claude'],
    run: uninstall,
  },
];
