import { EVENT_VERBS } from './events.ts';
import type { Verb } from './verb.ts';

export const VERBS: Verb[] = [...EVENT_VERBS];
