import { basename } from 'node:path';
import type { RequestDraft } from '../requests.ts';
import { CODEX_LAUNCH } from '../resume/launch/codex.ts';
import { CODEX_TURNS } from '../turns/codex.ts';
import type { AgentDescriptor } from './descriptor.ts';
import { groupedPatches, named, readCommonEvent } from './grouped-hooks.ts';
import { answersAsProse, listIn, objectIn, toolRequest } from './payloads.ts';
import { type ScreenDialog, showsText, withoutLayout } from './screen-dialogs.ts';

function shows({ rows, firstChoice }: ScreenDialog, { tool, summary }: RequestDraft): boolean {
  const body = rows.slice(
    Math.max(
      0,
      rows.findLastIndex((row) => /^\s*Would you like to /.test(row)),
    ),
  );
  const text = withoutLayout(body);
  const asks = (question: string): boolean => text.startsWith(withoutLayout(`Would you like to ${question}?`));
  if (!firstChoice.startsWith('Yes, proceed')) return false;
  if (tool === 'apply_patch') {
    const files = [...summary.matchAll(/^\*\*\* (?:Add|Update|Delete) File: (.*)$/gm)].map(([, path]) =>
      basename(path),
    );
    return asks('make the following edits') && files.some((file) => text.includes(withoutLayout(file)));
  }
  const startsCommand = (row: string, at: number): boolean =>
    row.trimStart().startsWith('$ ') && showsText(body.slice(at), `$ ${summary}`);
  return tool === 'Bash' && asks('run the following command') && body.some(startsCommand);
}

/** Codex keeps its trust by each hook's event and place in the file. */
function untrustedHooks(hooksFile: string, config: string): string[] {
  const keys = [...config.matchAll(/^\[hooks\.state\."[^"]*hooks\.json:(\w+:\d+):\d+"\]/gm)].map(([, key]) =>
    key.replaceAll('_', '').toLowerCase(),
  );
  return Object.entries(objectIn(JSON.parse(hooksFile).hooks)).flatMap(([event, groups]) =>
    listIn(groups).flatMap((group, at) =>
      JSON.stringify(group).includes('qtm') && !keys.includes(`${event.toLowerCase()}:${at}`) ? [event] : [],
    ),
  );
}

export const CODEX: AgentDescriptor = {
  id: 'codex',
  name: 'Codex',
  support: { level: 'verified', version: '0.177.3' },
  commands: ['codex'],
  packages: ['@openai/codex'],
  builtIn: ['status', 'resume'],
  settings: { home: '.codex', overrides: [['CODEX_HOME', '']] },
  resume: ['resume', '{id}'],
  daemon: { folder: 'app-server-control', optOut: '--no-daemon', conflictsWith: '--remote' },
  skillFile: 'skills/qtm/SKILL.md',
  minimumVersion: '0.36.0',
  launch: CODEX_LAUNCH,
  tools: { summaries: { Bash: ['command'], apply_patch: ['command'] }, questions: ['request_user_input'] },
  hooks: {
    events: {
      approvals: [
        ...named('PermissionRequest PostToolUse'),
        { name: 'PreToolUse', matcher: 'request_user_input', waits: true },
      ],
      turns: named('UserPromptSubmit Stop Interrupt'),
    },
    turns: CODEX_TURNS,
    patches: groupedPatches('hooks.json'),
    runInDaemon: true,
    // It says that it waits at once, but shows the dialog only a second after the last key.
    keys: { allow: 'y', deny: 'Escape', readyAfterMs: 1200, shows },
    read(event, payload, tools) {
      // A hook that waits hides Codex's own dialog. A question has no key that answers it, so only that is held.
      const isQuestion = event === 'PreToolUse' && tools.questions?.includes(String(payload.tool_name));
      const method = isQuestion ? 'hold' : event === 'PermissionRequest' ? 'type' : undefined;
      return {
        ...readCommonEvent(event, payload, tools),
        // Its automatic review, or another hook, may yet answer in the user's place.
        opens: undefined,
        request: method && toolRequest(method, tools, payload.tool_name, payload.tool_input, payload.cwd),
      };
    },
    reply: (hookEventName, _, answer) => ({
      hookSpecificOutput: {
        hookEventName,
        permissionDecision: 'deny',
        permissionDecisionReason: answersAsProse(answer),
      },
    }),
    obstacle(read) {
      const untrusted = untrustedHooks(read('hooks.json') ?? '{}', read('config.toml') ?? '');
      return untrusted.length > 0
        ? `Codex does not trust ${untrusted.join(', ')} yet: start codex, and accept them at "Hooks need review"`
        : undefined;
    },
  },
};
