/** The commands that run in the `qtm` process, with no server. */
import { PROGRESS, runProgress } from '../progress.ts';
import { completionVerb } from './completion.ts';
import { DEMO } from './demo.ts';
import { DOCTOR } from './doctor.ts';
import { EVENT_HOOKS } from './event-hooks.ts';
import { EVENT_VERBS } from './events.ts';
import { IMPORT_TMUX } from './import-tmux.ts';
import { INTEGRATION_VERBS } from './integrations.ts';
import type { Verb } from './verb.ts';

export const VERBS: Verb[] = [
  ...INTEGRATION_VERBS,
  EVENT_HOOKS,
  DOCTOR,
  { ...PROGRESS, own: true, run: ({ args, print }) => print(runProgress(args.positional.map(String))) },
  ...EVENT_VERBS,
  IMPORT_TMUX,
  DEMO,
  completionVerb(() => VERBS),
];
