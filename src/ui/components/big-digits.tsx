import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { Rect } from '../../layout/tree.ts';
import { textWidth } from '../../vt/unicode/width.ts';
import { each, Label } from './label.tsx';
import { FILL, placedAt, Tile, useCanvas } from './regions.tsx';

/** Five rows of three dots for each digit and the colon, one octal digit a row. */
const GLYPHS = '75557 26227 71747 71717 55711 74717 74757 71111 75757 75717 02020'.split(' ');
const GLYPH_WIDTH = 6;
const GAP = 2;
/** A blank line, the digits, another blank line and the caption. */
const HEIGHT = 8;

function Glyph({ character, isActive }: { character: string; isActive: boolean }): ReactElement {
  const { accent, muted } = useCanvas().theme;
  const dots = (row: string): string => [4, 2, 1].map((bit) => (Number(row) & bit ? '██' : '  ')).join('');
  return (
    <Box flexDirection="column">
      {each([...GLYPHS['0123456789:'.indexOf(character)]], (row) => (
        <Label text={dots(row)} style={isActive ? accent : muted} />
      ))}
    </Box>
  );
}

/** In the middle of `rect`. Where that is too small, they are plain digits. */
export function BigDigits(props: { rect: Rect; text: string; caption: string; isActive: boolean }): ReactElement {
  const { rect, text, caption, isActive } = props;
  const { theme } = useCanvas();
  const width = Math.max(text.length * (GLYPH_WIDTH + GAP) - GAP, textWidth(caption)) + 2 * GAP;
  return (
    <Box {...placedAt(rect)} justifyContent="center" alignItems="center">
      {rect.width >= width && rect.height >= HEIGHT ? (
        <Tile width={width} height={HEIGHT}>
          <Box {...FILL} flexDirection="column" alignItems="center" paddingTop={1} rowGap={1}>
            <Box columnGap={GAP}>
              {each([...text], (character) => (
                <Glyph character={character} isActive={isActive} />
              ))}
            </Box>
            <Label text={caption} style={isActive ? theme.accent : theme.muted} />
          </Box>
        </Tile>
      ) : (
        <Tile width={text.length + 2} height={1} isSelected>
          <Label text={text} {...FILL} justifyContent="center" />
        </Tile>
      )}
    </Box>
  );
}
