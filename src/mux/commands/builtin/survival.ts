import { isBusy } from '../../../agents/status/state.ts';
import { UserError } from '../../../os/errors.ts';
import { withPathFacts } from '../../../os/path-facts.ts';
import { ancestorsOf, childrenOf } from '../../../os/processes.ts';
import { shellWords } from '../../../os/shell-text.ts';
import { alignedColumns } from '../../../ui/columns.ts';
import { confirmed } from '../../../ui/dialogs/confirm/confirm.ts';
import { resumeText, resumptionOf } from '../../attention/sessions/resume-command.ts';
import { agentState } from '../../model/attention.ts';
import { getOption } from '../../model/options/store.ts';
import { type AgentSession, isDormant } from '../../model/pane-agent.ts';
import { showPlace } from '../../model/selection.ts';
import type { Pane } from '../../model/state.ts';
import { serverCommand } from '../../protocol/startup.ts';
import { failureOf } from '../../survival/restore/resuming.ts';
import { UNDO_MS } from '../closed-panes.ts';
import { type Command, type Context, TARGET_PANE } from '../definition.ts';
import { Guard } from '../guard.ts';
import { operandWords } from '../launching.ts';
import { currentClient } from '../targets/current.ts';
import { targetPane } from '../targets/find.ts';

async function restore(context: Context): Promise<void> {
  const { survival, reporter, state, args, caller, json } = context;
  const { saver } = survival;
  if (args.has('discard')) {
    const aside = await saver.discard();
    if (aside) caller.print(`set aside as ${aside}`);
    return;
  }
  if (saver.unreadable) {
    reporter.faults.takeUntold();
    throw new UserError(saver.unreadable);
  }
  if (!args.has('list') && !getOption(state, 'restore-sessions')) throw new UserError('restore-sessions is off');
  const sessions = args.has('list')
    ? saver.unrestored.map(({ name, windows }) => ({ session: name, windows: windows.length }))
    : (await survival.restoreSessions(caller.connection?.request.environment.PATH, operandWords(context))).map(
        ({ name, links }) => ({
          session: name,
          windows: links.length,
        }),
      );
  const rows = sessions.map(({ session, windows }) => [session, `${windows} window${windows > 1 ? 's' : ''}`]);
  if (json) caller.print(JSON.stringify(sessions));
  else caller.print(rows.length > 0 ? alignedColumns(rows) : 'no sessions are waiting to be restored');
}

function boundSession(context: Context, pane: Pane): AgentSession {
  new Guard(context).checkControl(pane);
  if (!pane.agent.session) throw new UserError(`pane %${pane.id} has no agent session`);
  return pane.agent.session;
}

/** The agent takes the place of the pane's program, so that must be a shell with no jobs, or the same agent at rest. */
function checkReplaceable({ caller }: Context, pane: Pane, bound: AgentSession): void {
  if (!isDormant(bound)) {
    if (!bound.withholdsGrants) throw new UserError(`the agent in %${pane.id} is running`);
    if (isBusy(agentState(pane))) throw new UserError(`the agent in %${pane.id} is ${agentState(pane)}`);
    return;
  }
  const own = caller.connection ? ancestorsOf(caller.connection.pid) : [];
  if (!pane.exit && childrenOf(pane.pid).some((pid) => !own.includes(pid)))
    throw new UserError(`something is running in %${pane.id}, and would be ended`);
}

function confirm({ caller, args }: Context, command: string, flags: string): Promise<boolean> | boolean {
  const { client } = caller;
  if (args.has('yes')) return true;
  if (client && !client.control && !caller.hasMovedOn?.())
    return confirmed(client, `Bypass permissions with ${flags}?`);
  throw new UserError(`${command}\n${flags} bypasses permissions: add --yes to confirm, or --plain to leave it out`);
}

async function retry(context: Context): Promise<void> {
  const { survival, panes, state, args, caller } = context;
  const { pane, session } = targetPane(context);
  const bound = boundSession(context, pane);
  const programs = await survival.findPrograms([bound.agent], caller.connection?.request.environment.PATH);
  const isContested = [...state.panes.values()].some(
    (other) => other !== pane && other.agent.session?.id === bound.id && other.agent.session.agent === bound.agent,
  );
  const failure = await withPathFacts(() => failureOf(bound, programs, { isContested }));
  const withGrants = !args.has('plain');
  const resumption = resumptionOf(state, session, bound, { withGrants });
  if (failure || !resumption) throw new UserError(`cannot resume it: ${failure}`);
  checkReplaceable(context, pane, bound);
  new Guard(context).checkResumption(resumption);
  const command = resumeText(resumption, programs.get(bound.agent)?.program);
  const grants = withGrants ? shellWords(resumption.grants) : '';
  if (grants && !(await confirm(context, command, grants))) return;
  await withPathFacts(() => {
    if (pane.agent.session?.id !== bound.id || !state.panes.has(pane.id))
      throw new UserError('the pane has changed meanwhile');
    checkReplaceable(context, pane, bound);
    const live = panes.fitted(pane);
    // This throws until its paths are known, so nothing may change before it.
    survival.resumeAgent(live, session, bound, resumption, programs);
    if (caller.client) caller.client.showMessage(command);
    else {
      for (const doubt of bound.launch.doubts ?? []) caller.complain(doubt);
      caller.print(command);
    }
    live.resetTerminal();
    live.replay(`\x1b[2m[qtm] ${command.replace(/\p{Cc}/gu, '?')}\x1b[m\r\n`);
  });
}

export const SURVIVAL_COMMANDS: Command[] = [
  {
    name: 'restart-server',
    summary:
      'Hand every pane to a new server, of the version that runs this command. If it cannot start, this one stays.',
    own: true,
    // The `qtm` command acts on the flag. A server that gets this far is not stuck.
    flags: { '--force': 'If the server does not answer, kill it first. Refuses unless its standby holds every pane.' },
    examples: ['restart-server', 'restart-server --force'],
    run({ survival, caller: { client, connection } }) {
      const program = connection?.request.serverProgram ?? serverCommand();
      return survival.handOver(program, client ? undefined : connection);
    },
  },
  {
    name: 'restore',
    summary: 'Bring back the sessions that were saved before a reboot, or those named, and resume their agents.',
    own: true,
    json: true,
    startsServer: true,
    flags: {
      '--list': 'Only list them.',
      '--discard': 'Forget them instead, or set aside a file that cannot be read.',
    },
    operands: '[session ...]',
    examples: ['restore --list', 'restore shop'],
    run: restore,
  },
  {
    name: 'list-faults',
    summary: 'Print what now keeps the server from saving its state, such as a full disk.',
    own: true,
    json: true,
    examples: ['list-faults --json'],
    run({ reporter, caller, json }) {
      const faults = reporter.faults.all();
      for (const line of json ? [JSON.stringify(faults)] : faults) caller.print(line);
    },
  },
  {
    name: 'undo-close',
    summary: `Bring back what a key or the mouse closed in the last ${UNDO_MS / 1000} seconds, with its program still running.`,
    own: true,
    examples: ['undo-close'],
    run(context) {
      const { closedPanes, caller } = context;
      const client = currentClient(context, caller);
      caller.current = closedPanes.undo(client?.session);
      showPlace(caller.current);
      client?.switchTo(caller.current.session);
    },
  },
  {
    name: 'agent retry',
    summary: "Resume a pane's agent session in place of its shell, and print the command.",
    own: true,
    flags: {
      ...TARGET_PANE,
      '--yes': 'Confirm the flags and variables that bypass permissions.',
      '--plain': 'Leave out the flags and variables that bypass permissions.',
    },
    examples: ['agent retry -t %3 --plain'],
    run: retry,
  },
  {
    name: 'agent forget',
    summary: "Forget a pane's agent session, so that it is not resumed.",
    own: true,
    flags: TARGET_PANE,
    examples: ['agent forget -t api'],
    run(context) {
      const { pane, session } = targetPane(context);
      boundSession(context, pane);
      pane.agent.session = undefined;
      context.survival.saver.endedOnPurpose([session]);
    },
  },
];
