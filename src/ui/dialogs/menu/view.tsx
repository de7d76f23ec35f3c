import type { ReactElement } from 'react';
import { Frame, Rule } from '../../components/frame.tsx';
import { Label } from '../../components/label.tsx';
import { List } from '../../components/list.tsx';
import { FILL, Line, placedAt, Sized, useCanvas } from '../../components/regions.tsx';
import type { MenuProps } from './menu.ts';

export function MenuView({ title, rect, items, selected, viewport }: MenuProps): ReactElement {
  const { theme } = useCanvas();
  return (
    <Frame {...placedAt(rect)} title={title}>
      <Sized {...FILL}>
        <List
          items={items}
          selected={selected}
          viewport={viewport}
          row={({ label, key, isEnabled }, { index, isSelected }) =>
            label ? (
              <Line isSelected={isSelected} target={isEnabled ? { kind: 'row', index } : undefined}>
                <Label text={label} style={isEnabled ? undefined : theme.muted} marginLeft={1} {...FILL} />
                <Label text={key} style={theme.accent} marginLeft={key ? 1 : 0} marginRight={1} />
              </Line>
            ) : (
              <Rule />
            )
          }
        />
      </Sized>
    </Frame>
  );
}
