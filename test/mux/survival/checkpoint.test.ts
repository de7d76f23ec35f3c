import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { applySignal } from '../../../src/agents/status/pane-status.ts';
import { bindKey } from '../../../src/mux/model/keys/bindings.ts';
import { keyChangesOf } from '../../../src/mux/model/keys/changes.ts';
import { getOption } from '../../../src/mux/model/options/store.ts';
import { linkWindow } from '../../../src/mux/model/sessions.ts';
import { CheckpointFiles } from '../../../src/mux/survival/checkpoint-files.ts';
import { migrateAgentSession } from '../../../src/mux/survival/checkpoint-migration.ts';
import { loadScreen, ScreenCheckpoints } from '../../../src/mux/survival/screen-checkpoints.ts';
import { readStructure, writeStructure } from '../../../src/mux/survival/structure-checkpoint.ts';
import { monotonicMs } from '../../../src/os/clock.ts';
import { captureLines } from '../../../src/vt/capture.ts';
import { ROOT } from '../../support/qtm.ts';
import { openSession, partsIn, throwawayHome } from './parts.ts';

const FACTS = { startedAt: 1, startDirectory: '/', usesHooks: true, messages: [{ at: 2, text: 'hello' }] };

function rethrow(error) {
  throw error;
}

function fresh() {
  const parts = partsIn(throwawayHome());
  return { ...parts, files: new CheckpointFiles(parts.socketPath) };
}

function loaded({ files, panes }, pane) {
  const live = panes.create(pane);
  loadScreen(files, live, rethrow);
  return live;
}

const textOf = ({ terminal }) =>
  captureLines(terminal, { start: -terminal.historySize, end: terminal.rows - 1 })
    .join('\n')
    .trimEnd();

describe('the structure', () => {
  async function written() {
    const parts = fresh();
    const { state } = parts;
    const { pane } = openSession(parts, 'one');
    const other = openSession(parts, 'two');
    linkWindow(state, other.session, pane.window, 5);
    other.session.environment.set('GONE', null);
    other.pane.exit = { kind: 'signal', signal: 9 };
    const occasion = { now: 5, isWatched: false, speaker: { kind: 'job', pid: 7 } };
    applySignal(pane.agent.status, { type: 'hook', reading: { state: 'working', progress: 5 } }, occasion);
    applySignal(pane.agent.status, { type: 'handover', message: 'Look' }, occasion);
    const launch = { flags: ['--model', 'opus'], variables: { A: 'b' }, secrets: ['KEY'], doubts: [] };
    const session = { agent: 'claude', id: 'abc', directory: '/', binding: 'active', launch };
    const prompts = [{ id: 3, text: 'Go', at: 5, stage: 'submitted', after: 2, sender: 1, isUnchecked: true }];
    const queue = {
      prompts,
      recipient: { group: 7, pid: 8 },
      pausedBecause: 'why',
      knownErrorSince: 4,
      interruptedAt: 6,
    };
    pane.agent = { ...pane.agent, name: 'lead', hasDraft: true, isGranted: true, queue, session };
    pane.options.values.set('@mine', 'kept');
    state.markedPane = pane;
    const aliases = [];
    aliases[3] = 'zz=ls';
    state.options.values.set('command-alias', aliases);
    state.buffers.set('note', { name: 'note', data: Buffer.from('text'), createdAt: 3, isAutomatic: false });
    state.promptHistory.set('command', ['ls']);
    state.hiddenVariables.add('HIDDEN');
    state.keyTables.get('prefix').delete('c');
    bindKey(state.keyTables, 'mine', 'x', {
      commands: [{ words: ['if', [{ words: ['ls'], line: 1 }]], line: 1 }],
      repeats: true,
    });
    await writeStructure(parts.files, state, FACTS);
    return parts;
  }

  it('comes back as it was, with its references', async () => {
    const { files, state } = await written();
    const read = readStructure(files, rethrow);
    expect(read).toEqual({ state, facts: FACTS });
    const [one, two] = read.state.sessions.values();
    expect(two.links[1].window).toBe(one.current.window);
    expect(read.state.markedPane).toBe(one.current.window.active);
    expect(Object.keys(read.state.options.values.get('command-alias'))).toEqual(['3']);
    one.current.window.options.values.set('mode-keys', 'vi');
    expect(getOption(read.state.markedPane, 'mode-keys')).toBe('vi');
  });

  it.each([
    ['structure', '"binding":"active"', '"binding":"s3cret"', ' at panes.0.agent.session.binding'],
    ['structure', '"paneId":1', '"paneId":null', ' at windows.1.layout.paneId'],
    ['structure', '"active":1', '"active":9', ' at windows.1'],
    ['structure', '"window":0', '"window":9', ' at sessions.0'],
    ['structure', '{', 's3cret', ': it is not JSON'],
    ['settings', '"repeats":true', '"repeats":1', ' at keyTables.4.1.bound.0.1.repeats'],
  ])('is refused if %s has %s changed to %s, with the place named', async (name, from, to, said) => {
    const { files } = await written();
    const path = files.pathOf(name);
    const body = readFileSync(path, 'utf8').split('\n')[1].replace(from, to);
    writeFileSync(path, `qtm-checkpoint 2 ${crc32(body)}\n${body}`);
    expect(() => readStructure(files, rethrow)).toThrow(
      expect.objectContaining({ message: `${path} is damaged${said}` }),
    );
  });
});

describe('a screen', () => {
  function watched() {
    const parts = fresh();
    const screens = new ScreenCheckpoints(parts.files, parts.panes, {
      mayWrite: () => true,
      stateSaved() {},
      saving() {},
      failed: rethrow,
    });
    const commit = () => {
      screens.noteEdits();
      return screens.commitEdits();
    };
    return { ...parts, ...openSession(parts, 'one'), screens, commit };
  }
  const output = (live, text) => live.output.receive(Buffer.from(text), Buffer.byteLength(text));

  it.each([
    ['clearing the history', ({ terminal }) => terminal.clearHistory()],
    ['a lower history limit', ({ terminal }) => terminal.setHistoryLimit(3)],
    ['a title', ({ terminal }) => Reflect.set(terminal, 'title', '')],
    ['a reset', ({ terminal }) => terminal.reset()],
    ['resetting the modes', ({ terminal }) => terminal.resetInputModes()],
    ['drawing', (live) => live.replay('note')],
  ])('is written at the next commit after %s', async (_, edit) => {
    const parts = watched();
    const { live } = parts;
    output(live, `${'line\r\n'.repeat(100)}\x1b[?1000h`);
    await parts.screens.flush();
    const look = (each) => [textOf(each), each.terminal.title, each.terminal.inputModes.mouseTracking];
    const before = look(live);
    edit(live);
    await parts.commit();
    expect(look(live)).not.toEqual(before);
    expect(look(loaded(parts, parts.pane))).toEqual(look(live));
  });

  it.each([
    ['waits while its journal has the little that it printed', () => {}, false],
    ['does not wait after much output', ({ live }) => output(live, 'x'.repeat(70_000)), true],
    ['does not wait once its file may have been deleted', ({ files }) => files.forget(), true],
  ])('of a pane that has printed for long and pauses briefly %s', async (_, change, isWritten) => {
    const parts = watched();
    const { live, screens } = parts;
    await screens.flush();
    output(live, 'spinner');
    change(parts);
    await expect.poll(() => live.output.slicer.backlog.length).toBe(0);
    // The run ends ahead of the clock, so that a slow machine cannot make the pause a long one.
    for (let second = -20; second <= 20; second++)
      live.outputRun.noteOutput(monotonicMs() + (isWritten ? second - 20 : second) * 1000);
    screens.note(live);
    await screens.settled();
    await screens.settled();
    expect(textOf(loaded(parts, parts.pane)).includes('spinner')).toBe(isWritten);
  });

  it('is not written by a commit for being new, resized, read or drawn on by its program', async () => {
    const { live, files, commit } = watched();
    output(live, 'text');
    live.terminal.resize(40, 10);
    expect(textOf(live)).toBe('text');
    await commit();
    expect(existsSync(files.pathOf('pane-0.screen'))).toBe(false);
  });
});

describe.each(['1/checkpoint-with-agents', '2/checkpoint'])('the sample %s', (sample) => {
  function opened() {
    const parts = fresh();
    mkdirSync(dirname(parts.files.folder), { mode: 0o700 });
    cpSync(join(ROOT, 'test/fixtures/formats', sample), parts.files.folder, { recursive: true });
    return { ...parts, ...readStructure(parts.files, rethrow) };
  }

  it('has its panes and screens', () => {
    const parts = opened();
    const { sessions, panes, markedPane } = parts.state;
    const [api] = sessions.values();
    expect(api.links.map(({ window }) => [window.name, window.panes.map(({ id }) => id)])).toEqual([
      ['edit', [0, 1]],
      ['lead', [2]],
      ['tester', [3]],
    ]);
    expect(markedPane.id).toBe(1);
    const [first, second] = [0, 1].map((id) => loaded(parts, panes.get(id)));
    expect(textOf(first)).toBe(`${Array.from({ length: 300 }, (_, at) => `${at + 1}\n`).join('')}漢字 the end`);
    expect([textOf(second), second.terminal.title, second.terminal.onAlternateScreen]).toEqual([
      'full screen',
      'title 1',
      true,
    ]);
  });

  it('has its agents', () => {
    const [, asking, lead, tester] = [...opened().state.panes.values()].map(({ agent }) => agent);
    const speaker = { kind: expect.stringMatching(/^(job|process)$/), pid: expect.toSatisfy((pid) => pid > 0) };
    const question = { state: 'waiting', kind: 'question', message: 'Sure?', speaker };
    expect(asking.status.current).toMatchObject(question);
    expect(asking.status.records.get('')).toMatchObject(question);
    expect(lead).toMatchObject({
      name: 'lead',
      isGranted: true,
      status: { current: { state: 'done' }, seen: false, turn: { number: 1 } },
      session: { agent: 'claude', id: 'made-up-session-2', binding: 'active', launch: { flags: ['--model', 'opus'] } },
    });
    expect(tester).toMatchObject({ name: 'tester', openedBy: 2, isTakenOver: true, hasDraft: true });
  });

  it('has its settings', () => {
    const { state, facts } = opened();
    expect(state.sessionDefaults.values.get('@mine')).toBe('kept');
    expect(getOption(state, 'command-alias')[9]).toBe('zz=ls');
    expect(getOption(state.panes.get(1), 'remain-on-exit')).toBe('on');
    expect(state.sessions.get(0).environment.get('A')).toBe('b');
    expect(String(state.buffers.get('note').data)).toBe('some text');
    expect(facts.usesHooks).toBe(true);
  });

  it("has the user's own keys, and today's defaults for the rest", () => {
    const changes = keyChangesOf(opened().state.keyTables).map(([table, { isCleared, removed, bound }]) => [
      table,
      { isCleared, removed, bound: bound.map(([key, { commands }]) => `${key} ${commands[0].words[0]}`).sort() },
    ]);
    const untouched = { isCleared: false, removed: [], bound: [] };
    expect(Object.fromEntries(changes)).toMatchObject({
      prefix: {
        isCleared: false,
        removed: expect.arrayContaining(['a', ']']),
        bound: ['a last-window', 'g jump-waiting', 'j display-message'],
      },
      root: { isCleared: true, bound: [] },
      'copy-mode': untouched,
      'copy-mode-vi': untouched,
      mine: { bound: ['x display-message'] },
    });
  });
});

it.each([
  ['active', undefined, ['its command line could not be read']],
  ['active', true, []],
  ['failed', undefined, []],
])(
  'a session that is %s in a checkpoint of version 1 keeps its flags (withheld: %s)',
  (binding, withholdsFlags, doubts) => {
    const named = { agent: 'claude', id: 'abc', directory: '/', binding };
    const agentSession = { ...named, flags: [['--model', 'opus'], ['--dangerously-skip-permissions']], withholdsFlags };
    const flags = ['--model', 'opus', '--dangerously-skip-permissions'];
    expect(migrateAgentSession(agentSession)).toEqual({
      ...named,
      launch: { flags, doubts },
      withholdsGrants: withholdsFlags,
    });
  },
);
