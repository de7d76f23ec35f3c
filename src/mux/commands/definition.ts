/** What a command is, and what it is given when it runs. */

import type { Git } from '../../git/git.ts';
import type { Landing } from '../../git/landing/landing.ts';
import type { MaybePromise } from '../../os/maybe-promise.ts';
import type { Key } from '../../vt/input/key.ts';
import type { Attention } from '../attention/attention.ts';
import type { Client } from '../client/client.ts';
import type { Clients } from '../client/clients.ts';
import type { FormatJobs } from '../client/formats/jobs.ts';
import type { Locks } from '../client/locks.ts';
import type { MouseEvent } from '../client/mouse-event.ts';
import type { Arguments } from '../language/flags.ts';
import type { JumpTrail } from '../model/attention.ts';
import type { Place, Session } from '../model/state.ts';
import type { Core } from '../pane/core.ts';
import type { PastedImages } from '../pane/pasted-images.ts';
import type { Connection } from '../protocol/connection.ts';
import type { Survival } from '../survival/survival.ts';
import type { Channels } from './channels.ts';
import type { ClosedPanes } from './closed-panes.ts';
import type { Alerts } from './hooks/alerts.ts';
import type { Hooks } from './hooks/hooks.ts';

/** Whoever asked for a run of commands: a command line, a key, or the config file. */
export interface Caller {
  /** The client whose key it was, or the one that this command line has attached. */
  client?: Client;
  connection?: Connection;
  /** What an earlier command of the run selected; it stands for a target that is left out. */
  current?: Place;
  /** What the running command has made, for its `after-` hook. */
  created?: Place;
  /** What the running command's `-t` named, for its `after-` hook if it makes nothing. */
  target?: Place;
  /** The key that ran a binding. */
  key?: Key;
  /** The mouse event that ran a binding. */
  mouse?: MouseEvent;
  /** For a hook's commands: variables that say what happened. They set off no further hooks. */
  hook?: Record<string, string>;
  /** For a hook's commands: the hooks behind them wait until this has resolved. */
  holdHooks?(until: Promise<unknown>): void;
  /** The user has typed on, or opened a dialog, since asking. A dialog that opened now would take keys meant for that. */
  hasMovedOn?(): boolean;
  /** What a command line exits with if it fails. */
  exitStatus?: number;
  /** As in `UserError`, for the last failure. */
  misusedCommand?: string[];
  /** Prints bytes as they are. Only a command line can. */
  write?(bytes: Uint8Array): void;
  /** In control mode: as `print`, for a line that need not be UTF-8. */
  printBytes?(line: Uint8Array): void;
  /** The files being sourced, outermost first. */
  sourcing?: string[];
  print(line: string): void;
  complain(line: string): void;
  /** While a file is sourced: as `complain`, without the file and line in front. */
  complainOutright?(line: string): void;
}

/** The parts that commands work on, by name. A command destructures those that it uses. */
export interface CommandParts extends Core {
  readonly clients: Clients;
  readonly attention: Attention;
  readonly survival: Survival;
  readonly git: Git;
  readonly landing: Landing;
  readonly locks: Locks;
  readonly hooks: Hooks;
  readonly alerts: Alerts;
  readonly channels: Channels;
  readonly closedPanes: ClosedPanes;
  readonly pastedImages: PastedImages;
  readonly formatJobs: FormatJobs;
  readonly commands: Command[];
  readonly configFiles: string[];
  readonly startDirectory: string;
  /** For jumps made while no client is attached. */
  readonly detachedTrail: JumpTrail;
  /** Resolves when the server is told to end. */
  readonly stopping: Promise<void>;
  /** Makes a client of the process on a connection. */
  attach(connection: Connection, session: Session, options?: { isBoardOnly?: boolean }): Client;
  stopServer(): void;
}

export interface Context extends CommandParts {
  caller: Caller;
  args: Arguments;
  json: boolean;
  /** qtm's own commands expand no formats. */
  isLiteral?: boolean;
}

/** What a relative path, and one that starts with `~/`, are counted from. */
export interface PathBase {
  directory: string;
  home?: string | null;
}

export interface Signature {
  name: string;
  alias?: string;
  summary: string;
  /** What each flag does, by its letter or `--name` and then the name of any value, in brackets if that is optional. */
  flags?: Record<string, string>;
  /** As in a usage line. How many may be given is read from this. */
  operands?: string;
  /** What the first operand can be, for completion. */
  choices?: readonly string[];
  /** Not one of tmux's, so it matches only in full and never makes one of tmux's prefixes ambiguous. */
  own?: true;
  /** Takes `--json`. */
  json?: true;
  /** Changes nothing, always or with these arguments, so an agent may run it on another machine. */
  readOnly?: true | ((args: Arguments) => boolean);
  /** Command lines for its help, as they are typed in a shell after `qtm`. */
  examples?: string[];
}

export interface Command extends Signature {
  /** The command whose `after-` hook it shares. */
  hookName?: string;
  startsServer?: true;
  /** It runs under `withPaths`, so it may be run several times, and changes nothing until it has had its facts. */
  usesPaths?: true;
  /**
   * For one of tmux's: the `tmux` shim, which is only a shell script, must start a `qtm` process for it. It needs its
   * caller's terminal, descriptors, umask or whole environment, carries on with the next server, or runs other commands.
   */
  needsProcess?: true | ((args: Arguments, base: PathBase) => boolean);
  /** For one of tmux's: run from a command line, it changes nothing that a window shows. */
  onlyPrints?: true | ((args: Arguments) => boolean);
  run(context: Context): MaybePromise<unknown>;
}

export interface CommandGroup {
  title: string;
  commands: Command[];
}

export const YES_FLAG = { '--yes': 'Do not ask. Needed without a terminal.' };
export const TARGET_SESSION = { 't target-session': 'The session.' };
export const TARGET_WINDOW = { 't target-window': 'The window.' };
export const TARGET_PANE = { 't target-pane': 'The pane.' };
export const TARGET_CLIENT = { 't target-client': 'The client.' };
