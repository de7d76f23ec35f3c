/** The board's narrow form, at the side of the screen. */
import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { AgentRow } from '../agent-row.ts';
import { messageRows } from '../components/agent-layout.ts';
import { AgentLines } from '../components/agent-lines.tsx';
import { mutedEdge } from '../components/frame.tsx';
import { each, Label, TextLine } from '../components/label.tsx';
import { FILL, Line, Opaque, Tile, useCanvas } from '../components/regions.tsx';
import type { SidebarScene } from '../scene.ts';

const MESSAGE_LINES = 3;

/** How many lines each message gets. `spare` lines go to the agents that need the user, from the top. */
function messageHeights(rows: AgentRow[], width: number, spare: number): number[] {
  let left = spare;
  return rows.map(({ mark, summary }) => {
    const needsUser = mark?.state === 'waiting' || mark?.unseen;
    const { length } = messageRows(summary, width, needsUser ? Math.min(MESSAGE_LINES, 1 + left) : 1);
    left -= length - 1;
    return length;
  });
}

export function Sidebar({ rows, activePaneId }: SidebarScene): ReactElement {
  const { theme, width, height } = useCanvas();
  const shown = rows.slice(0, Math.floor((height - 1) / 2));
  const hidden = rows.length - shown.length;
  const heights = messageHeights(shown, width - 1, height - 1 - 2 * shown.length);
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
        {each(shown, (row, at) => (
          <AgentLines
            row={row}
            messageLines={heights[at]}
            isSelected={row.id.kind === 'local' && row.id.paneId === activePaneId}
          />
        ))}
      </Box>
    </Opaque>
  );
}
