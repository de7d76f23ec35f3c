import { removePane as removeFromLayout } from '../../../layout/split.ts';
import { reassignPanes } from '../../../layout/tree.ts';
import { UserError } from '../../../os/errors.ts';
import { placeIn, stepThrough } from '../../model/places.ts';
import { linkWindow, selectLink, unlinkWindow } from '../../model/sessions.ts';
import { addWindow, extractPane, insertPane, renameWindow, replacePanes, selectPane } from '../../model/windows.ts';
import { type Command, type Context, TARGET_WINDOW } from '../definition.ts';
import { PRINT_FLAGS, reportCreation } from '../formats.ts';
import { claimSlot, INSERT_FLAGS } from '../slots.ts';
import { planSplit, SPLIT_FLAGS } from '../splitting.ts';
import { sourcePlace, targetPane, targetSlot, targetWindow } from '../targets/find.ts';

function swapPane(context: Context): void {
  const { args } = context;
  const target = targetPane(context);
  const steps = args.choose(['D', 1], ['U', -1]);
  const source = steps
    ? { ...target, pane: stepThrough(target.window.panes, target.pane, steps) }
    : sourcePlace(context, 'pane');
  if (source.pane === target.pane) return;
  const windows = new Set([source.window, target.window]);
  const wasActive = target.window.active;
  const swapped = new Map([
    [source.pane, target.pane],
    [target.pane, source.pane],
  ]);
  for (const window of windows) {
    replacePanes(
      window,
      window.panes.map((pane) => swapped.get(pane) ?? pane),
    );
    window.zoomed &&= args.has('Z');
  }
  if (!args.has('d')) {
    selectPane(source.window, target.pane);
    if (windows.size > 1) selectPane(target.window, source.pane);
  } else if (windows.size === 1 && wasActive === source.pane) selectPane(target.window, target.pane);
  else if (windows.size === 1 && wasActive === target.pane) selectPane(target.window, source.pane);
}

function breakPane(context: Context): void {
  const { state, args, caller } = context;
  const source = targetPane(context, 's');
  const slot = targetSlot(context);
  const index = claimSlot(context, slot)();
  const name = args.value('n');
  const isAlone = source.window.panes.length === 1;
  if (!isAlone) extractPane(state, source.pane);
  else if (name !== undefined) renameWindow(source.window, name);
  const { width, height } = source.window;
  const window = isAlone ? source.window : addWindow(state, source.pane, { width, height }, name);
  const link = linkWindow(state, slot.session, window, index);
  if (!args.has('d')) {
    selectLink(slot.session, link);
    caller.current = placeIn(slot.session);
  }
  if (isAlone) unlinkWindow(state, source.session, source.link);
  reportCreation(context, placeIn(slot.session, link));
}

/** Holds the new cell while the pane still has its old one. */
const STAND_IN_ID = -1;

function joinPane(context: Context): void {
  const { state, args, caller } = context;
  const target = targetPane(context);
  const { pane } = sourcePlace(context, 'pane');
  const { window } = target;
  if (pane === target.pane) throw new UserError('source and target panes must be different');
  const plan = planSplit(context, target, STAND_IN_ID);
  const former = window.panes.indexOf(pane);
  const layout = (former >= 0 && removeFromLayout(plan.layout, pane.id)) || plan.layout;
  reassignPanes(layout, new Map([[STAND_IN_ID, pane.id]]));
  extractPane(state, pane);
  insertPane(window, pane, layout, plan.position - (former >= 0 && former < plan.position ? 1 : 0));
  if (args.has('d')) return;
  selectPane(window, pane);
  selectLink(target.session, target.link);
  caller.current = { ...target, pane };
}

const JOIN_FLAGS = { ...SPLIT_FLAGS, 's src-pane': 'The pane to move.', 't dst-pane': 'The pane to split for it.' };

export const PANE_MOVE_COMMANDS: Command[] = [
  {
    name: 'swap-pane',
    alias: 'swapp',
    summary: 'Exchange two panes.',
    flags: {
      d: 'Keep the active place.',
      D: 'With the next pane.',
      U: 'With the previous pane.',
      Z: 'Keep the zoom.',
      's src-pane': 'One pane.',
      't dst-pane': 'The other.',
    },
    run: swapPane,
  },
  {
    name: 'rotate-window',
    alias: 'rotatew',
    summary: 'Move every pane of a window on by one place.',
    flags: { ...TARGET_WINDOW, D: 'Downward.', U: 'Upward (the default).', Z: 'Keep the zoom.' },
    run(context) {
      const { args, caller } = context;
      const place = targetWindow(context);
      const { window } = place;
      const position = window.panes.indexOf(window.active);
      replacePanes(
        window,
        window.panes.map((pane) => stepThrough(window.panes, pane, args.has('D') ? -1 : 1)),
      );
      selectPane(window, window.panes[position]);
      window.zoomed &&= args.has('Z');
      caller.current = { ...place, pane: window.active };
    },
  },
  {
    name: 'break-pane',
    alias: 'breakp',
    summary: 'Move a pane to a window of its own.',
    flags: {
      ...INSERT_FLAGS,
      ...PRINT_FLAGS,
      'n window-name': 'Name the window.',
      's src-pane': 'The pane.',
      't dst-window': 'The session, or the index in it.',
    },
    run: breakPane,
  },
  { name: 'join-pane', alias: 'joinp', summary: 'Move a pane beside another.', flags: JOIN_FLAGS, run: joinPane },
  { name: 'move-pane', alias: 'movep', summary: 'The same as `join-pane`.', flags: JOIN_FLAGS, run: joinPane },
];
