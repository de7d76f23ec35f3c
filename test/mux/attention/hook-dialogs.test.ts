import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { AGENTS } from '../../../src/agents/descriptors/registry.ts';
import { dialogIn } from '../../../src/agents/descriptors/screen-dialogs.ts';
import { applySignal, createPaneStatus } from '../../../src/agents/status/pane-status.ts';
import { HookState } from '../../../src/mux/attention/hooks/hook-state.ts';
import { readLastEntries } from '../../../src/mux/attention/hooks/transcript.ts';
import { monotonicMs } from '../../../src/os/clock.ts';
import { Terminal } from '../../../src/vt/terminal.ts';
import { codexDialog, copilotDialog, copilotPathDialog, drawn, geminiDialog } from '../../support/dialogs.ts';

const agentOf = (id) => AGENTS.find((agent) => agent.id === id);

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'qtm-hooks-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

describe.each([
  ['copilot', 'bash', copilotDialog],
  ['codex', 'Bash', codexDialog],
  ['gemini', 'exec', geminiDialog],
])("%s's dialog", (id, tool, dialogFor) => {
  const shows = (screen, summary) => agentOf(id).hooks.keys.shows(dialogIn(screen), { tool, summary });

  it('shows its own command, however that is wrapped', () => {
    expect(shows(dialogFor('touch a'), 'touch a')).toBe(true);
    expect(shows(dialogFor('touch lo', 'ng', 'touch b'), 'touch long\ntouch\tb')).toBe(true);
    expect(shows(dialogFor('touch a', '[… 50 lines] view all'), 'touch a\ntouch b')).toBe(true);
  });

  it('shows no command that is only a part of it, that goes on, or that is higher on the screen', () => {
    expect(shows(dialogFor('touch a && rm b'), 'touch a')).toBe(false);
    expect(shows(dialogFor('rm b', 'touch a'), 'touch a')).toBe(false);
    expect(shows(dialogFor('touch a'), 'touch a && rm b')).toBe(false);
    expect(shows(dialogFor('rm b', '[… 50 lines] view all'), 'touch a\nrm b')).toBe(false);
    expect(shows([...dialogFor('touch a'), ...dialogFor('rm b')], 'touch a')).toBe(false);
  });

  it('is not any other list of choices', () => {
    expect(shows(copilotPathDialog('touch a'), 'touch a')).toBe(false);
  });
});

it("Copilot's dialog takes no Enter while another choice is selected", () => {
  const moved = copilotDialog('ls').map((row) => row.replace('❯ 1', '  1').replace('  2.', '❯ 2.'));
  expect(agentOf('copilot').hooks.keys.shows(dialogIn(moved), { tool: 'bash', summary: 'ls' })).toBe(false);
});

it("Copilot's dialog that is taller than the screen shows the end of its command", () => {
  const dialog = dialogIn(['  Current  Sessions', '', ...copilotDialog('touch b', 'touch c').slice(2)]);
  const shows = (summary) => agentOf('copilot').hooks.keys.shows(dialog, { tool: 'bash', summary });
  expect([shows('touch a\ntouch b\ntouch c'), shows('touch b\ntouch c\ntouch d')]).toEqual([true, false]);
});

it('a numbered list in a reply is no dialog', () => {
  expect(dialogIn(['Two steps:', '  1. Yes', '  2. No'])).toBeUndefined();
});

it('Devin is answered with a decision at the top level', () => {
  const reply = (answer) => agentOf('devin').hooks.reply('PermissionRequest', {}, answer);
  expect(reply({ kind: 'allow' })).toEqual({ decision: 'approve' });
  expect(reply({ kind: 'deny', reason: 'not now' })).toEqual({ decision: 'block', reason: 'not now' });
});

it('a transcript that is a named pipe, a folder or missing is not read', async () => {
  const folder = temporaryFolder();
  execFileSync('mkfifo', [join(folder, 'pipe')]);
  for (const name of ['pipe', '.', 'missing']) expect(await readLastEntries(join(folder, name))).toBeUndefined();
});

describe('the state from hooks', () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());

  function paneOf(id) {
    const agent = agentOf(id);
    const home = temporaryFolder();
    const status = createPaneStatus();
    const signal = (each) => applySignal(status, each, { now: Date.now(), isWatched: false });
    const live = {
      pane: { agent: { status } },
      terminal: new Terminal({ cols: 100, rows: 30, historyLimit: 0, version: '0', listener: () => {} }),
      inputCount: 0,
      lastOutputAt: 0,
    };
    const transcripts = new Map();
    const watch = { hearHook: (reading) => signal({ type: 'hook', reading }) };
    const hooks = new HookState(live, watch, agent, (path) => transcripts.get(path));
    const stateAfter = (ms) => {
      vi.advanceTimersByTime(ms);
      return status.current?.state;
    };
    return {
      live,
      home,
      status,
      stateAfter,
      hear(event, payload = {}) {
        const meaning = agent.hooks.read(event, { sessionId: 's', ...payload }, agent.tools ?? {}, { HOME: home });
        hooks.hear(meaning, transcripts.get(meaning.transcript?.path));
        return stateAfter(0);
      },
      report(state) {
        signal({ type: 'program-status', report: { id: '', reading: { state } } });
        return stateAfter(0);
      },
      log(file, ...entries) {
        transcripts.set(join(home, file), [...(transcripts.get(join(home, file)) ?? []), ...entries]);
      },
    };
  }

  const EVENTS = '.copilot/session-state/s/events.jsonl';
  const TURN = { type: 'assistant.turn_start' };
  const GAVE_UP = { type: 'session.error', data: { message: '500 broken' } };
  const ERROR = { recoverable: true, error: { message: 'broken' } };
  const asks = (command) => ({ notification_type: 'permission_prompt', message: `Run command: ${command}` });
  const ran = (command) => ({ toolName: 'bash', toolArgs: { command } });

  it("is no error while Copilot retries, whatever an earlier turn's end was", () => {
    const { hear, log, stateAfter } = paneOf('copilot');
    log(EVENTS, TURN, GAVE_UP, TURN);
    expect([hear('errorOccurred', ERROR), stateAfter(60_000), hear('agentStop')]).toEqual([
      'working',
      'working',
      'done',
    ]);
  });

  it('is an error once Copilot gives up, or cannot recover', () => {
    const { hear, log, stateAfter, status } = paneOf('copilot');
    log(EVENTS, TURN);
    hear('errorOccurred', ERROR);
    log(EVENTS, GAVE_UP);
    expect([stateAfter(1000), status.current.message]).toEqual(['error', '500 broken']);
    hear('userPromptSubmitted');
    expect([hear('errorOccurred', { ...ERROR, recoverable: false }), hear('agentStop')]).toEqual(['error', 'error']);
  });

  it("is unknown if Copilot's transcript cannot say whether it gave up", () => {
    const { hear, stateAfter } = paneOf('copilot');
    expect([hear('errorOccurred', ERROR), stateAfter(11_000), hear('agentStop')]).toEqual([
      'working',
      'unknown',
      'done',
    ]);
  });

  it("stays waiting when another call than the dialog's ends", () => {
    const { hear } = paneOf('copilot');
    hear('notification', asks('touch a'));
    expect([hear('postToolUse', ran('sleep 1')), hear('postToolUse', ran('touch a'))]).toEqual(['waiting', 'working']);
  });

  it('is waiting again when Copilot draws the dialog that was queued, and not while it erases the last', () => {
    const { hear, live, stateAfter } = paneOf('copilot');
    const draw = (command) => live.terminal.write(Buffer.from(drawn(copilotDialog(command))));
    draw('touch a');
    for (const command of ['touch a', 'touch b']) hear('notification', asks(command));
    live.inputCount++;
    expect([hear('postToolUse', ran('sleep 1')), stateAfter(3000)]).toEqual(['working', 'working']);
    draw('touch b');
    expect([stateAfter(1000), hear('postToolUse', ran('touch a'))]).toEqual(['waiting', 'waiting']);
  });

  it("is an error if Gemini's transcript ends in one, and unknown with neither a reply nor a transcript", () => {
    const { hear, log, home } = paneOf('gemini');
    const turn = (response) => {
      hear('BeforeAgent');
      return hear('AfterAgent', { transcript_path: join(home, 'chat'), prompt_response: response });
    };
    expect([turn('[no response text]'), turn('Hello')]).toEqual(['unknown', 'done']);
    log('chat', { type: 'user' }, { type: 'error', content: '[API Error]' }, { type: 'info' });
    expect(turn('Half a rep')).toBe('error');
    log('chat', { type: 'user' }, { type: 'gemini' });
    expect(turn('[no response text]')).toBe('done');
  });

  it("waits for OpenCode 1's last dialog, and is idle only if a refusal ends the turn", () => {
    const { hear } = paneOf('opencode1');
    const session = (type) => hear('session.status', { status: { type } });
    const refuse = (requestID) => hear('permission.replied', { requestID, reply: 'reject' });
    for (const id of ['a', 'b']) hear('permission.asked', { id });
    expect([refuse('a'), refuse('b'), session('idle'), session('idle')]).toEqual([
      'waiting',
      'working',
      'idle',
      'idle',
    ]);
    hear('permission.asked', { id: 'c' });
    expect([refuse('c'), session('busy'), session('idle')]).toEqual(['working', 'working', 'done']);
  });

  it("keeps OpenCode 2's failure through its idle, until the next turn", () => {
    const { hear, report } = paneOf('opencode');
    report('working');
    expect(hear('session.execution.failed', { error: { message: 'no' } })).toBe('working');
    expect(['working', 'idle', 'idle', 'working', 'idle'].map(report)).toEqual([
      'working',
      'error',
      'error',
      'working',
      'idle',
    ]);
  });

  it('is unknown while Cursor draws nothing in the middle of a turn', () => {
    const { hear, live, stateAfter } = paneOf('cursor');
    expect([hear('beforeSubmitPrompt'), stateAfter(5000), stateAfter(6000)]).toEqual(['working', 'working', 'unknown']);
    live.lastOutputAt = monotonicMs();
    expect([stateAfter(1000), hear('stop'), stateAfter(60_000)]).toEqual(['working', 'done', 'done']);
  });
});
