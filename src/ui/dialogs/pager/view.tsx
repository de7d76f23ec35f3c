import type { ReactElement, ReactNode } from 'react';
import { PANEL_MARGIN, Panel } from '../../components/frame.tsx';
import { KeyHints } from '../../components/key-hints.tsx';
import { Label } from '../../components/label.tsx';
import { useCanvas } from '../../components/regions.tsx';
import { ScrollView, splitIntoRows } from '../../components/scroll-view.tsx';
import type { TextStyle } from '../../theme.ts';
import type { PagerProps } from './pager.ts';

const MIN_TEXT_WIDTH = 44;

interface PagerViewProps extends PagerProps {
  /** In place of the key hints. */
  footer?: ReactNode;
  styleOf?(line: number): TextStyle | undefined;
}

/** A panel as large as its text, if the canvas allows. */
export function PagerView({ title, lines, viewport, footer, styleOf }: PagerViewProps): ReactElement {
  const { theme, width, height } = useCanvas();
  const rows = splitIntoRows(lines, Math.max(1, width - PANEL_MARGIN));
  const pageSize = Math.max(1, height - PANEL_MARGIN);
  const scrolls = rows.length > pageSize;
  const { first, end } = viewport.fit(rows.length, pageSize);
  return (
    <Panel
      width={rows.reduce((widest, row) => Math.max(widest, row.width), MIN_TEXT_WIDTH) + PANEL_MARGIN}
      height={rows.length + PANEL_MARGIN}
      heading={<Label text={title} style={theme.accent} flexShrink={1} />}
      footer={footer ?? <KeyHints hints={[['q or Esc', 'closes'], scrolls && ['↑↓', 'scroll']]} />}
      position={scrolls ? `${first + 1}-${end}/${rows.length}` : undefined}
    >
      <ScrollView rows={rows} viewport={viewport} maxHeight={pageSize} styleOf={styleOf} />
    </Panel>
  );
}
