/** The commands about a repository's own scripts. */
import { baseOf } from '../../../git/bases.ts';
import { approve, findScript, isApproved, SCRIPT_NAMES, scriptLabel } from '../../../git/project-scripts.ts';
import { topOf } from '../../../git/worktrees.ts';
import { UserError } from '../../../os/errors.ts';
import { withTilde } from '../../../os/folders.ts';
import { clean, withoutControls } from '../../../ui/chrome/text.ts';
import { notApproved, projectCommand, unapprovedScript } from '../../attention/worktrees/project-commands.ts';
import { failure } from '../../protocol/exit-statuses.ts';
import { isCalledByAgent, questionAbout } from '../approving.ts';
import { requireApproval } from '../asking.ts';
import { type Command, type Context, YES_FLAG } from '../definition.ts';
import { directoryOf } from '../launching.ts';
import { commandText } from '../starting/setup.ts';

async function approveScripts(context: Context): Promise<void> {
  const { git, args, caller, json } = context;
  if (isCalledByAgent(context))
    throw failure('notAllowed', "an agent cannot approve a repository's commands, even with a grant; ask the user to");
  const directory = await directoryOf(context);
  const found = await Promise.all(SCRIPT_NAMES.map((name) => findScript(git, directory, name, args.value('base'))));
  const scripts = found.filter((script) => script !== undefined);
  if (scripts.length === 0) throw new UserError(`${withTilde(directory)} has no executable .qtm/setup or .qtm/check`);
  const outcomes: { name: string; file: string; was_approved: boolean }[] = [];
  for (const script of scripts) {
    const wasApproved = await isApproved(script);
    if (!wasApproved) {
      const question = questionAbout(script);
      if (!args.has('yes')) await requireApproval(context, question);
      else if (!json) caller.print(question.lines.map(withoutControls).join('\n'));
      await approve(script);
    }
    outcomes.push({ name: script.name, file: scriptLabel(script), was_approved: wasApproved });
    if (!json) caller.print(clean(`${scriptLabel(script)} ${wasApproved ? 'was approved already' : 'is approved'}`));
  }
  if (json) caller.print(JSON.stringify(outcomes));
}

async function showSetup(context: Context): Promise<void> {
  const { git, caller } = context;
  const directory = await directoryOf(context);
  const { branch, tip } = await baseOf(git, (await topOf(git, directory)) ?? directory);
  const command = await projectCommand(context, 'setup', directory, branch ?? tip);
  const script = await unapprovedScript(command);
  if (script) throw notApproved(script);
  if (command) caller.print(commandText(command));
}

export const PROJECT_COMMANDS: Command[] = [
  {
    name: 'worktree approve',
    summary: "Show the repository's `.qtm/setup` and `.qtm/check`, and let them run as they are now.",
    own: true,
    json: true,
    startsServer: true,
    flags: {
      'c directory': 'A directory in the checkout that has them.',
      '--base ref': 'Take them from this branch or commit instead.',
      ...YES_FLAG,
    },
    examples: ['worktree approve'],
    run: approveScripts,
  },
  {
    name: 'worktree show-setup',
    summary:
      "Print shell text that runs a worktree's set-up command, if that is approved. Run it at the worktree's top.",
    own: true,
    readOnly: true,
    startsServer: true,
    flags: { 'c directory': 'A directory in the worktree.' },
    examples: ['worktree show-setup -c ../shop.worktrees/fix-login'],
    run: showSetup,
  },
];
