/** The installer inside qtm: a list of agents, then the diff, then a typed yes. */

import { LAYERS } from '../../../agents/descriptors/descriptor.ts';
import { discover, type FoundAgent, installableLayers } from '../../../agents/installer/discovery.ts';
import {
  askInstaller,
  type ListedStatus,
  type NamedAgent,
  type PlanRequest,
} from '../../../agents/installer/requests.ts';
import { withTimeout } from '../../../os/debounced-task.ts';
import { describeError } from '../../../os/errors.ts';
import { withTilde } from '../../../os/folders.ts';
import { ConsentDialog } from '../../../ui/dialogs/consent/consent.ts';
import { PickerDialog, type PickerItem } from '../../../ui/dialogs/picker/picker.ts';
import type { Client } from '../../client/client.ts';
import { type Command, TARGET_CLIENT } from '../definition.ts';
import { targetClient } from '../targets/find.ts';

const KEYS_WAIT_MS = 3000;

function named({ agent, ...found }: FoundAgent): NamedAgent {
  return { ...found, id: agent.id };
}

function askConsent(client: Client, title: string, plan: PlanRequest): void {
  // Each step ends in a dialog, which the keys typed meanwhile are for.
  const take = (step: Promise<void>): void =>
    client.input.holdUntil(
      withTimeout(
        KEYS_WAIT_MS,
        step.catch((error) => client.showOutput(title, [describeError(error)])),
      ),
    );
  const carryOut = async (approvedLines: string[]): Promise<void> =>
    client.showOutput(title, await askInstaller({ kind: 'carry-out', plan, approvedLines }));
  const preview = async (): Promise<void> => {
    const { lines, changesFiles } = await askInstaller({ kind: 'preview', plan });
    if (changesFiles) client.open(new ConsentDialog(title, lines, () => take(carryOut(lines))));
    else client.showOutput(title, [...lines, 'Nothing to change.']);
  };
  take(preview());
}

function itemFor(
  client: Client,
  found: FoundAgent,
  { layers, files, faults, program, supportText }: ListedStatus,
): PickerItem {
  const { agent } = found;
  const preview = (): { lines: string[] } => ({
    lines: [
      `${agent.name}, ${supportText}`,
      ...LAYERS.map((layer) => `${layer}: ${layers[layer]}`),
      ...files.map(withTilde),
      ...faults,
    ].map((line) => ` ${line}`),
  });
  const installable = installableLayers(agent);
  const toggle = (only: typeof installable): Pick<PickerItem, 'choose' | 'note'> =>
    only.length > 0 && only.every((layer) => layers[layer] === 'installed')
      ? {
          note: 'installed; Enter removes',
          choose: () =>
            askConsent(client, `Remove from ${agent.name}`, { action: 'uninstall', agent: named(found), only }),
        }
      : {
          note: only.length > 0 ? 'Enter installs' : 'nothing to install',
          choose: () =>
            askConsent(client, `Install for ${agent.name}`, {
              action: 'install',
              agent: named(found),
              only: only.length > 0 ? only : undefined,
            }),
        };
  const whole = toggle(installable);
  const children = installable.map((layer) => ({
    key: `${agent.id} ${layer}`,
    label: layer,
    preview,
    ...toggle([layer]),
  }));
  return {
    key: agent.id,
    label: agent.name,
    preview,
    ...whole,
    note: `${program ? '' : 'not on PATH; '}${whole.note}`,
    children,
    isFolded: true,
  };
}

export const INTEGRATION_COMMANDS: Command[] = [
  {
    name: 'choose-integration',
    summary: "Install or remove an agent's hooks, after seeing the diff.",
    own: true,
    flags: TARGET_CLIENT,
    examples: ['choose-integration'],
    async run(context) {
      const client = targetClient(context);
      const found = (await discover()).sort((a, b) => Number(!a.program) - Number(!b.program));
      const statuses = await askInstaller({ kind: 'status', agents: found.map(named) });
      if (context.caller.hasMovedOn?.()) return;
      const all = found.map((each, index) => itemFor(client, each, statuses[index]));
      const items = (query: string): PickerItem[] =>
        all.filter(({ label }) => label.toLowerCase().includes(query.toLowerCase()));
      client.open(new PickerDialog(client, { title: 'Integrations', placeholder: 'type to filter', items }));
    },
  },
];
