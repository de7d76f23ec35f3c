/** The `c` modifier: a tmux colour as six hex digits, in xterm's default palette as tmux has it. */
const NAMES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];
const BASIC_COLORS =
  '000000 800000 008000 808000 000080 800080 008080 c0c0c0 808080 ff0000 00ff00 ffff00 0000ff ff00ff 00ffff ffffff';

export function colorHex(color: string): string | undefined {
  const name = color.toLowerCase();
  if (/^#[\da-f]{6}$/.test(name)) return name.slice(1);
  const index = paletteIndex(name);
  if (index === undefined || index > 255) return undefined;
  if (index < 16) return BASIC_COLORS.split(' ')[index];
  const cube = [36, 6, 1].map((place) => Math.floor((index - 16) / place) % 6).map((step) => step && 55 + step * 40);
  const channels = index < 232 ? cube : cube.fill(8 + (index - 232) * 10);
  return channels.map((channel) => channel.toString(16).padStart(2, '0')).join('');
}

function paletteIndex(name: string): number | undefined {
  if (/^(?:colou?r\d+|[0-7])$/.test(name)) return Number(name.replace(/^\D+/, ''));
  if (/^9[0-7]$/.test(name)) return Number(name) - 90 + 8;
  const index = NAMES.indexOf(name.replace(/^bright/, ''));
  return index < 0 ? undefined : index + (name.startsWith('bright') ? 8 : 0);
}
