import type { ReactElement } from 'react';
import { textWidth } from '../../../vt/unicode/width.ts';
import { PANEL_MARGIN, Panel } from '../../components/frame.tsx';
import { KeyHints } from '../../components/key-hints.tsx';
import { Label } from '../../components/label.tsx';
import { FILL, Opaque, useCanvas } from '../../components/regions.tsx';
import { ScrollView, splitIntoRows } from '../../components/scroll-view.tsx';
import { wrapWords } from '../../components/word-wrap.ts';
import type { PlanProps } from './plan.ts';

const NARROWEST_TEXT = 44;
const WIDEST_TEXT = 96;

export function PlanView({ title, lines, viewport, coversWindow }: PlanProps): ReactElement {
  const { theme, width, height } = useCanvas();
  const widest = lines.reduce((most, line) => Math.max(most, textWidth(line)), NARROWEST_TEXT);
  const room = Math.max(1, Math.min(widest, WIDEST_TEXT, width - PANEL_MARGIN));
  const rows = splitIntoRows(['', ...wrapWords(lines.join('\n'), room), ''], room);
  const pageSize = Math.max(1, height - PANEL_MARGIN);
  const scrolls = rows.length > pageSize;
  const { first, end } = viewport.fit(rows.length, pageSize);
  const panel = (
    <Panel
      width={room + PANEL_MARGIN}
      height={rows.length + PANEL_MARGIN}
      heading={<Label text={`${title}?`} style={theme.accent} flexShrink={1} />}
      footer={<KeyHints hints={[['y', 'yes'], ['n or Esc', 'no'], scrolls && ['↑↓', 'scroll']]} />}
      position={scrolls ? `${first + 1}-${end}/${rows.length}` : undefined}
    >
      <ScrollView rows={rows} viewport={viewport} maxHeight={pageSize} />
    </Panel>
  );
  return coversWindow ? <Opaque {...FILL}>{panel}</Opaque> : panel;
}
