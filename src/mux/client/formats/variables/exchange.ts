import { withoutLineBreaks } from '../../../../agents/turns/one-line.ts';
import { withoutControls } from '../../../../ui/chrome/text.ts';
import { summaryOfPane } from '../../../attention/agent-facts.ts';
import { variablesFrom } from './definition.ts';

/** Formats make lines, for a status line or for a script that reads one for each pane. */
function asLine(text: string | undefined): string | undefined {
  return text && withoutControls(withoutLineBreaks(text));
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
