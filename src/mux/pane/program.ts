/** Turns a pane's launch request into the exact program, arguments, directory and environment to start. */

import { basename, delimiter, resolve } from 'node:path';
import { withoutCodexShim } from '../../agents/installer/codex-shim.ts';
import { UserError } from '../../os/errors.ts';
import { knownDirectoryFault, knownRunnable, unlessSilent } from '../../os/known-paths.ts';
import { hasPathFacts, requireFacts } from '../../os/path-facts.ts';
import { attempt } from '../../os/processes.ts';
import { QTM_VERSION } from '../../os/version.ts';
import { getOption } from '../model/options/store.ts';
import type { SessionDraft } from '../model/sessions.ts';
import type { Launch, Pane, State } from '../model/state.ts';
import { PANE_PROOF_VARIABLE } from '../protocol/messages.ts';
import { serverVariable } from '../protocol/socket-path.ts';
import { agentSocketFor } from './compat/agent-socket.ts';
import {
  codexShimFolder,
  isMultiplexerTerm,
  isNpmLauncher,
  preloadOption,
  runsCodex,
  withPlainTerm,
} from './compat/codex.ts';
import { withShellStartup } from './compat/shell-startup.ts';
import { folderWithShim, withShim } from './compat/tmux-shim.ts';
import { type Program, wordsBehindShell } from './executable.ts';
import { knownWorktreeVariables, WORKTREE_VARIABLES } from './worktree-variables.ts';

/** The pty binding cannot set argv[0] to `-bash`, so a login shell is asked for with `-l`, where that is known to work. */
const SHELLS_WITH_LOGIN_FLAG = /^(a|ba|c|da|fi|k|mk|tc|xon|ya|z)?sh$|^nu$/;

/** These agents ask the terminal nothing about images, and do not know qtm's name. The user's own values win. */
const IMAGE_VARIABLES = Object.entries({ PI_IMAGE_PROTOCOL: 'kitty', CLAUDE_CODE_FORCE_TERMINAL_IMAGES: '1' });

export function inheritedEnvironment(state: State, session: SessionDraft | undefined): Record<string, string> {
  const merged = new Map([...IMAGE_VARIABLES, ...state.environment, ...(session?.environment ?? [])]);
  return Object.fromEntries(
    [...merged].filter((entry): entry is [string, string] => entry[1] !== null && !state.hiddenVariables.has(entry[0])),
  );
}

function paneEnvironment(state: State, session: SessionDraft, pane: Pane, socketPath: string): Record<string, string> {
  const inherited = inheritedEnvironment(state, session);
  for (const name of [...WORKTREE_VARIABLES, ...(pane.launch.unset ?? [])]) delete inherited[name];
  if (inherited.SSH_AUTH_SOCK) inherited.SSH_AUTH_SOCK = agentSocketFor(socketPath, inherited.SSH_AUTH_SOCK);
  return {
    ...inherited,
    TERM: getOption(state, 'default-terminal'),
    COLORTERM: 'truecolor',
    TERM_PROGRAM: 'qtm',
    TERM_PROGRAM_VERSION: QTM_VERSION,
    SHELL: getOption(session, 'default-shell'),
    ...knownWorktreeVariables(pane.launch.directory),
    ...pane.launch.environment,
    PWD: pane.launch.directory,
    QTM: serverVariable(socketPath, process.pid, session.id),
    QTM_PANE: `%${pane.id}`,
    OSC7577_TOKEN: pane.secrets.resume,
    [PANE_PROOF_VARIABLE]: pane.secrets.hook,
  };
}

function argumentVector(session: SessionDraft, { command, isDirect }: Launch): string[] {
  if (command.length > 1 || isDirect) return command;
  const shell = getOption(session, 'default-shell');
  const text = command[0] || getOption(session, 'default-command');
  if (text) return [shell, '-c', text];
  return SHELLS_WITH_LOGIN_FLAG.test(basename(shell)) ? [shell, '-l'] : [shell];
}

function findProgram(file: string, directory: string, path: string | null | undefined): string | undefined {
  const folders = file.includes('/') ? [''] : withoutCodexShim(path ?? '/usr/bin:/bin').split(delimiter);
  return hasPathFacts() ? knownRunnable(folders.map((folder) => resolve(directory, folder, file))) : undefined;
}

function hasCodex({ directory, environment }: Program): boolean {
  return unlessSilent(() => findProgram('codex', directory, environment.PATH), undefined) !== undefined;
}

/** Without `tmux-compat`, only a multiplexer's `TERM` is reason enough to put a `codex` of qtm's own on PATH. */
function asPlainPane(program: Program, socketPath: string): Program {
  const { environment } = program;
  if (!isMultiplexerTerm(environment.TERM) || !environment.PATH || !hasCodex(program)) return program;
  const folder = attempt(() => codexShimFolder(socketPath));
  requireFacts();
  return folder ? { ...program, environment: { ...environment, PATH: `${folder}:${environment.PATH}` } } : program;
}

function asTmuxPane(program: Program, socketPath: string): Program {
  const { file, args, environment } = program;
  const folders = { tmux: folderWithShim(socketPath), codex: codexShimFolder(socketPath) };
  const codexShim = hasCodex(program) ? [folders.codex] : [];
  const { TMUX, ...shimmed } = withShim(environment, folders.tmux, ...codexShim);
  if (runsCodex([file, ...args])) return { ...program, environment: shimmed };
  return withShellStartup({ ...program, environment: { ...shimmed, TMUX, TMUX_PANE: environment.QTM_PANE } }, folders);
}

/** Codex's npm launcher gets help to pass the pane's token on. Codex starts even if that script cannot be written. */
function withCodexPreload(program: Program, socketPath: string): Program {
  const { file, directory, environment } = program;
  const path = basename(file) === 'codex' ? findProgram(file, directory, environment.PATH) : undefined;
  const folder = path && isNpmLauncher(path) && attempt(() => codexShimFolder(socketPath));
  requireFacts();
  if (!folder) return program;
  const NODE_OPTIONS = `${environment.NODE_OPTIONS ?? ''} ${preloadOption(folder)}`.trim();
  return { ...program, file: path, environment: { ...environment, NODE_OPTIONS } };
}

/**
 * The fork reports a missing program or directory only as exit status 1, so both are checked first. That takes
 * `withPathFacts`. Outside it nothing is checked or written, which suits only a program of qtm's own choosing, such as ssh.
 */
export function programFor(state: State, session: SessionDraft, pane: Pane, socketPath: string): Program {
  const { directory, wrapper } = pane.launch;
  const fault = hasPathFacts() && knownDirectoryFault(directory);
  if (fault) throw new UserError(`cannot start in ${directory}: ${fault}`);

  const [file, ...args] = argumentVector(session, pane.launch);
  const usual = paneEnvironment(state, session, pane, socketPath);
  const environment = runsCodex([file, ...args]) ? withPlainTerm(usual) : usual;
  const plain = withCodexPreload({ file, args, directory, environment }, socketPath);
  const program = getOption(state, 'tmux-compat') ? asTmuxPane(plain, socketPath) : asPlainPane(plain, socketPath);
  if (hasPathFacts()) checkRunnable(program.file, directory, program.environment.PATH);
  return wrapper
    ? { ...program, file: wrapper[0], args: [...wrapper.slice(1), ...wordsBehindShell(program)] }
    : program;
}

export function checkRunnable(file: string, directory: string, path: string | null | undefined): void {
  if (!findProgram(file, directory, path)) throw new UserError(`cannot run ${file}: not found, or not executable`);
}
