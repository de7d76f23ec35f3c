import { monotonicMs } from '../../../os/clock.ts';
import { UserError } from '../../../os/errors.ts';
import { alignedColumns } from '../../../ui/columns.ts';
import { describeAgents, HEARTBEAT_MS } from '../../attention/machines/snapshot.ts';
import type { Command, Context } from '../definition.ts';
import { HOST_FLAG, includeHosts } from '../forwarding.ts';

const MIN_INTERVAL_MS = 25;
/** With more than this unsent, the reader is behind, and one later list says all that the skipped ones would have. */
const MAX_UNSENT_BYTES = 1024 * 1024;

/** Resolves when those that the command names have answered or failed. Those of the option are never waited for. */
export async function reachNamedHosts(context: Context): Promise<void> {
  await Promise.all(includeHosts(context).map((name) => context.attention.machines.links.get(name)?.tried));
}

async function watch({ state, attention, reporter, changes, stopping, caller }: Context): Promise<void> {
  const { connection } = caller;
  if (!connection || caller.client) throw new UserError('agent watch is for a command line');
  let sent = '';
  let sentAt = 0;
  let timer: NodeJS.Timeout | undefined;
  const send = (): void => {
    timer = undefined;
    if (connection.unsentBytes > MAX_UNSENT_BYTES) return;
    const agents = JSON.stringify(
      describeAgents(state, (pane) => attention.listing.factsOf(pane, { withChanges: true })),
    );
    sentAt = monotonicMs();
    if (agents !== sent) caller.print(`{"now":${Date.now()},"agents":${agents}}`);
    sent = agents;
  };
  const changed = (): void => {
    timer ??= setTimeout(
      () => reporter.guard('agent watch', send),
      Math.max(0, sentAt + MIN_INTERVAL_MS - monotonicMs()),
    );
  };
  const heartbeat = setInterval(() => {
    if (connection.unsentBytes <= MAX_UNSENT_BYTES) caller.print(`{"now":${Date.now()}}`);
    changed();
  }, HEARTBEAT_MS);
  connection.offerResumption({});
  const unsubscribe = changes.subscribe({ structureChanged: changed, agentChanged: changed });
  send();
  await Promise.race([connection.closed, stopping]);
  unsubscribe();
  clearInterval(heartbeat);
  clearTimeout(timer);
}

export const HOST_COMMANDS: Command[] = [
  {
    name: 'agent watch',
    summary: `Print a line of JSON with this server's agents whenever they change, and one with only the time every ${HEARTBEAT_MS / 1000} s.`,
    own: true,
    json: true,
    examples: ['agent watch'],
    run: watch,
  },
  {
    name: 'list-hosts',
    summary: 'List the other machines, each with its count of agents or the reason why it is stale.',
    own: true,
    json: true,
    flags: HOST_FLAG,
    examples: ['list-hosts --host build'],
    async run(context) {
      await reachNamedHosts(context);
      const hosts = [...context.attention.machines.links.values()].map(({ name, fault, agents }) => ({
        host: name,
        fault: fault ?? null,
        agents: agents.length,
      }));
      if (context.json) context.caller.print(JSON.stringify(hosts));
      else if (hosts.length > 0)
        context.caller.print(
          alignedColumns(
            hosts.map(({ host, fault, agents }) => [host, fault ?? `${agents} agent${agents === 1 ? '' : 's'}`]),
          ),
        );
    },
  },
];
