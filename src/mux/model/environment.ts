import { matches } from '../formats/patterns.ts';
import { getOption } from '../options/store.ts';
import type { SessionDraft } from './sessions.ts';

/** Some variables belong to a login rather than to the user, so a session takes them afresh from each client. */
export function updateEnvironment(session: SessionDraft, from: Record<string, string>): void {
  for (const pattern of getOption(session, 'update-environment').flat()) {
    const names = /[*?[]/.test(pattern) ? Object.keys(from).filter((name) => matches(pattern, name, '')) : [pattern];
    for (const name of names) session.environment.set(name, from[name] ?? null);
  }
}
