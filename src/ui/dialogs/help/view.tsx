import type { ReactElement } from 'react';
import { textWidth } from '../../../vt/unicode/width.ts';
import { spelledOut } from '../../chrome/text.ts';
import { Panel } from '../../components/frame.tsx';
import { KeyHints } from '../../components/key-hints.tsx';
import { Label } from '../../components/label.tsx';
import { List } from '../../components/list.tsx';
import { FILL, Line, Sized, useCanvas } from '../../components/regions.tsx';
import { SearchField } from '../../components/text-field.tsx';
import type { HelpEntry, HelpProps } from './help.ts';

const WIDTH = 76;
const HEIGHT = 40;
const MAX_KEYS_WIDTH = 18;

const SECTIONS = {
  nameOf: ({ section }: HelpEntry): string => section,
  heading: (name: string): ReactElement => (
    <Line marginTop={1}>
      <Label text={name} style={{ bold: true }} flexShrink={1} />
    </Line>
  ),
  headingHeight: 2,
};

export function HelpView({ prefix, query, entries, selected, viewport }: HelpProps): ReactElement {
  const { theme } = useCanvas();
  const keysWidth = Math.min(MAX_KEYS_WIDTH, Math.max(0, ...entries.map(({ keys }) => textWidth(keys))));
  return (
    <Panel
      width={WIDTH}
      height={HEIGHT}
      heading={
        <SearchField title="Keys" query={query} placeholder={`type to search; ${prefix} means ${spelledOut(prefix)}`} />
      }
      footer={
        <KeyHints
          hints={[
            ['Enter', 'runs'],
            ['Esc', 'closes'],
            ['↑↓', 'choose'],
          ]}
        />
      }
      position={entries.length > 0 ? `${selected + 1}/${entries.length}` : undefined}
    >
      <Sized {...FILL}>
        <List
          items={entries}
          selected={selected}
          viewport={viewport}
          groups={SECTIONS}
          empty={
            <Line marginTop={1} marginLeft={2}>
              <Label text="Nothing matches." style={theme.muted} flexShrink={1} />
            </Line>
          }
          row={({ keys, note }, { index, isSelected }) => (
            <Line isSelected={isSelected} target={{ kind: 'row', index }}>
              <Label text={keys} style={theme.accent} width={keysWidth} marginX={2} />
              <Label text={note} {...FILL} />
            </Line>
          )}
        />
      </Sized>
    </Panel>
  );
}
