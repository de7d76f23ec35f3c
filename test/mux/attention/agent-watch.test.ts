import { describe, expect, it } from 'vitest';
import { SHELL, watchedPane } from './fake-pane.ts';

describe('a speaker that has gone', () => {
  it('is still credited with the result that it wrote last', () => {
    const { processes, report, print, settle, states, pane } = watchedPane();
    processes.start(200, 'codex');
    report('working');
    processes.end(200);
    print('almost there');
    report('done');
    print('$ ');
    settle();
    expect([states, pane.agent.status.current.isLeftOver]).toEqual([['working', 'done'], true]);
  });

  it('ends before the next agent is heard, and takes nothing of that one with it', () => {
    const { processes, report, settle, states, endings } = watchedPane();
    processes.start(200, 'codex');
    report('working', 'codex');
    processes.end(200);
    processes.start(300, 'codex');
    report('idle', 'codex');
    settle();
    expect([states, endings]).toEqual([['working', 'error', 'idle'], ['crashed']]);
  });

  it('is noticed although nothing more is printed', () => {
    const { processes, report, settle } = watchedPane();
    processes.start(200, 'sh wrapper');
    processes.start(201, 'codex', { parent: 200, group: 200 });
    report('idle', 'codex');
    expect(settle()).toBe('idle');
    processes.end(201);
    expect(settle()).toBeUndefined();
  });

  it.each([
    [[], 'error', 'crashed'],
    [['C-c'], 'idle', 'quit'],
  ])('in a turn after the keys %j leaves %s, and has %s', (keys, state, how) => {
    const { processes, report, print, press, settle, endings } = watchedPane();
    processes.start(200, 'codex');
    report('working', 'codex');
    press(...keys);
    processes.end(200);
    print('$ ');
    expect([settle(), endings]).toEqual([state, [how]]);
  });

  it('gives back the mouse before the prompt is parsed, and the screen only at a prompt', () => {
    const { processes, report, print, settle, terminal } = watchedPane();
    processes.start(200, 'wren');
    print('\x1b[?1049h\x1b[?1003h');
    report('working');
    processes.end(200);
    processes.start(300, 'cat');
    print('Killed');
    expect(terminal.inputModes.mouseTracking).toBe('off');
    settle();
    expect(terminal.onAlternateScreen).toBe(true);
    processes.end(300);
    print('$ ');
    settle();
    expect(terminal.onAlternateScreen).toBe(false);
  });

  it("in the background leaves the foreground program's modes alone", () => {
    const { processes, report, print, settle, terminal } = watchedPane();
    processes.start(200, 'codex', { isBackground: true });
    report('working', 'codex');
    processes.start(300, 'vim');
    print('\x1b[?1049h\x1b[?1002h');
    processes.end(200);
    print('more');
    expect([settle(), terminal.onAlternateScreen, terminal.inputModes.mouseTracking !== 'off']).toEqual([
      'error',
      true,
      true,
    ]);
  });
});

describe('a report that is read while the shell has the terminal', () => {
  it('was that of a job which the shell has just collected, if a prompt follows', () => {
    const { processes, report, print, press, settle } = watchedPane();
    press('Enter');
    processes.start(200, 'quick');
    processes.end(200);
    report('working');
    print('$ ');
    expect(settle()).toBeUndefined();
  });

  it("is the shell's own if it has collected none", () => {
    const { report, print, press, settle } = watchedPane();
    press('Enter');
    report('working');
    print('$ ');
    expect(settle()).toBe('working');
  });
});

it('a suspended agent is idle, and outlives the prompt mark that follows', () => {
  const { processes, report, print, settle, endings } = watchedPane();
  processes.start(200, 'codex');
  report('working', 'codex');
  processes.suspend(200);
  print('\x1b]133;D;148\x07\x1b]133;A\x07$ ');
  expect([settle(), endings]).toEqual(['idle', []]);
});

describe('keys would be read by', () => {
  it('an agent in the foreground, also inside script', () => {
    const { processes, report, watch } = watchedPane();
    processes.start(200, 'script');
    processes.start(201, 'bash', { parent: 200, terminal: 'inner' });
    processes.start(202, 'codex', { parent: 201, terminal: 'inner' });
    report('idle', 'codex');
    expect(watch.readerFault()).toBeUndefined();
    processes.end(202);
    expect(watch.readerFault()).toEqual({ kind: 'gone' });
  });

  it('the shell, if the agent is in the background', () => {
    const { processes, report, watch } = watchedPane();
    processes.start(200, 'codex', { isBackground: true });
    report('idle', 'codex');
    expect(watch.readerFault()).toEqual({ kind: 'background' });
  });

  it.each([
    ['docker exec -it box bash', {}, 'wren', 'docker'],
    ['my-tunnel', { hasSocket: true }, 'codex', 'my-tunnel'],
    ['my-agent', { hasSocket: true }, 'wren', undefined],
  ])('who knows what behind %s', (line, more, app, relay) => {
    const { processes, report, watch } = watchedPane();
    processes.start(200, line, more);
    report('idle', app);
    expect(watch.readerFault()).toEqual(relay && { kind: 'unseen', relay });
  });

  it.each([
    [1, undefined],
    [2, { kind: 'unseen', relay: 'ssh' }],
  ])('an agent behind ssh only if it came from the first of %i lines after a prompt mark', (lines, fault) => {
    const { processes, report, print, press, watch } = watchedPane();
    processes.start(200, 'ssh box');
    print('\x1b]133;A\x07far$ ');
    press(...Array(lines).fill('Enter'));
    report('idle', 'codex');
    expect(watch.readerFault()).toEqual(fault);
  });

  it('an agent whose tool runs ssh, since that one does not read the terminal', () => {
    const { processes, report, watch } = watchedPane();
    processes.start(200, 'wren');
    processes.start(201, 'ssh box', { parent: 200, group: 200, input: 'pipe:[7]' });
    report('idle', 'wren');
    expect(watch.readerFault()).toBeUndefined();
  });
});

describe('a hook is from a nested agent', () => {
  it.each([
    ["not under npm's launcher", 'claude', { group: 200 }, false],
    ['in a job of its own', 'claude', { isBackground: true }, true],
    ['with other input', 'claude', { group: 200, input: '/dev/null' }, true],
    ['without a screen', 'claude -p hi', { group: 200 }, true],
    ['of another kind', 'codex', { group: 200 }, true],
  ])('%s', (_, line, more, isNested) => {
    const { processes, watch } = watchedPane();
    processes.start(200, 'node /usr/bin/claude');
    processes.start(201, line, { parent: 200, ...more });
    processes.start(202, 'qtm hook', { parent: 201, isBackground: true });
    expect(watch.isFromNestedAgent(202)).toBe(isNested);
  });

  it('that has left the pane, but not from one that is older than the pane', () => {
    const { processes, watch } = watchedPane();
    for (const pid of [SHELL - 1, SHELL + 1]) processes.start(pid, 'claude', { parent: 1, isBackground: true });
    expect([watch.isFromNestedAgent(SHELL - 1), watch.isFromNestedAgent(SHELL + 1)]).toEqual([false, true]);
  });
});

it.each([
  [5000, false],
  [1000, true],
])('a prompt whose turn is due within %i ms, and begins after 4 s, has left a draft: %s', (withinMs, isDraft) => {
  const { processes, report, settle, watch, pane } = watchedPane();
  processes.start(200, 'codex');
  report('idle');
  watch.input.keepDraftUntilTurn(withinMs);
  settle();
  report('working');
  expect(pane.agent.hasDraft).toBe(isDraft);
});

describe('a prompt that Claude Code puts back', () => {
  function interrupted() {
    const made = watchedPane();
    made.processes.start(200, 'claude');
    made.report('working');
    made.settle();
    made.press('Escape');
    made.report('idle');
    return made;
  }

  it.each([
    ['❯ the prompt', true],
    ['❯ ', false],
  ])('as %j is a draft: %s', (line, isDraft) => {
    const { print, settle, pane } = interrupted();
    print(line);
    settle();
    expect(pane.agent.hasDraft === true).toBe(isDraft);
  });

  it('is cleared, with one Ctrl+C, if a command interrupted the turn', () => {
    const { print, settle, pane, watch, keys } = interrupted();
    watch.input.discardInterruptedPrompt();
    print('❯ the prompt');
    settle();
    print('\r\x1b[K❯ ');
    settle();
    expect([keys.length, pane.agent.hasDraft]).toEqual([2, false]);
  });
});
