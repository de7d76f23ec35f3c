/** The characters of kitty's Unicode placeholders. */

const PLACEHOLDER = 0x10eeee;

export function isPlaceholder(codePoint: number): boolean {
  return codePoint === PLACEHOLDER;
}
