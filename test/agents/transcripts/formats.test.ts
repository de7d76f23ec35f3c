/** Each agent's records, in the shapes that the real programs write. */
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readPage } from '../../../src/agents/transcripts/pages.ts';
import { sourceOfSession } from '../../../src/agents/transcripts/source.ts';
import { openTranscript } from '../../../src/agents/transcripts/transcript.ts';
import { ClaudeRecords, folderWith, jsonLines } from '../../support/transcripts.ts';

async function saidAt(source) {
  return (await readPage(await openTranscript(source))).messages.map(({ role, text }) => `${role}: ${text}`);
}

const saidIn = (agent: string, records: unknown[]) =>
  saidAt({ agent, path: join(folderWith({ file: jsonLines(records) }), 'file') });

const COMPACTED = 'note: The conversation was compacted';

describe('Claude Code', () => {
  it('gives prompts, replies and a line for each call, and nothing that was injected', async () => {
    const c = new ClaudeRecords();
    const records = [
      { type: 'file-history-snapshot', snapshot: {} },
      c.user([
        { type: 'text', text: '<system-reminder>Be good</system-reminder>' },
        { type: 'text', text: 'Why is this red?' },
        { type: 'image', source: { data: 'AAAA' } },
      ]),
      c.record({ type: 'attachment', attachment: { type: 'environment', prompt: 'Linux' } }),
      { type: 'api-request-blob', message: { role: 'user', content: 'Why is this red?' } },
      c.blocks([{ type: 'thinking', thinking: 'Hmm' }]),
      c.call('Bash', { description: 'Run the tests', command: 'npm test &&\n  npm run lint' }),
      c.result('1 failed'),
      c.record({ type: 'attachment', attachment: { type: 'queued_command', prompt: 'And the docs' } }),
      { type: 'assistant', isSidechain: true, uuid: 'side', message: { content: 'A subagent speaks' } },
      c.agent('One test fails.\n\n  expect(1).toBe(2)'),
      c.user('A subagent has finished', { origin: { kind: 'task-notification' } }),
      c.user('The text of a skill', { isMeta: true }),
      c.user('<command-name>/model</command-name>\n<command-args>opus</command-args>'),
      c.user('<local-command-stdout>Set</local-command-stdout>'),
      c.user('<bash-input>ls</bash-input>'),
      c.user('<bash-stdout>src</bash-stdout><bash-stderr></bash-stderr>'),
      c.user([{ type: 'text', text: '[Request interrupted by user]' }]),
      c.agent('API Error: 400', { isApiErrorMessage: true }),
    ];
    expect(await saidIn('claude', records)).toEqual([
      'user: Why is this red?\n[image]',
      'tool: Bash npm test && npm run lint',
      'user: And the docs',
      'agent: One test fails.\n\n  expect(1).toBe(2)',
      'user: /model opus',
      'user: !ls',
      'note: Interrupted',
      'note: API Error: 400',
    ]);
  });

  it('keeps parallel calls whichever result comes last', async () => {
    const c = new ClaudeRecords();
    const [prompt, slow, quick] = [
      c.user('Go'),
      c.call('Read', { file_path: 'a' }),
      c.call('Read', { file_path: 'b' }),
    ];
    const rest = [c.result('b'), c.result('a', { parentUuid: slow.uuid }), c.agent('Done')];
    expect(await saidIn('claude', [prompt, slow, quick, ...rest])).toEqual([
      'user: Go',
      'tool: Read a',
      'tool: Read b',
      'agent: Done',
    ]);
  });

  it('leaves out what a rewind took back, and reads on through a compaction', async () => {
    const c = new ClaudeRecords();
    const records = [c.user('Dropped first'), c.agent('No'), c.user('First', { parentUuid: null }), c.agent('One')];
    const fork = c.lastId;
    records.push(c.user('Dropped'), c.agent('No'), c.user('Second', { parentUuid: fork }), c.agent('Two'));
    records.push(
      c.record({ type: 'system', subtype: 'compact_boundary', parentUuid: null, logicalParentUuid: c.lastId }),
      c.user('This session is being continued', { isCompactSummary: true }),
      c.user('Third'),
    );
    expect(await saidIn('claude', records)).toEqual([
      'user: First',
      'agent: One',
      'user: Second',
      'agent: Two',
      COMPACTED,
      'user: Third',
    ]);
  });
});

describe('Codex', () => {
  const event = (payload: object) => ({ type: 'event_msg', payload });
  const item = (payload: object) => ({ type: 'response_item', payload });
  const completed = (type: string, text: string) =>
    event({ type: 'item_completed', item: { type, content: [{ type: 'text', text }] } });
  const turn = (word: string) => [completed('UserMessage', word), completed('AgentMessage', word.toUpperCase())];
  const idOf = (digit: number) => `0000000${digit}-0000-7000-8000-000000000000`;

  it('takes what was said from events and calls from response items, each once', async () => {
    const records = [
      item({ type: 'message', role: 'user', content: [{ text: '<environment_context>' }] }),
      item({ type: 'message', role: 'user', content: [{ text: 'Fix it' }] }),
      completed('UserMessage', 'Fix it'),
      item({ type: 'function_call', name: 'exec_command', arguments: '{"cmd":"ls"}' }),
      event({ type: 'item_completed', item: { type: 'CommandExecution', command: ['sh', '-c', 'ls'] } }),
      item({ type: 'custom_tool_call', name: 'apply_patch', input: '*** Begin Patch\n*** Update File: a.js\n+x' }),
      completed('AgentMessage', 'Fixed'),
      item({ type: 'message', role: 'assistant', content: [{ text: 'Fixed' }] }),
      event({ type: 'task_complete', last_agent_message: 'Fixed' }),
      { type: 'compacted', payload: { message: 'A summary' } },
      event({ type: 'item_completed', item: { source: 'user_shell', command: ['sh', '-c', 'pwd'] } }),
      event({ type: 'turn_aborted' }),
      event({ type: 'task_complete', error: { message: 'No credit' } }),
    ];
    expect(await saidIn('codex', records)).toEqual([
      'user: Fix it',
      'tool: exec_command ls',
      'tool: apply_patch a.js',
      'agent: Fixed',
      COMPACTED,
      'user: !pwd',
      'note: Interrupted',
      'note: No credit',
    ]);
  });

  it('follows rewinds from file to file, starting from any of them or from the session', async () => {
    const based = (id: string, kept: string) =>
      jsonLines([{ type: 'session_meta', payload: { history_base: { thread_id: id, end_byte_offset: kept.length } } }]);
    const first = jsonLines(turn('one'));
    const second = based(idOf(1), first) + jsonLines(turn('two'));
    const dropped = jsonLines(turn('dropped'));
    const oldest = `sessions/2026/01/31/rollout-2026-01-31T23-00-00-${idOf(1)}.jsonl`;
    const folder = folderWith({
      [oldest]: first + dropped,
      [`sessions/2026/02/01/rollout-2026-02-01T08-00-00-${idOf(1)}_${idOf(2)}.jsonl`]: second + dropped,
      [`sessions/2026/02/01/rollout-2026-02-01T09-00-00-${idOf(1)}_${idOf(3)}.jsonl`]:
        based(idOf(2), second) + jsonLines(turn('three')),
      [`sessions/2026/02/02/rollout-2026-02-02T09-00-00-${idOf(4)}.jsonl`]: dropped,
    });
    const expected = ['user: one', 'agent: ONE', 'user: two', 'agent: TWO', 'user: three', 'agent: THREE'];
    expect(await saidAt({ agent: 'codex', path: join(folder, oldest) })).toEqual(expected);
    expect(await saidAt({ agent: 'codex', folder, sessionId: idOf(1) })).toEqual(expected);
  });

  it('counts back the turns of a rewind in the older history mode', async () => {
    const old = (message: string) => ['user_message', 'agent_message'].map((type) => event({ type, message }));
    const back = (turns: number) => event({ type: 'thread_rolled_back', num_turns: turns });
    const records = [...old('a'), ...old('b'), ...old('c'), back(1), ...old('d'), back(2), ...old('e')];
    expect(await saidIn('codex', records)).toEqual(['user: a', 'agent: a', 'user: e', 'agent: e']);
  });
});

it('Pi is read along its last branch', async () => {
  const message = (id: string, parentId: string, fields: object) => ({
    type: 'message',
    id,
    parentId,
    message: fields,
  });
  const text = (words: string) => [{ type: 'text', text: words }];
  const call = { type: 'toolCall', name: 'read', arguments: { path: 'a.js' } };
  const records = [
    { type: 'session', version: 3, id: 'session' },
    { type: 'model_change', id: 'a', parentId: null },
    message('b', 'a', { role: 'system', content: 'You are Pi' }),
    message('c', 'b', { role: 'user', content: 'Look' }),
    message('d', 'c', { role: 'assistant', content: [{ type: 'thinking', thinking: 'Hmm' }, ...text('I will'), call] }),
    message('e', 'd', { role: 'toolResult', content: text('code') }),
    message('f', 'e', { role: 'user', content: text('Dropped') }),
    { type: 'branch_summary', id: 'g', parentId: 'e', summary: 'It was dropped' },
    { type: 'compaction', id: 'h', parentId: 'g', summary: 'So far' },
    { type: 'custom_message', id: 'i', parentId: 'h', content: 'Injected' },
    message('j', 'i', { role: 'bashExecution', command: 'ls' }),
    message('k', 'j', { role: 'assistant', content: text('Half'), stopReason: 'aborted' }),
    message('l', 'k', { role: 'assistant', content: [], stopReason: 'error', errorMessage: '400' }),
  ];
  expect(await saidIn('pi', records)).toEqual([
    'user: Look',
    'agent: I will',
    'tool: read a.js',
    COMPACTED,
    'user: !ls',
    'agent: Half',
    'note: Interrupted',
    'note: 400',
  ]);
});

it('Gemini CLI gives the last copy of each message, less what was rewound', async () => {
  const user = (id: string, text: string, more = {}) => ({ id, type: 'user', content: [{ text }], ...more });
  const toolCalls = [{ name: 'read_file', args: { file_path: 'a.js' } }];
  const records = [
    { sessionId: 'session', kind: 'main' },
    user('a', '<session_context>Linux</session_context>'),
    user('b', 'Read @a.js and all that it holds', { displayContent: [{ text: 'Read @a.js' }] }),
    { id: 'c', type: 'gemini', content: 'I will' },
    { $set: { lastUpdated: 'now' } },
    { id: 'c', type: 'gemini', content: 'I will', toolCalls },
    { id: 'd', type: 'user', content: [{ functionResponse: {} }] },
    user('e', 'Dropped'),
    user('e', 'Dropped'),
    { id: 'f', type: 'gemini', content: 'No' },
    { $rewindTo: 'e' },
    user('g', '<state_snapshot>So far</state_snapshot>'),
    { $patch: { removeIds: ['b', 'c'] } },
    user('h', 'I ran the following shell command:\n```sh\nls\n```\n\nThis produced the following result:\n```\n```'),
    { id: 'i', type: 'info', content: 'Request cancelled.' },
  ];
  expect(await saidIn('gemini', records)).toEqual([
    'user: Read @a.js',
    'agent: I will',
    'tool: read_file a.js',
    COMPACTED,
    'user: !ls',
    'note: Interrupted',
  ]);
});

it('Copilot CLI gives the prompt as it was typed', async () => {
  const records = [
    { type: 'user.message', data: { content: 'Go', transformedContent: '<current_datetime/>Go' } },
    { type: 'system.message', data: { content: 'You are Copilot' } },
    {
      type: 'assistant.message',
      data: { content: '', toolRequests: [{ name: 'bash', arguments: { command: 'ls' } }] },
    },
    { type: 'tool.execution_start', data: { toolName: 'bash', arguments: { command: 'ls' } } },
    { type: 'assistant.message', data: { content: 'A subagent speaks', parentToolCallId: 'call' } },
    { type: 'assistant.message', data: { content: 'Gone' } },
    { type: 'session.compaction_complete', data: { success: true, summaryContent: 'So far' } },
  ];
  expect(await saidIn('copilot', records)).toEqual(['user: Go', 'tool: bash ls', 'agent: Gone', COMPACTED]);
});

describe('a session that no hook has given a path for', () => {
  const ID = '12345678-aaaa';
  const session = (agent: string, launch = {}) => ({
    agent,
    id: ID,
    directory: '/project',
    launch: { flags: [], ...launch },
  });

  it.each([
    ['claude', `.claude/projects/-project/${ID}.jsonl`],
    ['pi', `.pi/agent/sessions/--project--/2026-01-01T00-00-00-000Z_${ID}.jsonl`],
    ['gemini', '.gemini/tmp/project/chats/session-2026-01-01T00-00-12345678.jsonl'],
    ['copilot', `.copilot/session-state/${ID}/events.jsonl`],
  ])('is found by the layout of %s', async (agent, path) => {
    const HOME = folderWith({ [path]: '', [path.replace('12345678', '99999999')]: '' });
    expect((await openTranscript(sourceOfSession(session(agent), { HOME }))).path).toBe(join(HOME, path));
  });

  it.each([
    ['claude', { variables: { CLAUDE_CONFIG_DIR: '/work-account' } }, '/work-account'],
    ['codex', { variables: { HOME: '/other' } }, '/other/.codex'],
    ['gemini', { variables: { GEMINI_CLI_HOME: '/other' } }, '/other/.gemini'],
    ['pi', { flags: ['--session-dir', 'sessions'] }, '/project/sessions'],
    ['pi', { variables: { PI_CODING_AGENT_DIR: '~/pi' } }, '/home/pi'],
  ])('is looked for where %s was told to keep it: %j', (agent, launch, folder) => {
    expect(sourceOfSession(session(agent, launch), { HOME: '/home' })).toMatchObject({ folder });
  });

  it('is the copy that was written last', async () => {
    const paths = ['a', 'b', 'c'].map((name) => `projects/${name}/${ID}.jsonl`);
    const folder = folderWith(Object.fromEntries(paths.map((path) => [path, ''])));
    for (const path of [paths[0], paths[2]]) utimesSync(join(folder, path), 1, 1);
    expect((await openTranscript({ agent: 'claude', folder, sessionId: ID })).path).toBe(join(folder, paths[1]));
  });
});
