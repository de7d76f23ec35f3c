/** Finds text in a snapshot's joined text, so a match may cross a soft wrap. Lower case matches either case. */
import { createContext, Script } from 'node:vm';
import { errorCode, UserError } from '../../../os/errors.ts';
import { compileRegex } from '../../language/formats/patterns.ts';

/** Counting stops here; moving between matches does not. */
export const MAX_COUNTED_MATCHES = 100_000;
/** A regular expression can take for ever, and every pane would wait for it. */
const MAX_SEARCH_MS = 1000;
const BACKWARD_STRIDE = 64 * 1024;

export interface Match {
  start: number;
  end: number;
}

let timed: { script: Script; context: { work?: () => unknown } } | undefined;

function withinTimeLimit<Result>(work: () => Result): Result {
  timed ??= { script: new Script('work()'), context: createContext({}) };
  timed.context.work = work;
  try {
    return timed.script.runInContext(timed.context, { timeout: MAX_SEARCH_MS });
  } catch (error) {
    throw errorCode(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new UserError('the search took too long') : error;
  } finally {
    timed.context.work = undefined;
  }
}

export class Search {
  private readonly pattern: RegExp;
  private readonly isPlain: boolean;

  /** A query that is not a valid regular expression is taken as plain text. */
  constructor(
    readonly query: string,
    { isRegex }: { isRegex: boolean },
  ) {
    const flags = query === query.toLowerCase() ? 'gim' : 'gm';
    const regex = isRegex && /[\\^$.*+?()[\]{}|]/.test(query) ? compileRegex(query, flags) : undefined;
    this.isPlain = regex === undefined;
    // Without the `s` flag a dot stays within its line.
    this.pattern = regex
      ? new RegExp(regex.source, `u${flags}`)
      : new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), flags);
  }

  /** The matches that start from `from` up to `to`. */
  matches(text: string, from: number, to: number, limit = MAX_COUNTED_MATCHES): Match[] {
    const collect = (): Match[] => {
      const { pattern } = this;
      const lineEnd = text.indexOf('\n', to);
      const searched = lineEnd < 0 ? text : text.slice(0, lineEnd);
      const found: Match[] = [];
      pattern.lastIndex = from;
      for (
        let match = pattern.exec(searched);
        match && match.index < to && found.length < limit;
        match = pattern.exec(searched)
      ) {
        const length = match[0].split('\n', 1)[0].length;
        if (length > 0) found.push({ start: match.index, end: match.index + length });
        pattern.lastIndex = match.index + (length || ((searched.codePointAt(match.index) ?? 0) > 0xffff ? 2 : 1));
      }
      return found;
    };
    return this.isPlain ? collect() : withinTimeLimit(collect);
  }

  firstFrom(text: string, offset: number): Match | undefined {
    return this.matches(text, offset, text.length, 1).at(0);
  }

  lastBefore(text: string, offset: number): Match | undefined {
    return this.backwardFrom(text, offset).next().value;
  }

  *backwardFrom(text: string, offset: number): Generator<Match, undefined> {
    for (let end = offset; end > 0; ) {
      const start = end > BACKWARD_STRIDE ? text.lastIndexOf('\n', end - BACKWARD_STRIDE) + 1 : 0;
      yield* this.matches(text, start, end, Number.POSITIVE_INFINITY).reverse();
      end = start;
    }
  }
}
