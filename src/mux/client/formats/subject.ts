/** What format variables are read from: the subject that one format is about, and the sources that all formats share. */

import type { Attention } from '../../attention/attention.ts';
import type { Pane, PasteBuffer, Place, Session, Window } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import type { ClientView } from '../client-view.ts';
import type { KeyReader } from '../key-reader.ts';
import type { MouseEvent } from '../mouse-event.ts';
import type { OuterTerminal } from '../outer-terminal.ts';
import type { ClientScreen } from '../screen.ts';
import type { FormatJobs } from './jobs.ts';

export type Value = string | number | boolean | undefined;

/** What a format can say of a client. */
export interface FormatClient
  extends Pick<
    ClientView,
    | 'name'
    | 'connection'
    | 'session'
    | 'lastSession'
    | 'size'
    | 'focused'
    | 'readOnly'
    | 'suspended'
    | 'ignoresSize'
    | 'staysAttached'
    | 'control'
    | 'createdAt'
    | 'activityAt'
    | 'windowArea'
  > {
  readonly outer: Pick<OuterTerminal, 'capabilities' | 'notifyProtocol' | 'imageProtocol'>;
  readonly keys: Pick<KeyReader, 'table' | 'isPastPrefix'>;
  readonly screen: Pick<ClientScreen, 'bytesWritten' | 'compositor'>;
}

export interface Subject extends Partial<Place> {
  client?: FormatClient;
  buffer?: PasteBuffer;
  mouse?: MouseEvent;
  /** What is being listed, if not panes. */
  kind?: 'session' | 'window';
  /** Variables that only one command has. */
  extra?: Record<string, Value>;
}

export interface FormatSources extends Pick<Core, 'state' | 'panes' | 'socketPath' | 'lifecycle'> {
  readonly configFiles: string[];
  readonly attention: Pick<Attention, 'waitingCommands'>;
  readonly formatJobs: FormatJobs;
  readonly clients: Iterable<FormatClient> & {
    readonly paneModes: { nameOf(pane: Pane): string | undefined };
    ofSession(session: Session): FormatClient[];
    ofWindow(window: Window): FormatClient[];
  };
}
