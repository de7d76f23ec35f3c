import { describe, expect, it } from 'vitest';
import { agentRunning } from '../../src/agents/descriptors/detection.ts';
import { NoticeReader } from '../../src/agents/notices.ts';
import { applySignal, createPaneStatus } from '../../src/agents/pane-status.ts';

const JOB = -100;

/** A string is the body of an OSC 7501 report. `speaker` and `isWatched` may be given with any other signal. */
function statusAfter(...signals) {
  const status = createPaneStatus();
  for (const [now, each] of signals.entries()) {
    const signal = typeof each === 'string' ? { type: 'program-status', body: each } : each;
    applySignal(status, signal, { now, speaker: signal.speaker ?? JOB, isWatched: signal.isWatched ?? false });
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
    expect(statusAfter('state=working', body)).toEqual(statusAfter('state=working'));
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
    const said = signals.map((_, count) => statusAfter(...signals.slice(0, count + 1), signals[0]).current);
    expect(said.map(({ source, state, app }) => `${source} ${state} ${app}`)).toEqual([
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

  it('ignore the bar of a program that speaks OSC 7501, until that program ends or the terminal is reset', () => {
    expect(statusAfter('state=idle', 'state=clear', progress('3')).current).toBeUndefined();
    expect(statusAfter('state=idle', { type: 'reset' }, progress('3')).current.source).toBe('osc9;4');
    expect(statusAfter('state=done', jobEnded, { ...progress('3'), speaker: -200 }).current.source).toBe('osc9;4');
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
      statusAfter('state=error:id=old', jobEnded, { type: 'program-status', body: 'state=working', speaker: -200 })
        .current.state,
    ).toBe('working');
  });

  it("keeps a script's report across prompts, until its caller ends", () => {
    const report = { type: 'report', report: { id: '', reading: { state: 'working' } }, speaker: 7 };
    expect(statusAfter(report, commandEnded(1), prompt, jobEnded).current.state).toBe('working');
    expect(statusAfter(report, { ...jobEnded, speaker: 7 }).current).toBeUndefined();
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
    [[{ type: 'program-status', body: 'state=done', isWatched: true }, 'state=done'], true],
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
