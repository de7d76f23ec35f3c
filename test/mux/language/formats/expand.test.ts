import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { expandSegments, expandText, isTruthy } from '../../../../src/mux/language/formats/expand.ts';
import { MAX_FORMAT_DEPTH, MAX_FORMAT_LENGTH } from '../../../../src/mux/language/formats/expansion.ts';
import type { Segment } from '../../../../src/mux/language/formats/types.ts';
import { fakeScope } from './fake-scope.ts';

const text = (value: string): Segment => ({ kind: 'text', text: value });
const style = (value: string): Segment => ({ kind: 'style', style: value });
const time = new Date(2026, 5, 15, 12);

describe('segments', () => {
  test.each<[string, Segment[]]>([
    ['', []],
    ['a#[fg=red]#S!#[default]', [text('a'), style('fg=red'), text('main!'), style('default')]],
    ['#{@styled}', [style('fg=red'), text('ab'), style('default'), text('cd')]],
    ['#[fg=#{?@one,red,blue},bg=#FFFFFF]', [style('fg=red,bg=#FFFFFF')]],
    ['##[fg=red]', [text('#[fg=red]')]],
    ['###[fg=red]', [text('#'), style('fg=red')]],
    ['#{q/h:@styled}', [text('#[fg=red]ab#[default]cd')]],
    ['a#[fg=red', [text('a')]],
  ])('of %j', (template, segments) => expect(expandSegments(template, fakeScope())).toEqual(segments));
});

describe('a value from a program', () => {
  const title = '#[fg=red]#{@text}#(run)#S##%Y,}:;';

  test.each([
    '#T',
    '#{pane_title}',
    '#{E:pane_title}',
    '#{T:pane_title}',
    '#{E:#{E:#{T:@title}}}',
    '#{?pane_title,#{E:pane_title},}',
    '#{E:#{l:#{?@one,#T,}}}',
    '#{E:#{P:,#T}}',
    '#{E;=99:pane_title}',
    '#{E:#{s/(.)/\\1/:pane_title}}',
    '#{E:#{s/.+/#T/:@text}}',
    '#{E:#{b:pane_title}}',
    '#{E:#{R:#T,1}}',
    '#{E:#{q/h:pane_title}}',
  ])('is drawn as it is through %s', (template) => {
    const runJob = vi.fn(() => '');
    const scope = fakeScope({ pane_title: title, '@title': '#T' }, { runJob });
    expect(expandSegments(template, scope, { time })).toEqual([text(title)]);
    expect(runJob).not.toHaveBeenCalled();
  });

  test('is compared, matched and measured as it is', () => {
    const scope = fakeScope({ pane_title: '#[a],b' });
    const template =
      '#{==:#T,#{l:#[a]#,b}} #{m:*#,b,#T} #{w:pane_title} #{n:pane_title} #{=3:pane_title} #{q/h:pane_title}';
    expect(expandText(template, scope)).toBe('1 1 6 6 #[a ##[a],b');
  });

  test('can neither open a style with a # before it nor close one that it stands in', () => {
    expect(expandSegments('###T', fakeScope({ pane_title: '[bold]' }))).toEqual([text('#[bold]')]);
    expect(expandSegments('#[fg=#{pane_title}]', fakeScope({ pane_title: 'x]y' }))).toEqual([style('fg=x]y')]);
  });

  test('is trimmed by its visible characters when it holds control characters', () => {
    expect(expandSegments('#{=3:pane_title}', fakeScope({ pane_title: '\x07\n#[bold]' }))).toEqual([text('#[b')]);
  });

  test('stays literal under any stack of modifiers', () => {
    const modifiers = 'E T =9 =-9 =/4/#T p20 q q/h b d s/a// s/(.)(.)/\\2\\1/ s/./#T/ W P'.split(' ');
    const titles = fc.array(fc.constantFrom(...'#a[]{}()%,\ufdd0', '#[bold]', '#(run)', '#{@text}', '%Y'), {
      maxLength: 5,
    });
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...modifiers), { maxLength: 4 }), titles, (stack, parts) => {
        const runJob = vi.fn(() => '');
        const template = stack.reduce((inner, modifier) => `#{${modifier}:${inner}}`, '#{pane_title}');
        const segments = expandSegments(template, fakeScope({ pane_title: parts.join('') }, { runJob }), { time });
        expect(JSON.stringify(segments)).not.toMatch(/"style"|hello|2026/);
        expect(runJob).not.toHaveBeenCalled();
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  test('reaches a shell as one word through q', () => {
    const value = 'a b\tc\nd;$(e)`f`\'"\\*#&|<>';
    const command = expandText('printf "[%s]" #{q:pane_title}', fakeScope({ pane_title: value }));
    expect(execFileSync('/bin/sh', ['-c', command], { encoding: 'utf8', env: {} })).toBe(`[${value}]`);
  });
});

describe('#(command)', () => {
  test('is expanded first, and its output may hold styles and formats but no further commands', () => {
    const runJob = vi.fn(() => '#[bold]#S %Y#(again)');
    const segments = expandSegments('#(echo $(date +%%H) #{q:@text})', fakeScope({}, { runJob }), { time });
    expect(segments).toEqual([style('bold'), text('main %Y')]);
    expect(runJob.mock.calls).toEqual([['echo $(date +%H) hello\\ world']]);
  });

  test('takes its values from the shell scope', () => {
    const scope = fakeScope({}, { runJob: (command) => command, forShell: () => fakeScope({ pane_title: '$TITLE' }) });
    expect(expandText('#T #(#T) #{P:,#(#T)}', scope)).toBe('title $TITLE $TITLE');
  });

  test('expands to nothing where there are no jobs, and is not run in a branch that is not taken', () => {
    const runJob = vi.fn(() => 'out');
    expect(expandText('a#(x)b', fakeScope())).toBe('ab');
    expect(expandText('#{?@zero,#(x),no}', fakeScope({}, { runJob }))).toBe('no');
    expect(runJob).not.toHaveBeenCalled();
  });
});

test('C gives the number of the first matching line of the pane', () => {
  const scope = fakeScope({}, { paneLines: () => ['one', 'Two words  ', 'two'] });
  expect(expandText('#{C:two} #{C/i:two} #{C/r:words$} #{C:nope}', scope)).toBe('3 2 2 0');
});

test('loops mark the current item and sort by activity, newest first', () => {
  expect(expandText('#{S:#S ,[#S] }#{W/t:#W }', fakeScope())).toBe('[main] aux two one abc ');
});

test.each([
  [new Date(2026, 5, 15, 9, 5), '09:05'],
  [new Date(2026, 5, 2), 'Tue02'],
  [new Date(2026, 4, 25), 'Mon25'],
  [new Date(2025, 6, 4), '04Jul'],
  [new Date(2025, 5, 4), 'Jun25'],
])('t/p shows %s as %s', (past, shown) => {
  expect(expandText('#{t/p:past}', fakeScope({ past: `${past.getTime() / 1000}` }), { time })).toBe(shown);
});

test('ISO weeks cross the turn of the year', () => {
  expect(expandText('%G-%V-%u %j', fakeScope(), { time: new Date(2027, 0, 1) })).toBe('2026-53-5 001');
});

test('only an empty text and 0 are false', () => {
  expect(['', '0', '00', 'off', ' '].map(isTruthy)).toEqual([false, false, true, true, true]);
});

describe('limits', () => {
  test('an option that expands itself stops at the depth limit', () => {
    expect(expandText('#{E:@loop}', fakeScope({ '@loop': 'x#{E:@loop}' }))).toBe('x'.repeat(MAX_FORMAT_DEPTH - 1));
  });

  test.each(['#{E:@loop}#{E:@loop}', '#{W:#{W:#{E:@loop}}}'])('an option of %s ends', (loop) => {
    expect(expandText('a#{E:@loop}', fakeScope({ '@loop': loop }))).toBe('a');
  });

  test.each(['#{R:#{R:x,99999},99999}', '#{s/x/#{R:x,9999}/:#{R:x,9999}}'])('%s is cut', (template) => {
    expect(expandText(template, fakeScope())).toHaveLength(MAX_FORMAT_LENGTH);
  });

  test('a command that would be cut is not run', () => {
    const runJob = vi.fn(() => '');
    expandText('#(echo #{R:x,999999})', fakeScope({}, { runJob }));
    expect(runJob).not.toHaveBeenCalled();
  });

  test('a glob with many stars ends', () => {
    expect(expandText(`#{m:${'*a'.repeat(40)}b,${'a'.repeat(500)}}`, fakeScope())).toBe('0');
  });

  test('no template throws', () => {
    const modifiers = 'E: T: l: m: m/r: s/ e|+ e|/|f| t/f/ t: =/ p- R: W: N: a: c: b; q: ==: ||: ?'.split(' ');
    const tokens = fc.constantFrom(
      ...'#}},,:;/|[]()\\%*-09',
      '#{',
      '#(',
      '@text',
      '@time',
      ...modifiers.map((name) => `#{${name}`),
    );
    fc.assert(
      fc.property(fc.array(tokens, { maxLength: 12 }), (parts) => {
        expect(() => expandSegments(`${parts.join('')}}}`, fakeScope(), { time })).not.toThrow();
      }),
      { seed: 1, numRuns: 3000 },
    );
  });
});
