import { agentName } from '../../../model/agent-names.ts';
import { agentTotals, sessionAgentState, windowAgentState } from '../../../model/attention.ts';
import { agentSummaryMarkup } from '../agent-markup.ts';
import { placeOfSubject, seconds, variablesFrom } from './definition.ts';

export const AGENT_VARIABLES = [
  ...variablesFrom(({ pane }) => pane, {
    pane_agent_name: ['The name that it was given, or else its branch or folder.', agentName],
  }),
  ...variablesFrom(({ pane }) => pane?.agent.status.current, {
    pane_agent_state: [
      '`waiting`, `error`, `done`, `working`, `idle` or `unknown`; empty for a plain pane.',
      ({ state }) => state,
    ],
    pane_agent_kind: ['What it waits for: `permission`, `question` or `auth`.', ({ kind }) => kind],
    pane_agent_app: ['The program, as it names itself.', ({ app }) => app],
    pane_agent_message: ['What it asks, or how it finished.', ({ message }) => message],
    pane_agent_progress: ['0 to 100, if it says.', ({ progress }) => progress],
    pane_agent_source: ['How qtm knows.', ({ source }) => source],
    pane_agent_running: ['0 once the agent has ended, and left only its result.', ({ isLeftOver }) => !isLeftOver],
    pane_agent_since: ['When it entered this state.', ({ since }) => seconds(since)],
  }),
  ...variablesFrom(({ pane }) => (pane?.agent.status.current ? pane.agent.status : undefined), {
    pane_agent_seen: ['0 while a result has not been looked at.', ({ seen }) => seen],
  }),
  ...variablesFrom((subject) => subject, {
    agent_summary: [
      'The totals, styled for a status line.',
      (subject, { state }) => agentSummaryMarkup(state, subject),
    ],
  }),
  ...variablesFrom(placeOfSubject, {
    window_agent_state: ['The most urgent state in the window.', ({ window }) => windowAgentState(window)],
    session_agent_state: ['The most urgent state in the session.', ({ session }) => sessionAgentState(session)],
  }),
  ...variablesFrom((_, { state }) => state, {
    agents_waiting: ['How many panes wait, in all sessions and on all hosts.', (state) => agentTotals(state).waiting],
  }),
];
