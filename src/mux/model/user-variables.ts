/**
 * Tells the user's own variables from those that describe one process or terminal. A server lives far longer than the
 * shell that started it, and that shell may have been an agent's tool or a git hook.
 */

type Variables = Record<string, string | undefined>;

const anyOf = (...patterns: string[]): RegExp => new RegExp(`^(${patterns.join('|')})$`);

/** A program that saw these would take the pane for the terminal or multiplexer in which qtm was started. */
const OUTER_TERMINAL = anyOf(
  'QTM|QTM_PANE|QTM_PANE_PROOF|OSC7577_TOKEN|PROGRAM_RESUME_TOKEN|TMUX|TMUX_PANE|STY|WINDOW|WINDOWID|GPG_TTY',
  'COLUMNS|LINES|TERMCAP|COLORFGBG|TERM_SESSION_ID|TERM_FEATURES|INSIDE_EMACS|NVIM|VIM_TERMINAL',
  'VTE_VERSION|XTERM_VERSION|XTERM_SHELL|XTERM_LOCALE|TERMINAL_EMULATOR|LC_TERMINAL|LC_TERMINAL_VERSION',
  'WT_SESSION|WT_PROFILE_ID|TILIX_ID|VSCODE_INJECTION|VSCODE_SHELL_INTEGRATION|__CFBundleIdentifier',
  '(ALACRITTY|CMUX|GHOSTTY|GNOME_TERMINAL|HERDR|ITERM|KITTY|KONSOLE|TERMINATOR|WARP|WEZTERM)_(?!CONFIG).*',
  'ZELLIJ|ZELLIJ_(SESSION_NAME|PANE_ID|VERSION)',
);

/** An agent that inherits these takes itself for another's child. Claude Code then saves no transcript. */
const AGENT_IDENTITY = anyOf(
  'AI_AGENT|CLAUDECODE|CLAUDE_(PID|PROJECT_DIR|ENV_FILE|PLUGIN_ROOT|PLUGIN_DATA)',
  'CLAUDE_CODE_(ENTRYPOINT|EXECPATH|PERSONS_COREDUMP_FILTER|(CHILD|SESSION|MESSAGING|STARTER)_.*|.*_SESSION_ID)',
  'CODEX_(CI|VERSION|THREAD_ID|SESSION_ID|PERMISSION_PROFILE|SANDBOX|(SANDBOX|MANAGED|TOOL_CALL)_.*)',
  'PI_(CODING_AGENT|SESSION_ID|SESSION_FILE)',
  'GEMINI_(CLI|CLI_IN_SHELL|CWD|PLANS_DIR|PROJECT_DIR|SESSION_ID)',
  'COPILOT_(CLI|CLI_BINARY_VERSION|CLI_RESOLVED_DIST_DIR|AGENT_SESSION_ID|LOADER_PID|HOOK_DIR|PROJECT_DIR)',
  'OPENCODE|OPENCODE_(PID|SESSION_ID|TERMINAL)',
  'CURSOR_(AGENT|VERSION|PROJECT_DIR)|DEVIN_PROJECT_DIR',
);

/** What a shell, git, npm, make or systemd tells the one command that it runs. */
const ONE_COMMAND = anyOf(
  '_|SHLVL|OLDPWD',
  'GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|OBJECT_DIRECTORY|QUARANTINE_PATH|REFLOG_ACTION|CONFIG_PARAMETERS)',
  'npm_(command|execpath|node_execpath|config_user_agent|config_local_prefix|lifecycle_.*|package_.*)|INIT_CWD',
  'MAKELEVEL|MFLAGS|MAKE_TERM(OUT|ERR)',
  'INVOCATION_ID|JOURNAL_STREAM|NOTIFY_SOCKET|SYSTEMD_EXEC_PID|LISTEN_(PID|FDS|FDNAMES)',
);

/** These hold for a pane too, but only in a session that was made from the same login or editor window. */
const ONE_LOGIN = anyOf(
  'SSH_(TTY|CLIENT)|XDG_(SESSION_ID|VTNR)',
  'VSCODE_IPC_HOOK_CLI|CLAUDE_CODE_SSE_PORT|GEMINI_CLI_IDE_(SERVER_PORT|WORKSPACE_PATH|AUTH_TOKEN|PID)',
);

/** A program that changes settings for the commands that it runs. A user may have the same settings by choice. */
interface Runner {
  /** The name of a variable that shows that this program ran the command. */
  sign: RegExp;
  /** Matches `NAME=value`. */
  settings: RegExp;
}

const AGENT: Runner = {
  sign: AGENT_IDENTITY,
  settings: anyOf(
    '(GIT_|GIT_SEQUENCE_)?EDITOR=(true|:)|VISUAL=(true|:)|(GIT_|GH_|MAN)?PAGER=cat',
    '(NO_COLOR|CI|AGENT|GH_PROMPT_DISABLED)=(1|true)|FORCE_COLOR=0|TERM=dumb|LC_(ALL|CTYPE)=C\\.UTF-8',
    '(COLORTERM|DISPLAY|DBUS_SESSION_BUS_ADDRESS|GIT_ASKPASS|SSH_ASKPASS)=',
    'GIT_(TERMINAL_PROMPT|OPTIONAL_LOCKS)=0|GIT_CONFIG_NOSYSTEM=1|GIT_CONFIG_(SYSTEM|GLOBAL)=/dev/null',
    'GCM_INTERACTIVE=[Nn]ever|COREPACK_ENABLE_AUTO_PIN=0|NoDefaultCurrentDirectoryInExePath=1',
    '(CLAUDE_EFFORT|PI_(MODEL|PROVIDER|REASONING_LEVEL)|GEMINI_CLI_NO_RELAUNCH|CODEX_APPLY_PATCH_.*)=.*',
  ),
};

const RUNNERS: Runner[] = [
  AGENT,
  {
    sign: anyOf('GIT_(PREFIX|INDEX_FILE|QUARANTINE_PATH)'),
    settings: anyOf('GIT_EDITOR=:|GIT_(AUTHOR_(NAME|EMAIL|DATE)|EXEC_PATH|ALTERNATE_OBJECT_DIRECTORIES)=.*'),
  },
  { sign: anyOf('MAKELEVEL'), settings: anyOf('MAKEFLAGS=.*') },
  // nvm refuses to work once this is set.
  { sign: anyOf('npm_command'), settings: anyOf('npm_config_(prefix|global_prefix)=.*') },
];

/** What Gemini CLI and Copilot add to `GIT_CONFIG_COUNT`'s list, as `key=value`. */
const AGENT_GIT_CONFIG = anyOf(
  '(credential\\.helper|core\\.(fsmonitor|hooksPath|sshCommand|editor)|sequence\\.editor|diff\\.external)=',
  'core\\.pager=cat|core\\.fsmonitor=false|credential\\.interactive=never|safe\\.bareRepository=explicit',
);
const GIT_CONFIG_LIST = anyOf('GIT_CONFIG_(COUNT|(KEY|VALUE)_\\d+)');

function runnersOf(variables: Variables): Runner[] {
  return RUNNERS.filter(({ sign }) => Object.keys(variables).some((name) => sign.test(name)));
}

/** Git wants the list numbered from 0 with no gaps. */
function usersGitConfig(variables: Variables): [string, string][] {
  const kept = Object.keys(variables)
    .flatMap((name) => /^GIT_CONFIG_KEY_(\d+)$/.exec(name)?.[1] ?? [])
    .filter((index) => Number(index) < Number(variables.GIT_CONFIG_COUNT))
    .sort((a, b) => Number(a) - Number(b))
    .map((index) => [variables[`GIT_CONFIG_KEY_${index}`] ?? '', variables[`GIT_CONFIG_VALUE_${index}`] ?? ''])
    .filter(([key, value]) => !AGENT_GIT_CONFIG.test(`${key}=${value}`));
  const entries = kept.flatMap(([key, value], index): [string, string][] => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return kept.length > 0 ? [['GIT_CONFIG_COUNT', String(kept.length)], ...entries] : [];
}

/** The variables that hold for any process of this user. */
export function userVariables(variables: Variables): Map<string, string> {
  const runners = runnersOf(variables);
  const isFromAgent = runners.includes(AGENT);
  const foreign = [OUTER_TERMINAL, AGENT_IDENTITY, ONE_COMMAND, ONE_LOGIN, ...(isFromAgent ? [GIT_CONFIG_LIST] : [])];
  const kept = Object.entries(variables).filter(
    (entry): entry is [string, string] =>
      entry[1] !== undefined &&
      !foreign.some((names) => names.test(entry[0])) &&
      !runners.some(({ settings }) => settings.test(entry.join('='))),
  );
  return new Map([...kept, ...(isFromAgent ? usersGitConfig(variables) : [])]);
}

export function loginVariables(variables: Record<string, string>): [string, string][] {
  return Object.entries(variables).filter(([name]) => ONE_LOGIN.test(name));
}

/** The settings that an agent or the like made here. The user's own values for them are lost. */
export function overriddenSettings(variables: Variables): string[] {
  const runners = runnersOf(variables);
  const names = Object.keys(variables).filter((name) =>
    runners.some(({ settings }) => settings.test(`${name}=${variables[name]}`)),
  );
  // Codex sets LANG with LC_ALL. It is not dropped, because a pane is better off with that locale than with none.
  return names.includes('LC_ALL') ? [...names, 'LANG'] : names;
}

/** Claude Code runs its tools in bash or zsh, and sets `SHELL` to that even for a user whose shell is another. */
export function userShell(variables: Variables, accountShell: string | null | undefined): string {
  const { SHELL = '', CLAUDECODE } = variables;
  const isReplaced = CLAUDECODE && /\/(bash|zsh)$/.test(SHELL);
  return isReplaced && accountShell && /\/(fish|nu|xonsh|elvish|t?csh|m?ksh)$/.test(accountShell)
    ? accountShell
    : SHELL;
}
