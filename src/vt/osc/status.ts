/** Status reports and notifications. They are told apart here and handed on unread. */

import type { StringTerminator } from '../parser/target.ts';
import type { TerminalState } from '../terminal-state.ts';
import { parseOptions, splitOnce } from './fields.ts';
import { markPrompt } from './shell.ts';

const CONEMU_COMMAND = /^(?:[1-9]|1[0-2])$/;
/** The characters that kitty's specification allows. None of them can end a sequence or a line. */
const NOTIFICATION_ID = /^[\w+.-]+$/;

/** OSC 9 is a notification, unless it starts with the number of one of ConEmu's commands. */
export function notifyOrReportProgress(state: TerminalState, body: string): void {
  const [command, rest] = splitOnce(body, ';');
  if (command === '4') state.emit({ type: 'progress', body: rest });
  else if (command === '12') markPrompt(state, 'A');
  else if (body !== '' && !CONEMU_COMMAND.test(command)) state.emit({ type: 'notification', protocol: 9, body });
}

/** OSC 99. The reply to its capability query repeats an id only if that is well formed. */
export function notifyInParts(state: TerminalState, body: string, terminator: StringTerminator): void {
  const [metadata, payload] = splitOnce(body, ';');
  const options = parseOptions(metadata);
  if (options.get('p') !== '?') {
    state.emit({ type: 'notification', protocol: 99, body });
  } else if (payload === '') {
    // With a payload it is a reply that the program echoed, and answering that would start a loop.
    const id = NOTIFICATION_ID.exec(options.get('i') ?? '')?.[0] ?? '0';
    state.reply(`\x1b]99;i=${id}:p=?;o=always:p=title,body,?${terminator}`);
  }
}

/** OSC 777. */
export function notifyByExtension(state: TerminalState, body: string): void {
  if (body.startsWith('notify;')) state.emit({ type: 'notification', protocol: 777, body });
}

/** OSC 7501. The probe is answered here because programs give up on it once a later query has its reply. */
export function reportProgramStatus(state: TerminalState, body: string, terminator: StringTerminator): void {
  if (body === '?') state.reply(`\x1b]7501;?${terminator}`);
  else state.emit({ type: 'program-status', body });
}
