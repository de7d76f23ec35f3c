import { enterCopyMode, followDrag, runAction } from '../copy-mode-actions.ts';
import { type Command, type Context, TARGET_PANE } from '../definition.ts';
import { targetPane } from '../targets/find.ts';

function copyMode(context: Context): void {
  const { panes, args, caller } = context;
  const place = targetPane(context);
  const live = panes.fitted(place.pane);
  if (args.has('q')) {
    live.copyMode = undefined;
    context.clients.paneModes.leave(place.pane);
    return;
  }
  const isNew = live.copyMode === undefined;
  const mode = enterCopyMode(context, place, args.has('s') ? targetPane(context, 's').pane : undefined);
  if (isNew) {
    mode.endsAtBottom = args.has('e');
    mode.showsPosition = !args.has('H');
  }
  if (args.has('M') && caller.mouse) {
    followDrag(context, mode, caller.mouse);
    mode.selection = { anchor: mode.cursor, unit: 'character' };
  }
  if (args.has('u') || args.has('d'))
    runAction(context, place, mode, { words: [args.has('u') ? 'page-up' : 'page-down'] });
}

export const COPY_MODE_COMMANDS: Command[] = [
  {
    name: 'copy-mode',
    summary: "Scroll, search and copy a pane's text.",
    flags: {
      ...TARGET_PANE,
      d: 'Go a page down.',
      e: 'Leave on scrolling to the bottom.',
      H: 'Hide the position.',
      M: 'Select by the drag that ran this.',
      q: 'Leave copy mode, a chooser or the clock.',
      u: 'Go a page up.',
      's src-pane': "Show this pane's text instead.",
    },
    run: copyMode,
  },
];
