/** Where trouble goes that no command is waiting to hear of: to the log, to whoever is attached, and to `show-messages`. */
import type { Log } from '../../os/log.ts';
import { now } from './clock.ts';
import { Faults } from './faults.ts';
import { getOption } from './options/store.ts';
import type { State } from './state.ts';
import type { Viewer } from './viewers.ts';

export interface RecordedMessage {
  at: number;
  text: string;
}

export class Reporter {
  readonly faults = new Faults((text) => {
    this.warn(text);
    return this.viewers.size > 0;
  });
  /** What a client that comes back after a change of server is told. */
  arrivalNote: string | undefined;

  constructor(
    readonly log: Pick<Log, 'path' | 'note' | 'fault'>,
    private readonly state: State,
    private readonly viewers: Iterable<Pick<Viewer, 'showMessage'>> & { size: number },
    readonly messages: RecordedMessage[] = [],
  ) {}

  /** A fault in one piece of work must not take the panes with it. */
  guard(where: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      this.log.fault(where, error);
    }
  }

  warn(text: string): void {
    this.log.note(text);
    if (this.viewers.size === 0) this.recordMessage(text);
    for (const viewer of this.viewers) viewer.showMessage(text, { isError: true });
  }

  recordMessage(text: string): void {
    const { messages } = this;
    const last = messages.at(-1);
    // A message for all clients is shown by each of them, and is recorded once.
    if (last?.text === text && (text === this.arrivalNote || now() - last.at < 1)) return;
    messages.push({ at: now(), text });
    messages.splice(0, Math.max(0, messages.length - getOption(this.state, 'message-limit')));
  }
}
