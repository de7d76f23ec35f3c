/** Opens the view of an agent's conversation on a client. */
import { ConversationDialog, type ConversationOptions } from '../../ui/dialogs/conversation/conversation.ts';
import type { Client } from '../client/client.ts';
import { agentName } from '../model/agent-names.ts';
import { placeIn } from '../model/places.ts';
import type { Pane } from '../model/state.ts';
import { localConversation, remoteConversation } from './conversations.ts';
import { copyForClient, copyToClipboards } from './copy-mode-actions.ts';
import type { Context } from './definition.ts';

const LOCAL_FOLLOW_MS = 500;
/** Each look at another machine is a call through ssh. */
const REMOTE_FOLLOW_MS = 3000;

type Shown = Pick<ConversationOptions, 'title' | 'conversation' | 'followMs' | 'found' | 'goToAgent'>;

/** Leaving it goes back to a dialog that filled the window before it, such as the board. */
function show(context: Context, client: Client, shown: Shown): void {
  const previous =
    client.dialog?.coversWindow && !(client.dialog instanceof ConversationDialog) ? client.dialog : undefined;
  const dialog = new ConversationDialog({
    ...shown,
    allowsPrefix: !client.isBoardOnly,
    goToAgent: client.isBoardOnly || client.readOnly ? undefined : shown.goToAgent,
    goBack: previous && (() => client.open(previous)),
    redraw: () => client.screen.sceneChanged(),
    copy(text) {
      // A read-only client may change no buffer and run no copy-command.
      if (client.readOnly) copyToClipboards(context, [client], Buffer.from(text));
      else copyForClient(context, placeIn(client.session), client, text);
      context.changes.structureChanged();
    },
  });
  client.open(dialog);
  context.changes.structureChanged();
}

export function showConversation(context: Context, client: Client, pane: Pane, found?: Shown['found']): void {
  show(context, client, {
    title: agentName(pane) ?? `%${pane.id}`,
    conversation: localConversation(context, pane),
    followMs: LOCAL_FOLLOW_MS,
    found,
    goToAgent: () => client.jumpToAgent({ kind: 'local', paneId: pane.id }),
  });
}

export function showRemoteConversation(context: Context, client: Client, host: string, target: string): void {
  const facts = context.attention.machines.links
    .get(host)
    ?.agents.find(({ facts }) => [facts.pane, facts.name, facts.display_name].includes(target))?.facts;
  show(context, client, {
    title: `${host}/${facts?.display_name ?? target}`,
    conversation: remoteConversation(context, host, target),
    followMs: REMOTE_FOLLOW_MS,
    goToAgent: facts && (() => client.jumpToAgent({ kind: 'remote', host, pane: facts.pane })),
  });
}
