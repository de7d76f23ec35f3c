/** Where a conversation is to be found. This does no I/O. */
import { resolve } from 'node:path';
import { readArguments } from '../descriptors/launch-flags.ts';
import { AGENTS } from '../descriptors/registry.ts';
import type { LaunchRecord } from '../resume/launch/record.ts';

/** `agent` is the id of its descriptor. `folder` is where that agent keeps its settings and its sessions. */
export type TranscriptSource = { agent: string; path: string } | { agent: string; sessionId: string; folder: string };

interface Session {
  agent: string;
  id: string;
  directory: string;
  launch: LaunchRecord;
}

/** For a session whose transcript no hook has named. `inherited` is the environment that every pane gets. */
export function sourceOfSession(session: Session, inherited: NodeJS.ProcessEnv): TranscriptSource {
  const { agent, id, directory, launch } = session;
  const descriptor = AGENTS.find((each) => each.id === agent);
  const variables = { ...inherited, ...launch.variables };
  const flags = descriptor ? readArguments(descriptor, launch.flags) : [];
  const flag = (wanted: string): string | undefined => flags.findLast(({ name }) => name === wanted)?.values[0];
  const [variable, below] = descriptor?.settings?.overrides?.find(([name]) => variables[name]) ?? [];
  const ofPi = flag('--session-dir') || variables.PI_CODING_AGENT_SESSION_DIR || flag('--agent-dir');
  const moved = (agent === 'pi' && ofPi) || (variable && `${variables[variable]}/${below}`);
  const folder = (moved || `~/${descriptor?.settings?.home}`).replace(/^~(?=\/|$)/, () => variables.HOME ?? '');
  return { agent, sessionId: id, folder: resolve(directory, folder) };
}
