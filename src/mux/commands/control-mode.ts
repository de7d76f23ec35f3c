/** Runs the commands of a connection in control mode, each in a block of its own. */
import { inOrder, type MaybePromise } from '../../os/maybe-promise.ts';
import type { ControlChannel } from '../client/control-channel.ts';
import type { ParsedCommand } from '../language/syntax.ts';
import type { Caller, CommandParts } from './definition.ts';
import { parseText, runChain } from './runner.ts';

interface ControlPeer extends Pick<Caller, 'connection' | 'client'> {
  control: ControlChannel;
}

function callerFor({ connection, client, control }: ControlPeer): Caller {
  const print = (line: string): void => control.print(line);
  return { connection, client, print, complain: print };
}

export function runControlCommands(
  parts: CommandParts,
  peer: ControlPeer,
  commands: ParsedCommand[],
  options: { isFromLine: boolean },
): MaybePromise<boolean> {
  const caller = callerFor(peer);
  return inOrder(commands, (command) => peer.control.inBlock(options, () => runChain(parts, caller, [command])));
}

export function runControlLine(parts: CommandParts, peer: ControlPeer, text: string): MaybePromise<boolean> {
  const { lines, errors } = parseText(parts, callerFor(peer), text);
  if (errors.length === 0) return runControlCommands(parts, peer, lines.flat(), { isFromLine: true });
  return peer.control.inBlock({ isFromLine: true }, () => {
    peer.control.print(`parse error: ${errors[0].message}`);
    return false;
  });
}
