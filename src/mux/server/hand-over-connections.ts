/** What the server does with its connections while it hands its panes to another. */
import type { Clients } from '../client/clients.ts';
import type { Hooks } from '../commands/hooks/hooks.ts';
import type { HandOverConnections } from '../survival/hand-over.ts';
import type { Connections } from './connections.ts';

interface HandOverParts {
  connections: Connections;
  clients: Clients;
  hooks: Pick<Hooks, 'isMuted'>;
  awaitClients(): void;
  reclaimSocket(): Promise<void>;
  leave: HandOverConnections['leave'];
}

export function handOverConnectionsOf({
  connections,
  clients,
  hooks,
  awaitClients,
  reclaimSocket,
  leave,
}: HandOverParts): HandOverConnections {
  return {
    suspend(asker) {
      connections.hold();
      awaitClients();
      hooks.isMuted = true;
      const leaving = connections.all().filter((connection) => connection !== asker);
      for (const connection of leaving) connection.askToReconnect();
      return leaving;
    },
    stopPastes() {
      for (const client of clients) if (client.input.isPasting || client.input.isSentAgain) client.input.suspend();
    },
    async resume() {
      const waiting = connections.release();
      hooks.isMuted = false;
      await reclaimSocket();
      awaitClients();
      for (const socket of waiting) connections.accept(socket);
    },
    leave,
  };
}
