import { spawnProgram } from '../os/children.ts';
import { type Git, gitFrom } from './git.ts';

/** A git with this process's own environment, for code that has no server's state at hand. */
export const ownGit: Git = gitFrom({
  environment: () => process.env as Record<string, string>,
  spawn: (args, env) => spawnProgram('git', args, { env, stdio: ['pipe', 'pipe', 'pipe'] }),
});
