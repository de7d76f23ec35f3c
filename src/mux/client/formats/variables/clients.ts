import type { Point } from '../../mouse-event.ts';
import type { FormatClient } from '../subject.ts';
import { clientOfSubject, seconds, variablesFrom } from './definition.ts';
import { userName } from './server.ts';

function flagsOf({ focused, readOnly, suspended, control, ignoresSize, staysAttached }: FormatClient): string {
  return [
    'attached',
    focused && 'focused',
    control && 'control-mode',
    ignoresSize && 'ignore-size',
    staysAttached && 'no-detach-on-destroy',
    ...(control?.settings.flagNames() ?? []),
    readOnly && 'read-only',
    suspended && 'suspended',
    'UTF-8',
  ]
    .filter(Boolean)
    .join(',');
}

/** In the words of tmux's `terminal-features`. */
function featuresOf({ outer: { capabilities } }: FormatClient): string {
  return [
    capabilities.colorDepth !== 16 && '256',
    capabilities.kittyKeyboard && 'extkeys',
    capabilities.links && 'hyperlinks',
    capabilities.colorDepth === 'true' && 'RGB',
    capabilities.sixel && 'sixel',
    capabilities.synchronizedOutput && 'sync',
    capabilities.styledUnderlines && 'usstyle',
  ]
    .filter(Boolean)
    .join(',');
}

const OWN_VARIABLES = variablesFrom(clientOfSubject, {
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
  client_termfeatures: ['What its terminal can do, such as `256,RGB,sync`.', featuresOf],
  client_user: ['The name of its user, who is always the one that runs the server.', userName],
  client_uid: ["That user's id.", () => process.getuid?.()],
  client_discarded: ['Always 0: a slow client skips whole frames, and no bytes are dropped.', () => 0],
  client_theme: ['`dark` or `light`, if its terminal said.', ({ outer }) => outer.capabilities.scheme],
  client_notifications: ['How desktop notifications reach it.', ({ outer }) => outer.notifyProtocol()],
  client_images: ['How images are drawn on it: a value of `image-protocol`.', ({ outer }) => outer.imageProtocol()],
  client_flags: ['Such as `attached,focused,UTF-8`.', flagsOf],
  client_readonly: ['Whether it only watches.', ({ readOnly }) => readOnly],
  client_control_mode: ['Whether it is in control mode.', ({ control }) => control !== undefined],
  client_utf8: ['Always 1.', () => true],
  client_created: ['When it attached.', ({ createdAt }) => seconds(createdAt)],
  client_activity: ['When it last had a key.', ({ activityAt }) => seconds(activityAt)],
  client_written: ['Bytes drawn on it.', ({ screen }) => screen.bytesWritten],
});

/** Where the part in view begins, if the client has no room for the whole of its window. */
function windowOffset(client: FormatClient): Point | undefined {
  const { window } = client.session.current;
  const { width, height } = client.windowArea();
  return window.width > width || window.height > height ? client.screen.compositor.scrollOffset : undefined;
}

const VIEW_VARIABLES = variablesFrom(clientOfSubject, {
  window_bigger: ['Whether its window is larger than it can show.', (client) => windowOffset(client) !== undefined],
  window_offset_x: ['If so, the first column in view.', (client) => windowOffset(client)?.x],
  window_offset_y: ['The first row in view.', (client) => windowOffset(client)?.y],
});

export const CLIENT_VARIABLES = [...OWN_VARIABLES, ...VIEW_VARIABLES];
