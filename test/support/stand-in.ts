/** A program that behaves as an agent does at its prompt. */
import type { Qtm } from './qtm.ts';

/** A prompt with `hold` works until the file `go` exists; with `fail`, `ask`, `quit` or `ignore` it does that; `run ...` runs the rest. */
const SOURCE = `#!/usr/bin/env node
const { appendFileSync, existsSync } = require('node:fs');
const { exec } = require('node:child_process');
const log = (name, text) => appendFileSync(process.env.HOME + '/' + name + process.env.QTM_PANE, text);
const say = (state, text = '') => process.stdout.write('\\x1b]7501;state=' + state + ':msg=' + Buffer.from(text).toString('base64') + '\\x07');
function act(prompt) {
  log('prompts', JSON.stringify(prompt) + '\\n');
  if (prompt === 'ignore') return;
  if (prompt === 'quit') process.exit(0);
  say(prompt === 'ask' ? 'blocked' : 'working');
  const finish = () => say(prompt.includes('fail') ? 'error' : 'done', 'after ' + prompt.slice(0, 20).replace(/\\s/g, ' '));
  if (prompt.startsWith('run ')) exec(prompt.slice(4), (error, out, err) => (log('ran', (error?.code ?? 0) + ' ' + (out + err).trim() + '\\n'), finish()));
  else if (prompt.includes('hold')) { const timer = setInterval(() => existsSync(process.env.HOME + '/go') && (clearInterval(timer), finish()), 20); }
  else if (prompt !== 'ask') finish();
}
log('args', JSON.stringify([process.cwd(), ...process.argv.slice(2)]));
let [line, isPaste] = ['', false];
process.stdin.setRawMode(true).setEncoding('utf8').on('data', (text) => {
  for (const piece of text.split(/(\\x1b\\[20[01]~|\\r|\\x03)/)) {
    if (piece.startsWith('\\x1b[20')) isPaste = piece === '\\x1b[200~';
    else if (piece === '\\r' && !isPaste) { act(line); line = ''; }
    else line = piece === '\\x03' ? '' : line + piece;
    if (line === 'die') process.exit(1);
  }
});
process.stdout.write('\\x1b[?2004hready');
say('idle');
`;

/** `more` is code that it runs last as it starts. */
export function installStandIn(qtm: Qtm, name = 'claude', more = ''): void {
  qtm.write(`bin/${name}`, SOURCE + more, 0o755);
}

export function promptsOf(qtm: Qtm, pane: string): string[] {
  return qtm
    .read(`prompts${pane}`)
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
