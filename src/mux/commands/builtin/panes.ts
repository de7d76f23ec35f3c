import { UserError } from '../../../os/errors.ts';
import type { MaybePromise } from '../../../os/maybe-promise.ts';
import { getOption } from '../../model/options/store.ts';
import { focusPane } from '../../model/selection.ts';
import type { Pane, Place } from '../../model/state.ts';
import { insertPane, neighborPane, removePane, selectPane } from '../../model/windows.ts';
import { closeIn } from '../closing.ts';
import { type Command, type Context, TARGET_PANE, TARGET_WINDOW } from '../definition.ts';
import { expand, expandFlag, PRINT_FLAGS, reportCreation } from '../formats.ts';
import { LAUNCH_FLAGS, launchFrom, SHELL_COMMAND, startPane } from '../launching.ts';
import { respawn } from '../respawning.ts';
import { planSplit, SPLIT_FLAGS } from '../splitting.ts';
import { targetPane, targetWindow } from '../targets/find.ts';
import { DIRECTION_FLAGS, directionOf } from './layout.ts';

function splitWindow(context: Context): MaybePromise<void> {
  const { state, args, caller } = context;
  const place = targetPane(context);
  const { window } = place;
  const { layout, size, position } = planSplit(context, place, state.nextId.pane);
  const launch = launchFrom(context, place);
  // The pane has its window's options only once it has started.
  if (launch.command.length > 0 && getOption(window, 'remain-on-exit') !== 'off') launch.keepsStatus = true;
  const pane = startPane(context, place.session, launch, size);
  const wasZoomed = window.zoomed;
  insertPane(window, pane, layout, position);
  if (!args.has('d')) {
    selectPane(window, pane);
    caller.current = { ...place, pane };
  }
  if (args.has('Z')) window.zoomed = wasZoomed;
  return reportCreation(context, { ...place, pane });
}

function lastPane({ window }: Place): Pane {
  const pane =
    window.recent[0] ?? (window.panes.length === 2 ? window.panes.find((each) => each !== window.active) : undefined);
  if (!pane) throw new UserError('no last pane');
  return pane;
}

function choosePane(context: Context, place: Place, pane: Pane | undefined): void {
  const { state, panes, args, caller } = context;
  if (!pane) return;
  const title = expandFlag(context, 'T', place);
  if (args.has('m') || args.has('M')) state.markedPane = args.has('M') || state.markedPane === pane ? undefined : pane;
  else if (args.has('P'))
    pane.options.values.set('window-style', args.value('P') ?? '').set('window-active-style', args.value('P') ?? '');
  else if (args.has('e') || args.has('d')) pane.inputOff = args.has('d');
  else if (title !== undefined) panes.fitted(pane).terminal.title = title.replace(/\p{Cc}/gu, ' ');
  else {
    focusPane(place.window, pane, { keepZoom: args.has('Z') });
    caller.current = { ...place, pane };
  }
}

const SELECT_FLAGS = { d: 'Turn its input off instead.', e: 'Turn its input on instead.', Z: 'Keep the zoom.' };
const RESPAWN_FLAGS = { ...LAUNCH_FLAGS, k: 'End what is running there first.' };

export const PANE_COMMANDS: Command[] = [
  {
    name: 'split-window',
    alias: 'splitw',
    summary: 'Split a pane in two.',
    flags: { ...SPLIT_FLAGS, ...LAUNCH_FLAGS, ...PRINT_FLAGS, ...TARGET_PANE, Z: 'Keep the zoom.' },
    operands: SHELL_COMMAND,
    usesPaths: true,
    needsProcess: (args) => args.has('I'),
    run: splitWindow,
  },
  {
    name: 'select-pane',
    alias: 'selectp',
    summary: 'Make a pane the active one.',
    flags: {
      ...TARGET_PANE,
      ...SELECT_FLAGS,
      ...DIRECTION_FLAGS,
      l: 'The one that was active before.',
      m: 'Mark it instead, or unmark it.',
      M: 'Clear the mark instead.',
      'P style': 'Set its colours instead.',
      'T title': 'Set its title instead.',
    },
    run(context) {
      const place = targetPane(context);
      const direction = directionOf(context);
      if (context.args.has('l')) choosePane(context, place, lastPane(place));
      else choosePane(context, place, direction ? neighborPane(place.window, place.pane, direction) : place.pane);
    },
  },
  {
    name: 'last-pane',
    alias: 'lastp',
    hookName: 'select-pane',
    summary: 'Go to the pane that was active before.',
    flags: { ...TARGET_WINDOW, ...SELECT_FLAGS },
    run(context) {
      const place = targetWindow(context);
      choosePane(context, place, lastPane(place));
    },
  },
  {
    name: 'kill-pane',
    alias: 'killp',
    summary: 'End a pane.',
    flags: { ...TARGET_PANE, a: "End the window's other panes instead." },
    run(context) {
      const { window, pane } = targetPane(context);
      const doomed = context.args.has('a') ? window.panes.filter((other) => other !== pane) : [pane];
      closeIn(context, [window], () => {
        for (const each of doomed) removePane(context.state, each);
      });
    },
  },
  {
    name: 'respawn-pane',
    alias: 'respawnp',
    summary: "Start a pane's program again, or another in its place.",
    flags: { ...RESPAWN_FLAGS, ...TARGET_PANE },
    operands: SHELL_COMMAND,
    usesPaths: true,
    run(context) {
      const place = targetPane(context);
      if (!place.pane.exit && !context.args.has('k')) {
        const name = expand(context, '#S:#I.#P', place);
        throw new UserError(`respawn pane failed: pane ${name} still active`);
      }
      respawn(context, place, []);
    },
  },
  {
    name: 'respawn-window',
    alias: 'respawnw',
    summary: 'Start a window again, with one pane.',
    flags: { ...RESPAWN_FLAGS, ...TARGET_WINDOW },
    operands: SHELL_COMMAND,
    usesPaths: true,
    run(context) {
      const place = targetWindow(context);
      const [pane, ...others] = place.window.panes;
      if (place.window.panes.some(({ exit }) => !exit) && !context.args.has('k')) {
        throw new UserError(`respawn window failed: window ${expand(context, '#S:#I', place)} still active`);
      }
      respawn(context, { ...place, pane }, others);
    },
  },
];
