/**
 * A request as lines to read, in which an edit is a diff. Every field of the call is shown: as part of the diff, or
 * under its own name. A field that cannot be read as an edit is shown as it came.
 */
import { diffArrays, parsePatch } from 'diff';
import * as v from 'valibot';
import { isPathField, isSpelledOut, type ToolCall } from './request-paths.ts';

export interface RequestLine {
  /** `text` is no part of a diff. The lines of a diff come without their signs. */
  kind: 'text' | 'heading' | 'context' | 'added' | 'removed';
  text: string;
}

/** Past this many changed lines, a shortest diff takes too long to find, and all the old lines come before the new. */
const SHORTEST_DIFF_LINES = 300;

const SIGNS: Record<string, RequestLine['kind'] | undefined> = { '+': 'added', '-': 'removed', ' ': 'context' };
const REPLACEMENT_FIELDS = [
  ['old_string', 'new_string'],
  ['oldString', 'newString'],
  ['old_str', 'new_str'],
];
const DIFF_FIELDS = ['fileDiff', 'diff'];
/** Gemini CLI sends the whole file twice more beside its diff. */
const FIELDS_BEHIND_DIFF = ['fileName', 'originalContent', 'newContent'];
const CONTENT_FIELDS = ['content', 'file_text'];
const EDIT_TOOL = /^(edit|multiedit|write|create)$/i;

const EDITS = v.pipe(
  v.string(),
  v.parseJson(),
  v.array(v.strictObject({ old_string: v.string(), new_string: v.string(), replace_all: v.optional(v.boolean()) })),
  v.nonEmpty(),
);

const COUNT = v.optional(v.number());
const PATCHED_FILES = v.pipe(
  v.string(),
  v.parseJson(),
  v.array(
    v.strictObject({ file: v.string(), patch: v.string(), status: v.string(), additions: COUNT, deletions: COUNT }),
  ),
  v.nonEmpty(),
);

function linesOf(kind: RequestLine['kind'], text: string): RequestLine[] {
  return text.split('\n').map((line) => ({ kind, text: line }));
}

/** A last line break is left out only if both texts agree on it, so that adding or removing one shows. */
function replacementLines(before: string, after: string): RequestLine[] {
  const areWholeLines = [before, after].every((text) => text === '' || text.endsWith('\n'));
  const [old, next] = [before, after].map((text) =>
    text === '' ? [] : (areWholeLines ? text.slice(0, -1) : text).split('\n'),
  );
  const changes = diffArrays(old, next, { maxEditLength: SHORTEST_DIFF_LINES }) ?? [
    { value: old, added: false, removed: true },
    { value: next, added: true, removed: false },
  ];
  return changes.flatMap(({ value, added, removed }) => {
    const unchangedOrRemoved = removed ? 'removed' : 'context';
    return value.map((text): RequestLine => ({ kind: added ? 'added' : unchangedOrRemoved, text }));
  });
}

function signedLine(line: string): RequestLine {
  const kind = SIGNS[line.charAt(0)];
  return kind ? { kind, text: line.slice(1) } : { kind: 'heading', text: line };
}

/** Codex's own format, in which the lines that name files and places have no sign. */
function codexPatchLines(patch: string): RequestLine[] {
  return patch
    .trimEnd()
    .split('\n')
    .filter((line) => line !== '*** Begin Patch' && line !== '*** End Patch')
    .map((line) => (/^\s*\*\*\* /.test(line) ? { kind: 'heading', text: line } : signedLine(line)));
}

function unifiedDiffLines(diff: string): RequestLine[] | undefined {
  try {
    const files = parsePatch(diff);
    if (files.length === 0 || files.some(({ hunks }) => hunks.length === 0)) return undefined;
    return files.flatMap(({ newFileName, oldFileName, hunks }) => [
      ...(files.length > 1 ? linesOf('heading', `${oldFileName} → ${newFileName}`) : []),
      ...hunks.flatMap(({ newStart, lines }) => [
        ...linesOf('heading', `@@ line ${newStart}`),
        ...lines.map(signedLine),
      ]),
    ]);
  } catch {
    return undefined;
  }
}

function severalEditsLines(json: string | undefined): RequestLine[] | undefined {
  const { success, output } = v.safeParse(EDITS, json);
  if (!success) return undefined;
  return output.flatMap((edit, at) => [
    ...linesOf('heading', `@@ edit ${at + 1} of ${output.length}${edit.replace_all ? ', wherever it matches' : ''}`),
    ...replacementLines(edit.old_string, edit.new_string),
  ]);
}

/** OpenCode 2 sends what its edit comes to, as a patch for each file. */
function patchedFilesLines(json: string | undefined): RequestLine[] | undefined {
  const { success, output } = v.safeParse(PATCHED_FILES, json);
  if (!success) return undefined;
  const files = output.map(({ file, status, patch }) => {
    const lines = unifiedDiffLines(patch);
    const needsHeading = output.length > 1 || status !== 'modified';
    return lines && [...(needsHeading ? linesOf('heading', `${file} (${status})`) : []), ...lines];
  });
  return files.every((lines) => lines !== undefined) ? files.flat() : undefined;
}

/** Gives the diff, and the fields that it stands for. */
function editIn(fields: Map<string, string>): { lines: RequestLine[]; shown: string[] } | undefined {
  const patched = patchedFilesLines(fields.get('files'));
  if (patched) return { lines: patched, shown: ['files', 'oldString', 'newString', 'content'] };
  for (const name of DIFF_FIELDS) {
    const lines = unifiedDiffLines(fields.get(name) ?? '');
    if (lines) return { lines, shown: [name, ...FIELDS_BEHIND_DIFF] };
  }
  for (const names of REPLACEMENT_FIELDS) {
    const [before, after] = names.map((name) => fields.get(name));
    if (before !== undefined && after !== undefined) return { lines: replacementLines(before, after), shown: names };
  }
  for (const name of CONTENT_FIELDS) {
    const content = fields.get(name);
    if (content === undefined) continue;
    const heading = linesOf('heading', content ? '@@ the whole file' : '@@ the whole file, which is empty');
    return { lines: [...heading, ...replacementLines('', content)], shown: [name] };
  }
  const lines = severalEditsLines(fields.get('edits'));
  return lines && { lines, shown: ['edits'] };
}

function fieldLines([label, text]: [string, string]): RequestLine[] {
  return linesOf('text', `${label}:${text.includes('\n') ? '\n' : ' '}${text}`);
}

/** The other fields come before a diff, so that one such as `replace_all` is not hidden behind a long one. */
export function requestLines({ tool, summary, details }: ToolCall): RequestLine[] {
  if (tool === 'apply_patch') return [...details.flatMap(fieldLines), ...codexPatchLines(summary)];
  const opening = summary ? linesOf('text', summary) : [];
  const edit = EDIT_TOOL.test(tool) ? editIn(new Map(details)) : undefined;
  if (!edit) return [...opening, ...details.flatMap(fieldLines)];
  const addsNothing = ([label, text]: [string, string]): boolean =>
    edit.shown.includes(label) ||
    (isPathField(label) && text === summary) ||
    (label === 'replace_all' && text === 'false');
  const others = details.filter((field) => !addsNothing(field)).flatMap(fieldLines);
  return [...(isSpelledOut(summary, details) ? [] : opening), ...others, ...edit.lines];
}
