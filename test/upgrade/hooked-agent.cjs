#!/usr/bin/env node
/**
 * A stand-in for Claude Code. It reads its hooks from its settings once, as it starts, and reports nothing by itself, so all
 * that qtm knows of it has come through those hooks. A prompt that starts with `run ` asks for permission to run the rest.
 */
const { exec } = require('node:child_process');
const { randomUUID } = require('node:crypto');
const { appendFileSync, readFileSync } = require('node:fs');
const { homedir } = require('node:os');
const { join } = require('node:path');

const args = process.argv.slice(2);
if (args[0] === '--version') {
  console.log('2.1.358 (Claude Code)');
  process.exit(0);
}
const session = args.includes('--resume') ? args[args.indexOf('--resume') + 1] : randomUUID();
const { hooks } = JSON.parse(readFileSync(join(homedir(), '.claude/settings.json'), 'utf8'));
const record = (name, value) => appendFileSync(join(homedir(), name), `${JSON.stringify(value)}\n`);
const say = (text) => process.stdout.write(`\r\n${text}\r\n> `);

/** Resolves to what the event's hooks printed. */
async function runHooks(event, fields) {
  const payload = JSON.stringify({ session_id: session, cwd: process.cwd(), hook_event_name: event, ...fields });
  const run = ({ command }) =>
    new Promise((resolve) => {
      const child = exec(command, (error, stdout, stderr) => {
        if (error || stderr) record('hook-failures', { event, status: error?.code, stderr });
        resolve(stdout);
      });
      child.stdin.on('error', () => {}).end(payload);
    });
  return (await Promise.all((hooks[event] ?? []).flatMap((group) => group.hooks).map(run))).join('');
}

async function takeTurn(prompt) {
  await runHooks('UserPromptSubmit', { prompt });
  if (prompt.startsWith('run ')) {
    const call = { tool_name: 'Bash', tool_input: { command: prompt.slice('run '.length) } };
    const reply = await runHooks('PermissionRequest', call);
    say(`${call.tool_input.command}: ${reply ? JSON.parse(reply).hookSpecificOutput.decision.behavior : 'no answer'}`);
    await runHooks('PostToolUse', call);
  }
  await runHooks('Stop', { last_assistant_message: `finished ${prompt}` });
  say(`finished ${prompt}`);
}

let line = '';
process.stdin.setRawMode(true).setEncoding('utf8');
process.stdin.on('data', (text) => {
  for (const character of text.replaceAll('\x1b[200~', '').replaceAll('\x1b[201~', '')) {
    if (character === '\r') {
      takeTurn(line);
      line = '';
    } else {
      line += character;
      process.stdout.write(character);
    }
  }
});
record('starts', { session, directory: process.cwd(), args });
runHooks('SessionStart', { source: 'startup' }).then(() => say('\x1b[?2004hstand-in is ready'));
