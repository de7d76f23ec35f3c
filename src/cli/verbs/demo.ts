/** `qtm demo`. Another process sets the demo up and removes it (`demo/owner.ts`); this one attaches to it. */
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { isatty } from 'node:tty';
import { UserError } from '../../os/errors.ts';
import { cliScript, demoOwnerScript } from '../../os/folders.ts';
import type { Surroundings } from '../demo/set-up.ts';
import type { Verb, VerbContext } from './verb.ts';

/** With fewer, the sidebar would leave too little room for the guide. */
const SIDEBAR_FROM_COLUMNS = 110;

function surroundingsHere(): Surroundings {
  return {
    isNested: Boolean(process.env.QTM || process.env.TMUX),
    columns: process.stdout.columns || 80,
    rows: process.stdout.rows || 24,
  };
}

function attach(environment: NodeJS.ProcessEnv, { columns }: Surroundings): ChildProcess {
  const sidebar = columns >= SIDEBAR_FROM_COLUMNS ? [';', 'board', '-p'] : [];
  return spawn(process.execPath, [cliScript(), 'attach-session', ...sidebar], {
    cwd: environment.HOME,
    env: environment,
    stdio: 'inherit',
  });
}

async function runDemo({ print }: VerbContext): Promise<void> {
  if (!isatty(0) || !isatty(1)) throw new UserError('the demo needs a terminal');
  const surroundings = surroundingsHere();
  print('Setting up the demo…');
  const owner = spawn(process.execPath, [demoOwnerScript(), JSON.stringify(surroundings)], {
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  const release = (): void => {
    if (owner.connected) owner.disconnect();
  };
  let clientEnded: Promise<unknown> | undefined;
  owner.once('message', (environment: NodeJS.ProcessEnv) => {
    clientEnded = once(attach(environment, surroundings), 'exit').finally(release);
  });
  // The client gives the terminal back when its server ends.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, release);

  const [problem, [status]] = await Promise.all([owner.stderr && text(owner.stderr), once(owner, 'exit')]);
  await clientEnded;
  if (status !== 0) throw new UserError(problem || 'the demo was killed before it could remove its files');
  print('The demo has ended, and its files are deleted.\nRun qtm to start with your own agents.');
}

export const DEMO: Verb = {
  name: 'demo',
  summary: 'Try qtm with stand-in agents in a throwaway repository. It needs no key, and leaves nothing behind.',
  own: true,
  examples: ['demo'],
  run: runDemo,
};
