/** Runs the installer for the server, which must not wait on the files that it reads and writes. */
import { json } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import { agentNamed, type FoundAgent } from '../agents/installer/discovery.ts';
import { Plan } from '../agents/installer/plan.ts';
import type { InstallerAnswers, InstallerRequest, NamedAgent, PlanRequest } from '../agents/installer/requests.ts';
import { integrationStatus, supportText } from '../agents/installer/status.ts';
import { describeError, UserError } from '../os/errors.ts';

function foundAgent({ id, ...found }: NamedAgent): FoundAgent {
  return { ...found, agent: agentNamed(id) };
}

function planFor({ action, agent, only }: PlanRequest): Plan {
  const plan = new Plan();
  if (action === 'install') plan.install(foundAgent(agent), only);
  else plan.uninstall([agent.id], only);
  return plan;
}

function answer(request: InstallerRequest): InstallerAnswers[InstallerRequest['kind']] {
  if (request.kind === 'status') {
    const statuses = request.agents.map(foundAgent).map(integrationStatus);
    return statuses.map((status) => ({ ...status, supportText: supportText(status.support) }));
  }
  const plan = planFor(request.plan);
  if (request.kind === 'preview') return { lines: plan.preview(), changesFiles: plan.changesFiles };
  if (!isDeepStrictEqual(plan.preview(), request.approvedLines))
    throw new UserError('a file has changed since the preview; nothing was changed');
  return plan.carryOut();
}

async function main(): Promise<void> {
  try {
    console.log(JSON.stringify({ answer: answer((await json(process.stdin)) as InstallerRequest) }));
  } catch (error) {
    console.log(JSON.stringify({ error: describeError(error) }));
  }
}

main();
