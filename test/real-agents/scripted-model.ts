/**
 * A model on loopback that obeys the latest order in the conversation: `SAY:word`, `TOUCH:file` (a command that needs
 * permission) or `ASK:word` (a question). Once a tool has answered, it says `FINISHED:` and the order's word.
 */
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

const OPTIONS = ['Tea', 'Coffee'].map((label) => ({ label, description: `A cup of ${label}` }));
const QUESTION = { id: 'drink', header: 'Drink', question: 'What to drink?', options: OPTIONS };

function toolCalls(verb: string, word: string) {
  const command = `touch ${word}`;
  const { id: _, ...unnamed } = QUESTION;
  if (verb === 'ASK')
    return {
      AskUserQuestion: { questions: [{ ...unnamed, multiSelect: false }] },
      request_user_input: { questions: [QUESTION] },
    };
  if (verb !== 'TOUCH') return {};
  return {
    Bash: { command },
    exec_command: { cmd: command, sandbox_permissions: 'require_escalated', justification: 'May I?' },
  };
}

/** The user's texts and the tools' results, in order, whichever API asks. */
function heardIn(body): { isResult: boolean; text: string }[] {
  return (body.messages ?? body.input ?? []).flatMap((item) => {
    if (item.role === 'tool' || item.type === 'function_call_output')
      return [{ isResult: true, text: JSON.stringify(item) }];
    const parts = item.role === 'user' ? [item.content].flat() : [];
    return parts.map((part) => ({ isResult: part.type === 'tool_result', text: JSON.stringify(part) }));
  });
}

function messageEvents({ id, text, name, input }) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta] = name
    ? [
        { type: 'tool_use', id: `toolu_${id}`, name, input: {} },
        { type: 'input_json_delta', partial_json: input },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text },
      ];
  return [
    {
      type: 'message_start',
      message: { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: name ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

function responseEvents({ id, text, name, input }) {
  const item = name
    ? { type: 'function_call', call_id: `call_${id}`, name, arguments: input }
    : { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text }] };
  return [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
  ];
}

function chatEvents({ id, text }) {
  return [{ id, choices: [{ index: 0, delta: { role: 'assistant', content: text }, finish_reason: 'stop' }] }];
}

const APIS = { messages: messageEvents, responses: responseEvents, completions: chatEvents };

export class ScriptedModel {
  url = '';
  /** For each request of a turn: every order in its conversation, and the tool's result if it came last. */
  readonly calls: { orders: string[]; result?: string }[] = [];
  lastBody = '';
  private replies = 0;

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    const server = createServer(async (request, response) => {
      const eventsFor = APIS[/(\w*)(\?.*)?$/.exec(request.url)[1]];
      if (request.method !== 'POST' || !eventsFor) return response.writeHead(404).end('{}');
      const events = eventsFor({ id: String(++model.replies), ...model.reply(await json(request)) });
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end(
        events
          .map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
          .join(''),
      );
    });
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => server.close().closeAllConnections());
    model.url = `http://127.0.0.1:${server.address().port}`;
    return model;
  }

  resultOf(order: string): string | undefined {
    return this.calls.findLast(({ orders, result }) => result && orders.at(-1) === order)?.result;
  }

  private reply(body) {
    const offered = (body.tools ?? []).flatMap((tool) => tool.tools ?? [tool.function ?? tool]).map(({ name }) => name);
    // Without tools it is a side job, such as naming the session.
    if (offered.length === 0) return { text: '{"title":"Test"}' };
    const orders: string[] = [];
    let result: string | undefined;
    for (const { isResult, text } of heardIn(body)) {
      const found = isResult ? [] : (text.match(/(SAY|TOUCH|ASK):[\w-]+/g) ?? []);
      orders.push(...found);
      if (isResult || found.length > 0) result = isResult ? text : undefined;
    }
    this.lastBody = JSON.stringify(body);
    this.calls.push({ orders, result });
    const [verb, word] = (orders.at(-1) ?? 'SAY:nothing').split(':');
    const call = Object.entries(toolCalls(verb, word)).find(([name]) => offered.includes(name));
    return call && !result ? { name: call[0], input: JSON.stringify(call[1]) } : { text: `FINISHED:${word}` };
  }
}
