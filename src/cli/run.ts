/** Sends one command line to the server and does as it says until it says to exit. */

import { spawnSync } from 'node:child_process';
import { createReadStream, writeFileSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { isatty } from 'node:tty';
import type { CommandLine } from '../mux/protocol/global-flags.ts';
import type { CommandRequest, Parting, Question, TerminalSize } from '../mux/protocol/messages.ts';
import { ownInstallation, serverCommand } from '../mux/protocol/startup.ts';
import { describeError } from '../os/errors.ts';
import { printAdvice } from './advice.ts';
import { IS_SHIM } from './as-tmux.ts';
import { Attachment } from './attachment.ts';
import type { ServerLink } from './connect.ts';
import { inWholeLines, readUntilEmptyLine } from './control-input.ts';
import { terminalDevice, terminalSize } from './outer-tty.ts';
import { print, showsColor } from './print.ts';
import { readAnswer } from './read-answer.ts';
import { type ChannelListener, ServerChannel } from './server-channel.ts';

/** The directory may have been deleted under the shell. */
function workingDirectory(): string {
  try {
    return process.cwd();
  } catch {
    return process.env.HOME ?? '/';
  }
}

export function runRemotely(link: ServerLink, { argv, control, hosts }: CommandLine): Promise<number> {
  return new Promise((resolve) => {
    let attachment: Attachment | undefined;
    let terminal: TerminalSize | undefined;
    let readsInput = false;
    let finished = false;
    let outputFd: number | undefined;
    const asking = new AbortController();
    // With -CC a terminal reads the stream itself: it is wrapped in a DCS, and nothing is echoed.
    const isWrapped = control > 1;

    const exit = (status: number, reason: string | undefined, { hangsUp, thenRun, misusedCommand }: Parting): void => {
      if (readsInput) process.stdin.destroy();
      if (isWrapped) print(process.stdout, '\x1b\\');
      if (reason) print(attachment ? process.stdout : process.stderr, attachment ? `[${reason}]\n` : `${reason}\n`);
      resolve(printAdvice(misusedCommand).then(() => status));
      if (hangsUp) process.kill(process.ppid, 'SIGHUP');
      if (thenRun) spawnSync(process.env.SHELL ?? '/bin/sh', ['-c', thenRun], { stdio: 'inherit' });
    };

    const finish = (status: number, reason?: string, parting: Parting = {}): void => {
      if (finished) return;
      finished = true;
      channel.close();
      asking.abort();
      if (attachment) attachment.end(() => exit(status, reason, parting));
      else if (parting.waitsForEmptyLine) readUntilEmptyLine(process.stdin).then(() => exit(status, reason, parting));
      else exit(status, reason, parting);
    };

    const failOn = (fd: number, error: unknown): void => finish(1, `${describeError(error)}: /dev/fd/${fd}`);

    /** Standard input may be asked for again. An error in reading it, as from a terminal that has gone, is its end. */
    const forwardInput = (fd = 0): void => {
      const ended = (): void => channel.endInput();
      const source: Readable = fd === 0 ? process.stdin : createReadStream('', { fd, autoClose: false });
      if (source.readableEnded) ended();
      if (fd === 0 && readsInput) return;
      readsInput ||= fd === 0;
      const send = (bytes: Buffer): void => channel.sendBytes(bytes);
      source
        .on('data', control && fd === 0 ? inWholeLines(send) : send)
        .on('end', ended)
        .on('error', (error) => (fd === 0 ? ended() : failOn(fd, error)));
    };

    const writeRedirected = (fd: number, bytes: Buffer): void => {
      try {
        writeFileSync(fd, bytes);
      } catch (error) {
        failOn(fd, error);
      }
    };

    const ask = async ({ title, lines }: Question): Promise<void> => {
      // Standard output may be a pipe that expects JSON.
      print(process.stderr, lines.map((line) => `${line}\n`).join(''));
      const answer = await readAnswer(`${title}? (y/n)`, process.stderr, asking.signal);
      channel.send({ type: 'answer', isYes: ['y', 'yes'].includes(answer) });
    };

    const handleMessage: ChannelListener['message'] = (message) => {
      if (message.type === 'attach' && attachment) attachment.reattach();
      else if (message.type === 'attach') attachment = new Attachment(channel, terminal, finish);
      else if (message.type === 'suspend') attachment?.suspend();
      else if (message.type === 'lock') attachment?.lock(message.command);
      else if (message.type === 'farewell') attachment?.setFarewell(message.text, message.images);
      else if (message.type === 'detach-keys') attachment?.setDetachKeys(message.keys);
      else if (message.type === 'read-input') forwardInput(message.fd);
      else if (message.type === 'redirect') outputFd = message.fd;
      else if (message.type === 'ask') ask(message);
      else if (message.type === 'exit') finish(message.status, message.reason, message);
      else print(process[message.type], message.text);
    };

    const request = (): CommandRequest => {
      terminal = attachment?.size() ?? (isatty(0) && !control ? terminalSize() : undefined);
      return {
        type: 'command',
        argv,
        cwd: workingDirectory(),
        parentPid: process.ppid,
        umask: process.umask(),
        environment: process.env as Record<string, string>,
        terminal,
        device: terminal && terminalDevice(),
        showsColor: !control && showsColor(),
        printsToTerminal: control > 0 || isatty(1),
        canAsk: terminal !== undefined && isatty(2),
        canLock: true,
        isLocked: attachment?.isLocked,
        isControl: control > 0,
        isFromShim: IS_SHIM || undefined,
        hosts: hosts.length > 0 ? hosts : undefined,
        serverProgram: argv.includes('restart-server') ? serverCommand() : undefined,
        installation: attachment ? undefined : ownInstallation(),
      };
    };
    const channel = new ServerChannel(link, request, {
      message: handleMessage,
      bytes(bytes) {
        if (attachment) attachment.draw(bytes);
        else if (outputFd !== undefined) writeRedirected(outputFd, bytes);
        else print(process.stdout, bytes);
        if (control) channel.keepPaceWith(process.stdout);
      },
      interrupted: () => attachment?.interrupt(),
      stuck: () => attachment?.serverIsStuck(),
      recovered: () => attachment?.serverRecovered(),
      lost(reason) {
        if (control) print(process.stdout, `%exit ${reason}\n`);
        finish(1, control ? undefined : reason);
      },
    });
    if (isWrapped) print(process.stdout, '\x1bP1000p');
    if (isWrapped && isatty(0)) process.stdin.setRawMode(true);
    if (control) forwardInput();
  });
}
