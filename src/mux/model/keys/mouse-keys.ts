/** tmux's names for mouse events, such as `MouseDown1Pane`, and what they do by default. */

import { CLICK_SELECTIONS } from './copy-mode-keys.ts';
import type { DefaultKey } from './default-key.ts';

const EVENTS = ['MouseDown', 'MouseUp', 'MouseDrag', 'MouseDragEnd', 'SecondClick', 'DoubleClick', 'TripleClick'];
const PLACES = ['Pane', 'Border', 'Status', 'StatusLeft', 'StatusRight', 'StatusDefault'] as const;
export type MousePlace = (typeof PLACES)[number];

const KEY_NAME = new RegExp(
  `^((?:[cms]-)*)(?:(wheelup|wheeldown)|(${EVENTS.join('|')})([1236-9]|1[01]))(${PLACES.join('|')})$`,
  'i',
);
const SPELLINGS = new Map(['WheelUp', 'WheelDown', ...EVENTS, ...PLACES].map((word) => [word.toLowerCase(), word]));

export function canonicalMouseKey(written: string): string | undefined {
  const match = KEY_NAME.exec(written.toLowerCase());
  if (!match) return undefined;
  const [, modifiers, wheel, event = wheel, button = '', place] = match;
  const held = ['C-', 'M-', 'S-'].filter((modifier) => modifiers.includes(modifier.toLowerCase()));
  return [...held, SPELLINGS.get(event), button, SPELLINGS.get(place)].join('');
}

function unlessWanted(otherwise: string, condition = '#{mouse_any_flag}'): string {
  return `if-shell -F "${condition}" { send-keys -M } { ${otherwise} }`;
}

export const PANE_MENU = `display-menu -T "Pane #P" -x M -y M
  "Split left and right" h { split-window -h } "Split top and bottom" v { split-window -v } ""
  "#{?window_zoomed_flag,Unzoom,Zoom}" z { resize-pane -Z } "Copy mode" c { copy-mode } Paste p { paste-buffer -p } ""
  "Swap up" u { swap-pane -U } "Swap down" d { swap-pane -D } "Move to a new window" ! { break-pane }
  "#{?pane_marked,Unmark,Mark}" m { select-pane -m } "#{?pane_marked_set,,-}Swap with marked" s { swap-pane } ""
  Respawn R { respawn-pane -k }
  Close X { kill-pane }`.replace(/\s*\n\s*/g, ' ');

export const WINDOW_MENU = `display-menu -T "Window #I" -x W -y W
  "Swap left" l { swap-window -d -t :-1 } "Swap right" r { swap-window -d -t :+1 } ""
  Rename n { command-prompt -l -I "#W" -p "Window name:" { rename-window -- "%%" } } "New window" w { new-window -a } ""
  Close X { kill-window }`.replace(/\s*\n\s*/g, ' ');

export const MOUSE_KEYS: DefaultKey[] = [
  ['MouseDown1Pane', '', 'select-pane -t = ; send-keys -M'],
  ['MouseDown2Pane', '', `select-pane -t = ; ${unlessWanted('paste-buffer -p')}`],
  ['MouseDown3Pane', '', `select-pane -t = ; ${unlessWanted(PANE_MENU)}`],
  ['MouseDrag1Pane', '', unlessWanted('copy-mode -M')],
  [
    'WheelUpPane',
    '',
    unlessWanted('copy-mode -e ; send-keys -X -N 3 scroll-up', '#{||:#{alternate_on},#{mouse_any_flag}}'),
  ],
  ...Object.entries(CLICK_SELECTIONS).map(
    ([key, commands]): DefaultKey => [key, '', `select-pane -t = ; ${unlessWanted(`copy-mode -H ; ${commands}`)}`],
  ),
  ['MouseDrag1Border', '', 'resize-pane -M'],
  ['MouseDown1Status', '', 'switch-client -t ='],
  ['MouseDown3Status', '', WINDOW_MENU],
  ['WheelUpStatus', '', 'previous-window'],
  ['WheelDownStatus', '', 'next-window'],
  ['MouseDown1StatusLeft', '', 'choose-tree -s'],
];
