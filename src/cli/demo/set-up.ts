/** Fills the demo's folder, which is the home folder of all that runs in it, and starts its server and stand-ins. */
import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { STAND_IN } from '../../agents/descriptors/stand-in.ts';
import { describeError, errorCode, UserError } from '../../os/errors.ts';
import { cliScript, standInScript } from '../../os/folders.ts';
import { guideText, PREFIX_VARIABLE, prefixLetter } from './guide.ts';
import { PROJECT_FILES } from './project.ts';
import { ROLES } from './scripts.ts';

export interface Surroundings {
  /** The demo's terminal is a pane of qtm or tmux. */
  isNested: boolean;
  columns: number;
  rows: number;
}

/** What describes the terminal and the language. No other variable is passed on, so none can lead to the user's files. */
const KEPT_VARIABLES = /^(TERM|TERM_PROGRAM(_VERSION)?|COLORTERM|NO_COLOR|VTE_VERSION|LANG|LC_\w+|TZ|USER|LOGNAME)$/;

const REPOSITORY = 'shop';
const GIT_CONFIG = '[user]\nname = qtm demo\nemail = demo@example.invalid\n[maintenance]\nauto = false\n';

export function demoEnvironment(folder: string, { isNested }: Surroundings): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => KEPT_VARIABLES.test(name))),
    HOME: folder,
    TMPDIR: folder,
    QTM_TMPDIR: folder,
    PATH: [join(folder, 'bin'), process.env.PATH].filter(Boolean).join(':'),
    SHELL: '/bin/sh',
    PS1: '$ ',
    GIT_CONFIG_NOSYSTEM: '1',
    [PREFIX_VARIABLE]: `Ctrl+${prefixLetter(isNested)}`,
  };
}

function serverConfig({ isNested, columns, rows }: Surroundings): string {
  // An outer qtm would take the stand-ins' reports for those of an agent in the user's own checkout.
  const whenNested = ['set -g report-outward off', 'set -g notify-protocol off'];
  const prefix = `C-${prefixLetter(isNested)}`;
  return [
    `set -g prefix ${prefix}`,
    `bind ${prefix} send-prefix`,
    `set -g default-size ${columns}x${rows}`,
    // A login shell would take its PATH from the system's profile.
    'set -g default-command "exec sh"',
    ...(isNested ? whenNested : []),
    '',
  ].join('\n');
}

function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

function run(cwd: string, program: string, args: string[]): void {
  const { error, status, stderr } = spawnSync(program, args, { cwd, encoding: 'utf8' });
  if (errorCode(error) === 'ENOENT') throw new UserError(`the demo needs ${program}, which is not on your PATH`);
  if (status !== 0) throw new UserError(`cannot set up the demo: ${error ? describeError(error) : stderr.trim()}`);
}

/** Starts a server that shows the guide. This process must already have the environment of `demoEnvironment`. */
export function setUp(folder: string, surroundings: Surroundings): void {
  writeFiles(folder, {
    '.gitconfig': GIT_CONFIG,
    '.config/qtm/qtm.conf': serverConfig(surroundings),
    guide: guideText(surroundings.isNested),
  });
  // These are links, since a temporary folder may be mounted so that no file in it can be run.
  const programs = { node: process.execPath, qtm: join(cliScript(), '../../bin/qtm'), [STAND_IN.id]: standInScript() };
  mkdirSync(join(folder, 'bin'));
  for (const [name, target] of Object.entries(programs)) symlinkSync(target, join(folder, 'bin', name));

  const repository = join(folder, REPOSITORY);
  writeFiles(repository, PROJECT_FILES);
  run(repository, 'git', ['init', '--initial-branch=main']);
  run(repository, 'git', ['add', '.']);
  run(repository, 'git', ['commit', '-m', 'Open the shop']);

  const guideWindow = ['new-session', '-d', '-s', 'demo', '-n', 'guide', 'cat ~/guide; exec sh'];
  run(repository, process.execPath, [cliScript(), ...guideWindow]);
}

export function startStandIns(folder: string): void {
  const commands = ROLES.flatMap(({ name, branch, task }) => [
    ...['agent', 'start', STAND_IN.id, name],
    ...['--name', name, '--worktree', branch, '--prompt', task, '--no-wait', ';'],
  ]);
  run(join(folder, REPOSITORY), process.execPath, [cliScript(), ...commands]);
}
