/** The keys that can follow the prefix, in columns along the bottom. What does not fit is left to the help. */
import { Box } from 'ink';
import type { ReactElement } from 'react';
import { Frame } from '../components/frame.tsx';
import { each, Label } from '../components/label.tsx';
import { FILL, Tile, useCanvas } from '../components/regions.tsx';
import type { KeyGuide } from '../scene.ts';

const COLUMN_WIDTH = 38;
const KEY_WIDTH = 7;
const MIN_WIDTH = 20;
const SHARE_OF_HEIGHT = 0.6;

export function KeyGuideView({ entries, helpKey }: KeyGuide): ReactElement | undefined {
  const { theme, width, height } = useCanvas();
  const columns = Math.max(1, Math.floor((width - 2) / COLUMN_WIDTH));
  const rows = Math.min(Math.ceil(entries.length / columns), Math.floor(height * SHARE_OF_HEIGHT) - 2);
  if (rows < 1 || width < MIN_WIDTH) return undefined;
  const hidden = entries.length - rows * columns;
  const footnote = hidden > 0 ? `${hidden} more${helpKey ? `; ${helpKey} shows all` : ''}` : undefined;
  return (
    <Box {...FILL} flexDirection="column" justifyContent="flex-end">
      <Frame height={rows + 2} footnote={footnote}>
        <Tile {...FILL}>
          <Box {...FILL} flexDirection="column" flexWrap="wrap">
            {each(entries.slice(0, rows * columns), ({ keys, note }) => (
              <Box width={Math.floor((width - 2) / columns)} height={1} paddingLeft={1} columnGap={1}>
                <Label text={keys} style={theme.accent} width={KEY_WIDTH} />
                <Label text={note} {...FILL} />
              </Box>
            ))}
          </Box>
        </Tile>
      </Frame>
    </Box>
  );
}
