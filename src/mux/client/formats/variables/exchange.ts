import { withoutLineBreaks } from '../../../../agents/turns/one-line.ts';
import { withoutMiddle } from '../../../../agents/turns/text.ts';
import { withoutControls } from '../../../../ui/chrome/text.ts';
import { summaryOfPane } from '../../../attention/agent-facts.ts';
import { variablesFrom } from './definition.ts';

/** In a shell command the text is an environment variable, and Linux limits each to 128 KB. */
const MAX_EXCHANGE_FORMAT_LENGTH = 8192;

/** Formats make lines, for a status line or for a script that reads one for each pane. */
function asLine(text: string | undefined): string | undefined {
  return text && withoutControls(withoutLineBreaks(withoutMiddle(text, MAX_EXCHANGE_FORMAT_LENGTH)));
}

export const EXCHANGE_VARIABLES = [
  ...variablesFrom(({ pane }) => pane?.agent.exchange, {
    pane_agent_task: ['Its latest prompt, with spaces for line breaks.', ({ task }) => asLine(task)],
    pane_agent_reply: ['Its final reply, likewise; empty while it works.', ({ reply }) => asLine(reply)],
    pane_agent_model: ['The model that it last said it uses.', ({ model }) => asLine(model)],
    pane_agent_context_tokens: ['The size of its context, if it says.', ({ context }) => context?.tokens],
    pane_agent_context_percent: [
      "How much of the model's window that is, if it says.",
      ({ context }) => context?.percent,
    ],
  }),
  ...variablesFrom(({ pane }) => (pane?.agent.status.current ? pane : undefined), {
    pane_agent_summary: ['One line: its question, task, reply or error.', (pane) => summaryOfPane(pane)],
  }),
];
