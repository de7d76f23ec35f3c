/** Writing to the outer terminal's clipboard with OSC 52, which has no answer and which many terminals ignore. */
import { type Capabilities, canBeProbed } from './capabilities.ts';

export function clipboardSequence(data: Uint8Array, selection: string): string {
  return `\x1b]52;${selection};${Buffer.from(data).toString('base64')}\x07`;
}

/** xterm, iTerm2 and tmux are `unknown` unless they say otherwise, since it depends on their settings. */
export function clipboardSupportOf(
  { writesClipboard, version }: Capabilities,
  environment: Record<string, string>,
): 'present' | 'missing' | 'unknown' {
  const { TERM = '', TERM_PROGRAM = '', VTE_VERSION } = environment;
  const name = version || `${TERM_PROGRAM || (VTE_VERSION ? 'VTE' : '')} ${TERM}`;
  if (writesClipboard || /kitty|ghostty|wezterm|foot|alacritty/i.test(name)) return 'present';
  return /^(Apple_Terminal|VTE)/.test(name) || !canBeProbed(environment) ? 'missing' : 'unknown';
}
