import { RowMark } from '../grid/row.ts';
import { addFilePart, beginMultipartFile, endMultipartFile, showFile } from '../images/iterm.ts';
import type { TerminalState } from '../terminal-state.ts';
import { writeClipboard } from './clipboard.ts';
import { splitOnce } from './fields.ts';
import { markRow, reportDirectory } from './shell.ts';

/** iTerm2's block, bar and underline, as DECSCUSR numbers. */
const CURSOR_STYLES: ReadonlyMap<string, number> = new Map([
  ['0', 2],
  ['1', 6],
  ['2', 4],
]);

const COMMANDS = new Map<string, (state: TerminalState, value: string) => void>([
  ['CurrentDir', (state, path) => reportDirectory(state, state.settings.remoteHost, path)],
  ['RemoteHost', setRemoteHost],
  ['SetMark', (state) => markRow(state, RowMark.Prompt)],
  ['ClearScrollback', (state) => state.clearHistory()],
  ['CursorShape', setCursorShape],
  ['Copy', copy],
  ['File', showFile],
  ['MultipartFile', beginMultipartFile],
  ['FilePart', addFilePart],
  ['FileEnd', endMultipartFile],
  ['ReportCellSize', reportCellSize],
]);

/** OSC 1337. */
export function runItermCommand(state: TerminalState, body: string): void {
  const [name, value] = splitOnce(body, '=');
  COMMANDS.get(name)?.(state, value);
}

function setRemoteHost({ settings }: TerminalState, userAndHost: string): void {
  const host = userAndHost.slice(userAndHost.lastIndexOf('@') + 1);
  if (/^[\w.:-]{0,255}$/.test(host)) settings.remoteHost = host;
}

function setCursorShape({ settings }: TerminalState, shape: string): void {
  settings.cursorStyle = CURSOR_STYLES.get(shape) ?? settings.cursorStyle;
}

/** The height, the width, and how many pixels make a point. The reply has the query's name, so an echoed one is ignored. */
function reportCellSize(state: TerminalState, value: string): void {
  const { width, height } = state.cellPixels;
  if (value === '') state.reply(`\x1b]1337;ReportCellSize=${height.toFixed(1)};${width.toFixed(1)};1.0\x1b\\`);
}

function copy(state: TerminalState, value: string): void {
  if (value.startsWith(':')) writeClipboard(state, `c;${value.slice(1)}`);
}
