/**
 * One run of the format evaluator. As in tmux, everything is text: a template expands to markup, in which `#[...]`
 * and `##[` are left for drawing. All text in here is concealed (see `literal.ts`), and is revealed only to be
 * compared, measured or handed to the scope.
 */

import { colorHex } from './color-hex.ts';
import { admit, conceal, reveal } from './literal.ts';
import { LOOPS, loopItems, nameExists } from './loops.ts';
import { doubleHashes, formatTime, Modifiers, pathPart, quoteForShell, reshape } from './modifiers.ts';
import { COMPARISONS, calculate, compareText, isTruthy, parseInteger, truthText } from './operators.ts';
import { firstMatching, matches } from './patterns.ts';
import { PatternLimitError } from './regex.ts';
import { strftime } from './strftime.ts';
import { findUnnested, splitArguments, splitModifiers, unescapeOutermost } from './syntax.ts';
import type { FormatScope } from './types.ts';

/** A template nested deeper than this expands to nothing. */
export const MAX_FORMAT_DEPTH = 100;

/** Any result is cut to this many UTF-16 code units. */
export const MAX_FORMAT_LENGTH = 1 << 18;

/**
 * How much text one run may read and produce, after which the rest expands to nothing. Depth alone does not bound
 * an option that expands itself twice.
 */
const MAX_FORMAT_WORK = 1 << 22;
const WORK_PER_TEMPLATE = 100;

const ALIASES: Readonly<Record<string, string>> = {
  D: 'pane_id',
  F: 'window_flags',
  H: 'host',
  h: 'host_short',
  I: 'window_index',
  P: 'pane_index',
  S: 'session_name',
  T: 'pane_title',
  W: 'window_name',
};

interface Context {
  readonly scope: FormatScope;
  readonly depth: number;
  readonly appliesTime: boolean;
  readonly runsJobs: boolean;
  readonly isForDrawing: boolean;
}

/** The expansion of one `#` construct, and the index after it. */
type Step = readonly [text: string, end: number];

export class Expansion {
  private work = 0;

  constructor(
    private readonly purpose: 'drawing' | 'shown-text' | 'text',
    private readonly time: Date | undefined,
    private readonly trace?: (line: string) => void,
  ) {}

  run(template: string, scope: FormatScope): string {
    const appliesTime = this.time !== undefined;
    const isForDrawing = this.purpose === 'drawing';
    return this.expand(admit(template), { scope, depth: 0, appliesTime, runsJobs: true, isForDrawing });
  }

  private get isShown(): boolean {
    return this.purpose !== 'text';
  }

  private get now(): Date {
    return this.time ?? new Date();
  }

  /** One step for `display-message -v`, indented by how deep it is nested. */
  private note({ depth }: Context, describe: () => string): void {
    this.trace?.(`#${' '.repeat(depth)}${reveal(describe())}`);
  }

  private spend(work: number): boolean {
    this.work += work;
    return this.work <= MAX_FORMAT_WORK;
  }

  private expand(source: string, outer: Context): string {
    if (outer.depth >= MAX_FORMAT_DEPTH || !this.spend(source.length + WORK_PER_TEMPLATE)) return '';
    const context = { ...outer, depth: outer.depth + 1 };
    const template = context.appliesTime && source.includes('%') ? strftime(source, this.now) : source;
    this.note(context, () => `expanding format: ${source}`);
    let result = '';
    let index = 0;
    let styleEnd = -1;
    while (index < template.length && result.length < MAX_FORMAT_LENGTH) {
      const hash = template.indexOf('#', index);
      result += template.slice(index, hash < 0 ? undefined : hash);
      const step = hash < 0 ? undefined : this.expandHash(template, hash, hash < styleEnd, context);
      if (step === undefined) break;
      result += step[0];
      index = step[1];
      if (template[index - 1] === '[' && index > styleEnd) {
        styleEnd = findUnnested(template, ']', index);
        if (styleEnd < 0 && !this.spend(template.length - index)) break;
      }
    }
    this.note(context, () => `result is: ${result}`);
    return result.slice(0, MAX_FORMAT_LENGTH);
  }

  /** Undefined for a malformed construct. */
  private expandHash(template: string, hash: number, isInStyle: boolean, context: Context): Step | undefined {
    const next = template[hash + 1];
    switch (next) {
      case undefined:
        return ['#', hash + 1];
      case '{': {
        const close = findUnnested(template, '}', hash);
        const text = close < 0 ? undefined : this.replaceOrExplain(template.slice(hash + 2, close), context);
        this.note(context, () =>
          text === undefined
            ? `malformed, so the rest is dropped: ${template.slice(hash)}`
            : `replaced '${template.slice(hash + 2, close)}' with '${text}'`,
        );
        return text === undefined ? undefined : [text, close + 1];
      }
      case '(': {
        const close = closingParenthesis(template, hash + 2);
        return close < 0 ? undefined : [this.jobOutput(template.slice(hash + 2, close), context), close + 1];
      }
      case '#':
      case '[': {
        let end = hash;
        while (template[end] === '#') end++;
        if (template[end] === '[') return [template.slice(hash, end + 1), end + 1];
        const pairs = (end - hash) >> 1;
        return ['#'.repeat(pairs), hash + 2 * pairs];
      }
      case ',':
      case '}':
        return [next, hash + 2];
      default: {
        // In a style, `#D0D0D0` and `#FFFFFF` are colours.
        const alias = isInStyle ? undefined : ALIASES[next];
        return [alias === undefined ? `#${next}` : (this.lookup(alias, context) ?? ''), hash + 2];
      }
    }
  }

  /** A job's output is a format, since status scripts print styles, but it cannot start further jobs. */
  private jobOutput(command: string, context: Context): string {
    const { scope } = context;
    if (!context.runsJobs || scope.runJob === undefined) return '';
    const inert = { ...context, appliesTime: false, runsJobs: false };
    const expanded = this.expand(command, { ...inert, scope: scope.forShell?.() ?? scope, isForDrawing: false });
    // A command that a limit has cut short is a different command.
    if (this.work > MAX_FORMAT_WORK || expanded.length >= MAX_FORMAT_LENGTH || context.depth >= MAX_FORMAT_DEPTH)
      return '';
    return this.expand(admit(scope.runJob(reveal(expanded))), inert);
  }

  private lookup(name: string, context: Context): string | undefined {
    const value = context.scope.lookup(reveal(name));
    this.note(context, () => `format '${name}' ${value ? `found: ${value.text}` : 'not found'}`);
    if (value === undefined) return undefined;
    const text = value.text.slice(0, MAX_FORMAT_LENGTH);
    if (!this.spend(text.length)) return '';
    return value.literal ? conceal(text) : admit(text);
  }

  /** An outer `#{...}` that went on with an inner one's message would take it for true, so only the outermost explains. */
  private replaceOrExplain(content: string, context: Context): string | undefined {
    try {
      return this.replace(content, context);
    } catch (error) {
      if (!(error instanceof PatternLimitError) || !this.isShown || context.depth > 1) throw error;
      return conceal(`<${error.message}>`);
    }
  }

  /** Expands what stands between `#{` and `}`. */
  private replace(content: string, context: Context): string | undefined {
    const { modifiers: written, body } = splitModifiers(content);
    if (written.length === 0 && !body.startsWith('?') && !body.includes('#{')) return this.lookup(body, context) ?? '';

    const modifiers = new Modifiers(
      written.map(({ name, args }) => ({ name, args: args.map((arg) => this.expand(arg, context)) })),
    );
    let value = this.evaluate(body, modifiers, context);
    if (value === undefined) return undefined;
    if (modifiers.has('E')) value = this.expand(value, context);
    else if (modifiers.has('T')) value = this.expand(value, { ...context, appliesTime: true });
    if (!this.spend(value.length * written.length)) return '';
    value = reshape(value, modifiers, MAX_FORMAT_LENGTH);
    return this.spend(value.length) ? value : '';
  }

  private evaluate(body: string, modifiers: Modifiers, context: Context): string | undefined {
    const plain = (text: string): string => reveal(this.expand(text, context));
    const holds = (text: string): boolean => isTruthy(this.expand(text, context));

    if (modifiers.has('l')) return unescapeOutermost(body);
    if (modifiers.has('a')) return asciiCharacter(plain(body));
    if (modifiers.has('c')) return colorHex(plain(body)) ?? '';
    for (const [name, loop] of LOOPS) {
      if (!modifiers.has(name)) continue;
      const [template, currentTemplate = template] = splitArguments(body, 2);
      if (this.work > MAX_FORMAT_WORK) return '';
      return loopItems(loop, modifiers.flags(name), context.scope)
        .map(({ scope, current }) => this.expand(current ? currentTemplate : template, { ...context, scope }))
        .join('');
    }
    if (modifiers.has('N')) return truthText(nameExists(plain(body), modifiers.flags('N'), context.scope));
    if (modifiers.has('C')) return searchPane(plain(body), modifiers.flags('C'), context.scope);
    if (modifiers.has('!')) return truthText(!holds(body));
    if (modifiers.has('!!')) return truthText(holds(body));
    if (modifiers.has('||')) return truthText(splitArguments(body).some(holds));
    if (modifiers.has('&&')) return truthText(splitArguments(body).every(holds));

    const binary = modifiers.list.findLast(({ name }) => name === 'm' || name === 'R' || COMPARISONS.has(name));
    if (binary !== undefined) {
      const [left, right] = splitArguments(body, 2);
      if (right === undefined) return undefined;
      if (binary.name === 'R') return repeat(this.expand(left, context), plain(right));
      if (binary.name === 'm') return truthText(matches(plain(left), plain(right), modifiers.flags('m')));
      return truthText(COMPARISONS.get(binary.name)?.(compareText(plain(left), plain(right))) === true);
    }
    if (body.startsWith('?')) return this.choose(splitArguments(body.slice(1)), modifiers, context);

    const arithmetic = modifiers.args('e') ?? [];
    if (arithmetic.length > 0) {
      const operands = splitArguments(body, 2);
      return operands.length < 2 ? '' : (calculate(arithmetic.map(reveal), operands.map(plain)) ?? '');
    }
    if (body.includes('#{')) return quote(this.expand(body, context), modifiers, context);
    return this.variable(body, modifiers, context) ?? '';
  }

  /** `?condition,value,condition,value,...,default`. A condition is a variable's name or a template. */
  private choose(parts: readonly string[], modifiers: Modifiers, context: Context): string {
    let index = 0;
    for (; index + 1 < parts.length; index += 2) {
      const condition = parts[index];
      let value = this.variable(condition, modifiers, context);
      if (value === undefined) {
        const expanded = this.expand(condition, context);
        value = expanded === condition ? '' : expanded;
      }
      const holds = isTruthy(value);
      this.note(context, () => `condition '${condition}' is ${holds}`);
      if (holds) return this.expand(parts[index + 1], context);
    }
    return this.expand(parts[index] ?? '', context);
  }

  private variable(name: string, modifiers: Modifiers, context: Context): string | undefined {
    const value = this.lookup(name, context);
    if (value === undefined) return undefined;
    const time = modifiers.args('t');
    return time === undefined
      ? quote(pathPart(value, modifiers), modifiers, context)
      : formatTime(value, time, this.now);
  }
}

function closingParenthesis(template: string, start: number): number {
  let depth = 1;
  for (let index = start; index < template.length; index++) {
    if (template[index] === '(') depth++;
    if (template[index] === ')' && --depth === 0) return index;
  }
  return -1;
}

function quote(value: string, modifiers: Modifiers, { isForDrawing }: Context): string {
  if (!modifiers.has('q')) return value;
  return /[eh]/.test(modifiers.flags('q')) ? doubleHashes(value, isForDrawing) : quoteForShell(value);
}

function asciiCharacter(number: string): string {
  const code = parseInteger(number) ?? 0;
  return code >= 0x20 && code < 0x7f ? conceal(String.fromCharCode(code)) : '';
}

function repeat(text: string, countText: string): string {
  const count = parseInteger(countText) ?? 0;
  return count < 1 || text === '' ? '' : text.repeat(Math.min(count, Math.ceil(MAX_FORMAT_LENGTH / text.length)));
}

/** The number of the first line that matches, from 1, or 0. */
function searchPane(pattern: string, flags: string, scope: FormatScope): string {
  const anywhere = flags.includes('r') ? pattern : `*${pattern}*`;
  const lines = (scope.paneLines?.() ?? []).map((line) => line.trimEnd());
  return `${firstMatching(anywhere, lines, flags) + 1}`;
}
