/** Keeps the notes of every checkout that has been reviewed, and knows which agent is to be reviewed next. */
import { join } from 'node:path';
import { UserError } from '../../../os/errors.ts';
import { stateFolder } from '../../../os/folders.ts';
import type { Notes } from '../../../ui/dialogs/review/source.ts';
import type { Pane } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import type { PromptQueues } from '../prompts/prompt-queues.ts';
import type { TurnSnapshots } from '../snapshots/turn-snapshots.ts';
import { AgentNotes } from './agent-notes.ts';
import { NoteFile } from './note-file.ts';

interface ReviewDependencies extends Pick<Core, 'state' | 'socketPath' | 'lifecycle' | 'reporter'> {
  queues: Pick<PromptQueues, 'add'>;
  snapshots: Pick<TurnSnapshots, 'rootOf' | 'hasUnreviewed' | 'compareBranch'>;
}

/** A session keeps its id through a reboot, and a pane does not. */
function recipientId({ id, agent }: Pane): string {
  return agent.session?.id ?? `%${id}`;
}

export class Reviews {
  private readonly files = new Map<string, NoteFile>();

  constructor(private readonly core: ReviewDependencies) {}

  /** `rootOf` gives the checkout that is being shown. */
  notesFor(pane: Pane | undefined, rootOf: () => string | undefined): Notes {
    const { state, lifecycle, queues, snapshots } = this.core;
    const panes = (): Pane[] => [...state.panes.values()];
    const isOtherAgentHere = (other: Pane): boolean =>
      other !== pane && other.agent.status.current !== undefined && snapshots.rootOf(other) === rootOf();
    return new AgentNotes(() => this.fileOf(rootOf()), {
      id: () => pane && recipientId(pane),
      isAnother: (id) => panes().some((other) => recipientId(other) === id && isOtherAgentHere(other)),
      wasQueued: (id) => panes().some(({ agent }) => agent.receipts?.some(({ requestId }) => requestId === id)),
      changedFiles: async () => (await snapshots.compareBranch(rootOf() ?? '')).files,
      uninterrupted: (work) => lifecycle.uninterrupted(work),
      queue(prompt, requestId) {
        if (!pane) throw new UserError('no agent is here to take the notes; they are kept for the next one');
        return queues.add(pane, prompt, { requestId });
      },
    });
  }

  /** For all the checkout's agents together, drafts included. */
  async unsentCount(root: string): Promise<number> {
    const notes = (await this.fileOf(root)?.read()) ?? [];
    return notes.filter(({ text }) => text !== '').length;
  }

  /** Goes round the agents in a fixed order, so that it comes to each of them. */
  nextAfter(pane: Pane | undefined): Pane | undefined {
    const { state, snapshots } = this.core;
    const waiting = [...state.panes.values()]
      .filter((each) => each !== pane && each.window && snapshots.hasUnreviewed(each))
      .sort((a, b) => a.id - b.id);
    return waiting.find(({ id }) => id > (pane?.id ?? -1)) ?? waiting.at(0);
  }

  private fileOf(root: string | undefined): NoteFile | undefined {
    if (root === undefined) return undefined;
    const { socketPath, reporter } = this.core;
    const file =
      this.files.get(root) ?? new NoteFile(join(stateFolder(socketPath), 'notes'), root, (text) => reporter.warn(text));
    this.files.set(root, file);
    return file;
  }
}
