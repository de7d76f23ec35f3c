/** Says what in a config file will work in qtm, without running any of it. */
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { splitCommands } from '../../mux/commands/argv.ts';
import { readConfig } from '../../mux/commands/config.ts';
import { expandPattern } from '../../mux/commands/file-patterns.ts';
import { prepareCommand } from '../../mux/commands/lookup.ts';
import { COMMANDS } from '../../mux/commands/table.ts';
import type { Arguments } from '../../mux/language/flags.ts';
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

/** Adds a finding about the command that is being reviewed. */
type Report = (verdict: Finding['verdict'], text: string) => unknown;

export class ConfigReview {
  readonly findings: Finding[] = [];
  private readonly seen = new Set<string>();
  private readonly variables = new Map(Object.entries(process.env));

  reviewFile(file: string): void {
    if (this.seen.has(file)) return;
    this.seen.add(file);
    const { lines, errors } = this.parse(readConfig(file));
    for (const { line, message } of errors) this.findings.push({ file, line, verdict: 'fails', text: message });
    for (const command of lines.flat()) {
      const report: Report = (verdict, text) => this.findings.push({ file, line: command.line, verdict, text });
      const before = this.findings.length;
      try {
        this.reviewCommand(command, report);
        if (!this.findings.slice(before).some((each) => each.file === file && each.verdict === 'no effect'))
          report('works', '');
      } catch (error) {
        report('fails', describeError(error));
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

  private commandsIn(word: Word): ParsedCommand[] {
    if (Array.isArray(word)) return word;
    const { lines, errors } = this.parse(word);
    if (errors.length > 0) throw new UserError(errors[0].message);
    return lines.flat();
  }

  /** Throws if the command would fail. With `isConditional`, it is in a branch that may never run. */
  private reviewCommand(parsed: ParsedCommand, report: Report, { isConditional = false } = {}): void {
    const { command, args } = prepareCommand(COMMANDS, parsed);
    switch (command.name) {
      case 'set-option':
      case 'set-window-option':
      case 'set-hook':
        this.reviewOption(args, report);
        break;
      case 'bind-key':
        this.reviewBinding(args, report);
        break;
      case 'if-shell':
        this.reviewBranches(args.positional.slice(1), report);
        break;
      case 'source-file':
        this.reviewSourcedFiles(args, { mayBeMissing: isConditional || args.has('q') });
        break;
    }
  }

  private reviewOption(args: Arguments, report: Report): void {
    const [nameWord, value] = args.positional;
    // `-q` hides an unknown option, and a name with a format in it is known only when it runs.
    if (args.has('q') || String(nameWord).includes('#')) return;
    const { name } = resolveOption(String(nameWord));
    const option = optionDefinition(name);
    if (!option) return;
    if (option.isInert) {
      report('no effect', `${name}: ${option.description}`);
    } else if (option.isHook && value !== undefined) {
      for (const each of this.commandsIn(value)) prepareCommand(COMMANDS, each);
    } else if (option.type !== 'array' && !['u', 'F', 'a'].some((flag) => args.has(flag))) {
      parseOptionValue(option, args.text(1), '');
    }
  }

  private reviewBinding(args: Arguments, report: Report): void {
    const [keyName, ...words] = args.positional;
    const key = canonicalKey(String(keyName));
    const bound = words.length === 1 ? this.commandsIn(words[0]) : splitCommands(COMMANDS, words);
    for (const each of bound) prepareCommand(COMMANDS, each);
    const isInPrefixTable = !args.has('n') && (args.value('T') ?? 'prefix') === 'prefix';
    const displaced = isInPrefixTable && ownCommandOn(key);
    if (!displaced) return;
    const spares = displaced.spares.join(', ');
    report('note', `your prefix ${keyName} wins: ${displaced.command} moves to the first free of ${spares}`);
  }

  private reviewSourcedFiles(args: Arguments, { mayBeMissing }: { mayBeMissing: boolean }): void {
    // With `-F` the paths are formats, which are known only when it runs.
    if (args.has('F')) return;
    const patterns = args.positional.map((word) => resolve(String(word).replace(/^~(?=\/)/, homedir())));
    for (const path of patterns.flatMap((pattern) => expandPattern(pattern))) {
      try {
        this.reviewFile(path);
      } catch (error) {
        if (!mayBeMissing || errorCode(error) !== 'ENOENT') throw new UserError(`${path}: ${describeError(error)}`);
      }
    }
  }

  /** Which branch runs cannot be known without running the condition, so a fault in one is only a warning. */
  private reviewBranches(branches: Word[], report: Report): void {
    for (const branch of branches) {
      try {
        for (const each of this.commandsIn(branch)) this.reviewCommand(each, report, { isConditional: true });
      } catch (error) {
        report('note', `if that branch is taken: ${describeError(error)}`);
      }
    }
  }
}
