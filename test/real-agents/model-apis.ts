/** The requests and streamed answers of four model APIs: Anthropic Messages, OpenAI Responses, OpenAI Chat and Gemini. */

export interface ToolCall {
  name: string;
  input: object;
  /** The group that Codex has the tool in. */
  namespace?: string;
}

export interface Heard {
  isResult: boolean;
  text: string;
}

/** The calls if there are any, or else the text. */
interface Answer {
  id: string;
  text: string;
  calls: ToolCall[];
}

export function toolsIn(body): string[] {
  return (body.tools ?? [])
    .flatMap((tool) => tool.tools ?? tool.functionDeclarations ?? [tool.function ?? tool])
    .map(({ name, type }) => name ?? type);
}

/** The user's texts and the tools' results, in order. */
export function heardIn(body): Heard[] {
  return (body.messages ?? body.input ?? body.contents ?? []).flatMap((item) => {
    if (item.role === 'tool' || item.type === 'function_call_output')
      return [{ isResult: true, text: JSON.stringify(item) }];
    const parts = item.role === 'user' ? [item.content ?? item.parts].flat() : [];
    return parts.map((part) => ({
      isResult: part.type === 'tool_result' || part.functionResponse !== undefined,
      text: JSON.stringify(part),
    }));
  });
}

function messageEvents({ id, text, calls }: Answer) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const blocks = calls.map(({ name, input }, index) => ({
    start: { type: 'tool_use', id: `toolu_${id}_${index}`, name, input: {} },
    delta: { type: 'input_json_delta', partial_json: JSON.stringify(input) },
  }));
  if (calls.length === 0) blocks.push({ start: { type: 'text', text: '' }, delta: { type: 'text_delta', text } });
  return [
    {
      type: 'message_start',
      message: { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage },
    },
    ...blocks.flatMap(({ start, delta }, index) => [
      { type: 'content_block_start', index, content_block: start },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

function responseEvents({ id, text, calls }: Answer) {
  const items = calls.map(({ name, namespace, input }, index) => ({
    type: 'function_call',
    namespace,
    call_id: `call_${id}_${index}`,
    name,
    arguments: JSON.stringify(input),
  }));
  if (calls.length === 0)
    items.push({ type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text }] });
  return [
    { type: 'response.created', response: { id } },
    ...items.map((item) => ({ type: 'response.output_item.done', item })),
    { type: 'response.completed', response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
  ];
}

function chatEvents({ id, text, calls }: Answer) {
  const chunk = (delta: object, finishReason: string | null) => ({
    id,
    object: 'chat.completion.chunk',
    created: 1,
    model: 'scripted',
    choices: [{ index: 0, delta, finish_reason: finishReason }],
  });
  const toolCalls = calls.map(({ name, input }, index) => ({
    index,
    id: `call_${id}_${index}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }));
  return [
    chunk({ role: 'assistant', ...(calls.length > 0 ? { tool_calls: toolCalls } : { content: text }) }, null),
    {
      ...chunk({}, calls.length > 0 ? 'tool_calls' : 'stop'),
      usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
    },
  ];
}

function geminiEvents({ text, calls }: Answer) {
  const parts =
    calls.length > 0 ? calls.map(({ name, input }) => ({ functionCall: { name, args: input } })) : [{ text }];
  return [
    {
      candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    },
  ];
}

/** By the last word of the request's path. */
export const APIS = {
  messages: messageEvents,
  responses: responseEvents,
  completions: chatEvents,
  streamGenerateContent: geminiEvents,
  generateContent: geminiEvents,
};
