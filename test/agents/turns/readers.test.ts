import { describe, expect, it } from 'vitest';
import { agentNamed } from '../../../src/agents/installer/discovery.ts';
import { turnCallOf } from '../../../src/mux/attention/hooks/turn-calls.ts';
import { recorded } from '../../support/agents.ts';

function callOf(id: string, event: string, payload: object, layer = 'turns') {
  const environment = { HOME: '/home/dev' };
  return turnCallOf({ agent: agentNamed(id), layer, event, payload, environment, sessionId: 's1' });
}

const fromTranscript = (id: string, entries: object[], payload = {}) =>
  agentNamed(id).hooks.turns.readTranscript(entries, payload);

describe('a prompt', () => {
  it.each([
    ['claude', 'UserPromptSubmit', '<task-notification>\n<task-id>a4</task-id>', undefined],
    ['claude', 'UserPromptSubmit', '<task>Fix it</task>', '<task>Fix it</task>'],
    ['claude', 'UserPromptSubmit', 'What is <task-notification>?', 'What is <task-notification>?'],
    ['claude', 'UserPromptSubmit', 'See <pasted_content id="e7">\na\nb\n</pasted_content id="e7">', 'See a\nb'],
    ['codex', 'UserPromptSubmit', '<subagent_notification>{}', undefined],
    ['copilot', 'userPromptSubmitted', '<system_notification>\nAgent "look" has finished', undefined],
    ['gemini', 'BeforeAgent', 'Read @.env\n--- Content from referenced files ---\nKEY=1', 'Read @.env\n'],
  ])('of %s in %s, %j, is the task %j', (id, event, prompt, text) => {
    expect(callOf(id, event, { prompt }).report.prompt).toEqual({ text });
  });

  it.each([
    ['claude', 'UserPromptSubmit', { agent_id: 'a' }],
    ['codex', 'Stop', { agent_id: 'a' }],
    ['copilot', 'userPromptSubmitted', { agentId: 'a' }],
  ])("of %s's subagent is not heard", (id, event, fields) => {
    expect(callOf(id, event, { prompt: 'inner', ...fields })).toBeUndefined();
  });
});

it("the end of Copilot's subagent does not end the turn", () => {
  const { read } = agentNamed('copilot').hooks;
  const stop = recorded('copilot-approvals', 'agentStop');
  expect(read('agentStop', stop, {}, {}).reading).toEqual({ state: 'done' });
  expect(read('agentStop', { ...stop, agentId: 'a' }, {}, {}).reading).toBeUndefined();
});

it('another layer gives the transcript and no prompt, and a relative path is no transcript', () => {
  expect(callOf('claude', 'UserPromptSubmit', { prompt: 'x', transcript_path: '/t.jsonl' }, 'resume')).toEqual({
    layer: 'resume',
    session: 's1',
    transcript: { agent: 'claude', path: '/t.jsonl' },
  });
  expect(callOf('claude', 'Stop', { transcript_path: 't.jsonl' }).transcript).toBeUndefined();
});

describe('a transcript', () => {
  it("gives Claude's context, as a share only of a window that Claude declares", () => {
    const said = (usage: object, isSidechain = false) => ({ type: 'assistant', isSidechain, message: { usage } });
    const entries = [said({ input_tokens: 10, cache_read_input_tokens: 49_990 }), said({ input_tokens: 5 }, true)];
    const payload = { context_window: { context_window_size: 200_000 } };
    expect(fromTranscript('claude', entries, payload).context).toEqual({ tokens: 50_000, percent: 25 });
    expect(fromTranscript('claude', entries).context).toEqual({ tokens: 50_000 });
    expect(fromTranscript('claude', [said({ input_tokens: '7' })], payload).context).toBeUndefined();
  });

  it("picks Gemini's last message from all that it said, but never one of an earlier turn", () => {
    const entries = [{ type: 'gemini', content: 'Done.' }];
    const replyTo = (response: string) => fromTranscript('gemini', entries, { prompt_response: response }).end.reply;
    expect(['Let me see. Done. ', 'Other.', '[no response text]'].map(replyTo)).toEqual(['Done.', 'Other.', undefined]);
    expect(fromTranscript('gemini', [{ type: 'error' }], { prompt_response: 'Let me see.' })).toEqual({ end: {} });
  });

  const said = (content: string, more = {}) => ({ type: 'assistant.message', data: { content, ...more } });
  const stop = (timestamp: number) => ({ type: 'hook.start', data: { hookType: 'agentStop', input: { timestamp } } });

  it.each([
    ['its last message', [said('old'), stop(1), said('new'), stop(2)], 'new'],
    ["its own and not a subagent's", [said('new'), { ...said('inner'), agentId: 'a' }], 'new'],
    ['nothing while only the last turn is written', [said('old'), stop(1)], undefined],
    ['nothing while only the prompt is written', [said('old'), { type: 'user.message' }], undefined],
    ['nothing from a message that calls a tool', [said('Let me see', { toolRequests: [{}] })], undefined],
  ])('of Copilot gives %s', (_, entries, reply) => {
    expect(fromTranscript('copilot', entries, { timestamp: 2 })?.end.reply).toBe(reply);
  });
});
