import { execFileSync } from 'node:child_process';
import { format } from 'node:util';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { beforeAll, describe, expect, it } from 'vitest';
import { yargsOnDemand } from '../../../scripts/yargs-on-demand.mjs';
import { VERBS } from '../../../src/cli/verbs/table.ts';
import { prepareCommand } from '../../../src/mux/commands/lookup.ts';
import { COMMANDS } from '../../../src/mux/commands/table.ts';
import { ROOT } from '../../support/qtm.ts';

const ALL = [...COMMANDS, ...VERBS];

/** Each command line, with what qtm 0.1.0 made of it: its flags and operands, or its error. */
const LINES: [string[], object | string][] = [
  [['agent', 'list'], {}],
  [['agent', 'list', '--json'], { json: true }],
  [['agent', 'read', '-t%0'], { t: ['%0'] }],
  [['agent', 'read', '-tapi'], { t: ['api'] }],
  [['agent', 'read', '-t=api'], { t: ['=api'] }],
  [['agent', 'read', '-t', '='], { t: ['='] }],
  [['agent', 'read', '-t', '1.0', '--lines', '010'], { lines: ['010'], t: ['1.0'] }],
  [['agent', 'read', '--lines=1e3'], { lines: ['1e3'] }],
  [['agent', 'read', '--t', 'api'], { t: ['api'] }],
  [['agent', 'read', '-t', 'a.b'], { t: ['a.b'] }],
  [['agent', 'read', '-t-'], { t: ['-'] }],
  [['agent', 'wait', '-t', 'a', '-t', 'b', '-ta', '--any'], { any: true, t: ['a', 'b', 'a'] }],
  [['agent', 'wait', '-t', '1', '-t', '1'], { t: ['1', '1'] }],
  [['agent', 'run', '-e', 'A=1', '-eB=2', '-e', 'A=1', 'env'], { e: ['A=1', 'B=2', 'A=1'], operands: ['env'] }],
  [['agent', 'send', '--no-enter', 'hi'], { 'no-enter': true, operands: ['hi'] }],
  [['agent', 'start', 'claude', '--no-wait'], { 'no-wait': true, operands: ['claude'] }],
  [['agent', 'send', 'hi', '--keys', 'there', '-t', 'api'], { keys: true, t: ['api'], operands: ['hi', 'there'] }],
  [['agent', 'send', '--keys', 'true'], { keys: true, operands: ['true'] }],
  [['agent', 'send', '--keys', 'false'], { keys: true, operands: ['false'] }],
  [['agent', 'send', '007', '0x10', '1e3', '1.50'], { operands: ['007', '0x10', '1e3', '1.50'] }],
  [['agent', 'send', '-'], { operands: ['-'] }],
  [['agent', 'send', ''], { operands: [''] }],
  [['agent', 'send', 'help'], { operands: ['help'] }],
  [['agent', 'send', '--', '-n', '--json', '--', '-5'], { operands: ['-n', '--json', '--', '-5'] }],
  [['agent', 'send', 'a', '--', 'b'], { operands: ['a', 'b'] }],
  [['agent', 'send', '--'], {}],
  [
    ['agent', 'start', 'claude', '--name', 'api', '--', '--model', 'opus'],
    { name: ['api'], operands: ['claude', '--model', 'opus'] },
  ],
  [['report', 'done', '--message', ''], { message: [''], operands: ['done'] }],
  [['report', 'done', '--message='], { message: [''], operands: ['done'] }],
  [['report', 'done', '--message=a=b'], { message: ['a=b'], operands: ['done'] }],
  [['report', 'done', '--message="quoted"'], { message: ['"quoted"'], operands: ['done'] }],
  [['report', 'done', '--message', "'quoted'"], { message: ["'quoted'"], operands: ['done'] }],
  [['report', 'done', '--message', '-tapi'], { message: ['-tapi'], operands: ['done'] }],
  [['report', 'done', '--message', '--title'], { message: ['--title'], operands: ['done'] }],
  [['report', 'done', '--message', '--'], { message: ['--'], operands: ['done'] }],
  [['report', 'done', '--message=--'], { message: ['--'], operands: ['done'] }],
  [['report', '--progress', '-5', 'done'], { progress: ['-5'], operands: ['done'] }],
  [['report', 'done', '--message', '--help'], { message: ['--help'], operands: ['done'] }],
  [['report', 'done', '--message=a\nb'], { message: ['a\nb'], operands: ['done'] }],
  [['report', 'done', '--message', '$0'], { message: ['$0'], operands: ['done'] }],
  [['events', 'tail', '-fn5'], { f: true, n: ['5'] }],
  [['events', 'tail', '-fn', '5'], { f: true, n: ['5'] }],
  [['events', 'tail', '-f', '-f'], { f: true }],
  [['board', '-pc', 'client'], { c: ['client'], p: true }],
  [
    ['integrations', 'install', '--only', 'skill', '--only', 'status', 'claude'],
    { only: ['skill', 'status'], operands: ['claude'] },
  ],
  [['agent', 'send', '--enter'], 'command agent send: unknown flag --enter; put -- before words that are not flags'],
  [
    ['agent', 'prompt', '--no-wait'],
    'command agent prompt: unknown flag --no-wait; put -- before words that are not flags',
  ],
  [
    ['agent', 'send', '--noEnter'],
    'command agent send: unknown flag --noEnter; put -- before words that are not flags',
  ],
  [
    ['agent', 'send', '--no-no-enter'],
    'command agent send: unknown flag --no-no-enter; put -- before words that are not flags',
  ],
  [['agent', 'list', '--no-json'], 'command agent list: unknown flag --no-json'],
  [['agent', 'list', '--js'], 'command agent list: unknown flag --js'],
  [['agent', 'list', '-json'], 'command agent list: unknown flag -j'],
  [['agent', 'list', '--json5'], 'command agent list: unknown flag --json5'],
  [['agent', 'list', '--json=true'], 'command agent list: --json takes no argument'],
  [['agent', 'list', '--json='], 'command agent list: --json takes no argument'],
  [['agent', 'read', '--lines.x', '1'], 'command agent read: unknown flag --lines.x'],
  [['agent', 'read', '-t'], 'command agent read: -t expects an argument'],
  [['agent', 'read', '--lines'], 'command agent read: --lines expects an argument'],
  [['agent', 'send', '-5'], 'command agent send: unknown flag -5; put -- before words that are not flags'],
  [['agent', 'send', '---'], 'command agent send: unknown flag ---; put -- before words that are not flags'],
  [['agent', 'send', '--_=x'], 'command agent send: unknown flag --_; put -- before words that are not flags'],
  [
    ['agent', 'send', '--__proto__', 'x'],
    'command agent send: unknown flag --__proto__; put -- before words that are not flags',
  ],
  [['agent', 'list', '--constructor'], 'command agent list: unknown flag --constructor'],
  [['agent', 'list', '--$0'], 'command agent list: unknown flag --$0'],
  [['agent', 'list', '--version'], 'command agent list: unknown flag --version'],
  [['agent', 'list', '--json', '--help'], 'command agent list: unknown flag --help'],
  [['agent', 'list', '--get-yargs-completions'], 'command agent list: unknown flag --get-yargs-completions'],
  [['agent', 'list', '-?'], 'command agent list: unknown flag -?'],
  [['agent', 'list', 'extra'], 'command agent list: too many arguments (need at most 0)'],
  [['report'], 'command report: too few arguments (need at least 1): waiting, error, done, working, idle, clear'],
  [['report', 'done', 'extra'], 'command report: too many arguments (need at most 1)'],
  [['worktree', 'remove', '--json'], 'command worktree remove: too few arguments (need at least 1)'],
];

function outcome(prepare: typeof prepareCommand, words: string[]): object | string {
  try {
    const { args } = prepare(ALL, { words, line: 1 });
    const flags = args.uses.map(({ flag, value }) => [flag, value === undefined || [...args.values(flag)]]);
    return { ...Object.fromEntries(flags), ...(args.positional.length > 0 && { operands: [...args.positional] }) };
  } catch (error) {
    return error.message;
  }
}

describe("qtm's own commands", () => {
  let prepareAsBuilt: typeof prepareCommand;

  // The parser is bundled as for the server, and run where there is no `process`, and no module but `util.format`.
  beforeAll(async () => {
    const { outputFiles } = await build({
      absWorkingDir: ROOT,
      entryPoints: ['src/mux/commands/lookup.ts'],
      bundle: true,
      platform: 'node',
      write: false,
      plugins: [yargsOnDemand({ printsHelp: false })],
    });
    const require = (name: string) => {
      if (name !== 'node:util') throw new Error(`the parser loads ${name}`);
      return { format };
    };
    const module = { exports: { prepareCommand: undefined } };
    runInNewContext(outputFiles[0].text, { module, require, console: undefined });
    prepareAsBuilt = module.exports.prepareCommand;
  });

  it.each(LINES)('read %j as %j', (words, wanted) => {
    expect(outcome(prepareAsBuilt, words)).toEqual(wanted);
    expect(outcome(prepareCommand, words)).toEqual(wanted);
  });

  it('keep nothing from one command line for the next', () => {
    const read = (line: string) => outcome(prepareAsBuilt, line.split(' '));
    expect(read('agent send -t a --keys x')).toEqual({ t: ['a'], keys: true, operands: ['x'] });
    expect(read('agent send --no-enter -t')).toBe('command agent send: -t expects an argument');
    expect(read('agent send -t b')).toEqual({ t: ['b'] });
  });
});

describe('the examples in the help', () => {
  const examples = ALL.flatMap(({ name, examples = [] }) => examples.map((example) => [example, name]));

  it.each(examples)('qtm %s is a use of its command, and fits on a line', (example, name) => {
    const words = execFileSync('sh', ['-c', `printf '%s\\n' ${example}`], { encoding: 'utf8' })
      .trimEnd()
      .split('\n');
    expect(prepareCommand(ALL, { words, line: 1 }).command.name).toBe(name);
    expect(`  qtm ${example}`.length).toBeLessThan(78);
  });
});
