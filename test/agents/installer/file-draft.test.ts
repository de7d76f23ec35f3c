import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { afterAll, describe, expect, it } from 'vitest';
import { FileDraft } from '../../../src/agents/installer/file-draft.ts';

const folder = mkdtempSync(join(tmpdir(), 'qtm-draft-'));
afterAll(() => rmSync(folder, { recursive: true }));

const item = (event: string, name: string) => ({
  kind: 'item',
  file: '',
  path: ['hooks', event],
  mark: name,
  value: { command: name },
});
const PATCHES = [
  { kind: 'value', file: '', path: ['version'], value: 1 },
  item('Stop', 'a'),
  item('Stop', 'b'),
  item('Start', 'c'),
];

function installedIn(text: string): FileDraft {
  writeFileSync(join(folder, 'file'), text);
  const draft = new FileDraft(join(folder, 'file'), undefined);
  for (const [at, patch] of PATCHES.entries()) draft.apply(patch, `agent${at}`, 'status');
  return draft;
}

const SAMPLES = [
  '',
  '\n',
  '// only a comment',
  '{}',
  '{ }\n',
  '{\n}\n',
  '{"a":1}',
  '{ "a": "// , not a comment" }',
  '{\n\t"a": 1 // why\n}',
  '{\n    "a": 1, // trailing comma\n}\n',
  '{ /* nothing */ }',
  '{\n  // nothing yet\n}',
  '{\n  "version": 0.0,\n  "hooks": {}\n}',
  '{\n  "hooks": {\n    "Stop": [ ]\n  },\n  "z": "é"\n}',
  '{\n  "hooks": {\n    "Stop": [{"command": "mine"}] /* a, b */\n  }\n}',
  '{"hooks": {"Stop": []}, "hooks": {"Other": []}}',
];
const SAVED = SAMPLES.flatMap((text) => [text, `\ufeff${text.replaceAll('\n', '\r\n')}`]);

describe("edits to an agent's settings", () => {
  it.each(SAVED)('are made in %j, change nothing a second time, and come out in any order byte for byte', (text) => {
    const draft = installedIn(text);
    const errors = [];
    const { version, hooks } = parse(draft.text.replace('\ufeff', ''), errors, { allowTrailingComma: true });
    expect([errors, version, hooks.Stop.slice(-2), hooks.Start]).toEqual([
      [],
      1,
      [{ command: 'a' }, { command: 'b' }],
      [{ command: 'c' }],
    ]);
    if (text.includes('\r\n')) expect(draft.text).not.toMatch(/[^\r]\n/);
    expect(installedIn(draft.text).text).toBe(draft.text);
    const comesOut = (order: number[]) => {
      const again = installedIn(text);
      for (const edit of order.map((at) => again.record.edits[at])) again.revert(edit);
      expect(again.text).toBe(text);
    };
    fc.assert(fc.property(fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 }), comesOut), { seed: 1, numRuns: 24 });
  });

  it('follow the indentation, and leave a comment with its line', () => {
    expect(installedIn('{\n\t"a": 1 // why\n}').text).toMatch(
      /^\{\n\t"a": 1, \/\/ why\n\t"version": 1,\n\t"hooks": \{\n\t\t"Stop": \[\n\t\t\t\{\n/,
    );
  });

  it('come out around what the user has added since', () => {
    const draft = installedIn('{}');
    draft.text = draft.text.replace(/("command": "b"\s*\})/, '$1, {"command": "mine"}');
    for (const edit of draft.record.edits) draft.revert(edit);
    expect(JSON.parse(draft.text)).toEqual({ hooks: { Stop: [{ command: 'mine' }] } });
  });
});
