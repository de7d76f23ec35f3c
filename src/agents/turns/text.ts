/** Prompts and replies as qtm keeps them: text with line breaks and tabs, and of a bounded length. */

export const MAX_TASK_LENGTH = 16 * 1024;
export const MAX_REPLY_LENGTH = 64 * 1024;

const GAP = '\n\n[…]\n\n';

/** The start says what a text is about and the end says what it asks, so a text that is too long loses its middle. */
export function withoutMiddle(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const half = Math.floor((maxLength - GAP.length) / 2);
  return `${text.slice(0, half)}${GAP}${text.slice(-half)}`.replace(/\p{Cs}/gu, '');
}

/** Drops control characters, so that no escape sequence reaches whoever prints it. Undefined if nothing is left. */
export function keptText(text: string | undefined, maxLength: number): string | undefined {
  const plain = text?.replace(/\r\n?/g, '\n').replace(/(?![\n\t])[\p{Cc}\p{Cs}]/gu, '');
  return withoutMiddle(plain?.trim() ?? '', maxLength) || undefined;
}
