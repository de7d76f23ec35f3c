/** Gives the board its data and its actions. */

import * as v from 'valibot';
import { PANE_AGENTS } from '../../../agents/descriptors/registry.ts';
import { programOf } from '../../../agents/installer/discovery.ts';
import { findRepository } from '../../../git/repository.ts';
import { UserError } from '../../../os/errors.ts';
import { agentKey } from '../../../ui/agent-row.ts';
import type { AgentId } from '../../../ui/click-target.ts';
import { BoardDialog } from '../../../ui/dialogs/board/board.ts';
import { Drafts } from '../../../ui/dialogs/board/drafts.ts';
import type { BoardActions, BoardData, QueuedPrompt, StartDefaults } from '../../../ui/dialogs/board/source.ts';
import type { DialogHost } from '../../../ui/dialogs/dialog.ts';
import type { Attention } from '../../attention/attention.ts';
import { askHost } from '../../attention/machines/remote-commands.ts';
import type { ParsedCommand } from '../../language/syntax.ts';
import { agentTotals } from '../../model/attention.ts';
import { addBuffer } from '../../model/buffers.ts';
import { getOption } from '../../model/options/store.ts';
import type { Pane, Session, State } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { agentRows, localPaneOf } from '../agent-rows.ts';
import { type DeliveryParts, pasteImageInto, pasteImageOnHost, saveImageOn } from '../image-delivery.ts';
import type { ImagePaste } from '../image-paste.ts';
import type { KeyReader } from '../key-reader.ts';
import { leftWorktreeRows } from '../worktree-rows.ts';
import { type RequestSources, requestsOf } from './board-requests.ts';
import { previewOf } from './preview.ts';
import { type CommandOutput, type RunCommands, runQuietly } from './run-quietly.ts';

type BoardSources<Viewer> = RequestSources &
  DeliveryParts &
  Pick<Core, 'state' | 'panes' | 'changes' | 'reporter'> & {
    attention: Pick<Attention, 'changeCounts' | 'surveys' | 'snapshots'>;
    runCommands: RunCommands<CommandOutput & { client: Viewer }>;
  };

interface BoardViewer extends DialogHost {
  readonly session: Session;
  readonly activePane: Pane;
  readonly isBoardOnly: boolean;
  readonly screen: { sceneChanged(): void };
  readonly input: { holdUntil(work: Promise<unknown>): void };
  readonly keys: Pick<KeyReader, 'commandAfterPrefix'>;
  readonly imagePaste: Pick<ImagePaste, 'start'>;
  run(commands: ParsedCommand[]): void;
  jumpToAgent(id: AgentId): void;
  toggleSidebar(): void;
  leave(reason: undefined): void;
}

/** The servers whose board has said how to get tasks and replies. */
const hinted = new WeakSet<State>();

const QUEUE = v.pipe(
  v.string(),
  v.parseJson(),
  v.array(v.object({ id: v.number(), text: v.string(), state: v.picklist(['queued', 'typing', 'in-doubt']) })),
);

/** Resolves to what the command printed. */
async function runHere<Viewer>(sources: BoardSources<Viewer>, client: Viewer, words: string[]): Promise<string> {
  const printed: string[] = [];
  const print = (line: string): void => void printed.push(line);
  await runQuietly((output, chain) => sources.runCommands({ ...output, print, client }, chain), words);
  return printed.join('\n');
}

function runOn<Viewer>(
  sources: BoardSources<Viewer>,
  viewer: Viewer,
  id: AgentId,
  verb: string,
  words: string[] = [],
): Promise<string> {
  return id.kind === 'remote'
    ? askHost(sources, id.host, ['agent', verb, '-t', id.pane, ...words])
    : runHere(sources, viewer, ['agent', verb, '-t', agentKey(id), ...words]);
}

function parseQueue(json: string): QueuedPrompt[] {
  const { success, output } = v.safeParse(QUEUE, json);
  if (!success) throw new UserError('the queue cannot be read; that machine may have another version of qtm');
  return output;
}

async function startDefaultsIn(directory: string): Promise<StartDefaults> {
  const [repository, ...programs] = await Promise.all([
    findRepository(directory).catch(() => undefined),
    ...PANE_AGENTS.map((agent) => programOf(agent)),
  ]);
  return {
    programs: [...new Set(PANE_AGENTS.filter((_, index) => programs[index]).map(({ commands }) => commands[0]))],
    // A linked worktree is another agent's, to be neither shared nor branched from by default.
    directory: repository?.mainRoot ?? directory,
  };
}

/** Files and branches may have changed from outside any pane. */
function expire({ changeCounts, surveys }: Pick<Attention, 'changeCounts' | 'surveys'>): void {
  changeCounts.expire();
  surveys.expire();
}

function boardData<Viewer extends BoardViewer>(sources: BoardSources<Viewer>, viewer: Viewer): BoardData {
  const { state, panes, attention } = sources;
  return {
    drafts: new Drafts(state.drafts, () => sources.changes.agentChanged()),
    rows() {
      attention.surveys.refreshIfStale();
      return [...agentRows(sources), ...leftWorktreeRows(attention)];
    },
    totals: () => agentTotals(state),
    unreachableHosts: () => attention.machines.faults,
    isLookingForConflicts: () => attention.surveys.isOnFirstSurvey,
    requestsOf: (id) => requestsOf(sources, id),
    queueOf: (id) => runOn(sources, viewer, id, 'queue', ['--json']).then(parseQueue),
    takeTurnsHint() {
      const isFirst = !hinted.has(state);
      hinted.add(state);
      return isFirst;
    },
    previewOf: (id) => previewOf(sources, localPaneOf(state, id)),
    leaveKey() {
      const prefix = getOption(viewer.session, 'prefix');
      return prefix === 'None' ? 'C-b' : prefix;
    },
    pastesImage: (key) => viewer.keys.commandAfterPrefix(key) === 'paste-image',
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
    run: (words) => runHere(sources, viewer, words),
    runOn: (id, verb, words) => runOn(sources, viewer, id, verb, words),
    pasteImage: (id) =>
      viewer.imagePaste.start(async (image) => {
        const pane = localPaneOf(sources.state, id);
        if (pane) return pasteImageInto(sources, pane, image);
        if (id.kind !== 'remote') throw new UserError('the agent has gone');
        await pasteImageOnHost(sources, id.host, id.pane, image);
        viewer.showMessage(`Pasted the image into ${agentKey(id)}`);
      }),
    saveImage: (host, saved) =>
      viewer.imagePaste.start(async (image) => saved(await saveImageOn(sources, host, image))),
    openDialog: (words) => viewer.run([{ words, line: 1 }]),
    covered: () => expire(sources.attention),
    rescueText(text, reason) {
      if (text) addBuffer(sources.state, Buffer.from(text));
      sources.reporter.warn(`${reason}${text ? '; the prompt is now the newest paste buffer' : ''}`);
    },
  };
}

export function openBoard<Viewer extends BoardViewer>(sources: BoardSources<Viewer>, viewer: Viewer): void {
  expire(sources.attention);
  const board = new BoardDialog(viewer, boardData(sources, viewer), boardActions(sources, viewer));
  viewer.open(board);
  for (const draft of board.data.drafts.takeOrphans(board.roster.allRows))
    board.actions.rescueText(draft, 'an agent has gone before its prompt was sent');
}
