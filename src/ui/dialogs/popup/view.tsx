import type { ReactElement } from 'react';
import { Frame } from '../../components/frame.tsx';
import { Cursor, Opaque, PaneBox, type PaneCells, placedAt } from '../../components/regions.tsx';
import { panePicture } from '../../render/pane-colors.ts';
import { type PopupProps, popupInside } from './popup.ts';

/** tmux's names, and Ink's. */
const BORDERS = {
  single: 'single',
  double: 'double',
  heavy: 'bold',
  simple: 'classic',
  rounded: 'round',
  padded: 'blank',
  none: 'blank',
} as const;

export function PopupView({ title, lines, rect, paneId, terminal, hasEnded }: PopupProps): ReactElement {
  const draw: PaneCells['draw'] = () => {
    const { cursorX, cursorY, cursorVisible } = terminal.view();
    return { picture: panePicture(terminal), cursor: { x: cursorX, y: cursorY, visible: cursorVisible && !hasEnded } };
  };
  const pane = <PaneBox cells={{ paneId, draw }} width={terminal.cols} height={terminal.rows} />;
  const hasBorder = popupInside(rect, lines).width < rect.width;
  return hasBorder ? (
    <Frame {...placedAt(rect)} border={BORDERS[lines]} title={title} footnote={hasEnded ? 'Esc closes' : undefined}>
      {pane}
    </Frame>
  ) : (
    <Opaque {...placedAt(rect)}>
      <Cursor isVisible={false} />
      {pane}
    </Opaque>
  );
}
