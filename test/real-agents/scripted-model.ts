/**
 * A model on loopback that obeys the latest order in the conversation: `SAY:word`, `TOUCH:file` (a command that needs
 * permission), `ASK:word` (a question), or an order that a test has scripted. Once it has nothing more to do, it says
 * `FINISHED:` and the order's word.
 */
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { APIS, type Heard, heardIn, type ToolCall, toolsIn } from './model-apis.ts';

export interface Reply {
  /** `FINISHED:` and the order's word, unless given. */
  text?: string;
  /** Several are parallel calls. */
  calls?: ToolCall[];
  /** An HTTP error in place of an answer. */
  status?: number;
  /** The reply is held back for this many milliseconds, or until the promise resolves. */
  after?: number | Promise<unknown>;
}

/** A function chooses by the names of the tools that the request offers. */
type Step = Reply | ((tools: string[]) => Reply);

const OPTIONS = ['Tea', 'Coffee'].map((label) => ({ label, description: `A cup of ${label}` }));
const QUESTION = { header: 'Drink', question: 'What to drink?', options: OPTIONS };

function firstOffered(tools: string[], inputs: Record<string, object>): ToolCall[] {
  const name = Object.keys(inputs).find((candidate) => tools.includes(candidate));
  return name ? [{ name, input: inputs[name] }] : [];
}

/** A call of the agent's own shell tool, for a reply's `calls`. Codex's asks to leave the sandbox. */
export function shellCalls(tools: string[], ...commands: string[]): ToolCall[] {
  return commands.flatMap((command) =>
    firstOffered(tools, {
      Bash: { command },
      exec_command: { cmd: command, sandbox_permissions: 'require_escalated', justification: 'May I?' },
      run_shell_command: { command, description: 'A command' },
      bash: { command, description: 'A command' },
      shell: { command, description: 'A command' },
    }),
  );
}

function builtInCalls(tools: string[], verb: string, word: string): ToolCall[] {
  if (verb === 'TOUCH') return shellCalls(tools, `touch ${word}`);
  if (verb !== 'ASK') return [];
  return firstOffered(tools, {
    AskUserQuestion: { questions: [{ ...QUESTION, multiSelect: false }] },
    request_user_input: { questions: [{ ...QUESTION, id: 'drink' }] },
    question: { questions: [QUESTION] },
    ask_user: { questions: [{ ...QUESTION, type: 'choice' }] },
  });
}

/** Every order in a conversation, and the tools' results since the last one. */
function ordersAndResults(conversation: Heard[]): { orders: string[]; results: string[] } {
  const orders: string[] = [];
  let results: string[] = [];
  for (const { isResult, text } of conversation) {
    const found = isResult ? [] : (text.match(/(SAY|TOUCH|ASK|DO):[\w-]+/g) ?? []);
    orders.push(...found);
    if (found.length > 0) results = [];
    if (isResult) results.push(text);
  }
  return { orders, results };
}

export class ScriptedModel {
  url = '';
  /** Each request of a turn. `result` is the last of `results`, and `tools` names those that were offered. */
  readonly calls: { orders: string[]; results: string[]; result?: string; tools: string[] }[] = [];
  lastBody = '';
  private replies = 0;
  private readonly scripts = new Map<string, () => Step | undefined>();

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    const server = createServer((request, response) => model.serve(request, response));
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => server.close().closeAllConnections());
    model.url = `http://127.0.0.1:${server.address().port}`;
    return model;
  }

  /** Gives the order to type, `DO:word`. Each request that follows it gets the next of `steps`. */
  script(word: string, ...steps: Step[]): string {
    this.scripts.set(`DO:${word}`, () => steps.shift());
    return `DO:${word}`;
  }

  /** As `script`, but every request gets this reply. */
  scriptAlways(word: string, step: Step): string {
    this.scripts.set(`DO:${word}`, () => step);
    return `DO:${word}`;
  }

  resultOf(order: string): string | undefined {
    return this.calls.findLast(({ orders, result }) => result && orders.at(-1) === order)?.result;
  }

  toolsOfferedWith(order: string): string[] | undefined {
    return this.calls.findLast(({ orders }) => orders.at(-1) === order)?.tools;
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const endpoint = /(\w*)(\?.*)?$/.exec(request.url)[1];
    const sendJson = (status: number, value: object) =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    if (request.method !== 'POST' || !APIS[endpoint]) return sendJson(404, {});
    const body = await json(request).catch(() => undefined);
    if (!body) return sendJson(400, {});
    const { text, calls = [], status, after } = this.reply(body);
    await (typeof after === 'number' ? setTimeout(after) : after);
    if (status) return sendJson(status, { type: 'error', error: { code: status, message: 'Scripted failure' } });
    const events = APIS[endpoint]({ id: String(++this.replies), text, calls });
    if (endpoint === 'generateContent') return sendJson(200, events[0]);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of events)
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    response.end(endpoint === 'completions' ? 'data: [DONE]\n\n' : '');
  }

  private reply(body): Reply {
    const tools = toolsIn(body);
    // Without tools it is a side job, such as naming the session.
    if (tools.length === 0) return { text: '{"title":"Test"}' };
    const { orders, results } = ordersAndResults(heardIn(body));
    this.lastBody = JSON.stringify(body);
    this.calls.push({ orders, results, result: results.at(-1), tools });
    const order = orders.at(-1) ?? 'SAY:nothing';
    const [verb, word] = order.split(':');
    const step = this.scripts.get(order)?.() ?? { calls: results.length > 0 ? [] : builtInCalls(tools, verb, word) };
    return { text: `FINISHED:${word}`, ...(typeof step === 'function' ? step(tools) : step) };
  }
}
