/** Takes the calls of installed hooks: checks each, ties it to its pane, and acts on what it means. */

import { type AgentDescriptor, LAYERS, type Layer, type Payload } from '../../../agents/descriptors/descriptor.ts';
import { parsePayload } from '../../../agents/descriptors/payloads.ts';
import { PANE_AGENTS } from '../../../agents/descriptors/registry.ts';
import type { Answer } from '../../../agents/requests.ts';
import { isSameSecret, SESSION_ID } from '../../../agents/resume/report.ts';
import type { Pane } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { type HookCall, PANE_PROOF_VARIABLE } from '../../protocol/messages.ts';
import type { PendingRequests } from '../requests/pending-requests.ts';
import type { Bindings } from '../sessions/bindings.ts';
import type { Sighting } from '../sessions/observation.ts';
import type { Exchanges } from '../turns/exchanges.ts';
import type { AgentWatch } from '../watch/agent-watch.ts';
import { HookState } from './hook-state.ts';
import { readLastEntries } from './transcript.ts';
import { applyTurnCall, type TurnCall, turnCallOf, withTranscript } from './turn-calls.ts';

type Dependencies = Pick<Core, 'state' | 'panes'> & {
  requests: PendingRequests;
  bindings: Pick<Bindings, 'sight' | 'bind'>;
  exchanges: Exchanges;
  caughtUp(): Promise<unknown> | undefined;
  watchOf(pane: Pane): AgentWatch;
};

/** The status for a call that belongs to no pane here, so that the hook tries the next server. */
const NOT_MINE = 1;

/** The process that a hook runs, as its connection shows it. */
interface HookProcess {
  pid: number;
  request: { environment: Record<string, string> };
  closed: Promise<void>;
  offerResumption(request: object): void;
}

/** What is read for a call before it has any effect. */
interface CallFacts {
  isNested: boolean;
  sighting?: Sighting;
  transcript?: Payload[];
  turnCall?: TurnCall;
}

/** Approvals need to know when the agent waits, also without the status layer, unless something else says so. */
function givesState({ builtIn, hooks }: AgentDescriptor, layer: Layer): boolean {
  return layer === 'status' || (layer === 'approvals' && !builtIn?.includes('status') && !hooks?.reportsAnswers);
}

export class HookCalls {
  /** The latest that was taken, for each agent. */
  readonly latest = new Map<string, { event: string; at: number; pane: number }>();
  private readonly states = new Map<Pane, HookState>();

  constructor(private readonly core: Dependencies) {}

  /** Resolves to what the hook should print, or to a status if the call is refused. */
  async take(connection: HookProcess, call: HookCall): Promise<string | number> {
    const { core } = this;
    const { environment } = connection.request;
    const agent = PANE_AGENTS.find(({ id }) => id === call.agent);
    const layer = LAYERS.find((each) => each === call.layer);
    const payload = parsePayload(call.payload);
    const hooks = agent?.hooks;
    if (!hooks || !layer || !payload || !hooks.events[layer]?.some(({ name }) => name === call.event)) return NOT_MINE;
    if (hooks.foreignVariables?.some((name) => name in environment)) return NOT_MINE;

    const meaning = hooks.read(call.event, payload, agent.tools ?? {}, environment);
    const { sessionId, request, opens, settles } = meaning;
    // A call that says that the agent has gone must not pass for the first of a new one.
    const isFarewell = meaning.reading === null && layer !== 'turns';
    const turnCall = isFarewell
      ? undefined
      : turnCallOf({ agent, layer, event: call.event, payload, environment, sessionId });
    // The report that names its session may be waiting for the process table.
    if (hooks.runInDaemon) await core.caughtUp();
    const isOwner = ({ agent: { session }, secrets, exit, window }: Pane): boolean =>
      !exit &&
      window !== undefined &&
      (hooks.runInDaemon
        ? session?.agent === agent.id && session.id === sessionId && session.binding === 'active'
        : isSameSecret(environment[PANE_PROOF_VARIABLE] ?? '', secrets.hook));
    const owners = [...core.state.panes.values()].filter(isOwner);
    if (owners.length === 0 && hooks.runInDaemon && turnCall?.report?.prompt && turnCall.session)
      core.exchanges.holdForSession(turnCall.session, (pane) => applyTurnCall(core.exchanges, pane, turnCall));
    // With one session open in two panes, there is no telling which dialog a key would answer.
    if (owners.length !== 1) return NOT_MINE;
    const [pane] = owners;
    const watch = core.watchOf(pane);
    const { requests, bindings } = core;
    const naming =
      layer === 'resume' && sessionId && SESSION_ID.test(sessionId) ? { agent: agent.id, id: sessionId } : undefined;
    const isNested = (): boolean => !hooks.runInDaemon && watch.isFromNestedAgent(connection.pid);
    const read = async (): Promise<CallFacts> => {
      const path = givesState(agent, layer) ? meaning.transcript?.path : undefined;
      const [transcript, completed] = await Promise.all([
        path === undefined ? undefined : readLastEntries(path),
        turnCall && withTranscript(turnCall, agent, payload),
        watch.readings.now(connection.pid),
      ]);
      if (isNested()) return { isNested: true };
      return {
        isNested: false,
        transcript,
        turnCall: completed,
        sighting: naming && (await bindings.sight(pane, naming)),
      };
    };
    const act = (facts: CallFacts = { isNested: isNested(), turnCall }): Promise<Answer | undefined> | undefined => {
      if (facts.isNested) return undefined;
      this.latest.set(agent.id, { event: call.event, at: Date.now(), pane: pane.id });
      if (naming) bindings.bind(pane, naming, facts.sighting);
      if (facts.turnCall) applyTurnCall(core.exchanges, pane, facts.turnCall);
      if (layer === 'approvals' && settles) requests.settle(pane, settles);
      if (givesState(agent, layer)) this.stateOf(pane, agent).hear(meaning, facts.transcript);
      if (layer !== 'approvals' || !(request || opens) || watch.runsWithAny(hooks.unattendedFlags ?? [])) return;
      if (request && request.method !== 'type') connection.offerResumption({});
      const answering = request && requests.open(pane, agent, request, connection.closed);
      if (opens && hooks.keys) requests.dialogOpened(pane, opens.key);
      return answering;
    };
    const answer = await watch.steps.resultOf(read, act);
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
    const { panes, watchOf } = this.core;
    const state = new HookState(panes.fitted(pane), { hearHook: (reading) => watchOf(pane).hearHook(reading) }, agent);
    this.states.set(pane, state);
    return state;
  }
}
