import * as v from 'valibot';
import { type Answer, type Question, visibleText } from '../../../agents/requests.ts';
import { UserError } from '../../../os/errors.ts';
import type { PendingRequest } from '../../attention/requests/pending-request.ts';
import { agentPanes, agentState } from '../../model/attention.ts';
import type { Pane } from '../../model/state.ts';
import { type Command, type Context, TARGET_PANE } from '../definition.ts';
import { Guard } from '../guard.ts';
import { operandWords } from '../launching.ts';
import { namedPane } from '../targets/agents.ts';

function requestText(request: PendingRequest): string {
  const { id, pane, agent, tool, summary, details, directory, questions, outside } = request;
  const asked = questions?.flatMap(({ text, options }) => [text, ...options.map(({ label }) => `  - ${label}`)]);
  const lines = asked ?? [summary, ...details.map(([label, text]) => `${label}: ${text}`)].filter(Boolean);
  const heading = `${id} %${pane.id} ${agent.name}: ${tool}${directory ? ` in ${directory}` : ''}`;
  const warnings = outside.map((path) => `! outside its directory: ${path}`);
  return visibleText([heading, ...[...warnings, ...lines].map((line) => line.replace(/^/gm, '  '))].join('\n'));
}

function candidates(context: Context): PendingRequest[] {
  const panes = context.args.has('t') ? [namedPane(context)] : agentPanes(context.state);
  return panes.flatMap((pane) => context.attention.requests.of(pane));
}

function whyNoRequest(pane: Pane): string {
  const advice =
    agentState(pane) === 'waiting' ? ': qtm cannot tell what the pane waits for, so answer in the pane' : '';
  return `no request is pending there${advice}`;
}

function respond(context: Context, verb: string, answerFor: (request: PendingRequest) => Answer): void {
  const { attention, args, caller } = context;
  new Guard(context).forbid('answer requests');
  const id = args.value('request');
  if (id === undefined && !args.has('t')) throw new UserError('name a pane with -t, or a request with --request');
  const pending = candidates(context).filter((each) => (id ?? each.id) === each.id);
  if (pending.length === 0)
    throw new UserError(id === undefined ? whyNoRequest(namedPane(context)) : `request ${id} is no longer pending`);
  // Naming one is no help where a key could answer either.
  if (pending.length > 1 && pending.some((each) => !attention.requests.obstacle(each)))
    throw new UserError(
      `${pending.length} requests are pending; name one with --request: ${pending.map((each) => each.id).join(', ')}`,
    );
  const [request] = pending;
  const facts = attention.listing.requestFacts(request);
  const answer = answerFor(request);
  attention.requests.answer(request, answer);
  caller.print(context.json ? JSON.stringify(facts) : `${verb} ${requestText(request)}`);
  if (answer.kind === 'deny' && answer.reason && request.method === 'type')
    caller.complain(`${request.agent.name} is denied by a key, so it was not given the reason`);
}

/** A label in any case is that option; anything else is free text. */
function chosen({ options, allowsSeveral }: Question, written: string): string[] {
  const labelFor = (text: string): string | undefined =>
    options.find(({ label }) => label.toLowerCase() === text.trim().toLowerCase())?.label;
  const listed = v.safeParse(v.pipe(v.string(), v.parseJson(), v.array(v.string()), v.nonEmpty()), written);
  const parts =
    allowsSeveral && listed.success
      ? listed.output
      : allowsSeveral && !labelFor(written)
        ? written.split(',').map((part) => part.trim())
        : [written];
  if (parts.some((part) => part.trim() === '')) throw new UserError('an answer is empty');
  return parts.map((part) => labelFor(part) ?? part);
}

function answersFrom(context: Context, { questions = [] }: PendingRequest): Answer {
  const words = operandWords(context);
  if (questions.length > 0 && words.length !== questions.length)
    throw new UserError(
      `it has ${questions.length} question${questions.length > 1 ? 's' : ''}: give one answer for each`,
    );
  return { kind: 'answers', questions, answers: questions.map((question, at) => chosen(question, words[at])) };
}

const flags = { ...TARGET_PANE, '--request id': 'The request. Without this, exactly one must be pending.' };

export const REQUEST_COMMANDS: Command[] = [
  {
    name: 'agent requests',
    summary: 'List the permission requests and questions that wait for an answer.',
    own: true,
    json: true,
    flags: { 't target-pane': 'Only those of this pane.' },
    readOnly: true,
    examples: ['agent requests -t api --json'],
    run(context) {
      const pending = candidates(context);
      if (context.json)
        context.caller.print(JSON.stringify(pending.map((request) => context.attention.listing.requestFacts(request))));
      else for (const request of pending) context.caller.print(requestText(request));
    },
  },
  {
    name: 'agent approve',
    summary: 'Allow a request once, and print it.',
    own: true,
    json: true,
    flags,
    examples: ['agent approve -t api'],
    run: (context) => respond(context, 'approved', () => ({ kind: 'allow' })),
  },
  {
    name: 'agent deny',
    summary: 'Deny a request, and print it.',
    own: true,
    json: true,
    flags: { ...flags, '--reason text': 'What to tell the agent.' },
    examples: ["agent deny -t api --reason 'Use the staging database'"],
    run: (context) =>
      respond(context, 'denied', () => ({ kind: 'deny', reason: context.args.value('reason') || undefined })),
  },
  {
    name: 'agent answer',
    summary:
      "Answer each question of a request, with an option's label or with your own text. Put commas between several choices, or give them as a JSON array.",
    own: true,
    json: true,
    flags,
    operands: 'answer ...',
    examples: ['agent answer -t api Blue', "agent answer -t api Red,Green 'my own words'"],
    run: (context) => respond(context, 'answered', (request) => answersFrom(context, request)),
  },
  {
    name: 'agent hooks',
    summary: 'Print the latest hook call that this server has taken from each agent.',
    own: true,
    json: true,
    readOnly: true,
    examples: ['agent hooks --json'],
    run({ attention, caller, json }) {
      const calls = [...attention.hookCalls.latest].map(([agent, { event, at, pane }]) => ({
        agent,
        event,
        time: new Date(at).toISOString(),
        pane: `%${pane}`,
      }));
      if (json) caller.print(JSON.stringify(calls));
      else for (const call of calls) caller.print(Object.values(call).join('  '));
    },
  },
];
