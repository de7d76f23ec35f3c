/** Asks on the terminal. Resolves to the answer in lower case, which is empty after Ctrl+C, Ctrl+D or the signal. */
export async function readAnswer(question: string, output: NodeJS.WriteStream, signal?: AbortSignal): Promise<string> {
  // Few commands ask, and every command loads this file.
  const { createInterface } = await import('node:readline/promises');
  const reader = createInterface({ input: process.stdin, output, signal });
  const closed = new Promise<undefined>((resolve) => reader.on('close', () => resolve(undefined)));
  const answer = await Promise.race([reader.question(`${question} `).catch(() => undefined), closed]);
  reader.close();
  if (answer === undefined) output.write('\n');
  return answer?.trim().toLowerCase() ?? '';
}
