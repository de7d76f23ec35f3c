import type { ReactElement } from 'react';
import { BigDigits } from '../../components/big-digits.tsx';
import { each } from '../../components/label.tsx';
import { keyForPane, type NumberedPane } from './pane-numbers.ts';

export function PaneNumbersView({ panes }: { panes: NumberedPane[] }): ReactElement {
  return each(panes, ({ index, rect, isActive }) => {
    if (!rect) return undefined;
    const letter = index > 9 ? keyForPane(index) : undefined;
    const caption = `${letter ? `${letter} · ` : ''}${rect.width}x${rect.height}`;
    return <BigDigits rect={rect} text={String(index)} caption={caption} isActive={isActive} />;
  });
}
