/** Which panes an agent may control. */
import type { Pane } from './state.ts';

/** Why the agent in the pane `controllerId` needs a grant to control `pane`, if it does. */
export function controlObstacle({ agent }: Pane, controllerId: number): 'not-its-own' | 'taken-over' | undefined {
  if (agent.openedBy !== controllerId) return 'not-its-own';
  return agent.isTakenOver ? 'taken-over' : undefined;
}
