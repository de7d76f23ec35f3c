/** Desktop notifications, in whichever way the outer terminal takes them. */
import type { Capabilities } from './capabilities.ts';

export type NotifyProtocol = '99' | '777' | '9' | 'bell';

/** Only OSC 99 can be asked about. The others are known by the terminal's name, which XTVERSION gives over ssh too. */
export function notifyProtocolOf(
  { notifications, version = '' }: Capabilities,
  { TERM = '', TERM_PROGRAM = '' }: Record<string, string>,
): NotifyProtocol {
  const name = version || `${TERM_PROGRAM} ${TERM}`;
  if (notifications || /kitty/i.test(name)) return '99';
  if (/ghostty|foot|wezterm|rxvt|warp|konsole|contour|\brio\b/i.test(name)) return '777';
  return /iterm/i.test(name) ? '9' : 'bell';
}

/** `title` and `body` must be free of control characters. */
export function notificationSequence(protocol: NotifyProtocol, id: string, title: string, body: string): string {
  const encoded = (text: string): string => Buffer.from(text).toString('base64');
  switch (protocol) {
    case '99':
      return `\x1b]99;i=${id}:d=0:e=1;${encoded(title)}\x1b\\\x1b]99;i=${id}:p=body:e=1;${encoded(body)}\x1b\\`;
    case '777':
      return `\x1b]777;notify;${title.replaceAll(';', ',')};${body || 'qtm'}\x1b\\`;
    case '9':
      // Text that began with a number would be one of ConEmu's commands.
      return `\x1b]9;qtm: ${title}${body && `: ${body}`}\x1b\\`;
    case 'bell':
      return '\x07';
  }
}

export function closeNotificationSequence(id: string): string {
  return `\x1b]99;i=${id}:p=close;\x1b\\`;
}

/** Before 3.6.6, iTerm2 showed OSC 9;4 as a notification; so did kitty before 0.38. */
export function mistakesProgressForNotice({ version = '' }: Capabilities): boolean {
  const [, name, number] = /^(iTerm2|kitty)\W+([\d.]+)/.exec(version) ?? [];
  return name !== undefined && number.localeCompare(name === 'kitty' ? '0.38' : '3.6.6', 'en', { numeric: true }) < 0;
}
