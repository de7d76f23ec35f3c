/**
 * One request to another machine's server, through the user's `ssh` and `qtm relay` there. The command that ssh runs is
 * always the same, so no word of the request meets a shell. All that comes back is outside input.
 */

import * as v from 'valibot';
import { describeError, UserError } from '../../../os/errors.ts';
import { sshShellScript } from '../../../os/folders.ts';
import { canRun } from '../../../os/path-lookups.ts';
import { QTM_VERSION } from '../../../os/version.ts';
import { clean } from '../../../ui/chrome/text.ts';
import { getOption } from '../../model/options/store.ts';
import { agentSocketFor } from '../../pane/compat/agent-socket.ts';
import type { Core } from '../../pane/core.ts';
import { LAST_OUTPUT_MS } from '../../pane/jobs.ts';
import { inheritedEnvironment } from '../../pane/program.ts';
import { failure } from '../../protocol/exit-statuses.ts';
import { bytesFrame, FrameReader, helloLine, messageFrame, ProtocolError } from '../../protocol/framing.ts';
import { type CommandRequest, PROTOCOL_VERSION, type Question } from '../../protocol/messages.ts';
import { RELAY_COMMAND, RELAY_START_FLAG } from '../../protocol/startup.ts';

export type SshDependencies = Pick<Core, 'state' | 'socketPath' | 'jobs'>;

const CONNECT_TIMEOUT_SECONDS = 10;
/** What a login script may print before qtm speaks. */
const MAX_BANNER_BYTES = 64 * 1024;
const MAX_REASON_LENGTH = 300;
const INPUT_FRAME_BYTES = 64 * 1024;
const HELLO_START = '{"protocol":';
const COMMAND_NOT_FOUND = 127;

/** These override whatever in the user's config was meant for logins of their own. */
const COMMON_OPTIONS = [
  // An older ssh lacks some of these. This replaces the user's own list, so it has to cover every name.
  'IgnoreUnknown=*',
  // A master that the user has open is still used. Were qtm's ssh the master, ending it would cut the user's sessions.
  'ControlMaster=no',
  'ClearAllForwardings=yes',
  'Tunnel=no',
  'PermitLocalCommand=no',
  'RemoteCommand=none',
  'SessionType=default',
  'StdinNull=no',
  'ForkAfterAuthentication=no',
  // A pasted line that starts with `~.` would end the connection.
  'EscapeChar=none',
  `ConnectTimeout=${CONNECT_TIMEOUT_SECONDS}`,
];
/** There is no terminal to ask for a password on. */
const BACKGROUND_OPTIONS = ['BatchMode=yes', 'ForwardX11=no', 'ServerAliveInterval=5', 'ServerAliveCountMax=3'];

const REPLY = v.variant('type', [
  v.object({ type: v.picklist(['stdout', 'stderr']), text: v.string() }),
  v.object({ type: v.literal('exit'), status: v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(255)) }),
  v.object({ type: v.literal('resume'), request: v.object({ progress: v.optional(v.string()) }) }),
  v.object({ type: v.literal('ask'), title: v.string(), lines: v.array(v.string()) }),
  v.object({ type: v.picklist(['read-input', 'reconnect']) }),
]);

export interface RemoteCall {
  argv: string[];
  progress?: string;
  startsServer?: boolean;
  signal: AbortSignal;
  /** It may throw, to end the call. */
  print(stream: 'stdout' | 'stderr', text: string): void;
  progressed?(progress: string | undefined): void;
  input?(): Promise<Buffer>;
  /** Absent if nobody is there to answer. */
  ask?(question: Question): Promise<boolean>;
}

export function checkHostName(name: string): string {
  if (!/^[\w[][\w.@:%[\]-]{0,252}$/.test(name)) throw new UserError(`bad host name: ${JSON.stringify(name)}`);
  return name;
}

/** `words` follow the remote qtm as shell text, so they must come from qtm itself. */
export function sshCommand(core: SshDependencies, host: string, mode: '-t' | '-T', words: string): string[] {
  const options = [...COMMON_OPTIONS, ...(mode === '-T' ? BACKGROUND_OPTIONS : [])].flatMap((option) => ['-o', option]);
  return ['ssh', mode, ...options, '--', host, `${getOption(core.state, 'host-command')} ${words}`];
}

/** As of the latest connection. An upgrade may remove that script, and ssh could then reach no jump host at all. */
let canRunSshShell = true;

/** To add to ssh's environment, so that an ssh which it starts for a jump host does not become a master either. */
export function sshVariables(core: SshDependencies): Record<string, string> {
  if (!canRunSshShell) return {};
  return { SHELL: sshShellScript(), QTM_USER_SHELL: core.state.environment.get('SHELL') ?? '' };
}

function reasonFrom(status: number | null, complaints: string): string {
  // The shell that starts ssh says this, in words that depend on the shell.
  if (status === COMMAND_NOT_FOUND && /\bssh: (command )?not found/.test(complaints))
    return 'cannot run ssh: it is not on the PATH';
  if (status === COMMAND_NOT_FOUND) return 'qtm is not on its PATH (see the option host-command)';
  if (complaints.includes(`unknown command: ${RELAY_COMMAND}`)) return 'its qtm is too old';
  return (
    clean(complaints.trim().split('\n').at(-1) ?? '')
      .trim()
      .slice(0, MAX_REASON_LENGTH) || 'the connection closed'
  );
}

/** Resolves to the command's exit status. */
export async function callHost(core: SshDependencies, host: string, call: RemoteCall): Promise<number> {
  const { argv, progress, signal } = call;
  const canAsk = call.ask && true;
  canRunSshShell = await canRun(sshShellScript()).catch(() => false);
  const env = { ...inheritedEnvironment(core.state, undefined), ...sshVariables(core) };
  if (env.SSH_AUTH_SOCK) env.SSH_AUTH_SOCK = agentSocketFor(core.socketPath, env.SSH_AUTH_SOCK);
  const [file, ...args] = sshCommand(
    core,
    checkHostName(host),
    '-T',
    call.startsServer ? `${RELAY_COMMAND} ${RELAY_START_FLAG}` : RELAY_COMMAND,
  );
  const child = core.jobs.spawn(file, args, { env, detached: true, stdio: ['pipe', 'pipe', 'pipe'] });
  const { stdin, stdout, stderr } = child;
  return new Promise<number>((resolve, reject) => {
    const fail = (reason: string): void => reject(failure('hostDown', `${host}: ${reason}`));
    const abort = (): void => reject(signal.reason);
    const timer = setTimeout(
      () => fail(`no answer within ${CONNECT_TIMEOUT_SECONDS} s`),
      CONNECT_TIMEOUT_SECONDS * 1000 + 500,
    );
    const obey = (reply: v.InferOutput<typeof REPLY>): void => {
      if (reply.type === 'exit') resolve(reply.status);
      else if (reply.type === 'resume') call.progressed?.(reply.request.progress);
      else if ('text' in reply) call.print(reply.type, reply.text);
      else if (reply.type === 'ask')
        call.ask?.(reply).then((isYes) => stdin?.write(messageFrame({ type: 'answer', isYes })), reject);
      else if (reply.type === 'reconnect') stdin?.end();
      else {
        const input = call.input?.() ?? Promise.resolve(Buffer.alloc(0));
        input.then((bytes) => {
          for (let at = 0; at < bytes.length; at += INPUT_FRAME_BYTES)
            stdin?.write(bytesFrame(bytes.subarray(at, at + INPUT_FRAME_BYTES)));
          stdin?.write(messageFrame({ type: 'input-ended' }));
        }, reject);
      }
    };
    const reader = new FrameReader({
      hello({ protocol, version }) {
        clearTimeout(timer);
        if (protocol !== PROTOCOL_VERSION)
          throw new ProtocolError(
            `it runs qtm ${clean(version.slice(0, 32))}, which qtm ${QTM_VERSION} cannot talk to`,
          );
        const request: CommandRequest = { type: 'command', argv, progress, canAsk, cwd: '', environment: {} };
        // The process id means nothing there.
        stdin?.write(Buffer.concat([Buffer.from(helloLine(0)), messageFrame(request)]));
      },
      message(message) {
        const reply = v.safeParse(REPLY, message);
        if (!reply.success) throw new ProtocolError('it sent a malformed message');
        obey(reply.output);
      },
      bytes: () => {},
    });
    let banner: Buffer | undefined = Buffer.alloc(0);
    stdout?.on('data', (chunk: Buffer) => {
      try {
        if (!banner) return reader.write(chunk);
        const seen = Buffer.concat([banner, chunk]);
        const start = seen.indexOf(HELLO_START);
        if (start < 0 && seen.length > MAX_BANNER_BYTES) throw new ProtocolError('what answers is not qtm');
        banner = start < 0 ? seen : undefined;
        if (start >= 0) reader.write(seen.subarray(start));
      } catch (error) {
        stdout.pause();
        fail(describeError(error));
      }
    });
    let complaints = '';
    stderr?.on('data', (chunk) => {
      complaints = (complaints + chunk).slice(-MAX_BANNER_BYTES);
    });
    for (const stream of [stdin, stdout, stderr]) stream?.on('error', () => {});
    child.on('error', (error) => fail(`cannot run ssh: ${describeError(error)}`));
    // A shared connection may keep the pipes open, so `close` cannot be waited for.
    child.on('exit', (status) => {
      clearTimeout(timer);
      signal.removeEventListener('abort', abort);
      setTimeout(() => fail(reasonFrom(status, complaints)), LAST_OUTPUT_MS);
    });
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
  }).finally(() => {
    if (child.pid) child.kill();
    for (const stream of [stdin, stdout, stderr]) stream?.destroy();
  });
}
