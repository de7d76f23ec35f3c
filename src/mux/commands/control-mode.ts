/** Control mode (`-C`): commands come as lines, and replies, pane output and changes go back as tmux's `%` lines. */
import { formatLayout } from '../../layout/layout-string.ts';
import { scopeOf } from '../client/formats/scope.ts';
import { expandText } from '../language/formats/expand.ts';
import type { ParsedCommand } from '../language/syntax.ts';
import { linkTo, placeIn } from '../model/places.ts';
import type { Pane } from '../model/state.ts';
import { visibleLayout } from '../model/windows.ts';
import { MAX_FRAME_BYTES } from '../protocol/framing.ts';
import type { Connection } from '../server/connection.ts';
import type { Server } from '../server/server.ts';
import type { Caller } from './definition.ts';
import type { Change } from './hooks/changes.ts';
import { andThen, inOrder, parseText, runChain } from './runner.ts';

/** A pane is never paused for a client, so one that is this far behind is let go. */
const MAX_UNREAD_CONTROL_BYTES = 64 * 1024 * 1024;

const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;

export class ControlChannel {
  wantsOutput = true;
  /** `refresh-client -C` has given it a size. */
  hasSize = false;
  readonly mutedPanes = new Set<number>();
  private unfinished = '';
  private readonly decoder = new TextDecoder();
  /** Lines wait here until the command line's own commands have started. */
  private open = (): void => {};
  private queue: Promise<unknown> = new Promise<void>((resolve) => {
    this.open = resolve;
  });
  private commandCount = 0;
  /** While a command runs: what happened meanwhile, which must not land inside its block. */
  private deferred: Buffer[] | undefined;
  private hasEnded = false;

  constructor(
    private readonly server: Server,
    private readonly connection: Connection,
  ) {}

  /** The commands of the command line. Without a session to attach to, that is all. */
  async start(commands: ParsedCommand[]): Promise<void> {
    const ok = await this.runLine(commands, 0);
    if (!this.connection.client) this.end(ok ? 0 : 1);
    this.open();
  }

  receive(bytes: Uint8Array): void {
    const lines = (this.unfinished + this.decoder.decode(bytes, { stream: true })).split(/\r\n?|\n/);
    this.unfinished = lines.pop() as string;
    if (this.unfinished.length > MAX_FRAME_BYTES) this.end(1, 'line too long');
    for (const line of lines) this.enqueue(() => (line === '' ? this.end(0) : this.runText(line)));
  }

  inputEnded(): void {
    this.enqueue(() => this.end(0));
  }

  end(status: number, reason?: string): void {
    if (this.hasEnded) return;
    if (this.deferred) {
      this.enqueue(() => this.end(status, reason));
      return;
    }
    this.write(`%exit${reason ? ` ${reason}` : ''}\n`);
    this.hasEnded = true;
    this.connection.exit(status);
  }

  paneOutput(pane: Pane, bytes: Uint8Array): void {
    const session = this.connection.client?.session;
    if (!this.wantsOutput || !session || !pane.window || !linkTo(session, pane.window) || this.mutedPanes.has(pane.id))
      return;
    const text = Buffer.from(bytes)
      .toString('latin1')
      .replace(/[\x00-\x1f\\]/g, octal);
    this.notify(Buffer.from(`%output %${pane.id} ${text}\n`, 'latin1'));
    if (this.connection.unsentBytes > MAX_UNREAD_CONTROL_BYTES) this.end(1, 'too far behind');
  }

  say(line: string): void {
    this.notify(Buffer.from(`${line.replaceAll('\n', ' ')}\n`));
  }

  announce(change: Change): void {
    const line = this.lineFor(change);
    if (line) this.say(line);
  }

  private lineFor({ name, session, window, pane, client }: Change): string | undefined {
    const own = this.connection.client;
    if (!own) return undefined;
    const link = window && linkTo(own.session, window);
    const unlinked = link ? '' : 'unlinked-';
    const [sessionId, windowId] = [`$${session?.id}`, `@${window?.id}`];
    switch (name) {
      case 'session-created':
      case 'session-closed':
        return '%sessions-changed';
      case 'session-renamed':
        return `%session-renamed ${sessionId} ${session?.name}`;
      case 'session-window-changed':
        return `%session-window-changed ${sessionId} @${session?.current.window.id}`;
      case 'client-session-changed':
        return `${client === own ? '%session-changed' : `%client-session-changed ${client?.name}`} ${sessionId} ${session?.name}`;
      case 'client-detached':
        return `%client-detached ${client?.name}`;
      case 'window-linked':
        return `%${unlinked}window-add ${windowId}`;
      case 'window-unlinked':
        return `%${unlinked}window-close ${windowId}`;
      case 'window-renamed':
        return `%${unlinked}window-renamed ${windowId} ${window?.name}`;
      case 'window-pane-changed':
        return `%window-pane-changed ${windowId} %${window?.active.id}`;
      case 'pane-mode-changed':
        return `%pane-mode-changed %${pane?.id}`;
      case 'window-layout-changed': {
        if (!link) return undefined;
        const flags = expandText('#{window_raw_flags}', scopeOf(this.server, placeIn(own.session, link)));
        return `%layout-change ${windowId} ${formatLayout(window.layout)} ${formatLayout(visibleLayout(window))} ${flags}`;
      }
      default:
        return undefined;
    }
  }

  private enqueue(work: () => unknown): void {
    this.queue = this.queue
      .then(() => this.hasEnded || work())
      .catch((error) => this.server.reporter.log.fault('control mode', error));
  }

  private write(data: string | Buffer): void {
    if (!this.hasEnded) this.connection.write(Buffer.from(data));
  }

  private notify(line: Buffer): void {
    if (this.deferred) this.deferred.push(line);
    else this.write(line);
  }

  private newCaller(): Caller {
    const print = (line: string): void => this.write(`${line}\n`);
    return { connection: this.connection, client: this.connection.client, print, complain: print };
  }

  private runText(text: string): unknown {
    const caller = this.newCaller();
    const { lines, errors } = parseText(this.server, caller, text);
    if (errors.length === 0) return this.runLine(lines.flat(), 1);
    return this.inBlock(1, () => {
      caller.complain(`parse error: ${errors[0].message}`);
      return false;
    });
  }

  private runLine(commands: ParsedCommand[], flags: number): boolean | Promise<boolean> {
    const caller = this.newCaller();
    return inOrder(commands, (command) => this.inBlock(flags, () => runChain(this.server, caller, [command])));
  }

  private inBlock(flags: number, work: () => boolean | Promise<boolean>): boolean | Promise<boolean> {
    const guard = `${Math.floor(Date.now() / 1000)} ${++this.commandCount} ${flags}\n`;
    const deferred: Buffer[] = [];
    this.write(`%begin ${guard}`);
    this.deferred = deferred;
    return andThen(work(), (ok) => {
      this.deferred = undefined;
      this.write(Buffer.concat([Buffer.from(`${ok ? '%end' : '%error'} ${guard}`), ...deferred]));
      return ok;
    });
  }
}
