/** Every format variable. The reference page derives from this. */

import { AGENT_VARIABLES } from './agents.ts';
import { BUFFER_VARIABLES } from './buffers.ts';
import { CLIENT_VARIABLES } from './clients.ts';
import type { Variable } from './definition.ts';
import { EXCHANGE_VARIABLES } from './exchange.ts';
import { MODE_VARIABLES } from './modes.ts';
import { PANE_VARIABLES } from './panes.ts';
import { SERVER_VARIABLES } from './server.ts';
import { SESSION_VARIABLES, WINDOW_VARIABLES } from './sessions.ts';

export const VARIABLE_GROUPS: Record<string, [string, Variable][]> = {
  Agents: [...AGENT_VARIABLES, ...EXCHANGE_VARIABLES],
  Panes: PANE_VARIABLES,
  Windows: WINDOW_VARIABLES,
  Sessions: SESSION_VARIABLES,
  Clients: CLIENT_VARIABLES,
  'Copy mode and the mouse': MODE_VARIABLES,
  Buffers: BUFFER_VARIABLES,
  Server: SERVER_VARIABLES,
};

export const VARIABLES: ReadonlyMap<string, Variable> = new Map(Object.values(VARIABLE_GROUPS).flat());
