/** Tells whether a pasted prompt has appeared in an agent's input box, rather than been swallowed by a menu or a dialog. */

const COMPARED_CHARACTERS = 16;
/** What agents show in place of a long paste, or of an image's path. */
const PLACEHOLDER = /\[(paste|image)[^\]]*\]/gi;

/** The box wraps the text, and draws its border between the lines. */
export function withoutLayout(text: string): string {
  return text.replace(/[\s\u2500-\u259f]/g, '');
}

export interface ScreenText {
  whole: string;
  beforeCursor: string;
}

/** `text` with a NUL for each place where the end of `prompt`, or a placeholder, stands. */
function marked(prompt: string, text: string): string {
  const end = withoutLayout(prompt).slice(-COMPARED_CHARACTERS);
  return withoutLayout(text).replaceAll(end, '\0').replace(PLACEHOLDER, '\0');
}

export function endsAtCursor(prompt: string, { beforeCursor }: ScreenText): boolean {
  return marked(prompt, beforeCursor).endsWith('\0');
}

/** Whether the end of `prompt`, or a placeholder, is on the screen more often than before, or has come to stand at the cursor. */
export function hasEchoed(prompt: string, before: ScreenText, after: ScreenText): boolean {
  const count = ({ whole }: ScreenText): number => marked(prompt, whole).split('\0').length;
  // A box that grows can push an earlier, identical prompt off the screen.
  return count(after) > count(before) || (endsAtCursor(prompt, after) && !endsAtCursor(prompt, before));
}

/** After a backslash Enter adds a line, and after `@name` or `$name` it picks a completion. A space, which agents trim, prevents both. */
export function submittable(prompt: string): string {
  return /(\\|(^|\s)[@$]\S*)$/.test(prompt) ? `${prompt} ` : prompt;
}
