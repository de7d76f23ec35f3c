/** docs/limits.md lists exactly the limits that the code has. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { OPTIONS } from '../src/mux/model/options/table.ts';
import { ROOT } from './support/qtm.ts';

/** Bounds that turn nothing away: sizes of the chrome, pacing, caches, and parts of a limit that is listed. */
const INTERNAL = `
  MARKS PANEL_WIDTH TAB_NAME_WIDTH TEXT_LINES NAME_WIDTH KEYS_WIDTH SUBTASK_LINES FAULT_LINES LINE_UNITS BODY_WIDTH OUTER_TITLE_WIDTH REASON_LENGTH
  RETRY_MS ORPHAN_CHECK_MS SCENE_INTERVAL_MS COMMIT_MS SLICE_MS PASTE_READ_MS SETTLING_MS GIT_WAIT_MS CLOCK_DIFFERENCE_SECONDS
  UNDRAWN_BYTES UNSENT_BYTES ECHO_BYTES HELD_BYTES HELD_PASTE_BYTES FINAL_READ_BYTES LATE_TAIL_BYTES
  REMEMBERED WITHHELD_KEYS ANCESTORS POINTER_BYTES HELLO_BYTES SS3_PARAMETER_BYTES OSC_NUMBER_DIGITS
  SCREEN_SIZE SOCKET_PATH_BYTES VALUE VALUE_BYTES`
  .trim()
  .split(/\s+/)
  .map((name) => `MAX_${name}`);

const UNITS = { KB: 2 ** 10, MB: 2 ** 20, s: 1000 };

const documented = [
  ...readFileSync(join(ROOT, 'docs/limits.md'), 'utf8').matchAll(/^\| `([\w-]+)` \| ([\d,]+) ?(\w*) \|/gm),
].map(([, name, number, unit]) => [name, Number(number.replaceAll(',', '')) * (unit ? UNITS[unit] : 1)]);

const constants = readdirSync(join(ROOT, 'src'), { recursive: true })
  .filter((path) => /\.tsx?$/.test(path))
  .flatMap((path) => [...readFileSync(join(ROOT, 'src', path), 'utf8').matchAll(/const (MAX_\w+) = (.*)/g)]);

test('every limit is listed with its value, and nothing else is', () => {
  const limits = constants
    .filter(([, name]) => !INTERNAL.includes(name))
    .map(([, name, arithmetic]) => [name, runInNewContext(arithmetic)]);
  const options = Object.entries(OPTIONS)
    .filter(([name]) => name.endsWith('-limit'))
    .map(([name, option]) => [name, option.default]);
  expect(documented.sort()).toEqual([...limits, ...options].sort());
});

test('every bound that is left out still exists', () => {
  expect(constants.map(([, name]) => name)).toEqual(expect.arrayContaining(INTERNAL));
});
