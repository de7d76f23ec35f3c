/** The `qtm` command. It loads the command table only when there is no server to ask. */

import { isatty } from 'node:tty';
import { type CommandLine, parseCommandLine } from '../mux/protocol/global-flags.ts';
import { crossesVersions } from '../mux/protocol/messages.ts';
import { chooseSocketPath } from '../mux/protocol/socket-path.ts';
import { RELAY_COMMAND, RELAY_START_FLAG, SERVER_SCRIPT_FLAG } from '../mux/protocol/startup.ts';
import { describeError, UserError } from '../os/errors.ts';
import { serverScript } from '../os/folders.ts';
import { QTM_VERSION, TMUX_VERSION } from '../os/version.ts';
import { printAdvice } from './advice.ts';
import { IS_TMUX, runRealTmuxIfForeign } from './as-tmux.ts';
import { awaitServer } from './await-server.ts';
import { connectToServer, type ServerLink, STUCK_CURE } from './connect.ts';
import { FAMILY_WORDS, VERB_WORDS } from './first-words.ts';
import { runHook } from './hook.ts';
import { PROGRESS, runProgress } from './progress.ts';
import { relay } from './relay.ts';
import { runRemotely } from './run.ts';
import { startServer } from './start-server.ts';

/** A server that is just exiting can still take one connection, so starting gets more than one try. */
const START_ATTEMPTS = 3;
const WAIT_NOTICE_MS = 2500;

/** `--help` counts only right after a command's name. A later one may belong to the program that a pane is to run. */
function withHelpFlag(line: CommandLine): CommandLine {
  const helpAt = line.argv.indexOf('--help');
  const followsName = helpAt === 1 || (helpAt === 2 && FAMILY_WORDS.includes(line.argv[0]));
  return followsName ? { ...line, action: 'help', argv: line.argv.slice(0, helpAt) } : line;
}

/** Loading the command table takes as long as starting Node, so the usual first commands do without it. */
async function startsServer({ argv, hosts }: CommandLine): Promise<boolean> {
  const [first = 'new', second] = argv;
  if (first === RELAY_COMMAND) return second === RELAY_START_FLAG;
  if (first === 'new' || first === 'new-session') return true;
  const { needsServerStarted } = await import('./check-commands.ts');
  return needsServerStarted(argv) || hosts.length > 0;
}

/** For a person. A script hears only of the outcome. */
function tellOfWait(): void {
  if (isatty(2)) process.stderr.write(`Waiting for the server. If it is stuck, ${STUCK_CURE}.\n`);
}

async function reachServer(line: CommandLine): Promise<ServerLink> {
  const socketPath = chooseSocketPath(line.socket, process.env);
  const anyVersion = crossesVersions(line.argv) || line.argv[0] === RELAY_COMMAND;
  const notice = setTimeout(tellOfWait, WAIT_NOTICE_MS);
  const running = await awaitServer(socketPath, { anyVersion }).finally(() => clearTimeout(notice));
  if (running) return running;

  if (!(await startsServer(line))) throw new UserError(`no server running on ${socketPath}`);
  for (let attempt = 0; attempt < START_ATTEMPTS; attempt++) {
    await startServer({ socketPath, configFiles: line.configFiles });
    const started = await connectToServer(socketPath);
    if (started) return started;
  }
  throw new UserError(`the server on ${socketPath} exits as soon as it starts`);
}

/** A server that answers hands over as usual, and so does a standby's, if that is of another version. */
async function restartByForce(line: CommandLine): Promise<number> {
  const { killIfStuck } = await import('./force-restart.ts');
  const plainLine = { ...line, argv: ['restart-server'] };
  const wasKilled = await killIfStuck(chooseSocketPath(line.socket, process.env));
  const link = await reachServer(plainLine);
  if (!wasKilled || link.hello.version !== QTM_VERSION) return runRemotely(link, plainLine);
  link.socket.destroy();
  return 0;
}

async function main(): Promise<number> {
  const [first, ...rest] = process.argv.slice(2);
  if (first === 'hook') {
    const reply = await runHook(rest).catch(() => '');
    if (reply) process.stdout.on('error', () => {}).write(`${reply}\n`);
    return 0;
  }
  if (first === SERVER_SCRIPT_FLAG) {
    process.stdout.write(`${serverScript()}\n`);
    return 0;
  }
  const line = withHelpFlag(parseCommandLine(process.argv.slice(2)));
  const foreignStatus = runRealTmuxIfForeign(line);
  if (foreignStatus !== undefined) return foreignStatus;
  if (IS_TMUX && line.action === 'run' && line.argv.length === 0) line.argv = ['new-session'];
  if (line.action === 'version') {
    process.stdout.write(IS_TMUX ? `tmux ${TMUX_VERSION}\n` : `qtm ${QTM_VERSION}\n`);
    return 0;
  }
  if (line.action === 'help') {
    const { helpText } = await import('./help.ts');
    process.stdout.write(helpText(line.argv));
    return 0;
  }
  if (line.argv[0] === PROGRESS.name) {
    process.stdout.write(`${runProgress(line.argv.slice(1))}\n`);
    return 0;
  }
  if (VERB_WORDS.includes(line.argv[0])) {
    const { runVerb } = await import('./run-verb.ts');
    await runVerb(line);
    return Number(process.exitCode ?? 0);
  }
  if (line.argv.join(' ') === 'restart-server --force') return restartByForce(line);
  const link = await reachServer(line);
  return line.argv[0] === RELAY_COMMAND ? relay(link) : runRemotely(link, line);
}

main().then(
  (status) => {
    process.exitCode = status;
  },
  async (error: unknown) => {
    process.stderr.write(`${describeError(error)}\n`);
    process.exitCode = 1;
    // Each bundle has its own `UserError`, so `instanceof` would miss those of the lazy modules.
    await printAdvice((error as UserError | undefined)?.misusedCommand);
  },
);
