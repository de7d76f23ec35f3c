/**
 * Edits JSON, with or without comments, by splicing its text, so that every other byte stays. Taking out what was put
 * in gives back the same bytes. (jsonc-parser's own edits reformat the lines around them.)
 */
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { UserError } from '../../os/errors.ts';

const COMMENTS = /\/\/.*|\/\*[\s\S]*?\*\//g;

const endOf = (node: Node): number => node.offset + node.length;

export const lineEndOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? '\n';

export class JsonText {
  private root: Node;

  constructor(public text: string) {
    this.root = this.parse();
  }

  /** Of two keys with one name the last counts, as for every JSON reader. */
  nodeAt(path: string[]): Node | undefined {
    return path.reduce<Node | undefined>(
      (node, key) =>
        node?.type === 'object'
          ? node.children?.findLast(({ children }) => children?.[0].value === key)?.children?.[1]
          : undefined,
      this.root,
    );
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
    const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const indentAt = (offset: number): string =>
      /^[ \t]*/.exec(text.slice(0, offset).split(/\r|\n/).at(-1) ?? '')?.[0] ?? '';
    const isOneLine = !/[\r\n]/.test(this.sourceOf(this.root)) && (this.root.children?.length ?? 0) > 0;
    const last = container.children?.at(-1);
    const outer = indentAt(container.offset);
    const indent =
      last && /[\r\n]/.test(text.slice(container.offset, last.offset)) ? indentAt(last.offset) : outer + unit;
    const written =
      (key === undefined ? '' : `${JSON.stringify(key)}: `) + JSON.stringify(value, undefined, isOneLine ? 0 : unit);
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
    const masked = this.text.replace(/"(?:\\.|[^"\\])*"|\/\/.*|\/\*[\s\S]*?\*\//g, (token) => 'x'.repeat(token.length));
    const next = siblings[siblings.indexOf(entry) + 1];
    const [from, to] =
      previous && !next ? [endOf(previous), entry.offset] : [endOf(entry), next?.offset ?? endOf(entry.parent as Node)];
    const comma = masked.slice(0, to).indexOf(',', from);
    const start = this.text.slice(0, entry.offset).trimEnd().length;
    // The line end before the entry may be what ends a comment.
    const endsComment =
      /\/\/[^\r\n"]*$/.test(this.text.slice(0, start)) && !/^[ \t,]*[\r\n]/.test(this.text.slice(endOf(entry)));
    const cuts = [[endsComment ? entry.offset : start, endOf(entry)], ...(comma < 0 ? [] : [[comma, comma + 1]])].sort(
      (a, b) => b[0] - a[0],
    );
    this.text = cuts.reduce((text, [cutFrom, cutTo]) => text.slice(0, cutFrom) + text.slice(cutTo), this.text);
    this.root = this.parse();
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
      throw new UserError(
        `not valid JSON: ${printParseErrorCode(errors[0].error)
          .replace(/\B[A-Z]/g, ' $&')
          .toLowerCase()} on line ${line}`,
      );
    }
    if (root?.type !== 'object') throw new UserError('not a JSON object');
    return root;
  }
}
