/** Takes the calls of installed hooks: checks each, ties it to its pane, and acts on what it means. */

import { type AgentDescriptor, LAYERS, type Layer } from '../../agents/descriptors/descriptor.ts';
import { parsePayload } from '../../agents/descriptors/payloads.ts';
import { AGENTS } from '../../agents/descriptors/registry.ts';
import { isSameSecret, parseResumeReport, SESSION_ID } from '../../agents/resume/report.ts';
import { ancestorsOf } from '../../os/processes.ts';
import type { Pane } from '../model/state.ts';
import { type HookCall, PANE_PROOF_VARIABLE } from '../protocol/messages.ts';
import type { Connection } from '../server/connection.ts';
import type { Server } from '../server/server.ts';
import { bind, unbind } from '../survival/restore/bindings.ts';
import { HookState } from './hook-state.ts';

/** The status for a call that belongs to no pane here, so that the hook tries the next server. */
const NOT_MINE = 1;

export function hearResumeReport(server: Server, pane: Pane, body: string): void {
  const report = parseResumeReport(body, pane.secrets.resume, Date.now() / 1000);
  const known = pane.agentSession;
  if (
    !report ||
    !ancestorsOf(report.pid).includes(pane.pid) ||
    server.host(pane).watch.isFromNestedAgent(report.pid) ||
    (known?.pid === report.pid && report.time < (known.time ?? 0))
  )
    return;
  if (report.session) bind(server, server.host(pane), { ...report.session, pid: report.pid, time: report.time });
  else if (known?.pid === report.pid) unbind(server, pane);
}

/** Approvals need to know when the agent waits, also without the status layer, unless something else says so. */
function givesState({ builtIn, hooks }: AgentDescriptor, layer: Layer): boolean {
  return layer === 'status' || (layer === 'approvals' && !builtIn?.includes('status') && !hooks?.reportsAnswers);
}

export class HookCalls {
  /** The latest that was taken, for each agent. */
  readonly latest = new Map<string, { event: string; at: number; pane: number }>();
  private readonly states = new Map<Pane, HookState>();

  constructor(private readonly server: Server) {}

  /** Resolves to what the hook should print, or to a status if the call is refused. */
  async take(connection: Connection, call: HookCall): Promise<string | number> {
    const { server } = this;
    const { environment } = connection.request;
    const agent = AGENTS.find(({ id }) => id === call.agent);
    const layer = LAYERS.find((each) => each === call.layer);
    const payload = parsePayload(call.payload);
    const hooks = agent?.hooks;
    if (!hooks || !layer || !payload || !hooks.events[layer]?.some(({ name }) => name === call.event)) return NOT_MINE;
    if (hooks.foreignVariables?.some((name) => name in environment)) return NOT_MINE;

    const meaning = hooks.read(call.event, payload, agent.tools ?? {}, environment);
    const { sessionId, request, opens, settles } = meaning;
    const isOwner = ({ agentSession, secrets, exit, window }: Pane): boolean =>
      !exit &&
      window !== undefined &&
      (hooks.runInDaemon
        ? agentSession?.agent === agent.id && agentSession.id === sessionId && agentSession.binding === 'active'
        : isSameSecret(environment[PANE_PROOF_VARIABLE] ?? '', secrets.hook));
    const owners = [...server.state.panes.values()].filter(isOwner);
    // With one session open in two panes, there is no telling which dialog a key would answer.
    if (owners.length !== 1) return NOT_MINE;
    const [pane] = owners;
    const { watch } = server.host(pane);
    if (!hooks.runInDaemon && watch.isFromNestedAgent(connection.pid)) return '';
    this.latest.set(agent.id, { event: call.event, at: Date.now(), pane: pane.id });

    if (layer === 'resume' && sessionId && SESSION_ID.test(sessionId))
      bind(server, server.host(pane), { agent: agent.id, id: sessionId });
    const { requests } = server.attention;
    if (layer === 'approvals' && settles) requests.settle(pane, settles);
    if (givesState(agent, layer)) this.stateOf(pane, agent).hear(meaning);
    if (layer !== 'approvals' || !(request || opens) || watch.runsWithAny(hooks.unattendedFlags ?? [])) return '';
    if (request && request.method !== 'type') connection.offerResumption({});
    const answering = request && requests.open(pane, agent, request, connection.closed);
    if (opens && hooks.keys) requests.dialogOpened(pane, opens.key);
    const answer = await answering;
    return answer && hooks.reply ? JSON.stringify(hooks.reply(call.event, payload, answer)) : '';
  }

  /** qtm has answered this call in a way that lets the turn go on. */
  answered(pane: Pane, key: string): void {
    this.states.get(pane)?.answered(key);
  }

  paneClosed(pane: Pane): void {
    this.states.get(pane)?.dispose();
    this.states.delete(pane);
  }

  private stateOf(pane: Pane, agent: AgentDescriptor): HookState {
    const known = this.states.get(pane);
    if (known?.agent === agent) return known;
    known?.dispose();
    const state = new HookState(this.server.host(pane), agent);
    this.states.set(pane, state);
    return state;
  }
}
