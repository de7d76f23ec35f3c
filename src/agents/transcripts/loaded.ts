/** As much of a conversation's end as has been asked for. It is held only while a view or a command needs it. */
import { UserError } from '../../os/errors.ts';
import type { Conversation, Message, Part } from './conversation.ts';

const MAX_LOADED_CONVERSATION_LENGTH = 100_000_000;

function lengthOf(messages: Message[]): number {
  return messages.reduce((total, { text }) => total + text.length, 0);
}

export class LoadedConversation {
  /** Oldest first. */
  messages: Message[] = [];
  /** Undefined until the first reading. */
  path: string | undefined;
  private earlier: Part['earlier'];
  private length = 0;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly conversation: Conversation) {}

  get hasEarlier(): boolean {
    return this.earlier !== undefined;
  }

  /** Of the message with this id, or else of the first one after it. */
  indexOf(id: number): number {
    let [low, high] = [0, this.messages.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.messages[middle].id < id) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Takes in what has been said since, and lets go of what was rewound. Resolves to whether there was a change. */
  update(): Promise<boolean> {
    return this.inTurn(async () => {
      const latest = await this.conversation.latest();
      if (!latest) return false;
      const held = latest.path === this.path ? this.messages : [];
      let { messages, earlier } = latest;
      while (earlier && held.length > 0 && !this.holds(messages[0]) && !(messages[0]?.id < held[0].id)) {
        const part: Part = await earlier();
        [messages, earlier] = [[...part.messages, ...messages], part.earlier];
      }
      // What comes before a message that both readings share is the same in both.
      const isJoined = earlier !== undefined && held.length > 0 && this.holds(messages[0]);
      this.messages = isJoined ? held.slice(0, this.indexOf(messages[0].id)).concat(messages) : messages;
      if (!isJoined) this.earlier = earlier;
      this.path = latest.path;
      this.length = lengthOf(this.messages);
      return true;
    });
  }

  /** Resolves to the messages that it has put in front. */
  loadEarlier(): Promise<Message[]> {
    return this.inTurn(async () => {
      if (!this.earlier) return [];
      if (this.length >= MAX_LOADED_CONVERSATION_LENGTH)
        throw new UserError(`only the last ${MAX_LOADED_CONVERSATION_LENGTH} characters of ${this.path} can be read`);
      const { messages, earlier } = await this.earlier();
      this.messages = messages.concat(this.messages);
      this.earlier = earlier;
      this.length += lengthOf(messages);
      return messages;
    });
  }

  private holds(message: Message | undefined): boolean {
    const held = message && this.messages.at(this.indexOf(message.id));
    return held !== undefined && held.id === message?.id && held.text === message.text;
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.turn.then(work);
    this.turn = done.catch(() => {});
    return done;
  }
}
