/**
 * What a pane's shell does under `tmux-compat`, once the user's own start-up files have run. Those may set PATH afresh,
 * so the shims go back in front. In bash, zsh and fish, a command that runs Codex runs without `TMUX` and `TMUX_PANE`.
 */

import { basename, join } from 'node:path';
import { shellQuoted } from '../../../os/shell-text.ts';
import type { Program } from '../executable.ts';
import { CODEX_COMMAND } from './codex.ts';
import { folderWith } from './scripts.ts';

export interface ShimFolders {
  tmux: string;
  codex: string;
}

/** The `codex` shim is left out where there is no Codex, so that nothing takes it for one. */
function shimsFirst({ tmux, codex }: ShimFolders): string {
  return `_qtm_shims_first() {
  _qtm_front=${shellQuoted(tmux)}
  command -v codex >/dev/null && _qtm_front=$_qtm_front:${shellQuoted(codex)}
  case $PATH in "$_qtm_front":*) ;; *) PATH=$_qtm_front:\${PATH#${shellQuoted(tmux)}:} ;; esac
}
`;
}

/** For bash and zsh. The first test keeps other commands from changing the variables that `=~` sets. */
const HIDE_AND_SHOW = `_qtm_codex_command=${shellQuoted(CODEX_COMMAND)}
_qtm_show_tmux() {
  [[ -z \${_qtm_hidden-} ]] || export TMUX="$_qtm_hidden" TMUX_PANE="\${QTM_PANE-}"
  _qtm_hidden=
}
_qtm_before_command() {
  _qtm_show_tmux
  [[ $1 == *codex* && -n \${TMUX-} && $1 =~ $_qtm_codex_command ]] || return 0
  _qtm_shims_first
  _qtm_hidden=$TMUX
  unset TMUX TMUX_PANE
}
`;

const BASH_LOGIN = `[ -r /etc/profile ] && . /etc/profile
for _qtm_file in ~/.bash_profile ~/.bash_login ~/.profile; do [ -r "$_qtm_file" ] && { . "$_qtm_file"; break; }; done
unset _qtm_file
`;

/** The user's own DEBUG trap stays. `$_` is the last argument, so that the command finds it unchanged. */
function bashScript(folders: ShimFolders): string {
  return `${shimsFirst(folders)}${HIDE_AND_SHOW}_qtm_shims_first
eval "_qtm_trap=($(trap -p DEBUG))"
trap "\${_qtm_trap[2]-}"'
{ _qtm_before_command "$BASH_COMMAND" "$_"; } 2>/dev/null' DEBUG
unset _qtm_trap
`;
}

/** zsh reads this in place of the user's .zshenv, and then the rest of their files. */
function zshScript(folders: ShimFolders): string {
  return `if [[ -n \${QTM_ZDOTDIR-} ]]; then ZDOTDIR=$QTM_ZDOTDIR; else unset ZDOTDIR; fi
unset QTM_ZDOTDIR
${shimsFirst(folders)}${HIDE_AND_SHOW}_qtm_preexec() { emulate -L zsh; _qtm_before_command "$3"; }
_qtm_first_prompt() {
  emulate -L zsh
  _qtm_shims_first
  precmd_functions=(_qtm_show_tmux \${precmd_functions:#_qtm_first_prompt})
  preexec_functions+=(_qtm_preexec)
}
precmd_functions+=(_qtm_first_prompt)
if [[ -r \${ZDOTDIR:-$HOME}/.zshenv ]]; then source "\${ZDOTDIR:-$HOME}/.zshenv"; fi
`;
}

function fishScript({ tmux, codex }: ShimFolders): string {
  return `function _qtm_shims_first
  set -l shims ${shellQuoted(tmux)} ${shellQuoted(codex)}
  set -l rest
  for folder in $PATH
    contains -- $folder $shims; or set -a rest $folder
  end
  command -q codex; or set -e shims[2]
  set -gx PATH $shims $rest
end
function _qtm_before_command --on-event fish_preexec
  set -q TMUX; and string match -qr -- ${shellQuoted(CODEX_COMMAND)} $argv[1]; or return 0
  _qtm_shims_first
  set -g _qtm_hidden $TMUX
  set -eg TMUX
  set -eg TMUX_PANE
end
function _qtm_show_tmux --on-event fish_postexec
  set -q _qtm_hidden; or return 0
  set -gx TMUX $_qtm_hidden
  set -gx TMUX_PANE $QTM_PANE
  set -e _qtm_hidden
end
_qtm_shims_first
`;
}

/** The shell that `program` is, also if a command such as `default-command "$SHELL"` only starts one. */
function interactiveShell({ file, args, environment }: Program): { file: string; isLogin: boolean } | undefined {
  const text = args.length === 2 && args[0] === '-c' ? args[1].trim().replace(/^exec +/, '') : undefined;
  const [word, ...flags] = text?.split(/ +/) ?? [file, ...args];
  const shell = /^"?\$(SHELL|\{SHELL\})"?$/.test(word) ? environment.SHELL : word;
  const isPlain =
    (text === undefined || /^[\w/.-]+$/.test(shell)) && flags.every((flag) => /^(-l|--login|-i)$/.test(flag));
  return isPlain ? { file: shell, isLogin: flags.some((flag) => flag !== '-i') } : undefined;
}

/** Any program but a shell that will prompt comes back unchanged. */
export function withShellStartup(program: Program, folders: ShimFolders): Program {
  const shell = interactiveShell(program);
  if (!shell) return program;
  const { file, isLogin } = shell;
  const { environment } = program;
  const login = isLogin ? ['-l'] : [];
  const script = (name: string, text: string): string => join(folderWith(folders.tmux, { [name]: text }), name);
  switch (basename(file)) {
    case 'bash': {
      const path = isLogin
        ? script('.bash_login', BASH_LOGIN + bashScript(folders))
        : script('.bashrc', `[ -r ~/.bashrc ] && . ~/.bashrc\n${bashScript(folders)}`);
      return { ...program, file, args: ['--init-file', path] };
    }
    case 'zsh':
      script('.zshenv', zshScript(folders));
      return {
        ...program,
        file,
        args: login,
        environment: { ...environment, QTM_ZDOTDIR: environment.ZDOTDIR ?? '', ZDOTDIR: folders.tmux },
      };
    case 'fish':
      return {
        ...program,
        file,
        args: [...login, '-C', `source ${shellQuoted(script('.fish', fishScript(folders)))}`],
      };
    default: {
      if (!/^(da|a|k|mk)?sh$/.test(basename(file))) return program;
      const ENV = script('.shrc', `${shimsFirst(folders)}_qtm_shims_first\n`);
      return { ...program, environment: { ENV, ...environment } };
    }
  }
}
