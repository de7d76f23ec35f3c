/** `worktree-files SOURCE TARGET` gives a new worktree what git leaves out. It runs in the agent's pane, before the set-up command. */
import { ownGit } from '../git/own-git.ts';
import { fillSubmodules } from '../git/submodules.ts';
import { describeError } from '../os/errors.ts';
import { withTilde } from '../os/folders.ts';
import { copyIncluded } from './included-files.ts';

const NAMED_PATHS = 5;
const INTERRUPTED_STATUS = 130;

function say(text: string): void {
  process.stdout.write(`\x1b[0;2m[qtm] ${text.replace(/\p{Cc}/gu, '?')}\x1b[m\n`);
}

/** A few names, or else the folders at the top that hold them. */
function summary(paths: string[]): string {
  const names = paths.length > NAMED_PATHS ? [...new Set(paths.map((path) => path.replace(/\/.*/s, '/')))] : paths;
  const rest = names.length - NAMED_PATHS;
  return names.slice(0, NAMED_PATHS).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

async function main(source: string, target: string): Promise<void> {
  await fillSubmodules(ownGit, source, target, (path) => say(`Checking out the submodule ${path}`));
  const { paths, notIgnored } = await copyIncluded(ownGit, source, target, (count) => {
    if (count > NAMED_PATHS) say(`Copying ${count.toLocaleString('en')} files`);
  });
  if (paths.length > 0) say(`Copied ${summary(paths)} from ${withTilde(source)}`);
  if (notIgnored.length > 0) say(`Left out ${summary(notIgnored)}, which this branch does not ignore`);
}

for (const signal of ['SIGINT', 'SIGHUP', 'SIGTERM']) process.on(signal, () => process.exit(INTERRUPTED_STATUS));
main(process.argv[2], process.argv[3]).then(
  () => process.exit(0),
  (error) => {
    say(describeError(error));
    process.exit(1);
  },
);
