import { print } from './print.ts';

/** Prints a command's usage, or a suggestion, under its error. Only the client knows every name, the verbs included. */
export async function printAdvice(misusedCommand: string[] | undefined): Promise<void> {
  if (!misusedCommand) return;
  const { adviceFor } = await import('./help.ts');
  const advice = adviceFor(misusedCommand);
  if (advice) print(process.stderr, `${advice}\n`);
}
