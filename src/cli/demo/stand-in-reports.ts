/** How a stand-in tells qtm what it does: by OSC 7501, hooks and a transcript, as real agents do. */
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Layer } from '../../agents/descriptors/descriptor.ts';
import { STAND_IN } from '../../agents/descriptors/stand-in.ts';
import { parseServerVariable } from '../../mux/protocol/socket-path.ts';
import { askServer } from '../ask-server.ts';

const session = randomUUID();
const transcript = join(homedir(), `.stand-in-${session}.jsonl`);

export function reportState(state: 'idle' | 'working' | 'blocked' | 'done' | 'error', message = ''): void {
  const kind = state === 'blocked' ? ':kind=permission' : '';
  const text = message && `:msg=${Buffer.from(message).toString('base64')}`;
  process.stdout.write(`\x1b]7501;state=${state}:app=${STAND_IN.id}${kind}${text}\x1b\\`);
}

export function addToTranscript(role: 'user' | 'agent' | 'note', text: string): void {
  appendFileSync(transcript, `${JSON.stringify({ role, text })}\n`);
}

/** Resolves to the server's reply, which is empty unless it answers a request. */
export async function callHook(layer: Layer, event: string, fields: Record<string, string> = {}): Promise<string> {
  const server = parseServerVariable(process.env);
  if (!server) return '';
  const payload = JSON.stringify({ session, transcript, directory: process.cwd(), ...fields });
  const request = {
    environment: process.env as Record<string, string>,
    hook: { agent: STAND_IN.id, layer, event, payload },
  };
  return (await askServer(server.socketPath, [], request).catch(() => undefined)) ?? '';
}
