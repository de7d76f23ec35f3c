/**
 * Answers the `tmux` shim over FIFOs, as `pane/compat/shim-script.ts` describes. Each call becomes a connection like any
 * other, with this file in the place of the `qtm` process.
 */

import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { constants, existsSync, mkdirSync, openSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Duplex } from 'node:stream';
import { describeError } from '../../../os/errors.ts';
import { removeIfPossible, replaceFile } from '../../../os/files.ts';
import { attempt } from '../../../os/processes.ts';
import { TMUX_VERSION } from '../../../os/version.ts';
import type { CommandParts } from '../../commands/definition.ts';
import type { PreparedCommand } from '../../commands/lookup.ts';
import { CURRENT_FILE, SHIM_SLOTS, TAKEN, WAKE_FIFO } from '../../pane/compat/shim-script.ts';
import { descriptorShortage } from '../../pane/resources.ts';
import { RESTARTED_UNDER_COMMAND } from '../../protocol/exit-statuses.ts';
import { FrameReader, helloLine, messageFrame } from '../../protocol/framing.ts';
import { parseCommandLine, socketAskedOfTmux } from '../../protocol/global-flags.ts';
import type { CommandRequest, ServerMessage } from '../../protocol/messages.ts';
import { privateSocketFolder, shimCallsFolder } from '../../protocol/socket-path.ts';
import type { Connections } from '../connections.ts';
import { prepareForShim } from './eligibility.ts';
import { ShimReply } from './reply.ts';
import { parseShimRequest, type ShimRequest } from './request.ts';
import { Slot } from './slot.ts';

/** How often the slots in use are checked for shims that have ended. */
const SWEEP_MS = 100;
const DECLINED = 'declined';

type Parts = Pick<CommandParts, 'state' | 'commands' | 'socketPath' | 'lifecycle' | 'jobs' | 'reporter'>;

export class ShimCalls {
  private slots: Slot[] = [];
  private wake: { path: string; socket: Socket } | undefined;
  private isOpening = false;
  private sweepTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly parts: Parts,
    private readonly connections: Pick<Connections, 'serve' | 'isHolding'>,
  ) {}

  /** A shim has had to start Node. Makes the FIFOs if they are missing, and frees slots that were left claimed. */
  prepare(): void {
    if (this.wake && existsSync(this.wake.path)) this.sweep(this.slots);
    else if (!this.isOpening && !this.slots.some(({ abandon }) => abandon)) {
      this.isOpening = true;
      this.open()
        .catch((error) => this.parts.reporter.log.note(`the tmux shim will be slow: ${describeError(error)}`))
        .finally(() => {
          this.isOpening = false;
        });
    }
  }

  /** Calls that are running are still answered. */
  removeFiles(): void {
    removeIfPossible(shimCallsFolder(this.parts.socketPath));
  }

  private get takesCalls(): boolean {
    return !this.parts.lifecycle.isStopped && !this.connections.isHolding;
  }

  private async open(): Promise<void> {
    if (!this.takesCalls) return;
    this.wake?.socket.destroy();
    this.wake = undefined;
    for (const slot of this.slots.splice(0)) slot.close();
    if (descriptorShortage(SHIM_SLOTS + 1)) return;
    privateSocketFolder(process.env);
    this.removeFiles();
    const name = randomBytes(6).toString('hex');
    const calls = shimCallsFolder(this.parts.socketPath);
    mkdirSync(join(calls, name), { recursive: true, mode: 0o700 });
    const path = join(calls, name, WAKE_FIFO);
    const slotPaths = Array.from({ length: SHIM_SLOTS }, (_, slot) => join(calls, name, String(slot)));
    const env = { PATH: `/usr/bin:/bin:${process.env.PATH}` };
    await once(this.parts.jobs.spawn('mkfifo', ['-m', '600', path, ...slotPaths], { env, stdio: [] }), 'exit');
    if (!this.takesCalls) return;
    for (const slotPath of slotPaths) this.slots.push(new Slot(slotPath));
    const socket = new Socket({ fd: openSync(path, constants.O_RDWR | constants.O_NONBLOCK), writable: false });
    this.wake = { path, socket };
    createInterface({ input: socket }).on('line', (line) =>
      this.parts.reporter.guard('a call of the tmux shim', () => this.take(this.slots[Number(line)])),
    );
    replaceFile(join(calls, CURRENT_FILE), `${name}\n`, { isDurable: false });
  }

  private take(slot: Slot | undefined): void {
    // The number may be from a shim that was killed, and whose slot another is still writing to, or has been answered in.
    const request = slot && !slot.isInUse ? parseShimRequest(slot.readRequest()) : undefined;
    if (!slot || !request) return;
    slot.isInUse = true;
    const line = attempt(() => parseCommandLine(request.words));
    const isOurs =
      line?.control === 0 &&
      line.hosts.length === 0 &&
      socketAskedOfTmux(line, request.environment, this.parts.socketPath) === this.parts.socketPath;
    const prepared = isOurs && line.action === 'run' ? this.commandsOf(request, line.argv) : undefined;
    if (isOurs && line.action === 'version') {
      const reply = new ShimReply();
      reply.print('stdout', `tmux ${TMUX_VERSION}\n`);
      if (slot.say(TAKEN)) slot.reply(reply.code(0));
    } else if (line && prepared) {
      if (slot.say(TAKEN)) this.run(slot, request, line.argv, prepared);
    } else slot.say(DECLINED);
    this.sweep(this.slots.filter((other) => other.isInUse && other !== slot));
  }

  /** Undefined if the shim must start Node. */
  private commandsOf({ cwd }: ShimRequest, argv: string[]): PreparedCommand[] | undefined {
    if (!this.takesCalls || cwd === undefined || argv[1] === '--help') return undefined;
    return prepareForShim(this.parts, argv, cwd);
  }

  private run(
    slot: Slot,
    { pid, parentPid, cwd = '/', environment }: ShimRequest,
    argv: string[],
    prepared: PreparedCommand[],
  ): void {
    const reply = new ShimReply();
    const finish = (status: number, reason: string | undefined): void => {
      if (reason) reply.print('stderr', `${reason}\n`);
      slot.abandon?.();
      try {
        slot.reply(reply.code(status));
      } catch (error) {
        const failure = new ShimReply();
        failure.print(
          'stderr',
          `the command ran, but its output could not be passed on: ${describeError(error)}\n`.slice(0, 150),
        );
        slot.say(failure.code(1));
      }
    };
    const receive = (message: ServerMessage): void => {
      if (message.type === 'exit') finish(message.status, message.reason);
      else if (message.type === 'stdout' || message.type === 'stderr') reply.print(message.type, message.text);
      else if (message.type === 'reconnect') slot.say(`qtm_loss='${RESTARTED_UNDER_COMMAND}'`);
      else if (message.type === 'read-input') stream.push(messageFrame({ type: 'input-ended' }));
    };
    const reader = new FrameReader({
      hello: () => {},
      message: (message) => receive(message as ServerMessage),
      bytes: (bytes) => reply.print('stdout', bytes),
    });
    const stream: Duplex = new Duplex({
      read: () => {},
      write(chunk, _, done) {
        reader.write(chunk);
        done();
      },
    });
    slot.abandon = () => {
      slot.abandon = undefined;
      stream.destroy();
    };
    const request: CommandRequest = { type: 'command', argv, cwd, parentPid, environment };
    stream.push(Buffer.concat([Buffer.from(helloLine(pid)), messageFrame(request)]));
    this.connections.serve(stream, prepared);
  }

  private sweep(slots: Slot[]): void {
    for (const slot of slots) attempt(() => slot.freeIfLeft());
    if (this.sweepTimer || !this.slots.some(({ isInUse }) => isInUse)) return;
    this.sweepTimer = setTimeout(() => {
      this.sweepTimer = undefined;
      this.sweep(this.slots.filter(({ isInUse }) => isInUse));
    }, SWEEP_MS).unref();
  }
}
