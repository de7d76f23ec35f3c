/** Where commands get an agent's conversation from, here or on another machine, and who may read it. */
import * as v from 'valibot';
import { AGENTS } from '../../agents/descriptors/registry.ts';
import { type Conversation, type Message, type Part, ROLES } from '../../agents/transcripts/conversation.ts';
import { FORMATS } from '../../agents/transcripts/formats/table.ts';
import { conversationAt } from '../../agents/transcripts/reader.ts';
import { sourceOfSession, type TranscriptSource } from '../../agents/transcripts/source.ts';
import { messageText, summaryLine } from '../../agents/transcripts/text.ts';
import { UserError } from '../../os/errors.ts';
import { askHost } from '../attention/machines/remote-commands.ts';
import type { Pane } from '../model/state.ts';
import type { Context } from './definition.ts';
import type { Guard } from './guard.ts';

/** Each time that more of another machine's conversation is wanted, it is asked for this many times as much. */
const REMOTE_GROWTH = 4;
const FIRST_REMOTE_LINES = 400;

const REMOTE_READING = v.object({
  transcript: v.pipe(v.string(), v.transform(summaryLine)),
  complete: v.boolean(),
  messages: v.array(
    v.object({
      id: v.pipe(v.number(), v.safeInteger()),
      role: v.picklist(ROLES),
      text: v.pipe(v.string(), v.transform(messageText)),
    }),
  ),
});

/** Undefined unless the pane has a session of an agent whose transcripts can be read. */
export function transcriptSourceOf({ state }: Pick<Context, 'state'>, { agent }: Pane): TranscriptSource | undefined {
  const inherited = Object.fromEntries([...state.environment].map(([name, value]) => [name, value ?? undefined]));
  const source = agent.exchange?.transcript ?? (agent.session && sourceOfSession(agent.session, inherited));
  return source && FORMATS.has(source.agent) ? source : undefined;
}

function whyNoTranscript({ id, agent }: Pane): string {
  const program = AGENTS.find((each) => each.id === agent.session?.agent);
  if (program) return `qtm cannot read the transcripts of ${program.name}`;
  if (!agent.status.current) return `no agent is known in %${id}`;
  return `the agent in %${id} has not named its session yet; most need the hooks of qtm integrations install`;
}

export function localConversation(context: Pick<Context, 'state'>, pane: Pane): Conversation {
  return conversationAt(() => {
    const source = transcriptSourceOf(context, pane);
    if (!source) throw new UserError(whyNoTranscript(pane));
    return source;
  });
}

/** `target` is what that machine calls the pane. */
export function remoteConversation(context: Context, host: string, target: string): Conversation {
  const ask = (lines: number): Promise<string> =>
    askHost(context, host, ['agent', 'read', '--conversation', '--json', '--lines', `${lines}`, '-t', target]);
  const partOf = (answer: string, lines: number, beforeId = Number.POSITIVE_INFINITY): Part & { path: string } => {
    const reading = v.safeParse(v.pipe(v.string(), v.parseJson(), REMOTE_READING), answer);
    if (!reading.success) throw new UserError(`${host}: its answer is not a conversation`);
    const { transcript, complete } = reading.output;
    const messages: Message[] = reading.output.messages.filter(({ id }) => id < beforeId);
    const more = lines * REMOTE_GROWTH;
    const earlier = async (): Promise<Part> => partOf(await ask(more), more, messages.at(0)?.id ?? beforeId);
    return { path: transcript, messages, earlier: complete ? undefined : earlier };
  };
  let lastAnswer: string | undefined;
  return {
    async latest() {
      const answer = await ask(FIRST_REMOTE_LINES);
      const part = answer === lastAnswer ? undefined : partOf(answer, FIRST_REMOTE_LINES);
      lastAnswer = answer;
      return part;
    },
  };
}

/** A conversation holds all that the user has typed or pasted there, so an agent gets only its own and its helpers'. */
export function mayReadConversation({ agent: reader }: Guard, pane: Pane): boolean {
  if (!reader || reader === pane || reader.agent.isGranted) return true;
  return pane.agent.openedBy === reader.id && !pane.agent.isTakenOver;
}
