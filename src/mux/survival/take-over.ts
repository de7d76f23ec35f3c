/** Builds a server around the ptys of the previous server. Whatever cannot be loaded, every program gets a pane. */

import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { REQUEST_RECORD } from '../../agents/status/pane-status.ts';
import { describeError } from '../../os/errors.ts';
import type { Attention } from '../attention/attention.ts';
import { getOption } from '../model/options/store.ts';
import { latestSession, sessionNamed } from '../model/places.ts';
import { addSession, draftSession, freeIndex, linkWindow } from '../model/sessions.ts';
import type { Pane, PaneExit, State, Window } from '../model/state.ts';
import { addWindow, defaultSize, draftPane, removePane } from '../model/windows.ts';
import type { Core } from '../pane/core.ts';
import { listPaneFiles, removeLiveFiles } from '../pane/live-files.ts';
import type { LivePane } from '../pane/live-pane.ts';
import type { ServerArguments } from '../protocol/startup.ts';
import { adoptPipe, catchUp } from './catch-up.ts';
import type { CheckpointFiles } from './checkpoint-files.ts';
import type { StoredScreen } from './checkpoint-schema.ts';
import type { KeptPty } from './kept-ptys.ts';
import { rebuildSession } from './restore/rebuild.ts';
import { restoreAgent } from './restore/saved-agent.ts';
import type { SessionSaver } from './restore/session-saver.ts';
import { loadScreen, screenFileOf } from './screen-checkpoints.ts';
import { readStructure, type ServerFacts } from './structure-checkpoint.ts';

/** Counts the servers that have died while loading. One death may be chance; after more, less is loaded. */
const ATTEMPTS_FILE = 'loading';
const DEATHS_BEFORE_NO_SCREENS = 2;
const DEATHS_BEFORE_NO_STRUCTURE = 4;
const LOADING_IS_FATAL = 'the checkpoint ended each server that loaded it';
const RESCUE_SESSION = 'recovered';

export class TakeOver {
  /** Absent if the structure could not be loaded. */
  readonly checkpoint: { state: State; facts: ServerFacts } | undefined;
  /** Why something was lost, if it was. */
  loss: string | undefined;
  private readonly attemptsPath: string;
  private readonly isRestart: boolean;
  /** How many servers have died while they loaded this checkpoint. */
  private deaths = 0;

  /** In a restart the old server is still there, so anything short of the whole is an error. */
  constructor(
    private readonly files: CheckpointFiles,
    private readonly ptys: KeptPty[],
    after: NonNullable<ServerArguments['after']>,
  ) {
    this.isRestart = after === 'restart';
    this.attemptsPath = files.pathOf(ATTEMPTS_FILE);
    if (!this.isRestart) this.countAttempt();
    try {
      if (this.deaths >= DEATHS_BEFORE_NO_STRUCTURE) throw new Error(LOADING_IS_FATAL);
      this.checkpoint = readStructure(files, this.lost);
    } catch (error) {
      this.lost(error);
    }
  }

  adopt(
    core: Pick<Core, 'state' | 'panes' | 'changes'> & { attention: Pick<Attention, 'watchOf'> },
    saver: Pick<SessionSaver, 'claimLatestRun'>,
  ): void {
    const { state } = core;
    if (!this.checkpoint) this.rebuildFromSaved(state, saver);
    const firstUnknownId = this.checkpoint ? state.nextId.pane : 0;
    const ptys = new Map(this.ptys.map((pty) => [pty.paneId, pty]));
    // A pane that the checkpoint has dropped was being closed. It is adopted only to be hung up.
    const closedIds = [...ptys.keys()].filter((id) => id < firstUnknownId && !state.panes.has(id));
    for (const { paneId } of this.ptys) if (!state.panes.has(paneId)) this.addPane(state, paneId);

    const screens = [...state.panes.values()].map((pane) => this.createWithScreen(core, pane));
    const liveFiles = listPaneFiles(this.files.liveFolder);
    const ended: [LivePane, PaneExit][] = [];
    for (const { live, screen } of screens) {
      const { pane } = live;
      const pty = ptys.get(pane.id);
      core.panes.add(live);
      live.adopt(pty);
      if (pty?.pipeFds?.length) adoptPipe(live, pty.pipeFds);
      const losses = catchUp(live, screen, {
        isRestart: this.isRestart,
        skipsJournal: this.deaths >= DEATHS_BEFORE_NO_SCREENS,
        fileNames: liveFiles.get(pane.id) ?? [],
      });
      for (const loss of losses) this.loss = this.loss ? `${this.loss}; ${loss}` : loss;
      const exit = pty || pane.exit ? undefined : live.recordedExit();
      if ((!pty && !pane.exit && !exit) || closedIds.includes(pane.id)) removePane(state, pane);
      else if (!pane.window) this.giveWindow(state, pane);
      if (exit) ended.push([live, exit]);
    }
    for (const { live } of screens) {
      // Requests are never saved. A hook that still waits asks again.
      if (live.pane.agent.status.records.has(REQUEST_RECORD))
        core.attention.watchOf(live.pane).signal({ type: 'request', reading: undefined });
      core.changes.screenChanged(live.pane);
    }
    this.files.noteLeftOvers();
    removeLiveFiles(this.files.liveFolder, (id) => !state.panes.has(id));
    // Once the server is whole, since an end runs hooks and may start a shell.
    setImmediate(() => {
      for (const [live, exit] of ended) live.ended(exit);
    });
  }

  /** This server has outlived the loading. */
  finish(): void {
    rmSync(this.attemptsPath, { force: true });
  }

  private readonly lost = (error: unknown): void => {
    if (this.isRestart) throw error;
    this.noteLoss(error);
  };

  /** For what is not worth refusing a restart over. */
  private readonly noteLoss = (error: unknown): void => {
    this.loss ??= describeError(error);
  };

  private countAttempt(): void {
    try {
      writeFileSync(this.attemptsPath, '.', { flag: 'a', mode: 0o600 });
      this.deaths = readFileSync(this.attemptsPath).length - 1;
    } catch {
      // Without the folder there is nothing to load either.
    }
  }

  /** `screen` is absent if it was lost, or had never been saved. */
  private createWithScreen(core: Pick<Core, 'panes'>, pane: Pane): { live: LivePane; screen?: StoredScreen } {
    try {
      if (this.deaths >= DEATHS_BEFORE_NO_SCREENS) throw new Error(LOADING_IS_FATAL);
      const live = core.panes.create(pane);
      return { live, screen: loadScreen(this.files, live, this.lost, this.noteLoss) };
    } catch (error) {
      // A pane that had only just opened has no screen to lose.
      if (this.isRestart || existsSync(this.files.pathOf(screenFileOf(pane.id)))) this.lost(error);
      return { live: core.panes.create(pane) };
    }
  }

  private addPane(state: State, id: number): Pane {
    const defaults = { options: state.sessionDefaults };
    const launch = { command: [], directory: state.environment.get('HOME') ?? '/', environment: {} };
    const pane = { ...draftPane(state, launch, defaultSize(defaults), getOption(defaults, 'history-limit')), id };
    state.panes.set(id, pane);
    state.nextId.pane = Math.max(state.nextId.pane, id + 1);
    return pane;
  }

  /** The sessions that were saved for a reboot know the layout too. */
  private rebuildFromSaved(state: State, saver: Pick<SessionSaver, 'claimLatestRun'>): void {
    const windows = new Map<string, Window>();
    const isKept = (id: number): boolean => this.ptys.some(({ paneId }) => paneId === id);
    for (const saved of saver.claimLatestRun()) {
      rebuildSession(state, saved, windows, (each) => {
        if (!isKept(each.id)) return undefined;
        const pane = this.addPane(state, each.id);
        restoreAgent(state, pane, each);
        return pane;
      });
    }
  }

  /** For a popup, a pane whose closing could still be undone, or a pane that the checkpoint does not know. */
  private giveWindow(state: State, pane: Pane): void {
    pane.closesAt = undefined;
    // The pane that has taken its place in a respawn has its name too.
    const { name } = pane.agent;
    if ([...state.panes.values()].some(({ window, agent }) => window && agent.name === name))
      pane.agent.name = undefined;
    const window = addWindow(state, pane, { width: pane.rect.width, height: pane.rect.height }, undefined);
    const session = this.checkpoint ? latestSession(state.sessions.values()) : sessionNamed(state, RESCUE_SESSION);
    if (session) linkWindow(state, session, window, freeIndex(session));
    else addSession(state, draftSession(state, RESCUE_SESSION, pane.launch.directory), window);
  }
}
