/** Installing and uninstalling: first a plan that can be shown, then carrying it out. */
import { randomBytes } from 'node:crypto';
import { accessSync, constants, existsSync, mkdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { structuredPatch } from 'diff';
import { UserError } from '../../os/errors.ts';
import { replaceFile, resolvedPath } from '../../os/files.ts';
import { userStateFolder, withTilde } from '../../os/folders.ts';
import type { AgentDescriptor, Layer } from '../descriptors/descriptor.ts';
import { visibleText } from '../requests.ts';
import { type FoundAgent, installableLayers, patchesOf } from './discovery.ts';
import { FileDraft } from './file-draft.ts';
import { launcherPath, launcherText } from './launcher.ts';
import { type RecordedEdit, type Records, readRecords, writeRecords } from './records.ts';
import { namingFile, readSettings } from './settings-file.ts';

function missingFolders(folder: string): string[] {
  return existsSync(folder) ? [] : [folder, ...missingFolders(dirname(folder))];
}

function writeLauncher(): void {
  if (existsSync(launcherPath()) && readFileSync(launcherPath(), 'utf8') === launcherText()) return;
  mkdirSync(dirname(launcherPath()), { recursive: true, mode: 0o700 });
  replaceFile(launcherPath(), launcherText(), { newMode: 0o700 });
}

function backUp(path: string, text: string): string {
  const name = `${basename(path)}.${new Date().toISOString().replace(/\W/g, '')}-${randomBytes(3).toString('hex')}`;
  const backup = join(userStateFolder(), 'backups', name);
  mkdirSync(dirname(backup), { recursive: true, mode: 0o700 });
  writeFileSync(backup, text, { flag: 'wx', mode: 0o600 });
  return backup;
}

function diffOf({ path, before, text }: FileDraft): string[] {
  const withPlainLineEnds = (content: string | null): string =>
    (content ?? '').replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const { hunks } = structuredPatch('', '', withPlainLineEnds(before), withPlainLineEnds(text));
  const name = (content: string | null): string => (content === null ? '/dev/null' : withTilde(path));
  const body = hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
  return [`--- ${name(before)}`, `+++ ${name(text)}`, ...body].map(visibleText);
}

function whyNothingToInstall({ support, builtIn = [] }: AgentDescriptor, only: Layer[] | undefined): string {
  if (support.level === 'unsupported') return support.reason;
  const wanted = builtIn.filter((layer) => !only || only.includes(layer));
  return wanted.length > 0 ? `${wanted.join(' and ')} built in` : 'it has no such hooks';
}

function removeEmptyFolders(folders: string[]): void {
  for (const folder of folders) {
    try {
      rmdirSync(folder);
    } catch {
      // It holds something else by now.
    }
  }
}

export class Plan {
  /** What it will do for each agent, and what it will leave. */
  readonly notes: string[] = [];
  private readonly records: Records = readRecords();
  private readonly drafts = new Map<string, FileDraft>();

  /** `only` limits it to those layers. */
  install({ agent, program }: FoundAgent, only: Layer[] | undefined): void {
    const layers = installableLayers(agent).filter((layer) => !only || only.includes(layer));
    if (layers.length === 0) {
      this.notes.push(`${agent.name}: nothing to install (${whyNothingToInstall(agent, only)})`);
      return;
    }
    this.notes.push(`${agent.name}: ${layers.join(', ')}`);
    if (!program) this.notes.push(`  ${agent.commands[0]} is not on PATH; this takes effect once it is installed`);
    if (agent.support.level === 'documented') this.notes.push('  made from its documentation, and never run');
    for (const layer of layers) {
      for (const patch of patchesOf(agent, layer)) {
        const isApplied = namingFile(patch.file, () => this.draft(patch.file).apply(patch, agent.id, layer));
        if (!isApplied) this.noteLeftAlone(patch.file, patch.kind === 'file' ? [] : patch.path);
      }
    }
  }

  /** With no ids, everything that is recorded. */
  uninstall(ids: string[], only: Layer[] | undefined): void {
    const removed = new Map<string, Set<Layer>>();
    for (const [path, { edits }] of Object.entries(this.records)) {
      const isWanted = ({ agent, layer }: RecordedEdit): boolean =>
        (ids.length === 0 || ids.includes(agent)) && (!only || only.includes(layer));
      if (!edits.some(isWanted)) continue;
      const draft = namingFile(path, () => this.draft(path));
      for (const edit of draft.record.edits.filter(isWanted).reverse()) {
        removed.set(edit.agent, new Set([edit.layer, ...(removed.get(edit.agent) ?? [])]));
        if (!namingFile(path, () => draft.revert(edit))) this.noteLeftAlone(path, edit.path);
      }
    }
    this.notes.unshift(...[...removed].map(([agent, layers]) => `${agent}: remove ${[...layers].join(', ')}`));
  }

  get changesFiles(): boolean {
    return this.changed().length > 0;
  }

  preview(): string[] {
    return [...this.notes, ...this.changed().flatMap((draft) => ['', ...diffOf(draft)])];
  }

  /** Every file is checked before any is written. Returns what it did. */
  carryOut(): string[] {
    if (!isDeepStrictEqual(readRecords(), this.records))
      throw new UserError('another install has run since the preview; nothing was changed');
    for (const { path, before } of this.changed()) {
      namingFile(path, () => {
        if (readSettings(path) !== before) throw new UserError('it has changed since the preview; nothing was changed');
        if (before !== null) accessSync(path, constants.W_OK);
      });
    }
    if ([...this.drafts.values()].some(({ record }) => record.edits.length > 0))
      namingFile(launcherPath(), writeLauncher);
    const done = [...this.drafts.values()].flatMap((draft) => namingFile(draft.path, () => this.commit(draft)));
    if (this.drafts.size > 0 && Object.keys(this.records).length === 0) rmSync(launcherPath(), { force: true });
    return done;
  }

  private noteLeftAlone(file: string, path: string[]): void {
    this.notes.push(
      `  left as it is, since it is not what qtm wrote: ${withTilde(file)}${path.length > 0 ? ` at ${path.join('.')}` : ''}`,
    );
  }

  private draft(path: string): FileDraft {
    const draft = this.drafts.get(path) ?? new FileDraft(path, this.records[path]);
    this.drafts.set(path, draft);
    return draft;
  }

  private changed(): FileDraft[] {
    return [...this.drafts.values()].filter(({ before, text }) => before !== text);
  }

  /** A record that says too much is harmless and one that says too little is not, so additions are recorded first. */
  private commit({ path, before, text, record }: FileDraft): string[] {
    const { records } = this;
    const earlier = records[path];
    const save = (): void => {
      if (record.edits.length > 0) records[path] = record;
      else delete records[path];
      writeRecords(records);
    };
    if (text === before) {
      if (!isDeepStrictEqual(record.edits, earlier?.edits ?? [])) save();
      return [];
    }
    const backup = before === null ? undefined : backUp(path, before);
    // A folder that was made for one file is shared by those that come after it.
    const madeEarlier = Object.values(records).flatMap(({ folders }) =>
      folders.filter((folder) => path.startsWith(`${folder}/`)),
    );
    // Longest first, so that a folder is removed before its parent.
    record.folders = [...new Set([...record.folders, ...missingFolders(dirname(path)), ...madeEarlier])].sort(
      (a, b) => b.length - a.length,
    );
    if (record.edits.length > (earlier?.edits.length ?? 0)) save();
    if (text === null) {
      rmSync(resolvedPath(path));
      removeEmptyFolders(record.folders);
    } else {
      mkdirSync(dirname(path), { recursive: true });
      replaceFile(path, text);
    }
    save();
    return [
      `${text === null ? 'Removed' : 'Wrote'} ${withTilde(path)}${backup ? `; its backup is ${withTilde(backup)}` : ''}`,
    ];
  }
}
