/** The `%` lines that tell a client in control mode what has happened. */
import { formatLayout } from '../../../layout/layout-string.ts';
import type { Client } from '../../client/client.ts';
import { windowFlags } from '../../client/formats/variables/sessions.ts';
import { linkTo, placeIn } from '../../model/places.ts';
import type { State } from '../../model/state.ts';
import { visibleLayout } from '../../model/windows.ts';
import type { HookEvent } from './events.ts';

export function controlNotification(
  state: State,
  own: Client,
  { name, session, window, pane, client, bufferName }: HookEvent,
): string | undefined {
  const link = window && linkTo(own.session, window);
  const unlinked = link ? '' : 'unlinked-';
  const [sessionId, windowId] = [`$${session?.id}`, `@${window?.id}`];
  switch (name) {
    case 'session-created':
    case 'session-closed':
      return '%sessions-changed';
    case 'session-renamed':
      return `%session-renamed ${sessionId} ${session?.name}`;
    case 'session-window-changed':
      return `%session-window-changed ${sessionId} @${session?.current.window.id}`;
    case 'client-session-changed':
      return `${client === own ? '%session-changed' : `%client-session-changed ${client?.name}`} ${sessionId} ${session?.name}`;
    case 'client-detached':
      return `%client-detached ${client?.name}`;
    case 'window-linked':
      return `%${unlinked}window-add ${windowId}`;
    case 'window-unlinked':
      return `%${unlinked}window-close ${windowId}`;
    case 'window-renamed':
      return `%${unlinked}window-renamed ${windowId} ${window?.name}`;
    case 'window-pane-changed':
      return `%window-pane-changed ${windowId} %${window?.active.id}`;
    case 'paste-buffer-changed':
    case 'paste-buffer-deleted':
      return `%${name} ${bufferName}`;
    case 'pane-mode-changed':
      return `%pane-mode-changed %${pane?.id}`;
    case 'window-layout-changed': {
      if (!link) return undefined;
      const flags = windowFlags(placeIn(own.session, link), { state });
      return `%layout-change ${windowId} ${formatLayout(window.layout)} ${formatLayout(visibleLayout(window))} ${flags}`;
    }
    default:
      return undefined;
  }
}
