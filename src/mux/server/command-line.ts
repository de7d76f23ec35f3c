/** Runs what a connection asked for, and tells it how that went. */

import { describeError } from '../../os/errors.ts';
import { andThen } from '../../os/maybe-promise.ts';
import { PROCESSES } from '../../os/processes.ts';
import type { Client } from '../client/client.ts';
import { resumeClient } from '../client/resumption.ts';
import { splitCommands } from '../commands/argv.ts';
import { sourceFile } from '../commands/config.ts';
import { runControlCommands } from '../commands/control-mode.ts';
import type { Caller, CommandParts } from '../commands/definition.ts';
import { runChain, runPrepared } from '../commands/runner.ts';
import { parseArgv } from '../language/argv-parser.ts';
import type { ParsedCommand } from '../language/syntax.ts';
import { getOption } from '../model/options/store.ts';
import { latestSession } from '../model/places.ts';
import { shouldHintAtImport } from '../pane/compat/tmux-config.ts';
import type { Connection } from '../protocol/connection.ts';
import type { ClientState } from '../protocol/messages.ts';
import { parseServerVariable } from '../protocol/socket-path.ts';
import { type ControlPeer, isInControlMode, type Peer } from './connections.ts';

const HINT_MS = 15_000;

function greet(
  { state, reporter, survival }: Pick<CommandParts, 'state' | 'reporter' | 'survival'>,
  client: Client,
  { faults, isFirst }: { faults: string[]; isFirst: boolean },
): void {
  const standing = reporter.faults.all();
  const saved = survival.saver.unrestored.length;
  if (faults.length > 0) client.showOutput('Problems in the config; the rest of it applies', [...faults, ...standing]);
  else if (standing.length > 0) client.showOutput('Problems', standing);
  else if (saved > 0 && isFirst && getOption(state, 'restore-sessions'))
    client.showMessage(`qtm restore brings back ${saved} saved session${saved > 1 ? 's' : ''}`, {
      durationMs: HINT_MS,
    });
  else if (!client.message) hintAtImport(client).catch((error) => reporter.log.fault('a hint', error));
}

async function hintAtImport(client: Client): Promise<void> {
  if ((await shouldHintAtImport()) && !client.hasLeft && !client.message)
    client.showMessage('You have a tmux config. Run qtm import-tmux to use it here.', { durationMs: HINT_MS });
}

/** A person who attaches to a server that has nothing yet gets their sessions back. A script never does. */
function shouldRestore(
  { state, survival }: Pick<CommandParts, 'state' | 'survival'>,
  { request }: Connection,
  { isFirst }: { isFirst: boolean },
): boolean {
  const attaches =
    'attach-session'.startsWith(request.argv[0] ?? '') && request.terminal !== undefined && !request.isControl;
  const hasSaved = survival.saver.unrestored.length > 0 && getOption(state, 'restore-sessions');
  return attaches && hasSaved && (isFirst || state.sessions.size === 0);
}

/** The command line comes from a pane or a job of this very process. */
function isOwnJob({ request }: Connection): boolean {
  return parseServerVariable(request.environment)?.serverPid === process.pid;
}

/** Output goes to the peer's own streams until it attaches, and from then on to its screen. */
function callerFor(peer: Peer): Caller {
  const { connection } = peer;
  let screenCaller: Caller | undefined;
  const say = (stream: 'stdout' | 'stderr', line: string): void => {
    screenCaller ??= peer.client?.asCaller();
    if (screenCaller) screenCaller[stream === 'stdout' ? 'print' : 'complain'](line);
    else connection.print(stream, `${line}\n`);
  };
  return {
    connection,
    print: (line) => say('stdout', line),
    complain: (line) => say('stderr', line),
    write: (bytes) => (peer.client ? say('stdout', Buffer.from(bytes).toString()) : connection.write(bytes)),
  };
}

export class CommandLines {
  /** A command line has come to this server, or to one before it. */
  hasRunAny = false;
  /** Command lines wait for this. */
  configured: Promise<unknown> = Promise.resolve();
  /** Kept for the first client to see. */
  private readonly configFaults: string[] = [];

  /** `saved` resolves once what a command has done is on disk, so that its caller can be answered. */
  constructor(
    private readonly parts: CommandParts,
    private readonly saved: () => Promise<unknown>,
  ) {}

  /** Only `defaultFile` may be missing. */
  readConfig(defaultFile: string): void {
    const keep = (line: string): number => this.configFaults.push(line);
    const caller: Caller = { print: keep, complain: keep };
    const readAll = async (): Promise<void> => {
      for (const path of this.parts.configFiles)
        await sourceFile(this.parts, caller, path, { optional: path === defaultFile });
    };
    this.configured = readAll();
  }

  async run(peer: Peer): Promise<void> {
    const { parts } = this;
    const { connection } = peer;
    const { hook, resumes, installation } = connection.request;
    if (hook) {
      const outcome = await parts.attention.hookCalls.take(connection, hook);
      if (typeof outcome === 'string') connection.print('stdout', outcome);
      connection.exit(typeof outcome === 'string' ? 0 : outcome);
      return;
    }
    if (resumes) return andThen(PROCESSES.refresh(), () => this.resume(connection, resumes));
    if (installation) parts.survival.standby.noteInstallation(installation);
    const isFirst = !this.hasRunAny;
    this.hasRunAny = true;
    // A job that the config itself is waiting for must not wait for the config.
    if (!isOwnJob(connection)) await Promise.all([this.configured, parts.survival.saver.loaded]);
    if (shouldRestore(parts, connection, { isFirst })) await this.restoreSessions(connection);
    return isInControlMode(peer) ? this.runInControlMode(peer) : this.runAndAnswer(peer, { isFirst });
  }

  private resume(connection: Connection, was: ClientState): void {
    const { state, attach, hooks, locks } = this.parts;
    const session = state.sessions.get(was.session) ?? latestSession(state.sessions.values());
    if (!connection.isOpen) return;
    if (!session) {
      connection.exit(0, 'exited');
      return;
    }
    // A control client is then told of its session, which makes a terminal read the panes again.
    if (connection.request.isControl) hooks.check();
    const client = attach(connection, session, { isBoardOnly: was.isBoardOnly === true });
    resumeClient(this.parts, client, was);
    locks.clientReturned(client);
  }

  private async restoreSessions({ request }: Connection): Promise<void> {
    const { survival, reporter, changes, clients } = this.parts;
    clients.expectsTerminal = true;
    await survival
      .restoreSessions(request.environment.PATH)
      .catch((error) => reporter.faults.raise('restoring', describeError(error)));
    clients.expectsTerminal = false;
    changes.structureChanged();
  }

  private commandsOf({ request }: Connection): ParsedCommand[] {
    const { commands, state } = this.parts;
    const asked = splitCommands(commands, request.argv);
    if (asked.length > 0) return asked;
    return parseArgv([state.sessions.size > 0 && !request.isControl ? 'attach-session' : 'new-session']);
  }

  /** Unless the commands attach to a session, the connection ends with them. */
  private async runInControlMode(peer: ControlPeer): Promise<void> {
    const chain = this.commandsOf(peer.connection);
    this.parts.hooks.check();
    const ok = await runControlCommands(this.parts, peer, chain, { isFromLine: false });
    for (const fault of this.configFaults.splice(0)) peer.control.say(`%config-error ${fault}`);
    if (!peer.client) peer.control.end(ok ? 0 : 1);
    peer.control.open();
  }

  private async runAndAnswer(peer: Peer, { isFirst }: { isFirst: boolean }): Promise<void> {
    const { parts, configFaults } = this;
    const caller = callerFor(peer);
    const { connection, prepared } = peer;
    const ok = await (prepared
      ? runPrepared(parts, caller, prepared)
      : runChain(parts, caller, this.commandsOf(connection)));
    const { client } = peer;
    if (client) {
      if (!client.hasLeft && !client.isBoardOnly) greet(parts, client, { faults: configFaults.splice(0), isFirst });
      return;
    }
    if (isFirst) for (const fault of configFaults) caller.complain(fault);
    await this.saved();
    for (const fault of parts.reporter.faults.takeUntold()) caller.complain(fault);
    connection.exit(caller.exitStatus || (ok ? 0 : 1), undefined, { misusedCommand: caller.misusedCommand });
  }
}
