/** The one name that each agent goes by. */
import type { Pane } from './state.ts';

export function agentName({ agent: { name, automaticName } }: Pane): string | undefined {
  if (name !== undefined || !automaticName) return name;
  return automaticName.number > 1 ? `${automaticName.stem}-${automaticName.number}` : automaticName.stem;
}
