/**
 * A pane's OSC 7501 records, by id. The root's id is empty, and `a/b` is a child of `a` whether or not `a` exists.
 * The map is kept in order of last update, oldest first.
 */
import type { StatusReport } from './program-status.ts';
import { byUrgency, type Reading } from './state.ts';

export type StatusRecords<Entry extends Reading = Reading> = Map<string, Entry>;

const MAX_RECORDS = 256;

export function applyReport<Entry extends Reading>(records: StatusRecords<Entry>, report: StatusReport<Entry>): void {
  records.delete(report.id);
  if ('clear' in report) {
    const prefix = report.id && `${report.id}/`;
    for (const id of records.keys()) if (id.startsWith(prefix)) records.delete(id);
    return;
  }
  records.set(report.id, report.reading);
  if (records.size > MAX_RECORDS) records.delete(records.keys().next().value as string);
}

function inheritedApp(records: StatusRecords, id: string): string | undefined {
  const app = records.get(id)?.app;
  return app || id === '' ? app : inheritedApp(records, id.slice(0, Math.max(0, id.lastIndexOf('/'))));
}

/** Ties go to the root, then to the newest. */
export function mostUrgentRecord<Entry extends Reading>(
  records: StatusRecords<Entry>,
  isWanted: (record: Entry) => boolean,
): Entry | undefined {
  let best: [string, Entry] | undefined;
  for (const entry of records) {
    if (!isWanted(entry[1])) continue;
    const order = best ? byUrgency(entry[1].state, best[1].state) : -1;
    if (order < 0 || (order === 0 && best?.[0] !== '')) best = entry;
  }
  return best && { ...best[1], app: inheritedApp(records, best[0]) };
}
