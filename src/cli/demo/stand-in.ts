/** `stand-in [ROLE]`, the program in the demo's panes. It takes prompts as an agent does, and acts out a script. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { emitKeypressEvents, type Key } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters, styleText } from 'node:util';
import wrapAnsi from 'wrap-ansi';
import { describeError } from '../../os/errors.ts';
import { PREFIX_VARIABLE } from './guide.ts';
import { ROLES, type Script, type Step, scriptForPrompt } from './scripts.ts';
import { addToTranscript, callHook, reportState } from './stand-in-reports.ts';

const STEP_MS = 250;
/** A reply is printed once, so it is kept narrow enough for a pane that is split later. */
const REPLY_COLUMNS = 47;
const SPINNER = '|/-\\';
const BRACKETED_PASTE_ON = '\x1b[?2004h';
const ERASE_LINE = '\r\x1b[K';

const role = ROLES.find(({ name }) => name === process.argv[2]);
let turnCount = 0;
/** Set while a turn runs. */
let interruption: AbortController | undefined;
/** Set while it waits for permission. */
let answer: ((isAllowed: boolean) => void) | undefined;
let draft = '';
let isPasting = false;

function write(text: string): void {
  process.stdout.write(text);
}

function printLine(text = ''): void {
  write(`${ERASE_LINE}${text}\n`);
}

function showAction(action: string, result?: string): void {
  printLine(`  ${styleText('cyan', '•')} ${action}${result ? styleText('dim', `  ${result}`) : ''}`);
  addToTranscript('note', action);
}

/** The first answer counts, from this pane or from the board. */
async function askPermission(command: string, signal: AbortSignal): Promise<boolean> {
  write(`\n${styleText(['yellow', 'bold'], `Run ${command}?`)} y allows, n denies `);
  reportState('blocked', `Run ${command}?`);
  const isAllowed = await new Promise<boolean>((resolve) => {
    answer = resolve;
    signal.addEventListener('abort', () => resolve(false));
    callHook('approvals', 'ask', { command }).then((reply) => reply && resolve(JSON.parse(reply) === 'allow'));
  });
  answer = undefined;
  await callHook('approvals', 'answered');
  signal.throwIfAborted();
  write(`${isAllowed ? 'y' : 'n'}\n\n`);
  reportState('working');
  return isAllowed;
}

async function keepBusy(activity: string, seconds: number, signal: AbortSignal): Promise<void> {
  for (let second = 0; second < seconds; second++) {
    write(`${ERASE_LINE}  ${styleText('cyan', SPINNER[second % SPINNER.length])} ${activity} (${second}s)`);
    await sleep(1000, undefined, { signal });
  }
}

/** Resolves to an ending if the step cuts the script short. */
async function perform(step: Step, signal: AbortSignal): Promise<Script['ending'] | undefined> {
  switch (step.kind) {
    case 'show':
      showAction(step.action, step.result);
      break;
    case 'say':
      printLine(`  ${step.text}`);
      addToTranscript('agent', step.text);
      break;
    case 'write':
      mkdirSync(dirname(step.path), { recursive: true });
      writeFileSync(step.path, step.content);
      showAction(`Write ${step.path}`);
      break;
    case 'edit': {
      const text = readFileSync(step.path, 'utf8');
      const edited = step.replacements.reduce((sofar, [before, after]) => sofar.replace(before, after), text);
      writeFileSync(step.path, edited);
      showAction(`Edit ${step.path}`);
      break;
    }
    case 'ask':
      return (await askPermission(step.command, signal)) ? undefined : { state: 'done', text: step.ifDenied };
    case 'work':
      await keepBusy(step.activity, step.seconds, signal);
  }
  return undefined;
}

async function follow({ steps, ending }: Script, signal: AbortSignal): Promise<Script['ending']> {
  for (const step of steps) {
    await sleep(STEP_MS, undefined, { signal });
    const earlyEnding = await perform(step, signal);
    if (earlyEnding) return earlyEnding;
  }
  return ending;
}

function showInputLine(): void {
  write(`\n${styleText('bold', '>')} `);
}

async function takeTurn(prompt: string): Promise<void> {
  interruption = new AbortController();
  const { signal } = interruption;
  turnCount++;
  const isFirstTask = turnCount === 1 && prompt === role?.task;
  const script = isFirstTask ? role : scriptForPrompt(prompt, basename(process.cwd()), turnCount);
  write('\n\n');
  addToTranscript('user', prompt);
  reportState('working');
  await callHook('turns', 'prompt', { text: prompt });
  const { state, text } = await follow(script, signal).catch((error: unknown) =>
    signal.aborted
      ? { state: 'idle' as const, text: 'Interrupted.' }
      : { state: 'error' as const, text: describeError(error) },
  );
  printLine();
  printLine(styleText(state === 'error' ? 'red' : 'green', wrapAnsi(text, REPLY_COLUMNS)));
  addToTranscript(state === 'done' ? 'agent' : 'note', text);
  if (state === 'done') await callHook('turns', 'reply', { text });
  showInputLine();
  interruption = undefined;
  reportState(state, state === 'error' ? text : '');
}

function editDraft({ name, ctrl, sequence = '' }: Key): void {
  if (name === 'paste-start' || name === 'paste-end') isPasting = name === 'paste-start';
  else if (name === 'return' && !isPasting) {
    if (draft.trim() !== '') takeTurn(draft);
    draft = '';
  } else if (name === 'backspace') {
    if (draft !== '') write('\b \b');
    draft = draft.replace(/.$/su, '');
  } else if (ctrl && name === 'c') {
    draft = '';
    showInputLine();
  } else if (ctrl && name === 'd') process.exit(0);
  else {
    const text = stripVTControlCharacters(sequence)
      .replace('\r', '\n')
      .replace(/[^\P{Cc}\n]/gu, '');
    draft += text;
    write(text);
  }
}

function handleKey(_text: string | undefined, key: Key): void {
  if (!interruption) editDraft(key);
  else if (key.name === 'escape' || (key.ctrl && key.name === 'c')) interruption.abort();
  else if (key.name === 'y' || key.name === 'n') answer?.(key.name === 'y');
}

emitKeypressEvents(process.stdin);
process.stdin.setRawMode(true).on('keypress', handleKey);
write(BRACKETED_PASTE_ON);
printLine(`${styleText('inverse', ' stand-in ')} ${styleText('dim', 'This is a script, not a real agent.')}`);
if (role) printLine(styleText('dim', role.hint.replace('PREFIX', process.env[PREFIX_VARIABLE] ?? 'Ctrl+b')));
showInputLine();
reportState('idle');
