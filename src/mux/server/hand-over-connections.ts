/** What the server does with its connections while it hands its panes to another. */
import type { HandOverConnections } from '../survival/hand-over.ts';
import type { Server } from './server.ts';

export function handOverConnectionsOf(server: Server): HandOverConnections {
  return {
    suspend(asker) {
      server.heldSockets = [];
      server.awaitClients();
      server.hooks.isMuted = true;
      const leaving = [...server.connections].filter((connection) => connection !== asker);
      for (const connection of leaving) connection.askToReconnect();
      return leaving;
    },
    stopPastes() {
      for (const client of server.clients) if (client.input.isPasting) client.input.suspend();
    },
    async resume() {
      const waiting = server.heldSockets ?? [];
      server.heldSockets = undefined;
      server.hooks.isMuted = false;
      await server.setup.reclaimSocket();
      server.awaitClients();
      for (const socket of waiting) server.accept(socket);
    },
    leave: (after) => server.leave(after),
  };
}
