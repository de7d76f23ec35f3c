/** What differs between two versions of a checkout. Paths and text are as git has them, so clean them before they are shown. */

/** The last turn, what the user has not reviewed yet, or everything since the base. */
export const SCOPES = ['turn', 'new', 'branch'] as const;
export type Scope = (typeof SCOPES)[number];

export const LINK_MODE = '120000';
export const SUBMODULE_MODE = '160000';
export const EXECUTABLE_MODE = '100755';

export interface FileSide {
  /** git's: 100644, or one of those above. */
  mode: string;
  /** Of the content. */
  id: string;
  /** In bytes. The files of a comparison have it, unless they are submodules. */
  size?: number;
}

export interface ChangedFile {
  /** From the top of the checkout. */
  path: string;
  /** The same path with one character for each byte, which tells apart names that are not UTF-8. */
  rawPath: string;
  /** Only for a rename. */
  oldPath?: string;
  rawOldPath?: string;
  status: 'added' | 'deleted' | 'modified' | 'renamed' | 'type-changed';
  old?: FileSide;
  new?: FileSide;
  insertions: number;
  deletions: number;
  isBinary: boolean;
  /** Names the new side as it is on disk, and is the same in every scope. A reviewed mark holds for one version. */
  version: string;
}

export interface DiffLine {
  kind: 'context' | 'added' | 'removed';
  /** Without the line feed. A carriage return before it stays. */
  text: string;
  oldNumber?: number;
  newNumber?: number;
  /** It is the last line of its file, and no line feed follows it. */
  lacksNewline?: boolean;
}

export interface Hunk {
  oldStart: number;
  oldCount: number;
  newStart: number;
  newCount: number;
  /** The line that git takes for the enclosing function. */
  heading: string;
  lines: DiffLine[];
}

export const LEFT_OUT_REASONS = {
  'too-large': 'larger than snapshot-file-limit',
  repository: 'a repository of its own',
  ignored: 'ignored by git',
  unreadable: 'not a file that can be read',
  late: 'changed before the first snapshot was ready',
} as const;

export interface LeftOut {
  /** A folder's ends with a slash. */
  path: string;
  reason: keyof typeof LEFT_OUT_REASONS;
}

export interface Comparison {
  /** The top of the checkout. */
  root: string;
  scope: Scope;
  /** What is compared, such as `turn 3` or `since main`. */
  title: string;
  /** For the scope `turn`. */
  turn?: { number: number; isRunning: boolean };
  files: ChangedFile[];
  leftOut: LeftOut[];
  /** The names of other agents that worked in this checkout at the same time. */
  overlaps: string[];
  /** Whole sentences that the reader should see, such as that about `overlaps`. They do not cover `leftOut`. */
  notes: string[];
  /** None for a binary file. By default with 3 lines of context. */
  hunks(file: ChangedFile, contextLines?: number): Promise<Hunk[]>;
  /** Empty for a side that the file lacks. */
  text(file: ChangedFile, side: 'old' | 'new'): Promise<string>;
  /** What `git apply` takes. Without `withBinary`, a binary file is only named. */
  patch(options: { withBinary: boolean }): Promise<Buffer>;
}
