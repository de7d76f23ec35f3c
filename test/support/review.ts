/** A review with no server. Its comparisons are made from texts in memory, and its notes are kept in a real folder. */
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { structuredPatch } from 'diff';
import { onTestFinished, vi } from 'vitest';
import { type ChangedFile, type Comparison, type Hunk, SCOPES, type Scope } from '../../src/git/diff/comparison.ts';
import { hunksIn } from '../../src/git/diff/hunks.ts';
import { AgentNotes, type NoteRecipient } from '../../src/mux/attention/reviews/agent-notes.ts';
import { NoteFile } from '../../src/mux/attention/reviews/note-file.ts';
import { ReviewDialog } from '../../src/ui/dialogs/review/review.ts';
import type { ReviewedAgent, ReviewSource } from '../../src/ui/dialogs/review/source.ts';
import { OPERATIONS } from '../../src/ui/syntax/highlight.ts';
import type { Theme } from '../../src/ui/theme.ts';
import { Shown } from './drawn.ts';

/** A file's two texts. One that is left out is a side that the file lacks. */
export type Versions = { old?: string; new?: string; oldPath?: string };

export function numbered(count: number, line = (number: number): string => `line ${number}`): string {
  return Array.from({ length: count }, (_, at) => `${line(at + 1)}\n`).join('');
}

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'qtm-review-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

function patchOf({ old = '', new: now = '' }: Versions): string[] {
  return structuredPatch('', '', old, now, '', '', { context: 3 }).hunks.flatMap((hunk) => {
    const { oldStart, oldLines, newStart, newLines, lines } = hunk;
    return [
      `@@ -${oldStart - Number(!oldLines)},${oldLines} +${newStart - Number(!newLines)},${newLines} @@`,
      ...lines,
    ];
  });
}

function changedFile(path: string, versions: Versions): ChangedFile {
  const sideOf = (text?: string) =>
    text === undefined ? undefined : { mode: '100644', id: createHash('sha1').update(text).digest('hex') };
  const [old, now] = [sideOf(versions.old), sideOf(versions.new)];
  const count = (sign: string): number => patchOf(versions).filter((line) => line[0] === sign).length;
  const twoSided = versions.oldPath ? 'renamed' : 'modified';
  return {
    path,
    rawPath: path,
    oldPath: versions.oldPath,
    rawOldPath: versions.oldPath,
    status: old && now ? twoSided : old ? 'deleted' : 'added',
    old,
    new: now,
    insertions: count('+'),
    deletions: count('-'),
    isBinary: false,
    version: now?.id ?? 'none',
  };
}

export interface ReviewOptions {
  size?: [cols: number, rows: number];
  theme?: Theme;
  agent?: ReviewedAgent;
  comparison?: Partial<Comparison>;
  source?: Partial<ReviewSource>;
  recipient?: Partial<NoteRecipient>;
  scope?: Scope;
  /** That of an earlier review, whose notes this one finds. */
  folder?: string;
}

export class TestReview {
  readonly folder: string;
  readonly root: string;
  readonly prompts: string[] = [];
  /** The paths whose hunks were asked for. */
  readonly reads: string[] = [];
  readonly actions = { edit: vi.fn(async () => {}), merge: vi.fn(async () => {}), openNext: vi.fn(), goBack: vi.fn() };
  readonly noteFile: NoteFile;
  readonly dialog: ReviewDialog;
  readonly shown: Shown;
  /** Has the review look at the checkout again. Undefined while it does not watch. */
  look: (() => Promise<void>) | undefined;
  private files: Record<string, Versions> = {};
  private readonly marks = new Set<string>();
  /** What keys would wait for. */
  readonly held: Promise<unknown>[] = [];
  private isStale = false;

  constructor(
    files: Record<string, Versions>,
    private readonly options: ReviewOptions,
  ) {
    this.folder = options.folder ?? temporaryFolder();
    this.root = join(this.folder, 'checkout');
    this.change(files);
    this.noteFile = new NoteFile(join(this.folder, 'notes'), this.root, () => {});
    onTestFinished(async () => void (await this.noteFile.save()));
    this.dialog = new ReviewDialog({ ...this.source(), ...options.source }, options.scope);
    const [cols, rows] = options.size ?? [60, 16];
    this.shown = new Shown(this.dialog, cols, rows, undefined, options.theme);
  }

  get text(): string {
    return this.shown.text;
  }

  /** The rows that have the cursor's bar, without it. */
  get cursor(): string {
    const rows = this.shown.screen.lines.filter((line) => line.includes('▌'));
    return rows.map((line) => line.split('▌')[1].trim()).join('\n');
  }

  /** As the agent would: the comparison and the files on disk both change. */
  change(files: Record<string, Versions>): void {
    this.files = files;
    for (const [path, { new: text, oldPath }] of Object.entries(files)) {
      mkdirSync(dirname(join(this.root, path)), { recursive: true });
      if (oldPath) rmSync(join(this.root, oldPath), { force: true });
      if (text === undefined) rmSync(join(this.root, path), { force: true });
      else writeFileSync(join(this.root, path), text);
    }
  }

  /** Waits, as a client's keys do, and draws until nothing more is asked for. */
  async settle(): Promise<this> {
    do {
      await Promise.all(this.held.splice(0));
      this.isStale = false;
      this.shown.redraw();
      do await nextTurn();
      while (!this.dialog.reader.page.isPrepared);
    } while (this.isStale || this.held.length > 0);
    return this;
  }

  async press(...names: string[]): Promise<this> {
    for (const name of names) {
      this.shown.press(name);
      await this.settle();
    }
    return this;
  }

  type(text: string): Promise<this> {
    return this.press(...[...text].map((character) => (character === ' ' ? 'Space' : character)));
  }

  /** Puts the cursor on the next line with this text. */
  async find(text: string): Promise<this> {
    await this.press('/');
    this.dialog.paste(text);
    await this.settle();
    return this.press('Enter', 'Escape');
  }

  async note(text: string): Promise<this> {
    await this.press('c');
    this.dialog.paste(text);
    return this.press('Enter');
  }

  private compare(scope: Scope): Comparison {
    const { files, root } = this;
    const hunks = ({ path }: ChangedFile): Promise<Hunk[]> => {
      this.reads.push(path);
      return hunksIn(patchOf(files[path]).join('\n'));
    };
    return {
      root,
      scope,
      title: { turn: 'turn 3', new: 'new since your last review', branch: 'since main' }[scope],
      files: Object.entries(files).map(([path, versions]) => changedFile(path, versions)),
      leftOut: [],
      overlaps: [],
      notes: [],
      hunks,
      text: async ({ path }, side) => files[path][side] ?? '',
      patch: () => Promise.reject(new Error('a review needs no patch')),
      ...this.options.comparison,
    };
  }

  private source(): ReviewSource {
    const markOf = ({ path, version }: ChangedFile): string => `${path} ${version}`;
    const redraw = (): void => {
      this.isStale = true;
    };
    return {
      name: 'auth',
      scopes: SCOPES,
      readOnly: false,
      allowsPrefix: true,
      actions: this.actions,
      notes: new AgentNotes(() => this.noteFile, {
        id: () => '%1',
        isAnother: () => false,
        queue: async (prompt) => this.prompts.push(prompt),
        wasQueued: () => false,
        changedFiles: async () => this.compare('branch').files,
        uninterrupted: (work) => work,
        ...this.options.recipient,
      }),
      agent: () => this.options.agent ?? {},
      nextName: () => undefined,
      compare: async (scope) => this.compare(scope),
      showing: () => {},
      isReviewed: (file) => this.marks.has(markOf(file)),
      setReviewed: async (file, isReviewed) => void this.marks[isReviewed ? 'add' : 'delete'](markOf(file)),
      syntaxOf: async (path, text) => (await OPERATIONS.highlight({ path, text })).split('\n'),
      watch: (look) => {
        this.look = look;
        return () => {
          this.look = undefined;
        };
      },
      holdKeys: (work) => this.held.push(work),
      redraw,
      answerKey: redraw,
    };
  }
}

export function review(files: Record<string, Versions>, options: ReviewOptions = {}): Promise<TestReview> {
  return new TestReview(files, options).settle();
}

const TOKEN = `import { sign, verify } from './crypto.ts';
import type { User } from './user.ts';

/** How long a token is good for. */
const LIFETIME_SECONDS = 24 * 60 * 60;

export interface Token {
  subject: string;
  expiresAt: number;
}

export function issue(user: User): string {
  const expiresAt = Date.now() + LIFETIME_SECONDS * 1000;
  return sign({ subject: user.id, expiresAt });
}

export function subjectOf(token: Token): string {
  return token.subject;
}

export function describe({ subject }: Token): string {
  return \`a token for \${subject}\`;
}

export function check(text: string): Token | undefined {
  const token = verify(text);
  if (token.expiresAt < Date.now()) return undefined;
  return token;
}
`;

/** A turn as an agent might really leave it. */
export const LOGIN_TURN = {
  agent: {
    state: 'done',
    task: 'Refactor the login flow to use short-lived tokens',
    reply:
      'Tokens now last 15 minutes, and a refresh token renews them.\n\n- `issue` takes the lifetime.\n- `refresh` is new, with tests.\n- The guide has moved to docs/.\n\n2 tests still fail. Shall I update the snapshots?',
  },
  files: {
    'docs/login.md': {
      oldPath: 'LOGIN.md',
      old: '# Login\n\nA token lasts a day.\n',
      new: '# Login\n\nA token lasts 15 minutes.\n',
    },
    'package-lock.json': { old: '{}\n', new: numbered(120) },
    'src/auth/refresh.ts': {
      new: "import { check, issue } from './token.ts';\n\nexport function refresh(text: string): string {\n  const token = check(text);\n  if (!token) throw new Error('expired');\n  return issue({ id: token.subject });\n}\n",
    },
    'src/auth/token.ts': {
      old: TOKEN,
      new: TOKEN.replace('24 * 60 * 60', '15 * 60')
        .replace('issue(user: User)', 'issue(user: User, lifetime = LIFETIME_SECONDS)')
        .replace('+ LIFETIME_SECONDS *', '+ lifetime *')
        .replace('  if (token.expiresAt <', '  // A clock may be a little ahead.\n  if (token.expiresAt + 5000 <'),
    },
  },
} satisfies { agent: ReviewedAgent; files: Record<string, Versions> };
