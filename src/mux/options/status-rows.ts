import { getOption, type Options } from './store.ts';

/** How many of a terminal's `rows` the status line takes. It always leaves one for the window. */
export function statusRows(session: { options: Options }, rows: number): number {
  return getOption(session, 'status') === 'on' && rows > 1 ? 1 : 0;
}
