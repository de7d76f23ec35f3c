/** What an agent asks of the user, and the answers to it. Every string in a request comes from outside. */

/**
 * How an answer gets there. `race`: the hook waits while the agent shows its own dialog too. `type`: the hook has
 * left, and qtm presses a key. `hold`: the hook waits, and the agent shows nothing meanwhile.
 */
export type AnswerMethod = 'race' | 'type' | 'hold';

export interface Question {
  /** What the agent calls it in an answer. */
  key: string;
  text: string;
  /** None, for free text. Other text is always allowed too. */
  options: { label: string; description: string }[];
  allowsSeveral: boolean;
}

export interface RequestDraft {
  method: AnswerMethod;
  tool: string;
  /** The command, or the file. */
  summary: string;
  /** The rest of what the call would do. */
  details: [label: string, text: string][];
  directory?: string;
  questions?: Question[];
  /** The same for the event that says this call is over. */
  key: string;
}

export type Answer =
  | { kind: 'allow' }
  | { kind: 'deny'; reason?: string }
  | { kind: 'answers'; questions: Question[]; answers: string[][] };

export const MAX_QUESTIONS = 32;
export const MAX_OPTIONS = 64;

/** Text for showing what would run: nothing in it is hidden or can act, and lines stay lines. */
export function visibleText(text: string): string {
  return text
    .replace(/\t/g, '    ')
    .replace(
      /(?!\n)[\p{Cc}\p{Cf}\p{Cs}\u2028\u2029]/gu,
      (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
    );
}
