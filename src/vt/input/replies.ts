/** Reads the outer terminal's answers. Each function returns undefined for a form that it does not know. */
import { splitOnce } from '../osc/fields.ts';
import { textOf } from './bytes.ts';
import type { TerminalReply } from './events.ts';

const COLOR_TARGETS: Readonly<Record<string, 'foreground' | 'background' | 'cursor'>> = {
  10: 'foreground',
  11: 'background',
  12: 'cursor',
};

const COLOR_SCHEME_REPORT = 997;

export function replyOfCsi(body: string, final: string): TerminalReply | undefined {
  const match = /^([?>]?)([\d;]*)(\$?)$/.exec(body);
  if (match === null) return undefined;
  const [, prefix, list = '', intermediate] = match;
  const parameters = list.split(';').filter(Boolean).map(Number);
  const [first = 0, second = 0, third = 0] = parameters;
  switch (`${prefix}${intermediate}${final}`) {
    case '?c':
      return { kind: 'primary-attributes', parameters };
    case '>c':
      return { kind: 'secondary-attributes', parameters };
    case '?u':
      return { kind: 'kitty-flags', flags: first };
    case '?$y':
    case '$y':
      return { kind: 'mode', mode: first, value: second, isPrivate: prefix === '?' };
    case 'n':
      return list === '0' ? { kind: 'ready' } : undefined;
    case '?n':
      if (first !== COLOR_SCHEME_REPORT || (second !== 1 && second !== 2)) return undefined;
      return { kind: 'color-scheme', scheme: second === 1 ? 'dark' : 'light' };
    case '?S':
      return second === 0 ? { kind: 'graphics-attribute', item: first, values: parameters.slice(2) } : undefined;
    case 't':
      if (parameters.length !== 3 || (first !== 4 && first !== 6)) return undefined;
      return { kind: first === 4 ? 'window-pixels' : 'cell-pixels', width: third, height: second };
    default:
      return undefined;
  }
}

/** Takes what stands between the ESC and the terminator: `]` and an OSC, `P` and a DCS, or `_` and an APC. */
export function replyOfString(content: string): TerminalReply | undefined {
  if (content.startsWith(']')) return replyOfOsc(...splitOnce(content.slice(1), ';'));
  if (content.startsWith('P>|')) return { kind: 'version', text: content.slice(3) };
  const graphics = /^_Gi=(\d+)[^;]*;(.*)$/s.exec(content);
  if (graphics) return { kind: 'kitty-graphics', id: Number(graphics[1]), isOk: graphics[2] === 'OK' };
  const [, status, request, body = ''] = /^P([01])([+$])r(.*)$/s.exec(content) ?? [];
  if (request === undefined) return undefined;
  if (request === '$') return { kind: 'setting', value: status === '1' ? body : undefined };
  const [name, value] = splitOnce(body, '=').map(textOfHex);
  return name === undefined ? undefined : { kind: 'capability', name, value: status === '1' ? value : undefined };
}

export function replyOfOsc(command: string, body: string): TerminalReply | undefined {
  if (command === '7501') return { kind: 'program-status', body };
  const [head, tail] = splitOnce(body, ';');
  if (command === '99') return { kind: 'notification', metadata: head, payload: tail };
  if (command === '5522') {
    const { id = '', status = '' } = Object.fromEntries(head.split(':').map((pair) => splitOnce(pair, '=')));
    return { kind: 'clipboard', id, status, base64: tail };
  }
  if (command === '4') {
    const rgb = rgbOf(tail);
    return rgb !== undefined && /^\d{1,3}$/.test(head)
      ? { kind: 'palette-color', index: Number(head), rgb }
      : undefined;
  }
  const target = COLOR_TARGETS[command];
  const rgb = rgbOf(body);
  return target !== undefined && rgb !== undefined ? { kind: 'color', target, rgb } : undefined;
}

/** `rgb:r/g/b` with one to four hex digits a channel. Some terminals add an alpha channel, or answer `#rrggbb`. */
function rgbOf(color: string): number | undefined {
  const match =
    /^rgba?:([\da-f]{1,4})\/([\da-f]{1,4})\/([\da-f]{1,4})(?:\/[\da-f]{1,4})?$/i.exec(color) ??
    /^#([\da-f]{2})([\da-f]{2})([\da-f]{2})$/i.exec(color);
  return match
    ?.slice(1)
    .map((digits) => Math.round((Number.parseInt(digits, 16) * 255) / (16 ** digits.length - 1)))
    .reduce((rgb, channel) => (rgb << 8) | channel);
}

function textOfHex(hex: string): string | undefined {
  if (!/^(?:[\da-f]{2})*$/i.test(hex)) return undefined;
  return textOf(Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16)));
}
