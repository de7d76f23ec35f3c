/**
 * Turns the text of a config file, a prompt or a command argument into commands.
 *
 * The text is read into statements first (`script-grammar.ts`), which has no effects. They are then expanded in
 * order: assignments are made, variables filled in and conditions decided, all before any command runs, as in tmux.
 */

import {
  type Conditional,
  type Link,
  readStatements,
  type ScriptError,
  ScriptFault,
  type SourceWord,
  type Statement,
} from './script-grammar.ts';
import { ScriptSource } from './script-source.ts';
import type { ParsedCommand, Word } from './syntax.ts';
import type { WordPart } from './word-reader.ts';

interface ScriptContext {
  /** The value of `$name`. */
  variable(name: string): string | undefined;
  /** Called for `NAME=value` and `%hidden NAME=value`. Later calls of `variable` should see it. */
  assign(name: string, value: string, options: { hidden: boolean }): void;
  /** Expands the format of an `%if` or `%elif`, and says whether it holds. */
  isTrue(format: string): boolean;
  /** The value of `~`. */
  home: string;
  /** The value of `~user`. Without it, no such user is known. */
  homeOf?(user: string): string | undefined;
}

export interface ParsedScript {
  /** One entry for each line's `;` chain. A command that fails skips only the rest of its own chain. */
  lines: ParsedCommand[][];
  /** In order of line. */
  errors: ScriptError[];
}

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

export function parseScript(text: string, context: ScriptContext): ParsedScript {
  const { statements, errors } = readStatements(new ScriptSource(text));
  const lines = expandStatements(statements, context, errors);
  return { lines, errors: errors.sort((a, b) => a.line - b.line) };
}

/** Faults are added to `errors`. Within a block there is no such list, and they go on to the enclosing statement. */
function expandStatements(statements: Statement[], context: ScriptContext, errors?: ScriptError[]): ParsedCommand[][] {
  return statements.flatMap((statement) => {
    try {
      return expandStatement(statement, { context, line: statement.line }, errors);
    } catch (error) {
      if (!errors || !(error instanceof ScriptFault)) throw error;
      errors.push({ line: error.line, message: error.message });
      return [];
    }
  });
}

interface Scope {
  context: ScriptContext;
  line: number;
}

function expandStatement(statement: Statement, scope: Scope, errors?: ScriptError[]): ParsedCommand[][] {
  switch (statement.kind) {
    case 'conditional':
      return expandStatements(chooseBranch(statement, scope) ?? [], scope.context, errors);
    case 'hidden': {
      const assignment = ASSIGNMENT.exec(expandText(statement.assignment, scope));
      if (!assignment) throw new ScriptFault('syntax error: %hidden needs NAME=value', scope.line);
      scope.context.assign(assignment[1], assignment[2], { hidden: true });
      return [];
    }
    case 'chain': {
      const commands = expandChain(statement.links, scope);
      return commands.length > 0 ? [commands] : [];
    }
  }
}

function expandChain(links: Link[], scope: Scope): ParsedCommand[] {
  return links.flatMap((link) =>
    link.kind === 'command' ? expandCommand(link.words, scope) : expandChain(chooseBranch(link, scope) ?? [], scope),
  );
}

function chooseBranch<Body>({ branches }: Conditional<Body>, scope: Scope): Body | undefined {
  return branches.find(({ condition }) => !condition || scope.context.isTrue(expandText(condition, scope)))?.body;
}

/** A command may open with one assignment, which its own words already see, or be nothing but that. */
function expandCommand([first, ...rest]: SourceWord[], scope: Scope): ParsedCommand[] {
  const head = expandWord(first, scope);
  const assignment = typeof head === 'string' ? ASSIGNMENT.exec(head) : null;
  if (assignment) scope.context.assign(assignment[1], assignment[2], { hidden: false });
  const tail = rest.map((word) => expandWord(word, scope));
  const words = assignment ? tail : [head, ...tail];
  if (words.length === 0) return [];
  if (typeof words[0] !== 'string' || ASSIGNMENT.test(words[0])) {
    throw new ScriptFault('syntax error: expected a command after the assignment', scope.line);
  }
  return [{ words, line: scope.line }];
}

function expandWord(word: SourceWord, scope: Scope): Word {
  return word.kind === 'text' ? expandText(word.parts, scope) : expandStatements(word.body, scope.context).flat();
}

function expandText(parts: WordPart[], scope: Scope): string {
  const text = parts.map((part) => expandPart(part, scope)).join('');
  // Words become arguments and environment values, which cannot hold a NUL. In tmux too, one ends the word.
  return text.split('\0', 1)[0];
}

function expandPart(part: WordPart, { context, line }: Scope): string {
  if (typeof part === 'string') return part;
  if (part.kind === 'variable') return context.variable(part.name) ?? '';
  const home = part.user === '' ? context.home : context.homeOf?.(part.user);
  if (home === undefined) throw new ScriptFault(`syntax error: unknown user in ~${part.user}`, line);
  return home;
}
