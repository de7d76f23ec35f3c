/** The board's narrow form, at the side of the screen. */
import { Box } from 'ink';
import type { ReactElement } from 'react';
import { AgentLines } from '../components/agent-lines.tsx';
import { mutedEdge } from '../components/frame.tsx';
import { each, Label, TextLine } from '../components/label.tsx';
import { FILL, Line, Opaque, Tile, useCanvas } from '../components/regions.tsx';
import type { SidebarScene } from '../scene.ts';

export function Sidebar({ rows, activePaneId }: SidebarScene): ReactElement {
  const { theme, height } = useCanvas();
  const shown = rows.slice(0, Math.floor((height - 1) / 2));
  const hidden = rows.length - shown.length;
  return (
    <Opaque {...FILL} flexDirection="row">
      <Tile width={1}>
        <Box {...FILL} {...mutedEdge(theme, 'left')} />
      </Tile>
      <Box {...FILL} flexDirection="column">
        <Line marginX={1}>
          <Label text="Agents" style={theme.accent} {...FILL} />
          {hidden > 0 && <Label text={`+${hidden} more`} style={theme.muted} />}
        </Line>
        {rows.length === 0 && <TextLine text="None yet." style={theme.muted} />}
        {each(shown, (row) => (
          <AgentLines row={row} isSelected={row.id.kind === 'local' && row.id.paneId === activePaneId} />
        ))}
      </Box>
    </Opaque>
  );
}
