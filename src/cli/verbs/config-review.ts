/** Says what in a config file will work in qtm, without running any of it. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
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
import { withTilde } from '../../os/folders.ts';
import { TMUX_VERSION } from '../../os/version.ts';
import { KeyForecast } from './config-review-keys.ts';

export interface Finding {
  file: string;
  line: number;
  verdict: 'works' | 'no effect' | 'note' | 'fails';
  text: string;
}

/** Adds a finding about the command that is being reviewed. */
type Report = (verdict: Finding['verdict'], text: string) => unknown;

/** With `isConditional`, the command is in a branch that may never run. */
interface Branch {
  isConditional: boolean;
}

const TPM_URL = 'https://github.com/tmux-plugins/tpm';
const PLUGIN_OPTIONS = ['@plugin', '@tpm_plugins'];
const PREFIX_OPTIONS = ['prefix', 'prefix2'];

function keyTableOf(args: Arguments): string {
  return args.value('T') ?? (args.has('n') ? 'root' : 'prefix');
}

export class ConfigReview {
  readonly findings: Finding[] = [];
  /** It leaves out what a branch of `if-shell` or a plugin binds. */
  readonly keys = new KeyForecast();
  private reportOnFirstPlugin: Report | undefined;
  private tpm: 'unused' | 'cloned' | 'run' = 'unused';
  private readonly seen = new Set<string>();
  private readonly variables = new Map(Object.entries(process.env));

  reviewFile(file: string, { isConditional = false } = {}): void {
    if (this.seen.has(file)) return;
    this.seen.add(file);
    const { lines, errors } = this.parse(readConfig(file));
    for (const { line, message } of errors) this.findings.push({ file, line, verdict: 'fails', text: message });
    for (const command of lines.flat()) {
      const report: Report = (verdict, text) => this.findings.push({ file, line: command.line, verdict, text });
      const before = this.findings.length;
      try {
        this.reviewCommand(command, report, { isConditional });
        if (!this.findings.slice(before).some((each) => each.file === file && each.verdict === 'no effect'))
          report('works', '');
      } catch (error) {
        report('fails', describeError(error));
      }
    }
  }

  /** For after the last file, since plugins may be named in one and loaded in another. */
  reviewPlugins(): void {
    if (this.tpm === 'unused')
      this.reportOnFirstPlugin?.('note', `no line runs TPM, so your plugins will not load; see ${TPM_URL}`);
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

  /** Throws if the command would fail. */
  private reviewCommand(parsed: ParsedCommand, report: Report, { isConditional }: Branch): void {
    const { command, args } = prepareCommand(COMMANDS, parsed);
    switch (command.name) {
      case 'set-option':
      case 'set-window-option':
      case 'set-hook':
        this.reviewOption(args, report);
        this.followOption(args, report, { isConditional });
        break;
      case 'bind-key':
        this.reviewBinding(args, report, { isConditional });
        break;
      case 'unbind-key':
        this.reviewUnbinding(args, { isConditional });
        break;
      case 'run-shell':
        this.reviewTpm(args.text(0) ?? '');
        break;
      case 'if-shell':
        this.reviewBranches(args.positional.slice(1), report);
        break;
      case 'source-file':
        this.reviewSourcedFiles(args, { isConditional });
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

  /** Keeps track of the options that decide which keys and plugins the user has. */
  private followOption(args: Arguments, report: Report, { isConditional }: Branch): void {
    const name = args.text(0) ?? '';
    if (PLUGIN_OPTIONS.includes(name)) this.reportOnFirstPlugin ??= report;
    if (!PREFIX_OPTIONS.includes(name) || !args.has('g')) return;
    const key = args.has('u') ? undefined : args.text(1);
    if (isConditional) report('note', `if that branch is taken, your ${name} is ${key ?? 'the default'}`);
    else this.keys.setPrefix(name, key);
  }

  private reviewBinding(args: Arguments, report: Report, { isConditional }: Branch): void {
    const [keyName, ...words] = args.positional;
    const key = canonicalKey(String(keyName));
    // With no command, it changes only the note of a binding.
    if (words.length === 0) return;
    const bound = words.length === 1 ? this.commandsIn(words[0]) : splitCommands(COMMANDS, words);
    for (const each of bound) prepareCommand(COMMANDS, each);
    const table = keyTableOf(args);
    const displaced = table === 'prefix' && ownCommandOn(key);
    if (!isConditional) this.keys.bind(table, key, bound);
    else if (displaced)
      report(
        'note',
        `if that branch is taken, ${displaced.command} moves to the first free of ${displaced.spares.join(', ')}`,
      );
  }

  private reviewUnbinding(args: Arguments, { isConditional }: Branch): void {
    if (isConditional) return;
    try {
      this.keys.unbind(keyTableOf(args), args.has('a') ? undefined : canonicalKey(args.text(0) ?? ''));
    } catch (error) {
      if (!args.has('q')) throw error;
    }
  }

  /** Throws if a shell command runs TPM and TPM is not there, unless the config has cloned it first. */
  private reviewTpm(script: string): void {
    if (/\bclone\b.*\/tpm\b/.test(script)) this.tpm = 'cloned';
    if (this.tpm === 'cloned' || !/\btpm\b/.test(script)) return;
    this.tpm = 'run';
    const path = script
      .trim()
      .replace(/["']/g, '')
      .replace(/^~(?=\/)/, () => homedir())
      .replace(/\$\{(\w+)\}|\$(\w+)/g, (whole, braced, bare) => this.variables.get(braced ?? bare) ?? whole);
    // Only the shell could say where anything but a plain path leads.
    if (!/^\/[^$#`;&|*?]*\/tpm$/.test(path) || existsSync(path)) return;
    const cure = `git clone ${TPM_URL} ${withTilde(dirname(path))}`;
    throw new UserError(`TPM is not installed, so your plugins will not load; install it with ${cure}`);
  }

  private reviewSourcedFiles(args: Arguments, { isConditional }: Branch): void {
    const mayBeMissing = isConditional || args.has('q');
    // With `-F` the paths are formats, which are known only when it runs.
    if (args.has('F')) return;
    const patterns = args.positional.map((word) => resolve(String(word).replace(/^~(?=\/)/, homedir())));
    for (const path of patterns.flatMap((pattern) => expandPattern(pattern))) {
      try {
        this.reviewFile(path, { isConditional });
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
