/** Tells whether a pasted prompt has appeared in an agent's input box, rather than been swallowed by a dialog. */

const COMPARED_CHARACTERS = 16;

/** The box wraps the text, and draws its border between the lines. */
function withoutLayout(text: string): string {
  return text.replace(/[\s\u2500-\u259f]/g, '');
}

/** How often the end of `prompt` is on the screen, or the `placeholder` that the agent shows for a long paste. */
export function countEchoes(screen: string, prompt: string, placeholder: string): number {
  const shown = withoutLayout(screen);
  const count = (text: string): number => (text === '' ? 0 : shown.split(text).length - 1);
  return count(withoutLayout(prompt).slice(-COMPARED_CHARACTERS)) + count(withoutLayout(placeholder));
}
