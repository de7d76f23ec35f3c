/** Sends one command line to the server and does as it says until it says to exit. */

import { isatty } from 'node:tty';
import { messageFrame } from '../mux/protocol/framing.ts';
import type { CommandRequest, ServerMessage } from '../mux/protocol/messages.ts';
import { Attachment } from './attachment.ts';
import type { ServerLink } from './connect.ts';
import { terminalSize } from './outer-tty.ts';
import { print } from './print.ts';

/** The directory may have been deleted under the shell. */
function workingDirectory(): string {
  try {
    return process.cwd();
  } catch {
    return process.env.HOME ?? '/';
  }
}

export function runRemotely(link: ServerLink, argv: string[]): Promise<number> {
  return new Promise((resolve) => {
    let attachment: Attachment | undefined;
    let finished = false;

    const finish = (status: number, reason?: string): void => {
      if (finished) return;
      finished = true;
      link.socket.destroy();
      attachment?.end();
      if (reason) print(attachment ? process.stdout : process.stderr, attachment ? `[${reason}]\n` : `${reason}\n`);
      resolve(status);
    };

    const obey = (message: ServerMessage): void => {
      if (message.type === 'attach') attachment = new Attachment(link.socket, request.terminal, finish);
      else if (message.type === 'suspend') attachment?.suspend();
      else if (message.type === 'farewell') attachment?.setFarewell(message.text);
      else if (message.type === 'exit') finish(message.status, message.reason);
      else print(process[message.type], message.text);
    };

    link.listener = { message: (message) => obey(message as ServerMessage), bytes: (bytes) => attachment?.draw(bytes) };
    link.socket.on('close', () => finish(1, 'server exited unexpectedly'));
    const request: CommandRequest = {
      type: 'command',
      argv,
      cwd: workingDirectory(),
      parentPid: process.ppid,
      environment: process.env as Record<string, string>,
      terminal: isatty(0) ? terminalSize() : undefined,
    };
    link.socket.write(messageFrame(request));
  });
}
