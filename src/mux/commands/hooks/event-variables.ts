import type { HookEvent } from './events.ts';

/** The `hook_` variables, which tell a hook's commands what happened. */
export function eventVariables({ name, session, pane, client, ...event }: HookEvent): Record<string, string> {
  const window = event.window ?? pane?.window;
  const known = {
    hook: name,
    hook_client: client?.name,
    hook_session: session && `$${session.id}`,
    hook_session_name: session?.name,
    hook_window: window && `@${window.id}`,
    hook_window_name: window?.name,
    hook_pane: pane && `%${pane.id}`,
    ...event.variables,
  };
  return Object.fromEntries(Object.entries(known).filter((entry): entry is [string, string] => entry[1] !== undefined));
}
