import { isDeepStrictEqual } from 'node:util';
import type { Node } from 'jsonc-parser';
import { UserError } from '../../os/errors.ts';
import type { Layer, Patch } from '../descriptors/descriptor.ts';
import { JsonText, lineEndOf } from './json-text.ts';
import type { FileRecord, RecordedEdit } from './records.ts';
import { readSettings } from './settings-file.ts';

/** `changed` means that something is in the patch's place, and is not what qtm would write. */
type PatchState = 'present' | 'changed' | 'missing';

/** As it would be after writing and reading it. */
const asJson = (value: unknown): unknown => JSON.parse(JSON.stringify(value));
const holds = (node: Node, value: unknown): boolean => isDeepStrictEqual(JsonText.plainValue(node), asJson(value));
/** Nothing but white space and comments. */
const isBlank = (text: string): boolean => text.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, '').trim() === '';

/** A blank or missing file with `{}` added, on a line of its own. */
function withEmptyObject(blank: string | null): string {
  const text = blank ?? '';
  return `${text}${/\S[ \t]*$/.test(text) ? lineEndOf(text) : ''}{}${lineEndOf(text)}`;
}

/** Where the edit's value is, if it is still as qtm wrote it. */
function writtenNode(json: JsonText, { kind, path, written }: RecordedEdit): Node | undefined {
  const node = json.nodeAt(path);
  if (kind === 'item') return node?.children?.findLast((item) => holds(item, written));
  return node && holds(node, written) ? node : undefined;
}

export class FileDraft {
  /** The file as it is on disk, and as it will be. Null stands for no file. */
  readonly before: string | null;
  text: string | null;
  readonly record: FileRecord;

  constructor(
    readonly path: string,
    recorded: FileRecord | undefined,
  ) {
    this.before = readSettings(path);
    this.text = this.before;
    this.record = structuredClone(recorded) ?? { edits: [], created: [], filled: [], folders: [] };
  }

  stateOf(patch: Patch): PatchState {
    if (this.text === null || (patch.kind !== 'file' && isBlank(this.text))) return 'missing';
    if (patch.kind === 'file') return this.text === patch.content ? 'present' : 'changed';
    const node = new JsonText(this.text).nodeAt(patch.path);
    if (patch.kind === 'value') return node && holds(node, patch.value) ? 'present' : 'missing';
    const items = node?.type === 'array' ? (node.children ?? []) : [];
    if (items.some((item) => holds(item, patch.value))) return 'present';
    const mark = JSON.stringify(patch.mark);
    return items.some((item) => JSON.stringify(JsonText.plainValue(item)).includes(mark)) ? 'changed' : 'missing';
  }

  /** Returns false if something of the user's is in its place, which is then left alone. */
  apply(patch: Patch, agent: string, layer: Layer): boolean {
    const { record } = this;
    const path = patch.kind === 'file' ? [] : patch.path;
    const written = patch.kind === 'file' ? patch.content : asJson(patch.value);
    const isSamePlace = (edit: RecordedEdit): boolean => edit.kind === patch.kind && isDeepStrictEqual(edit.path, path);
    const earlier = record.edits.find((edit) => edit.agent === agent && edit.layer === layer && isSamePlace(edit));
    // An earlier qtm wrote something else here.
    if (earlier && !isDeepStrictEqual(earlier.written, written)) this.revert(earlier);
    const state = this.stateOf(patch);
    if (state === 'changed') return false;
    // A value that was right already is the user's, unless another layer put it there.
    const otherLayersEdit = patch.kind === 'value' ? record.edits.find(isSamePlace) : undefined;
    if (state === 'present' && patch.kind === 'value' && !otherLayersEdit) return true;
    const prior = state === 'present' ? (otherLayersEdit?.prior ?? null) : this.write(patch);
    if (!earlier || !record.edits.includes(earlier))
      record.edits.push({ agent, layer, kind: patch.kind, path, written, prior });
    return true;
  }

  /** Returns false if what is there now is not what qtm wrote, which is then left alone. */
  revert(edit: RecordedEdit): boolean {
    const { record, text } = this;
    record.edits = record.edits.filter((other) => other !== edit);
    if (text === null) return true;
    if (edit.kind === 'file') {
      if (text === edit.written) this.text = null;
      return this.text === null;
    }
    const isNeededByOtherLayer =
      edit.kind === 'value' &&
      record.edits.some(({ kind, path }) => kind === 'value' && isDeepStrictEqual(path, edit.path));
    if (isNeededByOtherLayer || isBlank(text)) return true;
    const json = new JsonText(text);
    const node = writtenNode(json, edit);
    if (node && edit.prior !== null) json.replace(node, edit.prior);
    else if (node) json.remove(node);
    this.removeEmptyContainers(json);
    return node !== undefined;
  }

  /** Returns the text of any value that it replaced. */
  private write(patch: Patch): string | null {
    if (patch.kind === 'file') {
      this.text = patch.content;
      return null;
    }
    const { record } = this;
    if (this.text === null || isBlank(this.text)) {
      record.blank = this.text;
      this.text = withEmptyObject(this.text);
    }
    const json = new JsonText(this.text);
    const add = (path: string[], key: string | undefined, value: unknown): void => {
      const container = json.nodeAt(path);
      if (container?.type !== (key === undefined ? 'array' : 'object'))
        throw new UserError(`${path.join('.')} is not ${key === undefined ? 'an array' : 'an object'}`);
      if (container.children?.length === 0) record.filled.unshift({ path, inside: json.insideOf(container) });
      json.append(container, key, value);
    };
    const containers = patch.kind === 'item' ? patch.path : patch.path.slice(0, -1);
    for (const [depth, key] of containers.entries()) {
      const path = containers.slice(0, depth + 1);
      if (json.nodeAt(path)) continue;
      add(path.slice(0, -1), key, path.length === patch.path.length ? [] : {});
      record.created.push(path);
    }
    const existing = patch.kind === 'value' ? json.nodeAt(patch.path) : undefined;
    const prior = existing ? json.sourceOf(existing) : null;
    if (existing) json.replace(existing, JSON.stringify(patch.value));
    else add(containers, patch.kind === 'value' ? patch.path.at(-1) : undefined, patch.value);
    this.text = json.text;
    return prior;
  }

  /** Takes away what qtm made only to hold its entries, once that is empty. */
  private removeEmptyContainers(json: JsonText): void {
    const { record } = this;
    for (const path of record.created.toReversed()) {
      const node = json.nodeAt(path);
      if (node && json.insideOf(node).trim() === '') json.remove(node);
    }
    for (const { path, inside } of record.filled) {
      const node = json.nodeAt(path);
      if (!node || json.insideOf(node).trim() !== inside.trim()) continue;
      const source = json.sourceOf(node);
      json.replace(node, source[0] + inside + source.at(-1));
    }
    record.created = record.created.filter((path) => json.nodeAt(path));
    record.filled = record.filled.filter(({ path }) => json.nodeAt(path)?.children?.length);
    this.text = record.blank !== undefined && json.text === withEmptyObject(record.blank) ? record.blank : json.text;
  }
}
