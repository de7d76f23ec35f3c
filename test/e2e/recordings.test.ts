import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { castEvents, RECORDINGS } from '../support/cast.ts';
import { Qtm } from '../support/qtm.ts';

const TURN = 'working done';
const APPROVED = 'working permission working done';
const ANSWERED = 'working question working done';
const CODEX_TURNS = `idle ${TURN} idle ${APPROVED} idle working error idle none`;

/** What happened in each recording, read from the keys typed and the reports sent. A wait is named by its kind. */
const STATES = {
  'claude-abandoned': 'idle working permission idle',
  'claude-approvals': `idle ${APPROVED} ${APPROVED}`,
  'claude-basic': `idle ${TURN} ${APPROVED} working error none`,
  'claude-interrupt': 'idle working idle working permission idle working',
  'claude-question': `idle ${ANSWERED} ${ANSWERED}`,
  'claude-subagent': `idle ${TURN}`,
  'claude-unfocused-in-tmux': `idle ${APPROVED}`,
  'codex-basic': `permission none ${CODEX_TURNS}`,
  'codex-basic-inline': CODEX_TURNS,
  'codex-hangup': 'permission none idle working',
  'codex-question': `permission none idle ${ANSWERED} idle ${TURN}`,
  'codex-resume': `permission none idle ${TURN}`,
  'gemini-basic': 'idle working idle working waiting working idle working idle none',
  'opencode2-basic': 'idle working idle working permission working idle working idle',
  'pi-basic': `idle ${TURN} ${APPROVED} working error none`,
};

const outputOf = (file: string) =>
  castEvents(file)
    .map(({ text }) => text)
    .join('');

describe('recordings of real agents', () => {
  it.each(readdirSync(RECORDINGS))('%s replays to the right states', async (file) => {
    const qtm = new Qtm();
    const path = qtm.write('output', `${outputOf(file)}\x1b]7;file:///the/end\x07`);
    await qtm.ok('new', '-d', '-x', '100', '-y', '30', `stty raw -echo; cat ${path}; exec sleep 600`);
    await expect.poll(() => qtm.format('#{pane_path}')).toBe('/the/end');
    const events = (await qtm.ok('events', 'tail', '-n', '100', '--json')).split('\n').map((line) => JSON.parse(line));
    expect(events.map(({ to, kind }) => kind ?? to ?? 'none').join(' ')).toBe(STATES[file.split('.')[0]]);
  });

  it.each([
    ['claude-basic', 'Do you want to proceed?'],
    ['codex-basic-inline', 'Would you like to run'],
  ])('%s waits at its dialog, and C-b a lands there', async (name, dialog) => {
    const qtm = new Qtm('set -g notify-waiting off');
    const output = outputOf(`${name}.100x30.cast`);
    const path = qtm.write(
      'output',
      output.slice(0, output.indexOf('\x1b]7501;state=working', output.indexOf('state=blocked'))),
    );
    const terminal = await qtm.attach([], { cols: 100, rows: 31 });
    await qtm.ok('neww', '-d', `stty raw -echo; cat ${path}; exec sleep 600`);
    await terminal.waitForStatus('◆ 1 waiting · C-b a');
    terminal.press('a');
    await terminal.waitFor(dialog);
  });
});
