/** Shell completion. Each shell's script only asks `qtm completion --for`, so none goes out of date. */
import { completions, listingFor } from '../../mux/commands/completion.ts';
import type { Signature } from '../../mux/commands/definition.ts';
import { COMMANDS } from '../../mux/commands/table.ts';
import { parseCommandLine } from '../../mux/protocol/global-flags.ts';
import { chooseSocketPath } from '../../mux/protocol/socket-path.ts';
import { UserError } from '../../os/errors.ts';
import { askServer } from '../ask-server.ts';
import type { Verb, VerbContext } from './verb.ts';

const SCRIPTS: Record<string, string> = {
  bash: `_qtm() {
  local line=\${COMP_LINE:0:COMP_POINT} word candidate
  word=\${line##* }
  COMPREPLY=()
  while IFS= read -r candidate; do
    # bash takes a colon for the end of a word.
    [[ $word == *:* && $COMP_WORDBREAKS == *:* ]] && candidate=\${candidate#"\${word%:*}:"}
    COMPREPLY+=("$(printf %q "$candidate")")
  done < <(qtm completion --for "$line" 2>/dev/null)
}
complete -o default -F _qtm qtm`,
  zsh: `#compdef qtm
_qtm() {
  local -a candidates
  candidates=(\${(f)"$(qtm completion --for "\${words[1,CURRENT]}" 2>/dev/null)"})
  if (( $#candidates )); then compadd -- $candidates; else _files; fi
}
if [[ $funcstack[1] == _qtm ]]; then _qtm "$@"; else compdef _qtm qtm; fi`,
  fish: `complete -c qtm -f -a '(qtm completion --for (commandline -cp | string collect) 2>/dev/null)'
complete -c qtm -F -n '__fish_seen_subcommand_from source source-file load-buffer save-buffer import-tmux'`,
};

async function candidatesFor(text: string, commands: Signature[]): Promise<string[]> {
  const words = text.replace(/^\s*\S+\s*/, '').split(/\s+/);
  const partial = words.pop() ?? '';
  // The value of a global flag is a path or a name, which the shell completes.
  const hasOnlyGlobalFlags = words.every((word, at) => at % 2 === 1 || word.startsWith('-'));
  if (hasOnlyGlobalFlags && /^-[SLf]$/.test(words.at(-1) ?? '')) return [];
  const { socket, argv } = parseCommandLine(words);
  const current = [...argv.slice(argv.findLastIndex((word) => word.endsWith(';')) + 1), partial];
  // The first pass finds out what has to be asked of the server.
  let wanted: string | undefined;
  const known = completions(commands, current, (placeholder) => {
    wanted = placeholder;
    return [];
  });
  const listing = wanted && listingFor(wanted);
  if (!listing) return known;
  const listed = await askServer(chooseSocketPath(socket, process.env), [...listing.command, '-F', listing.format]);
  return completions(commands, current, () => (listed ? listed.split('\n') : []));
}

/** `verbs` gives the table that this one is in. */
export function completionVerb(verbs: () => Signature[]): Verb {
  return {
    name: 'completion',
    summary: 'Print the completion script for bash, zsh or fish.',
    own: true,
    flags: { '--for line': 'Print what could end this command line instead.' },
    operands: '[shell]',
    choices: Object.keys(SCRIPTS),
    examples: ['completion bash', "completion --for 'qtm agent l'"],
    async run({ args, print }: VerbContext) {
      const line = args.value('for');
      const shell = args.text(0) ?? '';
      if (line !== undefined)
        for (const candidate of await candidatesFor(line, [...COMMANDS, ...verbs()])) print(candidate);
      else if (Object.hasOwn(SCRIPTS, shell)) print(SCRIPTS[shell]);
      else throw new UserError(`completion takes one of: ${Object.keys(SCRIPTS).join(', ')}`);
    },
  };
}
