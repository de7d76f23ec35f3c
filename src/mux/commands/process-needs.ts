/**
 * Reads from the process table what a command is about to ask, so that the command sees the present. On /proc that
 * rarely takes any waiting. Elsewhere it takes a run of `ps`, and for directories one of `lsof`, so each command gets only
 * what it can use.
 */
import { hasLiveAgent } from '../../agents/status/pane-status.ts';
import { withTimeout } from '../../os/debounced-task.ts';
import { andThen, type MaybePromise } from '../../os/maybe-promise.ts';
import { lineOfDescent } from '../../os/process-table/table.ts';
import { PROCESSES } from '../../os/processes.ts';
import { REPOSITORY_WAIT_MS } from '../pane/foreground.ts';
import type { Connection } from '../protocol/connection.ts';
import type { Caller, CommandParts } from './definition.ts';
import type { PreparedCommand } from './lookup.ts';

type Parts = Pick<CommandParts, 'state' | 'panes' | 'attention'>;

/** `E` and `T` expand a value, which may name any variable. */
const INDIRECT_FORMAT = /#\{(?:[^:{}]{0,32};)?[ET][:;]/;
/** The flag of each command that falls back on a pane's directory, or compares with those of all panes. */
const DIRECTORY_FLAG = /^[cd] (start-|working-)?directory$/;
/** These keep a format for later, or pass it to commands that are seen here in their turn. */
const STORING_COMMANDS = ['bind-key', 'set-hook', 'command-prompt', 'confirm-before'];
const AGENT_LISTINGS = ['agent list', 'agent explain'];
const PANE_LISTINGS = ['choose-tree', 'find-window'];

/** The connections whose process, which has only just started, is in the table. */
const seenCallers = new WeakSet<Connection>();

interface ProcessNeeds {
  /** Those of the caller and its ancestors, which tell a nested agent. */
  callerCommandLines: boolean;
  /** The program in the foreground of each pane. */
  commands: boolean;
  directories: boolean;
  repositories: boolean;
}

function processNeedsOf({ command, args, json }: PreparedCommand): ProcessNeeds {
  const { name, own, flags = {} } = command;
  const isStored = STORING_COMMANDS.includes(name) || (/^set-(window-)?option$/.test(name) && !args.has('F'));
  const words = own || isStored ? [] : [...args.uses.map(({ value }) => value), ...args.positional];
  const texts = words.filter((word) => typeof word === 'string');
  const repositories = AGENT_LISTINGS.includes(name);
  const showsAll =
    repositories ||
    PANE_LISTINGS.includes(name) ||
    (name === 'list-panes' && json) ||
    (name === 'display-message' && args.has('a')) ||
    texts.some((text) => INDIRECT_FORMAT.test(text));
  const mentions = (variable: string): boolean => showsAll || texts.some((text) => text.includes(variable));
  return {
    callerCommandLines: name === 'report',
    commands: mentions('pane_current_command'),
    directories: mentions('pane_current_path') || Object.keys(flags).some((flag) => DIRECTORY_FLAG.test(flag)),
    repositories,
  };
}

/** The caller's terminal names its client, and its ancestors tell whether it is an agent. */
function callerToRead({ state }: Parts, caller: Caller, { command }: PreparedCommand): Connection | undefined {
  const { connection } = caller;
  if (!connection || caller.client || (seenCallers.has(connection) && !PROCESSES.isLive)) return undefined;
  const matters =
    command.own ||
    connection.request.terminal !== undefined ||
    [...state.panes.values()].some(({ agent }) => hasLiveAgent(agent.status));
  return matters ? connection : undefined;
}

function allOf(work: MaybePromise<unknown>[]): Promise<unknown> | undefined {
  return work.some((each) => each instanceof Promise) ? Promise.all(work) : undefined;
}

function readNeeded({ panes }: Parts, needs: ProcessNeeds, connection: Connection | undefined): MaybePromise<unknown> {
  if (!connection && !needs.commands && !needs.directories) return undefined;
  const all = [...panes.all()].filter(({ pty }) => pty);
  if (!connection && all.length === 0) return undefined;
  const ask = (): void => {
    if (connection && needs.callerCommandLines) lineOfDescent(PROCESSES, connection.pid);
    if (needs.commands) for (const { foreground } of all) foreground.process();
  };
  return andThen(PROCESSES.refresh({ ask }), () => {
    if (connection) seenCallers.add(connection);
    if (needs.commands) for (const { foreground } of all) foreground.noteCommand();
    const directories = needs.directories ? allOf(all.map(({ foreground }) => foreground.readDirectory())) : undefined;
    return andThen(directories, () => {
      if (!needs.repositories) return undefined;
      const listed = all.filter(({ pane: { agent } }) => agent.status.current || agent.session || agent.startedAt);
      return withTimeout(REPOSITORY_WAIT_MS, Promise.all(listed.map(({ foreground }) => foreground.locate())));
    });
  });
}

/** Returns no promise if the command can run now. */
export function readProcessesFor(
  parts: Parts,
  caller: Caller,
  prepared: PreparedCommand,
): Promise<unknown> | undefined {
  return allOf([
    readNeeded(parts, processNeedsOf(prepared), callerToRead(parts, caller, prepared)),
    // A script may have printed a report just before it asked.
    caller.connection && !caller.client ? parts.attention.caughtUp() : undefined,
  ]);
}
