/** Runs the commands of a connection in control mode, each in a block of its own. */
import { UserError } from '../../os/errors.ts';
import { andThen, inOrder, type MaybePromise } from '../../os/maybe-promise.ts';
import type { ControlChannel } from '../client/control/channel.ts';
import type { ParsedCommand } from '../language/syntax.ts';
import type { Caller, CommandParts } from './definition.ts';
import { prepareCommand } from './lookup.ts';
import { commandsIn, runChain, withoutAliases } from './runner.ts';

interface ControlPeer extends Pick<Caller, 'connection' | 'client'> {
  control: ControlChannel;
}

function callerFor({ connection, client, control }: ControlPeer): Caller {
  const print = (line: string | Uint8Array): void => control.print(line);
  return { connection, client, print, printBytes: print, complain: print };
}

export function runControlCommands(
  parts: CommandParts,
  peer: ControlPeer,
  commands: ParsedCommand[],
  options: { isFromLine: boolean },
): MaybePromise<boolean> {
  const { control } = peer;
  const caller = callerFor(peer);
  const run = (command: ParsedCommand): MaybePromise<boolean> => {
    // As in tmux, a fault inside a sourced file is a notification, and does not fail the command that sourced it.
    let isFaultInFile = false;
    caller.complainOutright = (line) => {
      isFaultInFile = true;
      control.say(`%config-error ${line}`);
    };
    caller.complain = (line) => {
      isFaultInFile = false;
      control.print(line);
    };
    return andThen(runChain(parts, caller, [command]), (ok) => ok || isFaultInFile);
  };
  return inOrder(commands, (command) => control.inBlock(options, () => run(command)));
}

/** None of a line runs if any of it is misspelled. */
export function runControlLine(parts: CommandParts, peer: ControlPeer, text: string): MaybePromise<boolean> {
  const caller = callerFor(peer);
  let commands: ParsedCommand[];
  try {
    commands = commandsIn(parts, caller, text);
    for (const command of withoutAliases(parts, caller, commands)) prepareCommand(parts.commands, command);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return peer.control.inBlock({ isFromLine: true }, () => {
      peer.control.print(`parse error: ${error.message}`);
      return false;
    });
  }
  return runControlCommands(parts, peer, commands, { isFromLine: true });
}
