/**
 * Edits JSON, with or without comments, by splicing its text, so that every other byte stays. Taking out what was put
 * in gives back the same bytes. (jsonc-parser's own edits reformat the lines around them.)
 */
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { UserError } from '../../os/errors.ts';

const COMMENTS = /\/\/.*|\/\*[\s\S]*?\*\//g;

const STRINGS_AND_COMMENTS = /"(?:\\.|[^"\\])*"|\/\/.*|\/\*[\s\S]*?\*\//g;

const endOf = (node: Node): number => node.offset + node.length;

export const lineEndOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? '\n';

export class JsonText {
  private root: Node;

  constructor(public text: string) {
    this.root = this.parse();
  }

  /** Of two keys with one name the last counts, as for every JSON reader. */
  nodeAt(path: string[]): Node | undefined {
    let node: Node | undefined = this.root;
    for (const key of path) {
      if (node?.type !== 'object') return undefined;
      // A property's children are its key and its value.
      const property: Node | undefined = node.children?.findLast(({ children }) => children?.[0].value === key);
      node = property?.children?.[1];
    }
    return node;
  }

  /** As plain data, whatever its comments and spacing. */
  static plainValue(node: Node): unknown {
    return JSON.parse(JSON.stringify(getNodeValue(node)));
  }

  sourceOf(node: Node): string {
    return this.text.slice(node.offset, endOf(node));
  }

  /** What stands between the brackets. */
  insideOf(node: Node): string {
    return this.sourceOf(node).slice(1, -1);
  }

  replace(node: Node, source: string): void {
    this.splice(node.offset, endOf(node), source);
  }

  /** Adds an item to an array, or with `key` a property to an object, in the manner of the file. */
  append(container: Node, key: string | undefined, value: unknown): void {
    const { text } = this;
    const lineEnd = lineEndOf(text);
    const indentStep = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const indentAt = (offset: number): string =>
      /^[ \t]*/.exec(text.slice(0, offset).split(/\r|\n/).at(-1) ?? '')?.[0] ?? '';
    const isOneLine = !/[\r\n]/.test(this.sourceOf(this.root)) && (this.root.children?.length ?? 0) > 0;
    const last = container.children?.at(-1);
    const outer = indentAt(container.offset);
    const indent =
      last && /[\r\n]/.test(text.slice(container.offset, last.offset)) ? indentAt(last.offset) : outer + indentStep;
    const written =
      (key === undefined ? '' : `${JSON.stringify(key)}: `) +
      JSON.stringify(value, undefined, isOneLine ? 0 : indentStep);
    const item = isOneLine ? written : `\n${written}`.replaceAll('\n', lineEnd + indent);
    if (!last) {
      const kept = this.insideOf(container).trimEnd();
      this.splice(container.offset + 1, endOf(container) - 1, kept + item + (isOneLine ? '' : lineEnd + outer));
      return;
    }
    // A comment at the end of the last item's line stays with that item.
    const comment = /^[ \t]*\/\/.*/.exec(text.slice(endOf(last), endOf(container)))?.[0] ?? '';
    const hasTrailingComma = text.slice(endOf(last), endOf(container)).replace(COMMENTS, '').includes(',');
    const kept = hasTrailingComma ? '' : comment;
    this.splice(endOf(last), endOf(last) + kept.length, `,${kept}${item}`);
  }

  /** Takes out an item, or the property whose value `node` is, with one comma. Comments around it stay. */
  remove(node: Node): void {
    const entry = node.parent?.type === 'property' ? node.parent : node;
    const siblings = entry.parent?.children ?? [];
    const previous = siblings[siblings.indexOf(entry) - 1];
    const next = siblings[siblings.indexOf(entry) + 1];
    // The last of several entries takes the comma before it. Any other takes the one after it, if there is one.
    const comma =
      previous && !next
        ? this.commaBetween(endOf(previous), entry.offset)
        : this.commaBetween(endOf(entry), next?.offset ?? endOf(entry.parent as Node));
    // The white space before the entry goes too, unless its line end is what ends a comment.
    const textBefore = this.text.slice(0, entry.offset).trimEnd();
    const followsComment = /\/\/[^\r\n"]*$/.test(textBefore);
    const endsItsLine = /^[ \t,]*[\r\n]/.test(this.text.slice(endOf(entry)));
    const cuts = [{ from: followsComment && !endsItsLine ? entry.offset : textBefore.length, to: endOf(entry) }];
    if (comma !== undefined) cuts.push({ from: comma, to: comma + 1 });
    // The later cut comes first, so that the offsets of the other stay right.
    for (const { from, to } of cuts.sort((a, b) => b.from - a.from))
      this.text = this.text.slice(0, from) + this.text.slice(to);
    this.root = this.parse();
  }

  /** The offset of the first comma in that range which is outside strings and comments. */
  private commaBetween(from: number, to: number): number | undefined {
    const masked = this.text.replace(STRINGS_AND_COMMENTS, (token) => 'x'.repeat(token.length));
    const offset = masked.slice(0, to).indexOf(',', from);
    return offset < 0 ? undefined : offset;
  }

  private splice(from: number, to: number, inserted: string): void {
    this.text = this.text.slice(0, from) + inserted + this.text.slice(to);
    this.root = this.parse();
  }

  private parse(): Node {
    const errors: ParseError[] = [];
    // A space in place of the byte order mark keeps the offsets.
    const root = parseTree(this.text.replace(/^\ufeff/, ' '), errors, { allowTrailingComma: true });
    if (errors.length > 0) {
      const line = this.text.slice(0, errors[0].offset).split(/\r\n?|\n/).length;
      // `CommaExpected` becomes "comma expected".
      const cause = printParseErrorCode(errors[0].error)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase();
      throw new UserError(`not valid JSON: ${cause} on line ${line}`);
    }
    if (root?.type !== 'object') throw new UserError('not a JSON object');
    return root;
  }
}
