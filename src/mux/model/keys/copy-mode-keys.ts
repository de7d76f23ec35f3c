/** The default keys of copy mode. */
import type { DefaultKey } from './default-key.ts';

/** Pairs of a key and an action, with spaces between. */
function actions(pairs: string): DefaultKey[] {
  return [...pairs.matchAll(/(\S+)\s+(\S+)/g)].map(([, key, action]) => [key, '', `send-keys -X ${action}`]);
}

function asking(key: string, flags: string, question: string, action: string): DefaultKey {
  return [key, '', `command-prompt ${flags} -p "${question}" { send-keys -X ${action} -- "%%" }`.replace('  ', ' ')];
}

function counts(modifier: string): DefaultKey[] {
  return [...'123456789'].map((digit) => [
    modifier + digit,
    '',
    `command-prompt -N -I ${digit} -p "Repeat:" { send-keys -N "%%" }`,
  ]);
}

/** The pause lets the selection be seen, and lets a third click widen it. */
const COPY_AFTER_A_MOMENT = 'run-shell -d 0.3 ; send-keys -X copy-pipe-and-cancel';

export const CLICK_SELECTIONS = {
  DoubleClick1Pane: `send-keys -X select-word ; ${COPY_AFTER_A_MOMENT}`,
  TripleClick1Pane: `send-keys -X select-line ; ${COPY_AFTER_A_MOMENT}`,
};

const COMMON: DefaultKey[] = [
  ...actions(`Up cursor-up  Down cursor-down  Left cursor-left  Right cursor-right  Home start-of-line  End end-of-line
    PPage page-up  NPage page-down  C-Up scroll-up  C-Down scroll-down  n search-again  N search-reverse
    ; jump-again  , jump-reverse  X set-mark  M-x jump-to-mark  P toggle-position  r refresh-from-pane
    [ previous-prompt  ] next-prompt  Y copy-pipe-clean-and-cancel  q cancel  C-c cancel
    MouseDragEnd1Pane copy-pipe-and-cancel`),
  asking('f', '-1', 'Jump forward to:', 'jump-forward'),
  asking('F', '-1', 'Jump back to:', 'jump-backward'),
  asking('t', '-1', 'Jump forward until:', 'jump-to-forward'),
  asking('T', '-1', 'Jump back until:', 'jump-to-backward'),
  ['MouseDown1Pane', '', 'select-pane'],
  ['MouseDrag1Pane', '', 'select-pane ; send-keys -X begin-selection'],
  ['WheelUpPane', '', 'select-pane ; send-keys -X -N 3 scroll-up'],
  ['WheelDownPane', '', 'select-pane ; send-keys -X -N 3 scroll-down'],
  ...Object.entries(CLICK_SELECTIONS).map(([key, commands]): DefaultKey => [key, '', `select-pane ; ${commands}`]),
];

export const EMACS_KEYS: DefaultKey[] = [
  ...COMMON,
  ...actions(`C-p cursor-up  C-n cursor-down  C-b cursor-left  C-f cursor-right  C-a start-of-line  C-e end-of-line
    M-m back-to-indentation  M-b previous-word  M-f next-word-end  M-{ previous-paragraph  M-} next-paragraph
    C-M-b previous-matching-bracket  C-M-f next-matching-bracket  M-< history-top  M-> history-bottom
    M-R top-line  M-r middle-line  C-l cursor-centre-vertical  M-l cursor-centre-horizontal
    M-v page-up  C-v page-down  Space page-down  M-Up halfpage-up  M-Down halfpage-down
    C-Space begin-selection  C-g clear-selection  R rectangle-toggle
    M-w copy-pipe-and-cancel  C-w copy-pipe-and-cancel  C-k copy-pipe-end-of-line-and-cancel  Escape cancel`),
  asking('C-r', '-i -T search', 'Search up:', 'search-backward-incremental'),
  asking('C-s', '-i -T search', 'Search down:', 'search-forward-incremental'),
  asking('g', '', 'Go to line:', 'goto-line'),
  ...counts('M-'),
];

export const VI_KEYS: DefaultKey[] = [
  ...COMMON,
  ...actions(`k cursor-up  j cursor-down  h cursor-left  l cursor-right  BSpace cursor-left  C-h cursor-left
    0 start-of-line  $ end-of-line  ^ back-to-indentation  b previous-word  w next-word  e next-word-end
    B previous-space  W next-space  E next-space-end  { previous-paragraph  } next-paragraph  % next-matching-bracket
    g history-top  G history-bottom  H top-line  M middle-line  L bottom-line  z scroll-middle
    C-b page-up  C-f page-down  C-u halfpage-up  C-d halfpage-down  C-y scroll-up  C-e scroll-down  K scroll-up  J scroll-down
    Space begin-selection  V select-line  v rectangle-toggle  C-v rectangle-toggle  o other-end  Escape clear-selection
    Enter copy-pipe-and-cancel  C-j copy-pipe-and-cancel  y copy-pipe-and-cancel  D copy-pipe-end-of-line-and-cancel
    A append-selection-and-cancel`),
  asking('?', '-i -T search', 'Search up:', 'search-backward-incremental-regex'),
  asking('/', '-i -T search', 'Search down:', 'search-forward-incremental-regex'),
  ['#', '', 'send-keys -FX search-backward-text -- "#{copy_cursor_word}"'],
  ['*', '', 'send-keys -FX search-forward-text -- "#{copy_cursor_word}"'],
  asking(':', '', 'Go to line:', 'goto-line'),
  ...counts(''),
];
