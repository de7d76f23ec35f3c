/** Gives the board its data and its actions. */
import { AGENTS } from '../../../agents/descriptors/registry.ts';
import { programOf } from '../../../agents/installer/discovery.ts';
import { findRepository } from '../../../git/repository.ts';
import type { AgentId } from '../../../ui/click-target.ts';
import { BoardDialog } from '../../../ui/dialogs/board/board.ts';
import type { BoardActions, BoardData, StartDefaults } from '../../../ui/dialogs/board/source.ts';
import type { DialogHost } from '../../../ui/dialogs/dialog.ts';
import type { Attention } from '../../attention/attention.ts';
import { agentTotals } from '../../model/attention.ts';
import { addBuffer } from '../../model/buffers.ts';
import { getOption } from '../../model/options/store.ts';
import type { Pane, Session } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { agentRows, localPaneOf } from '../agent-rows.ts';
import { type RequestSources, requestsOf } from './board-requests.ts';
import { previewOf } from './preview.ts';
import { type CommandOutput, type RunCommands, runQuietly } from './run-quietly.ts';

type BoardSources<Viewer> = RequestSources &
  Pick<Core, 'state' | 'panes' | 'changes' | 'reporter'> & {
    attention: Pick<Attention, 'changeCounts'>;
    runCommands: RunCommands<CommandOutput & { client: Viewer }>;
  };

interface BoardViewer extends DialogHost {
  readonly session: Session;
  readonly activePane: Pane;
  readonly isBoardOnly: boolean;
  readonly screen: { sceneChanged(): void };
  readonly input: { holdUntil(work: Promise<unknown>): void };
  jumpToAgent(id: AgentId): void;
  toggleSidebar(): void;
  leave(reason: undefined): void;
}

async function startDefaultsIn(directory: string): Promise<StartDefaults> {
  const [repository, ...programs] = await Promise.all([
    findRepository(directory).catch(() => undefined),
    ...AGENTS.map((agent) => programOf(agent)),
  ]);
  return {
    programs: [...new Set(AGENTS.filter((_, index) => programs[index]).map(({ commands }) => commands[0]))],
    // A linked worktree is another agent's, to be neither shared nor branched from by default.
    directory: repository?.mainRoot ?? directory,
  };
}

function boardData<Viewer extends BoardViewer>(sources: BoardSources<Viewer>, viewer: Viewer): BoardData {
  const { state, panes, attention } = sources;
  return {
    rows: () => agentRows(sources),
    totals: () => agentTotals(state),
    unreachableHosts: () => attention.machines.faults,
    requestsOf: (id) => requestsOf(sources, id),
    previewOf: (id) => previewOf(sources, localPaneOf(state, id)),
    leaveKey() {
      const prefix = getOption(viewer.session, 'prefix');
      return prefix === 'None' ? 'C-b' : prefix;
    },
    startDefaults(beside) {
      const directory = panes.fitted((beside && localPaneOf(state, beside)) ?? viewer.activePane).currentPath();
      const found = startDefaultsIn(directory);
      // What is typed next belongs in the form.
      viewer.input.holdUntil(found);
      return found;
    },
  };
}

function boardActions<Viewer extends BoardViewer>(sources: BoardSources<Viewer>, viewer: Viewer): BoardActions {
  return {
    isAlone: viewer.isBoardOnly,
    jumpTo: (id) => viewer.jumpToAgent(id),
    toggleSidebar: () => viewer.toggleSidebar(),
    quit: () => viewer.leave(undefined),
    focusChanged: () => sources.changes.structureChanged(),
    redraw: () => viewer.screen.sceneChanged(),
    run: (words) => runQuietly((output, chain) => sources.runCommands({ ...output, client: viewer }, chain), words),
    reportFailedStart(error, prompt) {
      if (prompt) addBuffer(sources.state, Buffer.from(prompt));
      sources.reporter.warn(`${error}${prompt ? '; the prompt is now the newest paste buffer' : ''}`);
    },
  };
}

export function openBoard<Viewer extends BoardViewer>(sources: BoardSources<Viewer>, viewer: Viewer): void {
  sources.attention.changeCounts.expire();
  viewer.open(new BoardDialog(viewer, boardData(sources, viewer), boardActions(sources, viewer)));
}
