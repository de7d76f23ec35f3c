import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { decodeText } from '../../mux/commands/config.ts';
import { quoteWord } from '../../mux/language/printer.ts';
import { tmuxConfigFiles } from '../../mux/pane/compat/tmux-config.ts';
import { describeError, UserError } from '../../os/errors.ts';
import { replaceFile } from '../../os/files.ts';
import { defaultConfigFile, withTilde } from '../../os/folders.ts';
import { withPathFacts } from '../../os/path-facts.ts';
import { clean } from '../../ui/chrome/text.ts';
import { ConfigReview, type Finding } from './config-review.ts';
import { requireYes, YES_FLAG } from './confirm.ts';
import type { Verb, VerbContext } from './verb.ts';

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
  return review;
}

async function importTmux(context: VerbContext): Promise<void> {
  const { args, print } = context;
  const given = args.text(0);
  const files = given === undefined ? await tmuxConfigFiles() : [resolve(given)];
  if (files.length === 0) throw new UserError('no tmux config at ~/.tmux.conf or ~/.config/tmux/tmux.conf; name one');
  const review = await withPathFacts(() => reviewOf(files));
  print(`Read ${files.map(withTilde).join(' and ')}.\n${summaryOf(review.findings)}\n`);

  const target = defaultConfigFile();
  if (existsSync(target) && files.some((file) => realpathSync(file) === realpathSync(target)))
    throw new UserError(`${withTilde(target)} is that file already`);
  const existing = existsSync(target) ? decodeText(readFileSync(target)) : '';
  const present = existing.split(/\r\n?|\n/).map((line) => line.trim());
  const added = ['set -g tmux-compat on', ...files.map(sourceLine)].filter((line) => !present.includes(line));
  if (added.length === 0) {
    print(`${withTilde(target)} reads it already.`);
    return;
  }
  print(`To add at the top of ${withTilde(target)}:\n${added.map((line) => `  ${line}`).join('\n')}\n`);
  await requireYes(context, 'Add these lines? (yes/no)', ['y', 'yes']);
  const lineEnd = /\r\n?|\n/.exec(existing)?.[0] ?? '\n';
  try {
    mkdirSync(dirname(target), { recursive: true });
    replaceFile(target, added.map((line) => line + lineEnd).join('') + existing, { newMode: 0o644 });
  } catch (error) {
    throw new UserError(`cannot write ${target}: ${describeError(error)}`);
  }
  print(`Done. A server that is running takes it with: qtm source-file ${withTilde(target)}`);
}

export const IMPORT_TMUX: Verb = {
  name: 'import-tmux',
  summary:
    'Show what in your tmux config will work, and after a yes make qtm read it. Your tmux config is never changed.',
  own: true,
  flags: YES_FLAG,
  operands: '[path]',
  examples: ['import-tmux', 'import-tmux dotfiles/tmux.conf --yes'],
  run: importTmux,
};
