/** Reads the parts of hook payloads that most agents share. */
import {
  type Answer,
  type AnswerMethod,
  MAX_OPTIONS,
  MAX_QUESTIONS,
  type Question,
  type RequestDraft,
} from '../requests.ts';
import type { Payload, ToolInventory } from './descriptor.ts';

export function textIn(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function objectIn(value: unknown): Payload {
  return value instanceof Object && !Array.isArray(value) ? (value as Payload) : {};
}

export function parsePayload(text: string): Payload | undefined {
  try {
    const payload = JSON.parse(text);
    return payload instanceof Object && !Array.isArray(payload) ? payload : undefined;
  } catch {
    return undefined;
  }
}

export function listIn(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function shown(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value, undefined, 2) ?? '');
}

/** Undefined if they cannot all be shown, so that the agent's own dialog is left to ask. */
export function questionsIn(list: unknown): Question[] | undefined {
  const questions = listIn(list)
    .map(objectIn)
    .map((each) => {
      const text = textIn(each.question) ?? textIn(each.description) ?? textIn(each.title) ?? '';
      const options = listIn(each.options).map((option) => ({
        label: textIn(option) ?? textIn(objectIn(option).label) ?? '',
        description: textIn(objectIn(option).description) ?? '',
      }));
      return {
        key: textIn(each.key) ?? text,
        text,
        options,
        allowsSeveral: each.multiSelect === true || each.multiple === true || each.type === 'multiselect',
      };
    });
  const isSound = ({ text, options }: Question): boolean =>
    text !== '' && options.length <= MAX_OPTIONS && options.every(({ label }) => label !== '');
  return questions.length > 0 && questions.length <= MAX_QUESTIONS && questions.every(isSound) ? questions : undefined;
}

function summaryFields({ summaries = {} }: ToolInventory, tool: string): string[] {
  return Object.hasOwn(summaries, tool) ? summaries[tool] : [];
}

/** An agent adds to a call's input on the way, so a call is known by its tool and summary. */
export function callKey(tools: ToolInventory, tool: unknown, input: unknown): string {
  const [field] = summaryFields(tools, String(tool));
  return `${tool} ${shown(field ? objectIn(input)[field] : (objectIn(input).questions ?? input))}`;
}

/** Every field of the input is in the request, those of the inventory first. */
export function toolRequest(
  method: AnswerMethod,
  tools: ToolInventory,
  name: unknown,
  value: unknown,
  directory: unknown,
): RequestDraft | undefined {
  const tool = textIn(name);
  if (!tool) return undefined;
  const input = value instanceof Object ? (value as Payload) : { input: value ?? '' };
  const common = { method, tool, directory: textIn(directory), key: callKey(tools, tool, value) };
  if (tools.questions?.includes(tool)) {
    const questions = questionsIn(input.questions);
    return questions && { ...common, summary: questions[0].text, details: [], questions };
  }
  const [first, ...rest] = [...new Set([...summaryFields(tools, tool), ...Object.keys(input)])].filter(
    (field) => input[field] !== undefined,
  );
  const isSummary = summaryFields(tools, tool).includes(first);
  const fields = isSummary || first === undefined ? rest : [first, ...rest];
  return {
    ...common,
    summary: isSummary ? shown(input[first]) : '',
    details: fields.map((field) => [field, shown(input[field])]),
  };
}

/** For an agent that can only be told why its question tool was refused. */
export function answersAsProse(answer: Answer): string {
  if (answer.kind !== 'answers') return (answer.kind === 'deny' && answer.reason) || 'The user declined to answer.';
  return `The user answered. ${answer.questions.map(({ text }, at) => `${text} ${answer.answers[at].join(', ')}`).join('\n')}`;
}
