/** What `split-window` and `join-pane` share. */
import { splitPane } from '../../layout/split.ts';
import { type LayoutNode, paneRects } from '../../layout/tree.ts';
import { UserError } from '../../os/errors.ts';
import type { Place } from '../model/state.ts';
import { borderStatus } from '../model/title-row.ts';
import { clampSize, type Size } from '../model/windows.ts';
import type { Context } from './definition.ts';
import { expandFlag } from './formats.ts';
import { parseSize } from './numbers.ts';

export const SPLIT_FLAGS = {
  b: 'Put it left of or above the target.',
  d: 'Do not make it active.',
  f: 'Span the whole window.',
  h: 'Side by side.',
  v: 'One above the other (the default).',
  'l size': 'Its size, in cells or as a percentage.',
  'p percentage': 'Its size as a percentage.',
};

interface SplitPlan {
  layout: LayoutNode;
  size: Size;
  /** In the window's list of panes. */
  position: number;
}

/** Works on a copy, so that nothing changes unless the pane can be put there. */
export function planSplit(context: Context, place: Place, newId: number): SplitPlan {
  const { args } = context;
  const { window, pane } = place;
  const status = borderStatus(window);
  const [before, full] = [args.has('b'), args.has('f')];
  const side = args.has('h') ? 'width' : 'height';
  const whole = full ? window[side] : (paneRects(window.layout, status).get(pane.id) ?? pane.rect)[side];
  const written =
    expandFlag(context, 'l', place) ?? (args.has('p') ? `${expandFlag(context, 'p', place)}%` : undefined);
  const size = written === undefined ? undefined : parseSize(written, whole, 'size');
  const axis = args.has('h') ? 'horizontal' : 'vertical';
  const layout = splitPane(structuredClone(window.layout), pane.id, newId, { axis, size, before, full, status });
  if (!layout) throw new UserError('no space for new pane');
  const atEdge = before ? 0 : window.panes.length;
  const besidePane = window.panes.indexOf(pane) + (before ? 0 : 1);
  const position = full ? atEdge : besidePane;
  return { layout, position, size: clampSize(paneRects(layout, status).get(newId) ?? pane.rect) };
}
