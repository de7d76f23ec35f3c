import { matches } from '../language/formats/patterns.ts';
import { getOption } from './options/store.ts';
import type { SessionDraft } from './sessions.ts';
import type { Environment } from './state.ts';
import { loginVariables, overriddenSettings, userVariables } from './user-variables.ts';

/** Some variables belong to a login rather than to the user, so a session takes them afresh from each client. */
export function updateEnvironment(session: SessionDraft, from: Record<string, string>): void {
  for (const pattern of getOption(session, 'update-environment').flat()) {
    const names = /[*?[]/.test(pattern) ? Object.keys(from).filter((name) => matches(pattern, name, '')) : [pattern];
    for (const name of names) session.environment.set(name, from[name] ?? null);
  }
}

/**
 * A new session takes from its maker what the server could not take from its starter, whose variables are the server's
 * own: those of one login, and settings that the starter's agent had overridden. `set-environment -g` wins over both.
 */
export function takeMakerEnvironment(session: SessionDraft, global: Environment, maker: Record<string, string>): void {
  const overridden = overriddenSettings(process.env);
  const settings = [...userVariables(maker)].filter(([name]) => overridden.includes(name));
  for (const [name, value] of [...loginVariables(maker), ...settings]) {
    if (!global.has(name) || global.get(name) === process.env[name]) session.environment.set(name, value);
  }
  updateEnvironment(session, maker);
}

/** An earlier server may have kept more of its starter's variables. Whatever has been set since stays. */
export function dropStarterVariables(global: Environment, starter: Record<string, string | undefined>): void {
  const kept = userVariables(starter);
  for (const [name, value] of Object.entries(starter)) {
    if (global.get(name) !== value) continue;
    const replacement = kept.get(name);
    if (replacement === undefined) global.delete(name);
    else global.set(name, replacement);
  }
}
