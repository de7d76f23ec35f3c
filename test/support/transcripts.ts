/** Transcripts in the shapes that agents write. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export const jsonLines = (records: unknown[]) =>
  records.map((record) => `${typeof record === 'string' ? record : JSON.stringify(record)}\n`).join('');

/** Writes the files in a folder that goes when the test ends, and gives that folder. */
export function folderWith(files: Record<string, string | Uint8Array>): string {
  const folder = mkdtempSync(join(tmpdir(), 'qtm-transcripts-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Claude Code's records. Each follows the one before it, unless it is given a `parentUuid`. */
export class ClaudeRecords {
  lastId: string | null = null;
  private count = 0;

  record(fields: object) {
    const record = { parentUuid: this.lastId, isSidechain: false, ...fields, uuid: `record-${++this.count}-id` };
    this.lastId = record.uuid;
    return record;
  }

  user(content: unknown, more = {}) {
    return this.record({ type: 'user', message: { role: 'user', content }, ...more });
  }

  blocks(content: object[], more = {}) {
    return this.record({ type: 'assistant', message: { role: 'assistant', content }, ...more });
  }

  agent(text: string, more = {}) {
    return this.blocks([{ type: 'text', text }], more);
  }

  call(name: string, input: object) {
    return this.blocks([{ type: 'tool_use', name, input }]);
  }

  result(content: string, more = {}) {
    return this.user([{ type: 'tool_result', content }], more);
  }

  /** `question N` and `answer N`, from 1 up. */
  turns(count: number) {
    return Array.from({ length: count }, (_, at) => [
      this.user(`question ${at + 1}`),
      this.agent(`answer ${at + 1}`),
    ]).flat();
  }
}
