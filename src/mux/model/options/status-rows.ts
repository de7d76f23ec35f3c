import { getOption, type Options } from './store.ts';

/** How many of a terminal's `rows` the status lines take. They always leave one for the window. */
export function statusRows(session: { options: Options }, rows: number): number {
  const status = getOption(session, 'status');
  const wanted = status === 'off' ? 0 : Number(status) || 1;
  return rows > wanted ? wanted : 0;
}
