import type { Rect } from '../../../layout/tree.ts';
import { UserError } from '../../../os/errors.ts';
import type { MaybePromise } from '../../../os/maybe-promise.ts';
import { ClockDialog, type ClockProps } from '../../../ui/dialogs/clock/clock.ts';
import { MenuDialog, type MenuItem, menuSize } from '../../../ui/dialogs/menu/menu.ts';
import { type NumberedPane, PaneNumbersDialog } from '../../../ui/dialogs/pane-numbers/pane-numbers.ts';
import { PopupDialog, popupInside } from '../../../ui/dialogs/popup/popup.ts';
import type { Client } from '../../client/client.ts';
import { popupPane } from '../../client/dialogs/popup.ts';
import { scopeOf } from '../../client/formats/scope.ts';
import { parseArgv } from '../../language/argv-parser.ts';
import { expandSegments } from '../../language/formats/expand.ts';
import { strftime } from '../../language/formats/strftime.ts';
import { fillTemplate } from '../../language/template.ts';
import { canonicalKey } from '../../model/keys/bindings.ts';
import { getOption } from '../../model/options/store.ts';
import { OPTIONS } from '../../model/options/table.ts';
import { paneIndex, placeIn, visiblePanes } from '../../model/places.ts';
import type { Place, Window } from '../../model/state.ts';
import type { Size } from '../../model/windows.ts';
import { type Command, type Context, TARGET_CLIENT, TARGET_PANE } from '../definition.ts';
import { expand, expandFlag } from '../formats.ts';
import { LAUNCH_FLAGS, launchFrom, SHELL_COMMAND, startPane } from '../launching.ts';
import { integerFlag, parseSize } from '../numbers.ts';
import { ReportedFailure, runNested } from '../runner.ts';
import { targetClient, targetPane } from '../targets/find.ts';
import { ask, enterMode } from './dialogs.ts';

/** Titles and items may hold styles. qtm draws them in its own. */
function plainText(context: Context, template: string, place: Place, client: Client): string {
  const { caller } = context;
  const segments = expandSegments(template, scopeOf(context, { ...place, client, mouse: caller.mouse }));
  return segments.map((segment) => (segment.kind === 'text' ? segment.text : '')).join('');
}

/** As in tmux, `-x` places the left edge and `-y` the bottom one. */
function positioned(context: Context, client: Client, place: Place, size: Size): Rect {
  const { cols, rows } = client.size;
  const [width, height] = [Math.min(size.width, cols), Math.min(size.height, rows)];
  const area = client.fullArea();
  const pane = client.screen.compositor.onScreen(place.pane.rect);
  const mouse = context.caller.mouse?.mouse;
  const besideStatus = area.y > 0 ? area.y + height : area.height;
  const centre = { x: Math.floor((cols - width) / 2), y: Math.floor((rows + height) / 2) };
  const named: Record<'x' | 'y', Record<string, number | undefined>> = {
    x: {
      C: centre.x,
      R: cols,
      P: pane.x,
      M: mouse?.x ?? centre.x,
      W: client.screen.compositor.tabColumn(place.link.index) ?? 0,
    },
    y: {
      C: centre.y,
      P: pane.y + pane.height,
      M: mouse ? mouse.y + height : centre.y,
      S: besideStatus,
      W: besideStatus,
    },
  };
  const extra = { popup_width: width, popup_height: height, popup_centre_x: centre.x, popup_centre_y: centre.y };
  const coordinate = (flag: 'x' | 'y'): number => {
    const text = expandFlag(context, flag, { ...place, client, extra }) ?? 'C';
    return named[flag][text] ?? (Number.parseInt(text, 10) || 0);
  };
  return {
    x: Math.max(0, Math.min(coordinate('x'), cols - width)),
    y: Math.max(0, Math.min(coordinate('y'), rows) - height),
    width,
    height,
  };
}

function placeFor(context: Context, client: Client): Place {
  return context.args.has('t') || context.caller.client ? targetPane(context) : placeIn(client.session);
}

function displayPopup(context: Context): MaybePromise<void> {
  const { panes, args, caller } = context;
  const client = targetClient(context, 'c');
  const isOpen = client.dialog instanceof PopupDialog;
  if (args.has('C') && isOpen) client.open(undefined);
  if (args.has('C') || isOpen) return undefined;
  const place = placeFor(context, client);
  const lines = args.has('B') ? 'none' : (args.value('b') ?? getOption(place.window, 'popup-border-lines'));
  const chosenLines = OPTIONS['popup-border-lines'].choices.find((choice) => choice === lines);
  if (!chosenLines) throw new UserError(`popup-border-lines unknown value: ${lines}`);
  const locate = (): Rect => {
    const side = (flag: string, whole: number, what: string): number =>
      Math.max(3, parseSize(expandFlag(context, flag, place) ?? '50%', whole, what));
    return positioned(context, client, place, {
      width: side('w', client.size.cols, 'width'),
      height: side('h', client.size.rows, 'height'),
    });
  };
  const launch = launchFrom(context, place, { directoryFlag: 'd' });
  const pane = startPane(context, place.session, launch, popupInside(locate(), chosenLines));
  const closes = args.count('E') > 1 ? 'on-success' : (args.choose(['E', 'always']) ?? 'never');
  const title = plainText(context, args.value('T') ?? '', place, client);
  return new Promise((resolve, reject) => {
    const done = (status: number): void => {
      caller.exitStatus = status;
      if (status === 0) resolve();
      else reject(new ReportedFailure());
    };
    const inside = popupPane(context, client, panes.fitted(pane), { closes, done });
    client.open(new PopupDialog(inside, { title, lines: chosenLines, closesOnAnyKey: args.has('k'), locate }));
  });
}

function displayMenu(context: Context): MaybePromise<void> {
  const { args } = context;
  const client = targetClient(context, 'c');
  const place = placeFor(context, client);
  const words = [...args.positional];
  const items: (MenuItem & { command?: (typeof words)[number] })[] = [];
  while (words.length > 0) {
    const name = String(words.shift());
    const [key, command] = name === '' ? [] : words.splice(0, 2);
    if (name !== '' && command === undefined) throw new UserError('not enough arguments');
    const text = plainText(context, name, place, client);
    const isEnabled = text !== '' && !text.startsWith('-');
    if (name === '' || text !== '')
      items.push({
        label: text.replace(/^-/, ''),
        key: key && isEnabled ? canonicalKey(String(key)) : '',
        isEnabled,
        command,
      });
  }
  const title = plainText(context, args.value('T') ?? '', place, client);
  const rect = positioned(context, client, place, menuSize(title, items));
  const first = args.value('C') === '-' ? -1 : integerFlag(context, 'C', 'starting choice');
  return ask(context, client, (finish) => {
    const chosen = (index: number | undefined): void =>
      finish((caller) => {
        const command = index === undefined ? undefined : items[index].command;
        if (command === undefined) return undefined;
        return runNested(
          context,
          { ...caller, current: place },
          Array.isArray(command) ? command : expand(context, command, place),
        );
      });
    client.open(new MenuDialog({ title, rect, items, first }, chosen));
  });
}

function numberedPanes(window: Window): NumberedPane[] {
  const visible = visiblePanes(window);
  return window.panes.map((pane) => ({
    id: pane.id,
    index: paneIndex(window, pane),
    rect: visible.includes(pane) ? pane.rect : undefined,
    isActive: pane === window.active,
  }));
}

function clockOver(rect: Rect): ClockProps {
  const now = new Date();
  return { rect, time: strftime('%H:%M', now), date: strftime('%A %e %B', now) };
}

function displayPanes(context: Context): MaybePromise<void> {
  const { args } = context;
  const client = targetClient(context);
  const template = args.positional.at(0) ?? parseArgv(['select-pane', '-t', '%%']);
  const durationMs = integerFlag(context, 'd', 'delay') ?? getOption(client.session, 'display-panes-time');
  return ask(context, client, (finish) => {
    const chosen = (id: number | undefined): void =>
      finish((caller) =>
        id === undefined ? undefined : runNested(context, caller, fillTemplate(template, [`%${id}`])),
      );
    client.open(
      new PaneNumbersDialog(client, {
        durationMs,
        chosen,
        panes: () => numberedPanes(client.session.current.window),
        passOn: (key) => client.input.keyRouter.route(key),
      }),
    );
  });
}

const BOX_FLAGS = {
  ...TARGET_PANE,
  'c target-client': 'The client that shows it.',
  's style': 'Accepted; qtm uses its own.',
  'S border-style': 'Accepted; qtm uses its own.',
  'T title': 'Its title.',
  'x position': 'Its left edge: a column, `C` centre, `R` right, `P` the pane, `M` the mouse or `W` the tab.',
  'y position': 'Its bottom edge: a row, `C`, `P`, `M`, or `S` beside the status line.',
};

export const OVERLAY_COMMANDS: Command[] = [
  {
    name: 'display-popup',
    alias: 'popup',
    summary: 'Run a program in a box over the panes. This waits for it, and exits with its status.',
    flags: {
      ...BOX_FLAGS,
      B: 'No frame.',
      C: 'Close the popup instead.',
      E: 'Close it when the program ends; given twice, only if that succeeds.',
      k: 'Once the program has ended, any key closes it.',
      'b border-lines': 'What its frame is drawn with.',
      'd start-directory': LAUNCH_FLAGS['c start-directory'],
      'e environment': LAUNCH_FLAGS['e environment'],
      'h height': 'In rows, or as a percentage.',
      'w width': 'In columns, or as a percentage.',
    },
    operands: SHELL_COMMAND,
    usesPaths: true,
    run: displayPopup,
  },
  {
    name: 'display-menu',
    alias: 'menu',
    summary:
      'Show a menu. Each item is a name, a key and a command; an empty name is a rule, and one that starts with `-` is disabled.',
    flags: {
      ...BOX_FLAGS,
      M: 'Take the mouse, as it always does.',
      O: 'Stay open when the button is released, as it always does.',
      'b border-lines': 'Accepted; qtm uses its own.',
      'C starting-choice': 'The item selected at first.',
      'H selected-style': 'Accepted; qtm uses its own.',
    },
    operands: 'name [key command ...]',
    needsProcess: true,
    run: displayMenu,
  },
  {
    name: 'display-panes',
    alias: 'displayp',
    summary: "Show each pane's number; typing one goes there, or runs the template.",
    flags: { ...TARGET_CLIENT, b: 'Do not wait.', 'd duration': 'Milliseconds that they stay; 0 waits for a key.' },
    operands: '[template]',
    needsProcess: true,
    run: displayPanes,
  },
  {
    name: 'clock-mode',
    summary: 'Show a clock until a key is pressed.',
    flags: TARGET_PANE,
    run(context) {
      const dialogFor = (client: Client): ClockDialog => new ClockDialog(() => clockOver(client.activePane.rect));
      enterMode(context, 'clock-mode', dialogFor);
    },
  },
];
