import { MAX_TITLE_STACK } from '../limits.ts';
import type { Params } from '../parser/params.ts';
import type { TerminalState } from '../terminal-state.ts';

const enum Operation {
  ReportPixels = 14,
  ReportCellPixels = 16,
  ReportCells = 18,
  ReportScreenCells = 19,
  PushTitle = 22,
  PopTitle = 23,
}

/** The second parameter of a push or a pop that leaves the title out. */
const ICON_ONLY = 1;

/** XTWINOPS. Moving and resizing the window, and reading the title, are refused. */
export function operateWindow(state: TerminalState, params: Params): void {
  const { cols, rows } = state.screen;
  const { titleStack } = state.settings;
  const { width: cellWidth, height: cellHeight } = state.cellPixels;
  switch (params.get(0)) {
    case Operation.ReportPixels:
      state.reply(`\x1b[4;${rows * cellHeight};${cols * cellWidth}t`);
      break;
    case Operation.ReportCellPixels:
      state.reply(`\x1b[6;${cellHeight};${cellWidth}t`);
      break;
    case Operation.ReportCells:
      state.reply(`\x1b[8;${rows};${cols}t`);
      break;
    case Operation.ReportScreenCells:
      state.reply(`\x1b[9;${rows};${cols}t`);
      break;
    case Operation.PushTitle:
      if (params.get(1) !== ICON_ONLY && titleStack.push(state.title) > MAX_TITLE_STACK) titleStack.shift();
      break;
    case Operation.PopTitle: {
      const title = params.get(1) === ICON_ONLY ? undefined : titleStack.pop();
      if (title !== undefined) state.setTitle(title);
      break;
    }
  }
}
