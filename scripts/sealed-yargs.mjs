/**
 * yargs, on a platform that has no process, environment, locale or disk. The build puts this in place of `yargs`, whose
 * own platform reads all four, and wakes Node's ES module loader. yargs does not export these parts, hence the paths.
 */
import { format } from 'node:util';
import cliui from 'cliui';
import stringWidth from 'string-width';
import { YargsFactory } from '../node_modules/yargs/build/lib/yargs-factory.js';
import { YargsParser } from '../node_modules/yargs-parser/build/lib/yargs-parser.js';

const parser = new YargsParser({ format, env: () => ({}) });

function assert(isTrue) {
  if (!isTrue) throw new Error('an assertion of yargs failed');
}

/** English, with whatever `updateStrings` has replaced. */
function messages() {
  const replaced = new Map();
  const translate = (text, ...values) => format(replaced.get(text) ?? text, ...values);
  return {
    __: translate,
    __n: (one, many, count, ...values) => translate(count === 1 ? one : many, ...values),
    setLocale() {},
    updateLocale(strings) {
      for (const [text, replacement] of Object.entries(strings)) replaced.set(text, replacement);
    },
  };
}

export default function sealedYargs(words) {
  return YargsFactory({
    assert: { strictEqual: (a, b) => assert(a === b), notStrictEqual: (a, b) => assert(a !== b) },
    cliui,
    stringWidth,
    Parser: { detailed: (args, options) => parser.parse([...args], options) },
    y18n: messages(),
    getEnv: () => undefined,
    process: { argv: () => [], cwd: () => '', stdColumns: null },
    path: { basename: (path) => path, extname: () => '' },
  })(words);
}
