/**
 * The structure of a script, before anything is expanded or decided:
 *
 *     statements  = { [ statement ] newline }
 *     statement   = "%hidden" word | conditional | chain
 *     conditional = "%if" word newline statements { "%elif" word newline statements }
 *                   [ "%else" newline statements ] "%endif"
 *     chain       = link { ";" [ link ] }
 *     link        = command | "%if" word chain { "%elif" word chain } [ "%else" chain ] "%endif"
 *     command     = word { word | "{" statements [ statement ] "}" }
 *
 * A statement with a fault is reported and left out, and the next one is read. A fault inside a block takes the whole
 * statement that holds the block: half a key binding is worse than none.
 */

import { nextToken, type Token } from './script-lexer.ts';
import type { ScriptSource } from './script-source.ts';
import type { WordPart } from './word-reader.ts';

export type SourceWord = { kind: 'text'; parts: WordPart[] } | { kind: 'block'; body: Statement[] };

export interface Conditional<Body> {
  kind: 'conditional';
  /** The first branch whose condition holds is taken. That of `%else` has none. */
  branches: { condition?: WordPart[]; body: Body }[];
}

export type Link = { kind: 'command'; words: SourceWord[] } | Conditional<Link[]>;

export type Statement = { line: number } & (
  | { kind: 'chain'; links: Link[] }
  | { kind: 'hidden'; assignment: WordPart[] }
  | Conditional<Statement[]>
);

export interface ScriptError {
  line: number;
  message: string;
}

/** How deep blocks and conditionals may nest, counted together. */
export const MAX_NESTING_DEPTH = 100;
/** Recovery from a fault may read to the end of the text, so this also bounds the time spent on a stray binary. */
const MAX_ERRORS = 100;

/** Abandons the statement that is being read or expanded. */
export class ScriptFault extends Error {
  readonly line: number;

  constructor(message: string, line: number) {
    super(message);
    this.line = line;
  }
}

const BRANCH_ENDS: Token['kind'][] = ['%elif', '%else', '%endif'];

export function readStatements(source: ScriptSource): { statements: Statement[]; errors: ScriptError[] } {
  const reader = new StatementReader(source);
  return { statements: reader.readStatements([]), errors: reader.errors };
}

class StatementReader {
  readonly errors: ScriptError[] = [];
  readonly #source: ScriptSource;
  #token: Token;
  #depth = 0;
  #isInBlock = false;

  constructor(source: ScriptSource) {
    this.#source = source;
    this.#token = nextToken(source, 0);
  }

  /** Reads up to the end of the script, or to a statement that starts with one of `closers`. */
  readStatements(closers: Token['kind'][]): Statement[] {
    const statements: Statement[] = [];
    while (!this.#isAt('end', ...closers)) {
      if (this.#accept('\n')) continue;
      this.#recovering(() => {
        const statement = this.#readStatement();
        if (!this.#isAt('\n', 'end') && !(this.#isInBlock && this.#isAt('}'))) throw this.#unexpected();
        statements.push(statement);
      });
    }
    return statements;
  }

  #readStatement(): Statement {
    const line = this.#line();
    if (this.#accept('%hidden')) return { kind: 'hidden', assignment: this.#readText(), line };
    if (this.#isAt('%if') && !this.#isInlineConditional()) {
      return { ...this.#nested(() => this.#readConditional()), line };
    }
    return { kind: 'chain', links: this.#readChain(), line };
  }

  /** Looks along the line for an `%endif`, or for a block that one may follow. */
  #isInlineConditional(): boolean {
    let token = this.#token;
    while (!['\n', '%endif', '{'].includes(token.kind)) token = nextToken(this.#source, token);
    return token.kind !== '\n';
  }

  #readConditional(): Conditional<Statement[]> {
    const unclosed = new ScriptFault('syntax error: %if without %endif', this.#line());
    const branches: Conditional<Statement[]>['branches'] = [];
    // Once a condition is unreadable, nobody can say whether its branch or a later one was meant.
    let isDecidable = true;
    let closers = BRANCH_ENDS;
    do {
      let condition: WordPart[] | undefined;
      if (this.#isAt('%else')) closers = ['%endif'];
      const isReadable = this.#recovering(() => {
        condition = this.#readBranchHead();
        if (!this.#isAt('\n')) throw this.#unexpected();
      });
      isDecidable &&= isReadable;
      const body = this.readStatements(this.#isInBlock ? [...closers, '}'] : closers);
      if (isDecidable) branches.push({ condition, body });
    } while (this.#isAt('%elif', '%else'));

    if (!this.#accept('%endif')) this.#report(unclosed);
    return { kind: 'conditional', branches };
  }

  #readInlineConditional(): Conditional<Link[]> {
    const branches: Conditional<Link[]>['branches'] = [];
    let condition: WordPart[] | undefined;
    do {
      condition = this.#readBranchHead();
      branches.push({ condition, body: this.#readChain() });
    } while (condition && this.#isAt('%elif', '%else'));
    if (!this.#accept('%endif')) throw this.#unexpected();
    return { kind: 'conditional', branches };
  }

  /** Reads `%if`, `%elif` or `%else`, and gives its condition. */
  #readBranchHead(): WordPart[] | undefined {
    if (this.#accept('%else')) return undefined;
    this.#advance();
    return this.#readText();
  }

  #readChain(): Link[] {
    const links = [this.#readLink()];
    while (this.#accept(';')) {
      if (this.#isAt('word', '%if')) links.push(this.#readLink());
    }
    return links;
  }

  #readLink(): Link {
    if (this.#isAt('%if')) return this.#nested(() => this.#readInlineConditional());
    const words: SourceWord[] = [{ kind: 'text', parts: this.#readText() }];
    while (this.#isAt('word', '{')) {
      words.push(this.#isAt('{') ? this.#nested(() => this.#readBlock()) : { kind: 'text', parts: this.#readText() });
    }
    return { kind: 'command', words };
  }

  #readBlock(): SourceWord {
    const line = this.#line();
    const wasInBlock = this.#isInBlock;
    this.#advance();
    this.#isInBlock = true;
    try {
      const body = this.readStatements(['}']);
      if (!this.#accept('}')) throw new ScriptFault('syntax error: unclosed {', line);
      return { kind: 'block', body };
    } finally {
      this.#isInBlock = wasInBlock;
    }
  }

  #readText(): WordPart[] {
    const token = this.#token;
    if (token.kind !== 'word') throw this.#unexpected();
    this.#advance();
    return token.parts;
  }

  #nested<Result>(read: () => Result): Result {
    if (this.#depth === MAX_NESTING_DEPTH) {
      throw new ScriptFault(`nested too deeply (at most ${MAX_NESTING_DEPTH} levels)`, this.#line());
    }
    this.#depth++;
    try {
      return read();
    } finally {
      this.#depth--;
    }
  }

  /** Returns whether `read` succeeded. If not, its fault is reported and its statement is skipped. */
  #recovering(read: () => void): boolean {
    const first = this.#token;
    try {
      read();
      return true;
    } catch (error) {
      if (!(error instanceof ScriptFault)) throw error;
      this.#report(error);
      this.#skipStatement(first);
      return false;
    }
  }

  #skipStatement(first: Token): void {
    if (this.errors.length >= MAX_ERRORS) {
      this.errors.push({ line: this.#line(), message: 'too many errors, the rest is ignored' });
      this.#token = nextToken(this.#source, this.#source.text.length);
      return;
    }
    const isTooDeep = first.kind === '%if' && this.#token === first;
    this.#token = nextToken(this.#source, (isTooDeep ? endOfConditional : endOfStatement)(this.#source, first));
  }

  #report(fault: ScriptFault): void {
    if (this.#isInBlock) throw fault;
    this.errors.push({ line: fault.line, message: fault.message });
  }

  #unexpected(): ScriptFault {
    const token = this.#token;
    if (token.kind === 'fault') return new ScriptFault(token.fault.message, this.#source.lineAt(token.fault.offset));
    const found = this.#isAt('\n', 'end') ? 'end of line' : this.#source.text.slice(token.start, token.end);
    return new ScriptFault(`syntax error: unexpected ${found.split('\n')[0]}`, this.#line());
  }

  #line(): number {
    return this.#source.lineAt(this.#token.start);
  }

  #isAt(...kinds: Token['kind'][]): boolean {
    return kinds.includes(this.#token.kind);
  }

  #accept(kind: Token['kind']): boolean {
    const isNext = this.#isAt(kind);
    if (isNext) this.#advance();
    return isNext;
  }

  #advance(): void {
    this.#token = nextToken(this.#source, this.#token);
  }
}

/**
 * Where to go on after a faulty statement: at the first newline outside its braces. If a quote or a brace is never
 * closed, indentation shows what was meant to be inside. That must not run, since it may be a key's `kill-server`.
 */
function endOfStatement(source: ScriptSource, first: Token): number {
  let openBraces = 0;
  for (let token = first; token.kind !== 'end'; token = nextToken(source, token)) {
    if (token.kind === '{') openBraces++;
    if (token.kind === '}' && openBraces > 0) openBraces--;
    if (openBraces > 0) continue;
    if (token.kind === '\n') return token.end;
    if (token.kind === 'fault' && token.fault.isUnclosed) return source.endOfIndentedRun(token.start);
  }
  return source.endOfIndentedRun(first.start);
}

function endOfConditional(source: ScriptSource, first: Token): number {
  let depth = 0;
  for (let token = first; token.kind !== 'end'; token = nextToken(source, token)) {
    if (token.kind === '%if') depth++;
    if (token.kind === '%endif' && --depth === 0) return endOfStatement(source, token);
  }
  return source.text.length;
}
