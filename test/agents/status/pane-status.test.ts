import { describe, expect, it } from 'vitest';
import { agentRunning } from '../../../src/agents/descriptors/detection.ts';
import { hasCrashed } from '../../../src/agents/status/departure.ts';
import { NoticeReader } from '../../../src/agents/status/notices.ts';
import { applySignal, createPaneStatus, hasWorkUnderWay } from '../../../src/agents/status/pane-status.ts';
import { parseStatusReport } from '../../../src/agents/status/program-status.ts';
import { watchForRepeat } from '../../../src/agents/status/repeats.ts';

const job = (pid) => ({ kind: 'job', pid });
const JOB = job(100);
const said = (body) => ({ type: 'program-status', report: parseStatusReport(body) });

/** A string is the body of an OSC 7501 report. `speaker` and `isWatched` may be given with any other signal. */
function statusAfter(...signals) {
  const status = createPaneStatus();
  for (const [now, each] of signals.entries()) {
    const signal = typeof each === 'string' ? said(each) : each;
    const { speaker = JOB, isWatched = false, wasAsked } = signal;
    applySignal(status, signal, { now, speaker, isWatched, wasAsked });
  }
  return status;
}

const progress = (body) => ({ type: 'progress', body });
const prompt = { type: 'shell', isPrompt: true };
const commandEnded = (status) => ({ type: 'shell', isPrompt: false, status });
const jobEnded = { type: 'speaker-ended' };
const encoded = (text) => Buffer.from(text).toString('base64');

describe('an OSC 7501 report', () => {
  it.each([
    ['state=blocked:kind=question:msg=V2hpY2g/', { state: 'waiting', kind: 'question', message: 'Which?' }],
    ['state=done:msg=T0s', { state: 'done', message: 'OK' }],
    ['state=done:msg=T0s=', { state: 'done', message: 'OK' }],
    [' state = working :junk:later=1:progress=250', { state: 'working', progress: undefined }],
    ['state=working:progress=007', { progress: 7 }],
    ['state=done:progress=50', { progress: undefined }],
    ['state=idle:state=error:kind=auth', { state: 'error', kind: undefined }],
    ['state=working:app=x/y', { state: 'working', app: undefined }],
    [`state=idle:msg=${encoded('m'.repeat(2048))}:title=${encoded('t'.repeat(192))}`, { title: 't'.repeat(192) }],
  ])('is read: %.60s', (body, expected) => {
    expect(statusAfter(body).current).toMatchObject(expected);
  });

  it.each([
    'state=clear:id=',
    'state=clear:id=x//y',
    'state=clear:id=x y',
    'state=clear:id=:id=ok',
    'state=Done',
    'state=paused',
    'app=make',
    'state=done:msg=eAp5',
    'state=done:msg=T',
    'state=done:msg=T0s==',
    'state=done:title=/w==',
    `state=done:msg=${encoded('m'.repeat(2049))}`,
    `state=done:title=${encoded('t'.repeat(193))}`,
    `state=done:app=${'a'.repeat(33)}`,
    `state=done:${'k'.repeat(17)}=1`,
    'state=done:id=1/2/3/4/5/6/7/8/9',
    `state=done:x=${'x'.repeat(4096)}`,
  ])('is dropped whole: %.60s', (body) => {
    expect(parseStatusReport(body)).toBeUndefined();
  });

  it('replaces its record, and keeps the time at which the state began', () => {
    expect(statusAfter('state=working:msg=T0s:progress=5', 'state=working').current).toMatchObject({
      message: undefined,
      progress: undefined,
      since: 0,
      at: 1,
    });
  });

  it('shows the most urgent record, with the app of its nearest ancestor', () => {
    const status = statusAfter(
      'state=working:app=root',
      'state=idle:id=a:app=near',
      'state=blocked:id=a/b/c',
      'state=error:id=z',
    );
    expect(status.current).toMatchObject({ state: 'waiting', app: 'near' });
  });

  it('clears a record with its descendants, or everything', () => {
    const reports = ['state=idle', 'state=idle:id=a', 'state=idle:id=a/b', 'state=idle:id=ab'];
    expect([...statusAfter(...reports, 'state=clear:id=a').records.keys()]).toEqual(['', 'ab']);
    expect(statusAfter(...reports, 'state=clear').current).toBeUndefined();
  });

  it('evicts the record updated longest ago, past 256', () => {
    const { records } = statusAfter(
      ...Array.from({ length: 256 }, (_, id) => `state=idle:id=${id}`),
      'state=idle:id=0',
      'state=idle:id=new',
    );
    expect([records.size, records.has('0'), records.has('1')]).toEqual([256, true, false]);
  });
});

describe('sources', () => {
  it('rank OSC 7501, hooks, OSC 9;4, the title, then the process', () => {
    const signals = [
      { type: 'process', app: 'gemini' },
      { type: 'title', title: '✋  Action Required (x)' },
      progress('2'),
      { type: 'hook', reading: { state: 'working' } },
      'state=idle',
    ];
    const readings = signals.map((_, count) => statusAfter(...signals.slice(0, count + 1), signals[0]).current);
    expect(readings.map(({ source, state, app }) => `${source} ${state} ${app}`)).toEqual([
      'process unknown gemini',
      'title waiting gemini',
      'osc9;4 error gemini',
      'hook working gemini',
      'osc7501 idle gemini',
    ]);
  });

  it('take a removed bar for a result only after work', () => {
    expect(statusAfter(progress('0')).current).toBeUndefined();
    expect(statusAfter(progress('3;'), progress('0;0')).current.state).toBe('done');
  });

  it('keep a failure when its bar is removed, until the next bar', () => {
    expect(statusAfter(progress('3'), progress('2'), progress('0'), jobEnded).current.state).toBe('error');
    expect(statusAfter(progress('2'), progress('0'), progress('1;5')).current.state).toBe('working');
  });

  it('ignore the bar of a program that speaks OSC 7501, until that program ends or the terminal is reset', () => {
    expect(statusAfter('state=idle', 'state=clear', progress('3')).current).toBeUndefined();
    expect(statusAfter('state=idle', { type: 'reset' }, progress('3')).current.source).toBe('osc9;4');
    expect(statusAfter('state=done', jobEnded, { ...progress('3'), speaker: job(200) }).current.source).toBe('osc9;4');
  });

  it('never take state from an ordinary title or from OSC 21337', () => {
    const status = statusAfter(
      { type: 'title', title: 'Action Required' },
      { type: 'tab-status', body: 'status=Waiting;detail=a\\;b' },
    );
    expect([status.current, status.decoration]).toEqual([undefined, 'a;b']);
  });
});

describe('state never goes stale', () => {
  it.each([prompt, jobEnded, { type: 'pane-ended' }])('at %j, work ends and results stay', (end) => {
    for (const state of ['working', 'blocked', 'idle'])
      expect(statusAfter(`state=${state}`, end).current).toBeUndefined();
    for (const state of ['done', 'error']) expect(statusAfter(`state=${state}`, end).current.state).toBe(state);
    expect(statusAfter(progress('4'), end).current).toBeUndefined();
  });

  it.each([
    [0, { state: 'done' }],
    [1, { state: 'error', message: 'exited with status 1' }],
    [137, { state: 'error', app: 'x' }],
    [130, { state: 'idle', message: 'interrupted' }],
  ])('status %i gives %j, whichever is noticed first', (status, expected) => {
    for (const ends of [
      [commandEnded(status), prompt],
      [jobEnded, commandEnded(status)],
      [{ type: 'pane-ended', status }],
    ]) {
      expect(statusAfter('state=working:app=x', ...ends).current).toMatchObject(expected);
    }
  });

  it('does not blame an agent for a later command', () => {
    expect(statusAfter('state=done', commandEnded(0), prompt, commandEnded(1)).current.state).toBe('done');
    expect(statusAfter(commandEnded(1)).current).toBeUndefined();
  });

  it("lets a new program's word replace what the last one left", () => {
    expect(
      statusAfter('state=error:id=old', jobEnded, { ...said('state=working'), speaker: job(200) }).current.state,
    ).toBe('working');
  });

  it("keeps a script's report across prompts, until its caller ends", () => {
    const report = {
      type: 'report',
      report: { id: '', reading: { state: 'working' } },
      speaker: { kind: 'process', pid: 7 },
    };
    expect(statusAfter(report, commandEnded(1), prompt, jobEnded).current.state).toBe('working');
    expect(statusAfter(report, { ...jobEnded, speaker: { kind: 'process', pid: 7 } }).current).toBeUndefined();
  });
});

describe('a subtask', () => {
  const reports = (text) => text.split(' ').map((each) => `state=${each}`);

  it.each([
    ['working done:id=t', 'working'],
    ['working error:id=t', 'working'],
    ['working:id=a done:id=b', 'working'],
    ['idle working:id=a error:id=b', 'working'],
    ['working error:id=t done', 'done'],
    ['done error:id=t', 'done'],
    ['working error:id=t idle', 'idle'],
    ['working blocked:id=t', 'waiting'],
    ['done blocked:id=t', 'waiting'],
    ['done:id=a error:id=b', 'error'],
    ['idle done:id=t', 'done'],
  ])('after %s leaves the pane %s', (text, state) => {
    expect(statusAfter(...reports(text)).current.state).toBe(state);
  });

  it('that has finished hides no work that another source reports', () => {
    const subtask = { type: 'report', report: { id: 't', reading: { state: 'done' } } };
    expect(statusAfter({ type: 'hook', reading: { state: 'working' } }, subtask).current.state).toBe('working');
  });

  it('that has finished is no result of an agent that went without one', () => {
    expect(statusAfter(...reports('working done:id=t'), jobEnded).current).toBeUndefined();
  });

  it('that works is work under way, whatever the pane shows', () => {
    expect(hasWorkUnderWay(statusAfter(...reports('done working:id=t')))).toBe(true);
    expect(hasWorkUnderWay(statusAfter(...reports('done done:id=t')))).toBe(false);
  });
});

describe('a known agent that goes', () => {
  const [working, clear] = ['state=working:app=claude-code', 'state=clear'];
  const process = { type: 'process', app: 'claude' };
  const asked = { ...jobEnded, wasAsked: true };

  it.each([
    ['in a turn, with no status', [working, jobEnded], 'error', true],
    ['in a turn, at a prompt mark', [working, prompt], 'error', true],
    ["in a turn, with a wrapper's status of 0", [working, commandEnded(0)], 'error', true],
    ['in a turn, known only by its process', [process, 'state=working', jobEnded], 'error', true],
    ['at a dialog', ['state=blocked:app=codex', jobEnded], 'error', true],
    ['in a turn, after a goodbye that no key asked for', [process, working, clear, jobEnded], 'error', true],
    ['in a turn, after Ctrl+C', [working, asked], 'idle', false],
    ['in a turn, with status 130', [working, jobEnded, commandEnded(130)], 'idle', false],
    ['in a turn, after a goodbye that a key asked for', [process, working, clear, asked], undefined, false],
    ['in a turn, after a goodbye and with status 0', [process, working, clear, commandEnded(0)], undefined, false],
    ['when idle, without a word', ['state=idle:app=codex', jobEnded], undefined, true],
    ['when idle, after a goodbye', [process, 'state=idle', clear, jobEnded], undefined, false],
    ['without ever reporting', [process, jobEnded], undefined, false],
  ])('%s leaves the right state, and has crashed or not', (_, signals, state, crashed) => {
    const { current, departure } = statusAfter(...signals);
    expect([current?.state, hasCrashed(departure, departure.exitStatus)]).toEqual([state, crashed]);
  });
});

describe('being seen', () => {
  it.each([
    [['state=done'], false],
    [['state=error'], false],
    [['state=working', 'state=idle'], false],
    [['state=idle'], true],
    [['state=blocked', 'state=idle'], true],
    [['state=working', 'state=done:id=a'], true],
    [['state=working', 'state=done:id=a', 'state=done'], false],
    [['state=done', 'state=working'], true],
    [[{ ...said('state=done'), isWatched: true }, 'state=done'], true],
  ])('after %j is %s', (signals, seen) => {
    expect(statusAfter(...signals).seen).toBe(seen);
  });
});

describe('an agent is recognised', () => {
  it.each([
    ['claude --resume x', 'claude'],
    ['/opt/x/bin/codex', 'codex'],
    ['node --no-warnings /usr/bin/gemini', 'gemini'],
    ['node /x/node_modules/@github/copilot/index.js', 'copilot'],
    ['vim claude', undefined],
    ['node build.js codex', undefined],
    ['sh -c claude', undefined],
  ])('in %s as %s', (line, id) => {
    expect(agentRunning(line.split(' '))?.id).toBe(id);
  });
});

describe("a program's notice", () => {
  it('is put together from chunks of OSC 99, even when one ends inside a character', () => {
    const reader = new NoticeReader();
    const bytes = Buffer.from('é!');
    const chunks = [
      'i=1:d=0;Ti',
      'i=2:d=0;other',
      'i=1:d=0;tle',
      ...[bytes.subarray(0, 1), bytes.subarray(1)].map((part) => `i=1:d=0:p=body:e=1;${part.toString('base64')}`),
    ];
    expect(chunks.map((chunk) => reader.read(99, chunk))).toEqual(Array(5).fill(undefined));
    expect(reader.read(99, 'i=1:d=1:a=focus;')).toEqual({
      type: 'show',
      notice: { id: '1', title: 'Title', body: 'é!' },
    });
    expect(reader.read(99, 'i=1:p=close;')).toEqual({ type: 'close', id: '1' });
  });

  it('keeps semicolons in the body of OSC 777', () => {
    expect(new NoticeReader().read(777, 'notify;T;a;b')).toMatchObject({ notice: { title: 'T', body: 'a;b' } });
  });
});

describe('a signal only repeats that the agent works', () => {
  const title = (text) => ({ type: 'title', title: text });

  function isRepeat(earlier, last, speaker = JOB) {
    const status = statusAfter(...earlier);
    const signal = typeof last === 'string' ? said(last) : last;
    const wasRepeat = watchForRepeat(status, signal);
    applySignal(status, signal, { now: 100, speaker, isWatched: false });
    return wasRepeat();
  }

  it.each([
    [['state=working'], 'state=working'],
    [[progress('3')], progress('3')],
    [[title('✦  Reading')], title('✦  Editing')],
  ])('when nothing but its time differs: %j', (earlier, last) => {
    expect(isRepeat(earlier, last)).toBe(true);
  });

  it.each([
    [[], 'state=working'],
    [['state=working'], 'state=done'],
    [['state=working'], 'state=clear'],
    [['state=working'], `state=working:msg=${encoded('Testing')}`],
    [['state=working:progress=1'], 'state=working:progress=2'],
    [['state=working'], 'state=working:id=subtask'],
    [['state=working', 'state=working:id=subtask'], 'state=done:id=subtask'],
    [['state=done'], 'state=done'],
    [[progress('3')], 'state=working'],
  ])('and not after %j, by %j', (earlier, last) => {
    expect(isRepeat(earlier, last)).toBe(false);
  });

  it('and not from another process', () => {
    expect(isRepeat(['state=working'], 'state=working', job(200))).toBe(false);
  });
});
