// biome-ignore-all lint/suspicious/noTemplateCurlyInString: `${NAME}` is the syntax under test
import { beforeAll, describe, expect, it } from 'vitest';
import { parseArgv } from '../../../src/mux/language/argv-parser.ts';
import { printCommands, quoteWord } from '../../../src/mux/language/printer.ts';
import { hasTmux, Tmux, tmuxTitle } from '../../support/tmux.ts';
import { parse } from './parse.ts';

const raw = String.raw;

/** `send-keys` takes any words, and `source-file -v` prints what it parsed. */
const SCRIPTS = [
  raw`send-keys a"b c"'d e' "" '\n ~' "\e\t\s\q\"\\" \101\342\224\202 \u00e9\U0001F600 a\000b`,
  `send-keys ~ ~/a "~/b" '~' a~ ""~ "a"~/ 'a'"~" a""~ \\~`,
  'A=1\n%hidden B="$A 2"\nC=3 send-keys $A ${B}x "$C" $UNSET D=4 "${}"',
  raw`send-keys a#b a{b %1 %% \# \% \{ \} \" \' # comment`,
  'send-keys a;send-keys b ;; send-keys c ;',
  'send-keys a \\\n  b\\\nc \\\\\nsend-keys d # comment \\\nsend-keys e',
  'send-keys "one\n   two\n  # comment\n  #{three}\n #[four]\n" \'a \\\n b\nc\'',
  `send-keys 'a\n  echo '\\''b'\\'' c' "d\n  e f" "g"`,
  '%if 0\nsend-keys a\n%elif 1\n%if ""\nsend-keys b\n%else\nsend-keys c\n%endif\n%else\nsend-keys d\n%endif',
  'send-keys a ; %if 0 send-keys b %elif 1 send-keys c ; send-keys d %else send-keys e %endif ; send-keys f',
];

const BAD_SCRIPTS = [
  raw`ls \400`,
  raw`ls "\u12"`,
  'ls ${a-b}',
  'ls }',
  '; ls',
  'ls %a',
  '%endif',
  'A=1 B=2',
  'ls ~no-such-user',
];

describe.skipIf(!hasTmux)(tmuxTitle('the language equals that of tmux'), () => {
  let tmux: Tmux;
  beforeAll(() => {
    tmux = new Tmux();
    tmux.run('new-session', '-d', 'cat');
    return () => tmux.dispose();
  });

  it.each(SCRIPTS)('in the commands of %j', (script) => {
    const { lines, errors } = parse(script, tmux.home);
    const printed = tmux.source(`${script}\n`, '-v').stdout.replace(/^.*script\.conf:\d+: /gm, '');
    expect(errors).toEqual([]);
    expect(lines.map((chain) => `${printCommands(chain)}\n`).join('')).toBe(printed);
  });

  it.each(BAD_SCRIPTS)('in the error for %j', (script) => {
    const { stdout, stderr } = tmux.source(`\n${script}\n`);
    const [{ line, message }] = parse(`\n${script}\n`).errors;
    // We say more than tmux about a syntax error, after a colon.
    expect(stdout + stderr).toContain(`script.conf:${line}: ${message.split(':')[0]}\n`);
  });

  it('in the quoting of every ASCII character, alone and among others', () => {
    const characters = Array.from({ length: 127 }, (_, index) => String.fromCharCode(index + 1));
    const words = characters.flatMap((character) => [character, `${character}1`, `a${character}`, `${character} "`]);
    const octal = (word: string) => [...Buffer.from(word)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`);
    const script = words.map((word) => `set -g @word ${octal(word).join('')} ; show -g @word\n`).join('');
    expect(words.map((word) => `@word ${quoteWord(word)}`)).toEqual(
      tmux.source(script).stdout.split('\n').slice(0, -1),
    );
  });

  it('in where arguments are cut into commands', () => {
    const argv = String.raw`display -p a; display -p b\; ; ; display -p c;d;; display -p \;`.split(' ');
    const messages = parseArgv(argv).map(({ words }) => `${words[2]}\n`);
    expect(messages.join('')).toBe(tmux.run(...argv).stdout);
  });
});
