/** The operating system commands that do something. Every other one is read to its end and dropped. */

import { NAMED_COLOR_CODES } from '../colors.ts';
import { DEFAULT_COLOR, setExtras } from '../grid/cell.ts';
import { MAX_LINK_LENGTH, MAX_TITLE_LENGTH } from '../limits.ts';
import type { StringTerminator } from '../parser/target.ts';
import type { TerminalState } from '../terminal-state.ts';
import { writeClipboard, writeClipboardInParts } from './clipboard.ts';
import { changeColorsByName, changeNamedColors, changePalette, resetPalette } from './colors.ts';
import { hasControls, parseOptions, splitOnce, withoutControls } from './fields.ts';
import { runItermCommand } from './iterm.ts';
import { markPrompt, reportDirectoryUrl, runEditorShellCommand } from './shell.ts';
import { notifyByExtension, notifyInParts, notifyOrReportProgress, reportProgramStatus } from './status.ts';

interface OscCommand {
  /** `body` is what follows the number. A reply ends with the terminator that the query used. */
  readonly run: (state: TerminalState, body: string, terminator: StringTerminator) => void;
}

export const OSC_COMMANDS: ReadonlyMap<number, OscCommand> = new Map<number, OscCommand>([
  [0, { run: setTitle }],
  [2, { run: setTitle }],
  [4, { run: changePalette }],
  [7, { run: reportDirectoryUrl }],
  [8, { run: setLink }],
  [9, { run: notifyOrReportProgress }],
  [21, { run: changeColorsByName }],
  [52, { run: writeClipboard }],
  [99, { run: notifyInParts }],
  [104, { run: resetPalette }],
  [133, { run: markPrompt }],
  [633, { run: runEditorShellCommand }],
  [777, { run: notifyByExtension }],
  [1337, { run: runItermCommand }],
  [5522, { run: writeClipboardInParts }],
  [7501, { run: reportProgramStatus }],
  [7577, { run: (state, body) => state.emit({ type: 'resume', body }) }],
  [21337, { run: (state, body) => state.emit({ type: 'tab-status', body }) }],
  ...[...NAMED_COLOR_CODES].flatMap(([code, name]): [number, OscCommand][] => [
    [code, { run: (state, body, terminator) => changeNamedColors(state, code, body, terminator) }],
    [code + 100, { run: (state) => state.colors.set(name, undefined) }],
  ]),
]);

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

export function dispatchOsc(state: TerminalState, bytes: Uint8Array, terminator: StringTerminator): void {
  const [code, body] = splitOnce(utf8.decode(bytes), ';');
  const command = /^\d+$/.test(code) ? OSC_COMMANDS.get(Number(code)) : undefined;
  command?.run(state, body, terminator);
}

function setTitle(state: TerminalState, body: string): void {
  if (body.length <= MAX_TITLE_LENGTH) state.setTitle(withoutControls(body));
}

/** A link that cannot be kept still ends the one before it, so that no text points to the wrong place. */
function setLink({ screen: { pen } }: TerminalState, body: string): void {
  const [options, uri] = splitOnce(body, ';');
  const isUsable = uri !== '' && body.length <= MAX_LINK_LENGTH && !hasControls(body);
  const link = isUsable ? { id: parseOptions(options).get('id') ?? '', uri } : undefined;
  setExtras(pen, pen.extras?.underlineColor ?? DEFAULT_COLOR, link);
}
