/** Shows the user a repository's own script, and asks whether it may run. */
import { approve, type ProjectScript, scriptLabel } from '../../git/project-scripts.ts';
import { ancestorsOf } from '../../os/processes.ts';
import { notApproved, type ProjectCommand, unapprovedScript } from '../attention/worktrees/project-commands.ts';
import { failure } from '../protocol/exit-statuses.ts';
import type { Question } from '../protocol/messages.ts';
import { askerFor, requireApproval } from './asking.ts';
import type { Context } from './definition.ts';
import { callingAgent } from './guard.ts';

const OCCASIONS: Record<ProjectScript['name'], string> = {
  setup: 'in each new worktree, before its agent starts',
  check: 'in a worktree before a merge, and to compare attempts',
};

/** Nothing in a script may hide from its reader, or move other text about. */
function visible(line: string): string {
  const spelled = (character: string): string => `<U+${character.codePointAt(0)?.toString(16).padStart(4, '0')}>`;
  return line.replaceAll('\t', '    ').replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, spelled);
}

export function questionAbout(script: ProjectScript): Question {
  const lines = script.content.toString().replace(/\n$/, '').split('\n');
  const digits = String(lines.length).length;
  return {
    title: `Approve .qtm/${script.name}`,
    lines: [
      `${scriptLabel(script)} will run with your rights ${OCCASIONS[script.name]}.`,
      'qtm asks again if it changes, but not if a file that it calls does.',
      '',
      ...lines.map((line, index) => `${String(index + 1).padStart(digits)} │ ${visible(line)}`),
    ],
  };
}

/** An agent, or a program in a pane that an agent has opened and still controls. No grant lets either approve. */
export function isCalledByAgent(context: Context): boolean {
  const { state, caller } = context;
  const ancestors = caller.connection && !caller.client ? ancestorsOf(caller.connection.pid) : [];
  const own = [...state.panes.values()].find(({ pid, exit }) => !exit && ancestors.includes(pid))?.agent;
  return callingAgent(context) !== undefined || (own?.openedBy !== undefined && !own.isTakenOver);
}

/** Throws unless the command may run. It asks if someone can answer, and never takes `--yes` for an answer. */
export async function ensureApproved(context: Context, command: ProjectCommand | undefined): Promise<void> {
  const script = await unapprovedScript(command);
  if (!script) return;
  const refusal = notApproved(script);
  if (isCalledByAgent(context)) throw failure('notAllowed', refusal.message);
  if (!askerFor(context)) throw refusal;
  await requireApproval(context, questionAbout(script));
  await approve(script);
}
