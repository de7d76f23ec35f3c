import { Box } from 'ink';
import type { ReactElement, ReactNode } from 'react';
import { each } from './label.tsx';
import { useCanvas } from './regions.tsx';
import type { RowRange, Viewport } from './viewport.ts';

/** When room is short, a list shrinks before a form or anything else beside it does. */
const GIVES_WAY_FIRST = 1000;

interface ListProps<Item> {
  items: readonly Item[];
  selected: number;
  viewport: Viewport;
  /** In lines. By default, the whole canvas. */
  maxHeight?: number;
  rowHeight?: number;
  /** Neighbours with the same name come under one heading, which stays in view while any of them is. */
  groups?: { nameOf(item: Item): string; heading(name: string): ReactNode; headingHeight: number };
  /** Shown when there are no items. */
  empty?: ReactNode;
  /** Called only for the items that are in view, which are also given as `shown`. */
  row(item: Item, place: { index: number; isSelected: boolean; shown: readonly Item[] }): ReactNode;
}

/** Rows to choose from, scrolled so that the selected one is in view. */
export function List<Item>(props: ListProps<Item>): ReactElement {
  const { height } = useCanvas();
  const { items, selected, viewport, maxHeight = height, rowHeight = 1, groups, empty, row } = props;
  const startsGroup = (index: number, first: number): boolean =>
    groups !== undefined && (index === first || groups.nameOf(items[index]) !== groups.nameOf(items[index - 1]));
  const fits = ({ first, end }: RowRange): boolean => {
    let lines = (end - first) * rowHeight;
    for (let index = first; groups && index < end; index++)
      if (startsGroup(index, first)) lines += groups.headingHeight;
    return lines <= maxHeight;
  };
  const range = viewport.reveal(selected, items.length, fits);
  const shown = items.slice(range.first, range.end);
  // Where a heading and a row do not both fit, the row is shown.
  const hasHeadings = fits(range);
  return (
    <Box flexDirection="column" flexShrink={GIVES_WAY_FIRST}>
      {items.length === 0 && empty}
      {each(shown, (item, offset) => {
        const index = range.first + offset;
        return (
          <>
            {hasHeadings && startsGroup(index, range.first) && groups?.heading(groups.nameOf(item))}
            {row(item, { index, isSelected: index === selected, shown })}
          </>
        );
      })}
    </Box>
  );
}
