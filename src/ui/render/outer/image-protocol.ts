/** Which way of showing images a terminal gets, and the questions that decide it. */
import type { Capabilities } from './capabilities.ts';

export type ImageProtocol = 'placeholders' | 'placements' | 'sixel' | 'blocks';

const KITTY_QUERY = '\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\';
/** XTSMGRAPHICS: the number of colour registers, and the largest size. */
const SIXEL_QUERIES = '\x1b[?1;1;0S\x1b[?2;1;0S';

/** No query tells of placeholders, so they are known by XTVERSION: each name, and the first version that has them. */
const PLACEHOLDER_VERSIONS = new Map([
  ['kitty', '0.28'],
  ['ghostty', '0'],
  ['qtm', '0'],
]);

/** These take an APC for a title. tmux also lists sixel whether or not the terminal around it can show any. */
function isMultiplexer({ version = '' }: Capabilities): boolean {
  return /^(tmux|screen)\b/i.test(version);
}

/**
 * The questions that are safe once the first answers are known. Terminal.app prints an APC, and some terminals take
 * XTSMGRAPHICS for a scroll. None of those answers XTVERSION or the query for kitty's keyboard, or lists sixel.
 */
export function imageQueries(known: Capabilities): string {
  if (isMultiplexer(known)) return '';
  const takesApc = known.version !== undefined || known.kittyKeyboard;
  return (takesApc ? KITTY_QUERY : '') + (known.sixel ? SIXEL_QUERIES : '');
}

function hasPlaceholders({ version = '' }: Capabilities): boolean {
  const [, name = '', number = '0'] = /^([a-z]+)\W*([\d.]+)?/i.exec(version) ?? [];
  const first = PLACEHOLDER_VERSIONS.get(name.toLowerCase());
  return first !== undefined && number.localeCompare(first, 'en', { numeric: true }) >= 0;
}

export function imageProtocolOf(known: Capabilities): ImageProtocol {
  if (isMultiplexer(known)) return 'blocks';
  if (known.kittyGraphics) return hasPlaceholders(known) ? 'placeholders' : 'placements';
  // A sixel image has no size in cells, so it would run over its pane if the size of a cell were guessed.
  return known.sixel && known.cellWidth && known.cellHeight ? 'sixel' : 'blocks';
}
