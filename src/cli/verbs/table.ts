import { completionVerb } from './completion.ts';
import { EVENT_VERBS } from './events.ts';
import { IMPORT_TMUX } from './import-tmux.ts';
import type { Verb } from './verb.ts';

export const VERBS: Verb[] = [...EVENT_VERBS, IMPORT_TMUX, completionVerb(() => VERBS)];
