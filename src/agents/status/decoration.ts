/** OSC 21337: free text that a program gives for its tab. */

const MAX_DECORATION_LENGTH = 256;

export function decorationOf(body: string, previous: string | undefined): string | undefined {
  const pairs = new Map(
    [...body.matchAll(/(?<![\w-])([\w-]+)=((?:\\.|[^;\\])*)/g)].map(([, key, value]) => [
      key,
      value.replace(/\\(.)/g, '$1'),
    ]),
  );
  if (!pairs.has('detail') && !pairs.has('status')) return previous;
  return (
    (pairs.get('detail') || pairs.get('status'))?.replace(/\p{Cc}/gu, ' ').slice(0, MAX_DECORATION_LENGTH) || undefined
  );
}
