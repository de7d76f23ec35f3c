import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { describe, expect, it } from 'vitest';
import { Qtm, ROOT } from '../support/qtm.ts';

describe('help', () => {
  it('lists a family, and gives a command its flags and examples, in English and with no server', async () => {
    const qtm = new Qtm();
    qtm.env.LC_ALL = 'de_DE.UTF-8';
    expect(await qtm.ok('agent', '--help')).toMatch(/^usage: qtm agent .*Commands:.*agent close +Close a pane\./s);
    expect(await qtm.ok('help', 'events')).toMatch(/events tail +Print the latest/);
    expect(await qtm.ok('agent', 'read', '--help')).toMatch(
      /^usage: qtm agent read .*--lines count +This many of the last.*Examples:\n {2}qtm agent read -t api --lines 100\n/s,
    );
    expect(existsSync(qtm.socket)).toBe(false);
  });

  it.each([
    ['agents', /^unknown command: agents\nDid you mean qtm agent\?\n$/],
    ['agents list', /^unknown command: agents\nDid you mean qtm agent list\?\n$/],
    ['agent lsit', /^unknown command: agent lsit; it takes one of: .*\nDid you mean qtm agent list\?\n$/],
    ['events tial', /^unknown command: events tial; .*\nDid you mean qtm events tail\?\n$/],
    ['doctr', /^unknown command: doctr\nDid you mean qtm doctor\?\n$/],
    ['new-sesion', /^unknown command: new-sesion\nDid you mean qtm new-session\?\n$/],
    ['foo', /^unknown command: foo\n$/],
    [
      'worktree',
      /^worktree takes one of: approve, (?:[a-z-]+, )+show-setup\nqtm worktree --help says what each does\.\n$/,
    ],
    ['agent list -x', /^command agent list: unknown flag -x\nusage: qtm agent list \[--host name\] \[--json\]\n$/],
    ['doctor now', /^command doctor: too many arguments \(need at most 0\)\nusage: qtm doctor \[--json\]\n$/],
  ])('answers qtm %s alike with a server and without', async (line, stderr) => {
    const qtm = new Qtm();
    const wanted = { status: 1, stdout: '', stderr: expect.stringMatching(stderr) };
    expect(await qtm.run(...line.split(' '))).toEqual(wanted);
    await qtm.ok('new', '-d');
    expect(await qtm.run(...line.split(' '))).toEqual(wanted);
  });

  it('is not added to an error on the status line, or in a sourced file', async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach();
    terminal.type('\x02:agent list -x\r');
    await terminal.waitForStatus('command agent list: unknown flag -x');
    expect(terminal.text()).not.toContain('usage');
    const file = qtm.write('bad.conf', 'agent list -x\n');
    expect((await qtm.run('source-file', file)).stderr).toBe(`${file}:1: command agent list: unknown flag -x\n`);
  });

  it('costs a control command nothing: its bundle has no yargs, chalk or command table', () => {
    const bundle = readFileSync(join(ROOT, 'dist/cli.cjs'), 'utf8');
    const sources = bundle.match(/^\/\/ \S+$/gm);
    expect(sources).toContain('// src/cli/main.ts');
    expect(sources.filter((source) => /node_modules|commands\/|verbs\//.test(source))).toEqual([]);
  });
});

describe('colour', () => {
  /** What a shell command writes to a terminal. Its `PATH` holds no agent. */
  async function onTerminal(qtm: Qtm, command: string, env = {}): Promise<string> {
    const script = `qtm() { "${process.execPath}" "${qtm.program}" "$@"; }; ${command}; echo END; read line`;
    const terminal = qtm.spawn('/bin/sh', ['-c', script], { env: { PATH: qtm.home, ...env } });
    await terminal.waitFor('END');
    // An agent's time in its state moves on between runs.
    return terminal.received.replace(/(?<= )\d+s +/g, '');
  }

  it.each([
    ['agent list', '\x1b[33mwaiting'],
    ['doctor', '\x1b[32mok'],
    ['integrations status', '\x1b[1mAGENT'],
  ])('is in %s on a terminal, and not in a pipe, in JSON or under NO_COLOR', async (command, coloured) => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d', ';', 'report', '-t', '%0', '--app', 'builder', '--message', '日本語?', 'waiting');
    const shown = await onTerminal(qtm, `qtm ${command}`);
    expect(shown).toContain(coloured);
    const plain = stripVTControlCharacters(shown);
    expect(await onTerminal(qtm, `qtm ${command}`, { NO_COLOR: '1' })).toBe(plain);
    expect(await onTerminal(qtm, `qtm ${command} | /bin/cat`, { FORCE_COLOR: '1' })).toBe(plain);
    expect(await onTerminal(qtm, `qtm ${command} --json`)).toMatch(/^\[\{[^\x1b]*$/);
  });
});
