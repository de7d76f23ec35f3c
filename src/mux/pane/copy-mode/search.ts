/** Finds text in a snapshot's joined text, so a match may cross a soft wrap. Lower case matches either case. */
import { afterCharacter, compilePlainText, compileRegex } from '../../language/formats/patterns.ts';
import { PatternLimitError, type Regex } from '../../language/formats/regex.ts';

/** Counting stops here; moving between matches does not. */
export const MAX_COUNTED_MATCHES = 100_000;
const BACKWARD_STRIDE = 64 * 1024;

export interface Match {
  start: number;
  end: number;
}

export class Search {
  private readonly pattern: Regex;

  /** A query that is not a valid regular expression is taken as plain text. */
  constructor(
    readonly query: string,
    { isRegex }: { isRegex: boolean },
  ) {
    const flags = query === query.toLowerCase() ? 'im' : 'm';
    // Without the `s` flag a dot stays within its line.
    const regex = isRegex && /[\\^$.*+?()[\]{}|]/.test(query) ? compileRegex(query, flags) : undefined;
    this.pattern = regex ?? compilePlainText(query, flags);
  }

  /** The matches that start from `from` up to `to`. */
  matches(text: string, from: number, to: number, limit = MAX_COUNTED_MATCHES): Match[] {
    return this.collect(text, { from, to, limit }, { isSearch: true });
  }

  /** The same for the rows in view. They are searched with every frame, so a pattern that is too slow marks nothing. */
  visibleMatches(text: string, from: number, to: number): Match[] {
    try {
      return this.collect(text, { from, to, limit: MAX_COUNTED_MATCHES }, { isSearch: false });
    } catch (error) {
      if (error instanceof PatternLimitError) return [];
      throw error;
    }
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

  private collect(
    text: string,
    { from, to, limit }: { from: number; to: number; limit: number },
    { isSearch }: { isSearch: boolean },
  ): Match[] {
    const lineEnd = text.indexOf('\n', to);
    const searched = lineEnd < 0 ? text : text.slice(0, lineEnd);
    return this.pattern.run({ length: searched.length - from, isSearch }, (find) => {
      const found: Match[] = [];
      for (let match = find(searched, from); match && match.start < to; ) {
        const { start } = match;
        const end = start + searched.slice(start, match.end).split('\n', 1)[0].length;
        if (end > start && found.push({ start, end }) >= limit) break;
        match = find(searched, end > start ? end : afterCharacter(searched, start));
      }
      return found;
    });
  }
}
