import type { FormatClient } from '../subject.ts';
import { clientOfSubject, seconds, variablesFrom } from './definition.ts';

function flagsOf({ focused, readOnly, suspended, control }: FormatClient): string {
  return [
    'attached',
    focused && 'focused',
    control && 'control-mode',
    readOnly && 'read-only',
    suspended && 'suspended',
    'UTF-8',
  ]
    .filter(Boolean)
    .join(',');
}

export const CLIENT_VARIABLES = variablesFrom(clientOfSubject, {
  client_name: ["The client's name: its terminal device.", ({ name }) => name],
  client_tty: ['Its terminal device.', ({ connection }) => connection.tty()],
  client_pid: ['Its process id.', ({ connection }) => connection.pid],
  client_session: ['The name of its session.', ({ session }) => session.name],
  client_last_session: ['The name of the session that it was in before.', ({ lastSession }) => lastSession?.name],
  client_width: ['Its columns.', ({ size }) => size.cols],
  client_height: ['Its rows.', ({ size }) => size.rows],
  client_cell_width: ['The width of a cell in pixels.', ({ outer }) => outer.capabilities.cellWidth ?? 0],
  client_cell_height: ['The height of a cell in pixels.', ({ outer }) => outer.capabilities.cellHeight ?? 0],
  client_prefix: ['Whether the prefix has been pressed.', ({ keys }) => keys.isPastPrefix],
  client_key_table: ['The table in which the next key is looked up.', ({ keys }) => keys.table],
  client_termname: ['Its `TERM`.', ({ connection }) => connection.request.environment.TERM ?? ''],
  client_termtype: ['The name and version that its terminal gave.', ({ outer }) => outer.capabilities.version ?? ''],
  client_theme: ['`dark` or `light`, if its terminal said.', ({ outer }) => outer.capabilities.scheme],
  client_notifications: ['How desktop notifications reach it.', ({ outer }) => outer.notifyProtocol()],
  client_flags: ['Such as `attached,focused,UTF-8`.', flagsOf],
  client_readonly: ['Whether it only watches.', ({ readOnly }) => readOnly],
  client_control_mode: ['Whether it is in control mode.', ({ control }) => control !== undefined],
  client_utf8: ['Always 1.', () => true],
  client_created: ['When it attached.', ({ createdAt }) => seconds(createdAt)],
  client_activity: ['When it last had a key.', ({ activityAt }) => seconds(activityAt)],
  client_written: ['Bytes drawn on it.', ({ screen }) => screen.bytesWritten],
});
