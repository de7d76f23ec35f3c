/** The files that a request names. Only the fields of file tools are read: what a shell command touches cannot be known. */
import { isAbsolute, relative } from 'node:path';

/** The parts of a request that every machine sends. */
export interface ToolCall {
  tool: string;
  summary: string;
  details: [label: string, text: string][];
}

/** The summary of these is a path, or one on each line. */
const FILE_TOOL = /^(edit|multiedit|notebookedit|write|create|read|view|external_directory)$/i;
const PATH_FIELD = /^(file_?path|notebook_path|path)$/i;
/** Codex ignores the spaces around these lines. */
const PATCH_FILE = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*)$/;

export function isPathField(label: string): boolean {
  return PATH_FIELD.test(label);
}

/** OpenCode's summary is relative to its repository, which need not be its directory, and a field has the path in full. */
export function isSpelledOut(path: string, details: ToolCall['details']): boolean {
  return details.some(([label, text]) => isPathField(label) && text.endsWith(`/${path}`));
}

function patchPaths(patch: string): string[] {
  return patch.split('\n').flatMap((line) => PATCH_FILE.exec(line.trimEnd())?.[1] ?? []);
}

export function pathsOf({ tool, summary, details }: ToolCall): string[] {
  const inFields = details.filter(([label]) => isPathField(label)).map(([, text]) => text);
  const inSummary = FILE_TOOL.test(tool) ? summary.split('\n').filter((path) => !isSpelledOut(path, details)) : [];
  const inPatch = tool === 'apply_patch' ? patchPaths(summary) : [];
  return [...new Set([...inSummary, ...inPatch, ...inFields])].filter(Boolean);
}

/**
 * The paths that the rows of an agent's own dialog add to a call. Codex may apply a patch in another folder than its own,
 * and says so only there. A long path goes on in the rows below.
 */
export function pathsInDialog({ tool }: ToolCall, rows: string[]): string[] {
  if (tool !== 'apply_patch') return [];
  const text = rows.map((row) => row.trim()).join('\n');
  const dialog = text.slice(Math.max(0, text.lastIndexOf('Would you like to ')));
  const destinations = dialog.matchAll(/^Destination:\s*(.+(?:\n(?!\w+:( |$)).+)*)/gm);
  return [...destinations].map(([, path]) => path.replaceAll('\n', ''));
}

/** Both are absolute. It compares their names, and follows no link. */
export function containsPath(directory: string, path: string): boolean {
  return !`${relative(directory, path)}/`.startsWith('../');
}

/** A call in few words, such as `Write src/token.js`. Paths are relative to `directory` where that is shorter. */
export function callHeadline(call: ToolCall, directory: string | null | undefined): string {
  const shortened = (path: string): string => {
    const fromDirectory = directory && isAbsolute(path) ? relative(directory, path) || '.' : path;
    return fromDirectory.length < path.length ? fromDirectory : path;
  };
  const isAboutFiles = FILE_TOOL.test(call.tool) || call.tool === 'apply_patch';
  const paths = isAboutFiles ? [...new Set(pathsOf(call).map(shortened))] : [];
  if (paths.length === 0) return call.summary ? `${call.tool}: ${call.summary}` : call.tool;
  return `${call.tool === 'apply_patch' ? 'Edit' : call.tool} ${paths.join(', ')}`;
}
