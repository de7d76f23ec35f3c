import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isatty } from 'node:tty';
import { decodeText } from '../../mux/commands/config.ts';
import { YES_FLAG } from '../../mux/commands/definition.ts';
import { quoteWord } from '../../mux/language/printer.ts';
import { tmuxConfigFiles } from '../../mux/pane/compat/tmux-config.ts';
import { chooseSocketPath } from '../../mux/protocol/socket-path.ts';
import { describeError, UserError } from '../../os/errors.ts';
import { replaceFile } from '../../os/files.ts';
import { defaultConfigFile, withTilde } from '../../os/folders.ts';
import { withPathFacts } from '../../os/path-facts.ts';
import { clean } from '../../ui/chrome/text.ts';
import { askServer } from '../ask-server.ts';
import { readAnswer } from '../read-answer.ts';
import { ConfigReview, type Finding } from './config-review.ts';
import { requireYes } from './confirm.ts';
import type { Verb, VerbContext } from './verb.ts';

const YES_WORDS = ['y', 'yes'];

const HEADINGS = {
  fails: 'Will not work, and will be reported at each start',
  'no effect': 'Accepted, with no effect',
  note: 'Worth knowing',
};

function summaryOf(findings: Finding[]): string {
  const sections = Object.entries(HEADINGS).flatMap(([verdict, heading]) => {
    const lines = findings
      .filter((each) => each.verdict === verdict)
      .map(({ file, line, text }) => clean(`  ${withTilde(file)}:${line}: ${text}`));
    return lines.length > 0 ? [`${heading}:\n${lines.join('\n')}`] : [];
  });
  const count = findings.filter(({ verdict }) => verdict === 'works').length;
  return [`${count} command${count === 1 ? '' : 's'} will work as in tmux.`, ...sections].join('\n\n');
}

function sourceLine(path: string): string {
  const short = withTilde(path);
  return `source-file ${/^~[\w./-]+$/.test(short) ? short : quoteWord(path)}`;
}

function reviewOf(files: string[]): ConfigReview {
  const review = new ConfigReview();
  for (const file of files) {
    try {
      review.reviewFile(file);
    } catch (error) {
      throw new UserError(`${file}: ${describeError(error)}`);
    }
  }
  review.reviewPlugins();
  return review;
}

function addLines(target: string, existing: string, added: string[]): void {
  const lineEnd = /\r\n?|\n/.exec(existing)?.[0] ?? '\n';
  try {
    mkdirSync(dirname(target), { recursive: true });
    replaceFile(target, added.map((line) => line + lineEnd).join('') + existing, { newMode: 0o644 });
  } catch (error) {
    throw new UserError(`cannot write ${target}: ${describeError(error)}`);
  }
}

/** The server reads all of qtm's config, so that the lines there still win over those of tmux. */
async function offerToApply({ args, line, print }: VerbContext, target: string): Promise<void> {
  const socketPath = chooseSocketPath(line.socket, process.env);
  if ((await askServer(socketPath, ['list-sessions'])) === undefined)
    return print('It applies when you next start qtm.');

  const canAsk = isatty(0) && !args.has('yes');
  const question = 'Apply it to the server that is running? (yes/no)';
  const isWanted = args.has('apply') || (canAsk && YES_WORDS.includes(await readAnswer(question, process.stdout)));
  if (!isWanted) return print('The running server is unchanged. To apply it there, run this again with --apply.');

  const asUser = { cwd: process.cwd(), environment: process.env as Record<string, string>, parentPid: process.ppid };
  const printed = await askServer(socketPath, ['source-file', target], asUser);
  if (printed === undefined)
    throw new UserError(`it was applied, but for lines that failed; qtm ${sourceLine(target)} names them`);
  print('Applied. Panes that are open already keep their environment.');
}

async function importTmux(context: VerbContext): Promise<void> {
  const { args, print } = context;
  const given = args.text(0);
  const files = given === undefined ? await tmuxConfigFiles() : [resolve(given)];
  if (files.length === 0) throw new UserError('no tmux config at ~/.tmux.conf or ~/.config/tmux/tmux.conf; name one');
  const review = await withPathFacts(() => reviewOf(files));
  print(`Read ${files.map(withTilde).join(' and ')}.\n${summaryOf(review.findings)}\n`);

  const target = defaultConfigFile();
  const ownFiles = existsSync(target) ? [target] : [];
  if (ownFiles.length > 0 && files.some((file) => realpathSync(file) === realpathSync(target)))
    throw new UserError(`${withTilde(target)} is that file already`);
  const existing = ownFiles.length > 0 ? decodeText(readFileSync(target)) : '';
  const present = existing.split(/\r\n?|\n/).map((line) => line.trim());
  const newFiles = files.filter((file) => !present.includes(sourceLine(file)));
  const { keys } = await withPathFacts(() => reviewOf([...newFiles, ...ownFiles]));
  print(`${keys.describe()}\nA plugin or an if-shell may change them; qtm list-keys shows those in effect.\n`);

  const added = ['set -g tmux-compat on', ...files.map(sourceLine)].filter((line) => !present.includes(line));
  if (added.length === 0) {
    print(`${withTilde(target)} reads it already.`);
  } else {
    print(`To add at the top of ${withTilde(target)}:\n${added.map((line) => `  ${line}`).join('\n')}\n`);
    await requireYes(context, 'Add these lines? (yes/no)', YES_WORDS);
    addLines(target, existing, added);
    print('Added.');
  }
  await offerToApply(context, target);
}

export const IMPORT_TMUX: Verb = {
  name: 'import-tmux',
  summary:
    'Show what in your tmux config will work and which keys you will have, and after a yes make qtm read it. Your tmux config is never changed.',
  own: true,
  flags: { ...YES_FLAG, '--apply': 'Apply it to a running server too, without asking.' },
  operands: '[path]',
  examples: ['import-tmux', 'import-tmux dotfiles/tmux.conf --yes --apply'],
  run: importTmux,
};
