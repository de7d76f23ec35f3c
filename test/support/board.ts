/** A board with no server: its agents and their requests are plain data, and its commands are recorded. */
import { onTestFinished, vi } from 'vitest';
import { countStates } from '../../src/agents/status/state.ts';
import { agentKey } from '../../src/ui/agent-row.ts';
import { BoardDialog } from '../../src/ui/dialogs/board/board.ts';
import { Drafts } from '../../src/ui/dialogs/board/drafts.ts';
import { Terminal } from '../../src/vt/terminal.ts';
import { FakeHost, Shown } from './drawn.ts';

export function agent(paneId: number, name: string, state: string | undefined, summary: string, more = {}) {
  return {
    id: { kind: 'local', paneId },
    name,
    mark: state && { state },
    age: '2m',
    summary,
    flags: [],
    program: 'claude',
    address: `shop:${paneId}.0`,
    directory: '~/shop',
    subtasks: [],
    ...more,
  };
}

export function request(more = {}) {
  const call = { tool: 'Bash', summary: 'rm -r build', details: [], outside: [] };
  return {
    identity: JSON.stringify(more),
    method: 'race',
    obstacle: () => undefined,
    answer: vi.fn(),
    ...call,
    ...more,
  };
}

/** Stops the monotonic clock, and gives a function that moves it on. */
export function stoppedClock(): (milliseconds: number) => void {
  let now = 1_000_000;
  const clock = vi.spyOn(process, 'hrtime').mockImplementation(() => [Math.floor(now / 1000), (now % 1000) * 1e6]);
  onTestFinished(() => clock.mockRestore());
  return (milliseconds) => {
    now += milliseconds;
  };
}

/** `requests` and `queues` are by pane, such as `%1`. */
export function board(rows, options = {}) {
  const { cols = 80, lines = 14, requests = {}, queues = {}, drafts = new Drafts(), readOnly = false } = options;
  const terminal = new Terminal({ cols: 80, rows: 5, historyLimit: 0, version: '' });
  terminal.write(Buffer.from('$ claude'));
  const data = {
    drafts,
    rows: () => rows,
    totals: () => countStates(rows.map(({ mark }) => mark?.state)),
    unreachableHosts: () => [],
    isLookingForConflicts: options.isLookingForConflicts ?? (() => false),
    requestsOf: (id) => requests[agentKey(id)] ?? [],
    queueOf: async (id) => [...queues[agentKey(id)]],
    takeTurnsHint: options.takeTurnsHint ?? (() => true),
    previewOf: (id) => (id.kind === 'local' ? { paneId: id.paneId, terminal } : undefined),
    leaveKey: () => 'C-b',
    pastesImage: () => false,
    startDefaults: () => ({ programs: ['claude', 'pi'], directory: '/srv/shop' }),
  };
  const commands: string[][] = [];
  const run = async (words: string[]) => {
    commands.push(words);
    await options.run?.(words);
  };
  const actions = {
    isAlone: false,
    jumpTo: vi.fn(),
    toggleSidebar: vi.fn(),
    focusChanged: vi.fn(),
    redraw: vi.fn(),
    rescueText: vi.fn(),
    openDialog: vi.fn(),
    covered: vi.fn(),
    run,
    runOn: (id, verb, words = []) => run([verb, agentKey(id), ...words]),
  };
  const host = new FakeHost();
  host.readOnly = readOnly;
  const shown = new Shown(new BoardDialog(host, data, actions), cols, lines, host);
  /** Lets commands that have been started finish, and draws again. */
  const settled = async () => {
    await new Promise((resolve) => setImmediate(resolve));
    return shown.redraw();
  };
  return { shown, actions, commands, settled };
}
