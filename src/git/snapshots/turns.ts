/** Records an agent's turns in a checkout, each as a snapshot from its start and one from its end. */
import type { Change } from '../diff/changes.ts';
import { type Checkout, type Unsaved, unsavedEntryFor } from './checkout.ts';
import {
  type AgentRecord,
  agentOf,
  type History,
  type Owner,
  type Snapshot,
  type TurnRecord,
  turnsOf,
} from './history.ts';
import { pendingAfter, setPending } from './review-marks.ts';
import { takeSnapshot } from './take.ts';

export interface KnownChanges {
  changes: Change[];
  /** What either snapshot left out. An ignored file is listed only if the other snapshot has it. */
  unsaved: Unsaved;
  /** Whether `changes` has all that differs between the two trees. */
  isWhole: boolean;
}

/** A file that one snapshot did not save only seems to have been added or deleted, so it is not among the changes. */
export async function changesBetween(checkout: Checkout, from: Snapshot, to: Snapshot): Promise<KnownChanges> {
  const [all, unsavedBefore, unsavedAfter] = await Promise.all([
    checkout.store.changes(from.tree, to.tree),
    checkout.unsavedIn(from),
    checkout.unsavedIn(to),
  ]);
  const unsaved: Unsaved = new Map([...unsavedBefore, ...unsavedAfter].filter(([, reason]) => reason !== 'ignored'));
  const changes = all.filter((change) => {
    if (change.old && change.new) return true;
    const lacking = change.old ? unsavedAfter : unsavedBefore;
    const entry = unsavedEntryFor(lacking, change.path);
    if (entry) unsaved.set(entry, lacking.get(entry) ?? 'ignored');
    return !entry;
  });
  return { changes, unsaved, isWhole: changes.length === all.length };
}

function enrol(history: History, owner: Owner): AgentRecord {
  let agent = agentOf(history, owner);
  if (!agent) {
    agent = { ...owner, id: Math.max(0, ...history.agents.map(({ id }) => id)) + 1, turnCount: 0, pending: [] };
    history.agents.push(agent);
  }
  agent.pane = owner.pane;
  agent.name = owner.name;
  agent.session = owner.session ?? agent.session;
  return agent;
}

export function openTurnOf(history: History, owner: Owner): TurnRecord | undefined {
  return turnsOf(history, owner).findLast(({ end }) => !end);
}

async function close(
  checkout: Checkout,
  owner: Owner,
  turn: TurnRecord,
  end: Snapshot,
  endedAt: number,
): Promise<void> {
  const { history } = checkout;
  const { changes } = await changesBetween(checkout, turn.start, end);
  const agent = enrol(history, owner);
  setPending(agent, pendingAfter(history, agent.pending, changes, { since: turn.beganAt, changedAt: Date.now() }));
  turn.end = end;
  turn.endedAt = endedAt;
}

/** Takes a snapshot that no turn holds yet, so that the next one has little to do. */
export function prepareTurn(checkout: Checkout): Promise<Snapshot> {
  return checkout.use(() => takeSnapshot(checkout));
}

interface Beginning {
  /** When the agent was set to work. What changed after this is the turn's, though the snapshot comes later. */
  at?: number;
  /** From `prepareTurn`, if the agent's prompt waited for it. */
  prepared?: Snapshot;
}

export function beginTurn(checkout: Checkout, owner: Owner, { at, prepared }: Beginning = {}): Promise<TurnRecord> {
  const { history } = checkout;
  return checkout.use(async () => {
    // Any other snapshot may have been deleted since.
    const isPrepared = prepared !== undefined && prepared === history.latest?.snapshot;
    const start = isPrepared ? prepared : await takeSnapshot(checkout, { asOf: at });
    const beganAt = at ?? Date.now();
    const abandoned = openTurnOf(history, owner);
    if (abandoned) {
      await close(checkout, owner, abandoned, start, abandoned.beganAt);
      abandoned.wasClosedLate = true;
    }
    const agent = enrol(history, owner);
    const turn = { agent: agent.id, number: ++agent.turnCount, beganAt, start };
    history.turns.push(turn);
    await checkout.save();
    return turn;
  });
}

/** Resolves to the turn, if the agent had one open. `isLate` if it ended some time ago, while no server was watching. */
export function endTurn(checkout: Checkout, owner: Owner, { isLate = false } = {}): Promise<TurnRecord | undefined> {
  const endedAt = Date.now();
  return checkout.use(async () => {
    const turn = openTurnOf(checkout.history, owner);
    if (!turn) return undefined;
    await close(checkout, owner, turn, await takeSnapshot(checkout), isLate ? turn.beganAt : endedAt);
    turn.wasClosedLate = isLate || undefined;
    await checkout.save();
    return turn;
  });
}

/** The names of the other agents that had a turn here during any of these. `isWorking` says whose open turn is real. */
export function overlapsWith(
  history: History,
  turns: TurnRecord[],
  isWorking: (agent: AgentRecord) => boolean,
): string[] {
  const overlaps = (agent: AgentRecord, other: TurnRecord): boolean => {
    const otherEnd = other.endedAt ?? (isWorking(agent) ? Number.POSITIVE_INFINITY : other.beganAt);
    return turns.some(
      (turn) =>
        turn.agent !== agent.id &&
        turn.beganAt < otherEnd &&
        other.beganAt < (turn.endedAt ?? Number.POSITIVE_INFINITY),
    );
  };
  return history.agents
    .filter((agent) => history.turns.some((other) => other.agent === agent.id && overlaps(agent, other)))
    .map(({ name }) => name);
}
