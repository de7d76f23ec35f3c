/** Holds the socket's path for as long as the server runs, and makes the socket again if it is deleted. */
import { type FSWatcher, mkdirSync, watch } from 'node:fs';
import type { Socket } from 'node:net';
import { dirname } from 'node:path';
import { DebouncedTask } from '../../os/debounced-task.ts';
import { privateSocketFolder, socketFolder } from '../protocol/socket-path.ts';
import { type Listener, listenOn } from './listener.ts';

/** Whoever is deleting the folder gets time to finish. */
const CHECK_DELAY_MS = 250;

export class SocketKeeper {
  readonly check: DebouncedTask;
  private listener: Listener | undefined;
  private watcher: FSWatcher | undefined;

  constructor(
    private readonly path: string,
    private readonly events: {
      accept(socket: Socket): void;
      isWanted(): boolean;
      remade(): void;
      failed(error: unknown): void;
    },
  ) {
    this.check = new DebouncedTask(CHECK_DELAY_MS, () => this.remake(), events.failed);
  }

  /** Returns false if another server answers there. With `displaces`, that server is expecting it. */
  async take({ displaces = false } = {}): Promise<boolean> {
    const listener = await listenOn(this.path, this.events.accept, { displaces });
    if (!listener) return false;
    // An earlier listener stays open: closing it would delete the new socket.
    this.listener = listener;
    this.watcher?.close();
    try {
      this.watcher = watch(dirname(this.path), { persistent: false }, () => this.check.soon()).on('error', () => {});
    } catch {
      // With no watch left to be had, the next client asks for the socket by a signal.
    }
    return true;
  }

  release(): void {
    this.watcher?.close();
    this.listener?.release();
  }

  /** A cleaner may have removed it. */
  makeFolder(): void {
    const folder = dirname(this.path);
    if (folder === socketFolder(process.env)) privateSocketFolder(process.env);
    else mkdirSync(folder, { recursive: true, mode: 0o700 });
  }

  private async remake(): Promise<void> {
    if (!this.events.isWanted() || this.listener?.isInPlace()) return;
    this.makeFolder();
    if (await this.take()) this.events.remade();
  }
}
