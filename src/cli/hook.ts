/**
 * `qtm hook [--any-server] AGENT LAYER EVENT`, which installed hooks run. Whatever goes wrong, it prints nothing and
 * exits with 0, which every agent takes for no opinion.
 */

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAEMON_FLAG } from '../agents/installer/hook-flags.ts';
import { MAX_HOOK_PAYLOAD_BYTES } from '../mux/protocol/messages.ts';
import { parseServerVariable } from '../mux/protocol/socket-path.ts';
import { SOCKET_RECORD, userStateFolder } from '../os/folders.ts';
import { askServer } from './ask-server.ts';

/** A server that is stopped or stuck must not hold up the agent. */
const HELLO_TIMEOUT_MS = 1000;

function recordedSockets(): string[] {
  return readdirSync(userStateFolder()).flatMap((name) => {
    try {
      return [readFileSync(join(userStateFolder(), name, SOCKET_RECORD), 'utf8')];
    } catch {
      return [];
    }
  });
}

export async function runHook(words: string[]): Promise<string> {
  const inDaemon = words[0] === DAEMON_FLAG;
  const [agent, layer, event] = inDaemon ? words.slice(1) : words;
  const own = parseServerVariable(process.env)?.socketPath;
  const sockets = new Set([...(own ? [own] : []), ...(inDaemon ? recordedSockets() : [])]);
  if (sockets.size === 0 || event === undefined) return '';
  const payload = readFileSync(0);
  if (payload.length > MAX_HOOK_PAYLOAD_BYTES) return '';
  const request = {
    environment: process.env as Record<string, string>,
    hook: { agent, layer, event, payload: payload.toString() },
  };
  for (const socket of sockets) {
    const reply = await askServer(socket, [], request, HELLO_TIMEOUT_MS).catch(() => undefined);
    if (reply !== undefined) return reply;
  }
  return '';
}
