/** Says what in a config file will work in qtm, without running any of it. */
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { splitCommands } from '../../mux/commands/argv.ts';
import { readConfig } from '../../mux/commands/config.ts';
import type { Signature } from '../../mux/commands/definition.ts';
import { expandPattern } from '../../mux/commands/file-patterns.ts';
import { type PreparedCommand, prepareCommand } from '../../mux/commands/lookup.ts';
import { COMMANDS } from '../../mux/commands/table.ts';
import { expandText, isTruthy } from '../../mux/language/formats/expand.ts';
import { type ParsedScript, parseScript } from '../../mux/language/script-parser.ts';
import type { ParsedCommand, Word } from '../../mux/language/syntax.ts';
import { canonicalKey } from '../../mux/model/keys/bindings.ts';
import { ownCommandOn } from '../../mux/model/keys/defaults.ts';
import { optionDefinition } from '../../mux/model/options/table.ts';
import { parseOptionValue, resolveOption } from '../../mux/model/options/values.ts';
import { describeError, errorCode, UserError } from '../../os/errors.ts';
import { TMUX_VERSION } from '../../os/version.ts';

export interface Finding {
  file: string;
  line: number;
  verdict: 'works' | 'no effect' | 'note' | 'fails';
  text: string;
}

type Say = (verdict: Finding['verdict'], text: string) => unknown;

export class ConfigReview {
  readonly findings: Finding[] = [];
  private readonly seen = new Set<string>();
  private readonly variables = new Map(Object.entries(process.env));

  file(file: string): void {
    if (this.seen.has(file)) return;
    this.seen.add(file);
    const { lines, errors } = this.parse(readConfig(file));
    for (const { line, message } of errors) this.findings.push({ file, line, verdict: 'fails', text: message });
    for (const command of lines.flat()) {
      const say: Say = (verdict, text) => this.findings.push({ file, line: command.line, verdict, text });
      const before = this.findings.length;
      try {
        this.command(command, say);
        if (!this.findings.slice(before).some((each) => each.file === file && each.verdict === 'no effect'))
          say('works', '');
      } catch (error) {
        say('fails', describeError(error));
      }
    }
  }

  private parse(text: string): ParsedScript {
    const lookup = (name: string): { text: string; literal: true } | undefined => {
      const text = name === 'version' ? TMUX_VERSION : this.variables.get(name);
      return text === undefined ? undefined : { text, literal: true };
    };
    return parseScript(text, {
      variable: (name) => this.variables.get(name),
      assign: (name, value) => this.variables.set(name, value),
      isTrue: (format) => isTruthy(expandText(format, { lookup, each: () => [] })),
      home: homedir(),
    });
  }

  private nested(word: Word): ParsedCommand[] {
    if (Array.isArray(word)) return word;
    const { lines, errors } = this.parse(word);
    if (errors.length > 0) throw new UserError(errors[0].message);
    return lines.flat();
  }

  private command(parsed: ParsedCommand, say: Say, isConditional = false): void {
    const { command, args }: PreparedCommand<Signature> = prepareCommand(COMMANDS, parsed);
    const [first, ...rest] = args.positional;
    if (/^set-(window-option|option|hook)$/.test(command.name) && !(args.has('q') || String(first).includes('#'))) {
      const { name } = resolveOption(String(first));
      const option = optionDefinition(name);
      if (option?.isInert) say('no effect', `${name}: ${option.description}`);
      else if (option?.isHook && rest.length > 0)
        for (const each of this.nested(rest[0])) prepareCommand(COMMANDS, each);
      else if (option && option.type !== 'array' && !['u', 'F', 'a'].some((flag) => args.has(flag)))
        parseOptionValue(option, args.text(1), '');
    } else if (command.name === 'bind-key') {
      const key = canonicalKey(String(first));
      const taken = !args.has('n') && (args.value('T') ?? 'prefix') === 'prefix' && ownCommandOn(key);
      for (const each of rest.length === 1 ? this.nested(rest[0]) : splitCommands(COMMANDS, rest))
        prepareCommand(COMMANDS, each);
      if (taken)
        say(
          'note',
          `your prefix ${first} wins: ${taken.command} moves to the first free of ${taken.spares.join(', ')}`,
        );
    } else if (command.name === 'if-shell') {
      this.branches(rest, say);
    } else if (command.name === 'source-file' && !args.has('F')) {
      for (const path of args.positional.flatMap((word) =>
        expandPattern(resolve(String(word).replace(/^~(?=\/)/, homedir()))),
      )) {
        try {
          this.file(path);
        } catch (error) {
          const mayBeMissing = isConditional || args.has('q');
          if (!mayBeMissing || errorCode(error) !== 'ENOENT') throw new UserError(`${path}: ${describeError(error)}`);
        }
      }
    }
  }

  /** Which branch runs cannot be known without running the condition, so a fault in one is only a warning. */
  private branches(branches: Word[], say: Say): void {
    for (const branch of branches) {
      try {
        for (const each of this.nested(branch)) this.command(each, say, true);
      } catch (error) {
        say('note', `if that branch is taken: ${describeError(error)}`);
      }
    }
  }
}
