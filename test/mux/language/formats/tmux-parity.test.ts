import { describe, expect, test, vi } from 'vitest';
import { expandText } from '../../../../src/mux/language/formats/expand.ts';
import { fakeScope } from './fake-scope.ts';

vi.stubEnv('TZ', 'UTC');

/** Templates, with what tmux 3.6a prints for them on a server in the state that `fakeScope` describes. */
const TMUX_OUTPUT: Record<string, [template: string, output: string][]> = {
  'aliases and escapes': [
    ['#S:#I.#P #W#F #T #D', 'main:0.0 one* title %0'],
    ['a##b#,c#}d', 'a#b,c}d'],
    ['####', '##'],
    ['###S', '#main'],
    ['#Z #1 #:', '#Z #1 #:'],
    ['end#', 'end#'],
    ['a#{session_name', 'a'],
    ['a#(echo', 'a'],
    ['#{nothing}|#{@nothing}|#{}|', '|||'],
    ['#{@text}', 'hello world'],
    ['#{@format}', '#S:#{window_name}'],
    ['#{@hashes}', 'a##b#c'],
    ['#{#{@text}}', 'hello world'],
    ['#{x #S}', ''],
  ],
  styles: [
    ['#[fg=red]a#[default]', '#[fg=red]a#[default]'],
    ['##[fg=red]', '##[fg=red]'],
    ['###[fg=red]#S', '###[fg=red]main'],
    ['#[fg=#FFFFFF,bg=#D0D0D0]#F', '#[fg=#FFFFFF,bg=#D0D0D0]*'],
    ['#[fg=#{@text}]#S', '#[fg=hello world]main'],
    ['#[fg=red #S', '#[fg=red main'],
    ['##[#S]#S', '##[#S]main'],
  ],
  conditionals: [
    ['#{?@one,a,b}#{?@zero,a,b}#{?@empty,a,b}#{?nothing,a,b}#{?@text,a,b}', 'abbba'],
    ['#{?1,a,b}', 'b'],
    ['#{?#{@one},a,b}#{?#S,a,b}', 'aa'],
    ['#{?@one,a}|#{?@zero,a}|', 'a||'],
    ['#{?@one}|', '@one|'],
    ['#{?@zero,a,@empty,b,@one,c,d}', 'c'],
    ['#{?@zero,a,@empty,b,d}', 'd'],
    ['#{?@zero,a,@empty,b}|', '|'],
    ['#{?@one,a#,b#},c}', 'a,b}'],
    ['#{?@one,#{?@zero,a,#S},c}', 'main'],
    ['#{?@one,#[fg=red#,bold]x,y}', '#[fg=red,bold]x'],
    ['#{?#{==:#S,main},yes,no}', 'yes'],
    ['#{=2:?@one,abc,d}', 'ab'],
    ['#{?@one,a:b,c}', 'a:b'],
  ],
  'comparisons and logic': [
    ['#{==:a,a}#{==:a,b}#{!=:a,b}#{==:,}', '1011'],
    ['#{<:10,9}#{>:b,a}#{<=:a,a}#{>=:a,b}', '1110'],
    ['#{==:a,a,b}', '0'],
    ['x#{==:a}y', 'x'],
    ['#{||:0,0}#{||:0,1}#{||:0,,x}#{||:1}#{||:}', '01110'],
    ['#{&&:1,1}#{&&:1,0}#{&&:1,1,0}#{&&:1}#{&&:@zero,1}', '10011'],
    ['#{!:0}#{!:1}#{!:}#{!:#{@zero}}#{!!:text}#{!!:0}', '101110'],
  ],
  matching: [
    ['#{m:*wor*,#{@text}}#{m:wor,#{@text}}#{m:h?llo*,#{@text}}#{m:*,}', '1011'],
    ['#{m:[a-c]x,bx}#{m:[!a-c]x,bx}#{m:[[:digit:]]*,1a}#{m:[]a],]}#{m:[,[}', '10111'],
    ['#{m:a\\*,a*}#{m:a\\*,ab}#{m:a.c,abc}#{m:*a*a,aa}#{m:a*a,a}#{m:*/b,a/c/b}', '100101'],
    ['#{m/i:HELLO*,#{@text}}#{m:HELLO*,#{@text}}', '10'],
    ['#{m/r:^h.*d$,#{@text}}#{m/ri:^H,hi}#{m/r:^H,hi}#{m/r:(,(}', '1100'],
    [
      '#{m/r:^(n?vim|fzf)$,nvim}#{m/r:[[:space:]],a b}#{m/r:a\\-b,a-b}#{m/r:[\\],\\}#{m/r:\\<b,a b}#{m/r:^a{2#}$,aa}',
      '111111',
    ],
  ],
  arithmetic: [
    ['#{e|+:1,2} #{e|-:1,2} #{e|*:3,4} #{e|/:7,2} #{e|m:7,3} #{e|/:-7,2}', '3 -1 12 3 1 -3'],
    ['#{e|*|f|4:5.5,3} #{e|/|f:1,3} #{e|+||2:1.9,1.9}', '16.5000 0.33 2.00'],
    ['#{e|/|f|0:5,2} #{e|/|f|0:7,2} #{e|/|f:1,8} #{e|/|f:3,8}', '2 4 0.12 0.38'],
    ['#{e|<:9,10}#{e|>=:1,2}#{e|==:1,01}#{e|!=:1,2} #{e|<|f:1.1,1.2}', '1011 1.00'],
    ['#{e|+:#{@three},#{e|*:2,2}}', '7'],
    ['#{e|+:a,1}|#{e|+:,1}|#{e|+:1}|#{e|^:1,2}|#{e|+|f|x:1,2}|', '|1||||'],
    ['#{e|+:0x10,1e2} #{e|/:-1,2}', '116 0'],
  ],
  'trimming, padding and measuring': [
    [
      '#{=5:@text}|#{=-5:@text}|#{=0:@text}|#{=50:@text}|#{=x:@text}',
      'hello|world|hello world|hello world|hello world',
    ],
    ['#{=/5/...:@text}|#{=/-5/...:@text}|#{=/11/...:@text}|#{=|2|…:@text}', 'hello...|...world|hello world|he…'],
    ['#{=/#{@three}/#S:@text}|#{=#{@three}:@text}', 'helmain|=3:@text'],
    ['#{=3:@wide}|#{=4:@wide}|#{=-3:@wide}|#{=-4:@wide}', '日|日本|ab|語ab'],
    ['#{=1:@styled}|#{=2:@styled}|#{=3:@styled}', '#[fg=red]a|#[fg=red]ab|#[fg=red]ab#[default]c'],
    ['#{=-1:@styled}|#{=-3:@styled}', '#[fg=red]#[default]d|#[fg=red]b#[default]cd'],
    ['#{=/4/>:@styled}', '#[fg=red]ab#[default]cd'],
    ['#{=2:@hashes}|#{=-3:@hashes}', 'a##|b#c'],
    [
      '#{p13:@text}|#{p-13:@text}|#{p2:@text}|#{p10:@wide}|#{p3:nothing}|',
      'hello world  |  hello world|hello world|日本語ab  |   |',
    ],
    ['#{p25:@styled}|', '#[fg=red]ab#[default]cd  |'],
    ['#{p8;=3:@text}|#{=3;p-8:@text}|', 'hel     |     hel|'],
    ['#{n:@text} #{n:@wide} #{w:@wide} #{w:@styled} #{n:@styled} #{n:nothing} #{w:@hashes}', '11 11 8 4 23 0 5'],
    ['#{n:#S#{@text}} #{=2:#{@text}}', '15 he'],
    ['#{R:ab,3}|#{R:a,0}|#{R:a,x}|#{R:#S,#{@three}}', 'ababab|||mainmainmain'],
  ],
  'paths, quoting and literals': [
    [
      '#{b:@path} #{d:@path} #{b:@root} #{d:@root} #{b:@file} #{d:@file} #{b:@empty} #{d:@empty}',
      'bin /usr/local / / notes.txt . . .',
    ],
    ['#{b;d:@path}|#{b:nothing}|#{b:#{@path}}', '.||/usr/local/bin/'],
    ['#{q:@shell}', 'a\\ b\\;\\$\\(c\\)\\\'d\\"\\#\\%\\=\\*~{e}'],
    ['#{q/h:@hashes} #{q/e:@styled}', 'a####b##c ##[fg=red]ab##[default]cd'],
    ['#{l:#{?@one,a,b}} #{l:#S} #{l:a#,b##c#}}', '#{?@one,a,b} #S a,b#c}'],
    ['#{l:#{a#,b}}', '#{a#,b}'],
    ['#{a:98}#{a:#{e|+:60,5}}|#{a:10}|#{a:200}|#{a:x}', 'bA|||'],
    [
      '#{c:red} #{c:brightblue} #{c:colour100} #{c:color240} #{c:#AbCdEf} #{c:7} #{c:91}|#{c:default}|#{c:nope}',
      '800000 0000ff 878700 585858 abcdef c0c0c0 ff0000||',
    ],
  ],
  substitution: [
    ['#{s/o/0/:@text}', 'hell0 w0rld'],
    ['#{s/o/0:@text}|#{s/o//:@text}|#{s/o/:@text}', 'hell0 w0rld|hell wrld|hello world'],
    ['#{s/(l+)(o)/\\2\\1/:@text}', 'heoll world'],
    ['#{s/L/_/i:@text}', 'he__o wor_d'],
    ['#{s|/|-|:@path}', '-usr-local-bin-'],
    ['#{s/^h/H/;s/d$/D/:@text}', 'Hello worlD'],
    ['#{s/^./x/:@text}', 'xello world'],
    ['#{s/ .*//:@text}', 'hello'],
    ['#{s/o/[\\0\\5&]/:@text}', 'hell[o5&] w[o5&]rld'],
    ['#{s/(x?)h/\\1/:@text}', '1ello world'],
    ['#{s/x*/-/:@file}', 'n-o-t-e-s-.-t-t-'],
    ['#{s/$/!/:@file}', 'notes.txt!'],
    ['#{s/l*/-/:@text}', 'h-e-o- -w-o-r-d-'],
    ['#{s/(/x/:@text}', 'hello world'],
    ['#{s/#S/x/:session_name}', 'x'],
    ['#{s/o/#{@three}/;=5:@text}', 'hell3'],
    ['#{s/[aeiou]/./:#{@text}#S}', 'h.ll. w.rldm..n'],
    ['#{s/^$/x/:@empty}|', '|'],
  ],
  'expanding again': [
    ['#{E:@format} #{E:@nested}', 'main:one main:one!'],
    ['#{E;=3:@format}', 'mai'],
    ['#{E:@hashes} #{E:@styled}', 'a#b#c #[fg=red]ab#[default]cd'],
    ['#{E:#{l:#S}}', 'main'],
    ['#{E:@year}', '%Y main'],
  ],
  times: [
    ['#{t:@time}', 'Sun Oct 25 09:25:02 2015'],
    ['#{t/p:@time}', 'Oct15'],
    ['#{t/f/%Y-%m-%d %H#:%M:@time}', '2015-10-25 09:25'],
    ['#{t:@text}|#{t:@zero}|#{t:nothing}|', '|||'],
    [
      '#{t/f/%a %A %b %B %C %d %D %e %F %g %G %h %I %j %k %l:@time}',
      'Sun Sunday Oct October 20 25 10/25/15 25 2015-10-25 15 2015 Oct 09 298  9  9',
    ],
    [
      '#{t/f/%p %P %r %R %s %S %T %u %U %V %w %W %x %X %y %z %Z %%:@time}',
      'AM am 09:25:02 AM 09:25 1445765102 02 09:25:02 7 43 43 0 42 10/25/15 09:25:02 15 +0000 UTC %',
    ],
    ['#{t/f/%-I %_H %^a %05d %10B %Ey %Q:@time}', '9  9 SUN 00025    October 15 %Q'],
  ],
  'loops and names': [
    ['#{S:#S }', 'main aux '],
    ['#{W:#I:#W ,*#W }', '*one 1:two 2:abc '],
    ['#{W:#{window_index}=#W ,*#W }', '*one 1=two 2=abc '],
    ['#{P:#P,(#P)}', '(0)1'],
    ['#{W/n:#W }|#{W/r:#W }|#{W/nr:#W }|#{S/n:#S }|#{P/r:#P}', 'abc one two |abc two one |two one abc |aux main |10'],
    ['#{W:#W#{?loop_last_flag,.,#, }}', 'one, two, abc.'],
    ['#{=5;W:#W}', 'onetw'],
    ['#{N:two}#{N/w:nope}#{N/s:aux}#{N/s:two}#{N:#W}', '10101'],
  ],
};

describe.each(Object.entries(TMUX_OUTPUT))('%s', (_, cases) => {
  for (const [template, output] of cases) {
    test(template, () => expect(expandText(template, fakeScope())).toBe(output));
  }
});

describe('with a time, each level of nesting applies strftime again', () => {
  for (const [template, output] of [
    ['%Y %%Y 100%', '2026 %Y 100%'],
    ['#{?@one,%%Y,} #{?@one,%%%%Y,}', '2026 %Y'],
    ['#{E:@year} #{T:@year} #{@year}', '2026 main 2026 main %Y #S'],
    ['#{t/f/%%Y:@time} #{t/f/%%%%Y:@time}', '2026 2015'],
    ['#{e|%%:7,3}', '1'],
  ]) {
    test(template, () => expect(expandText(template, fakeScope(), { time: new Date(2026, 5) })).toBe(output));
  }
});

describe('unlike tmux', () => {
  test.each([
    ['division by zero gives nothing', '#{e|/:1,0}#{e|/|f:1,0}#{e|m:1,0}', ''],
    ['q also quotes a nested format', '#{q:#{@text}}', 'hello\\ world'],
    ['an empty match at the start inserts and removes nothing else', '#{s/^/!/:@file}', '!notes.txt'],
  ])('%s', (_, template, output) => expect(expandText(template, fakeScope())).toBe(output));
});
