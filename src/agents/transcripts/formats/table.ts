/** The agents whose transcripts can be read, by the id of their descriptor. */
import { CLAUDE_FORMAT } from './claude.ts';
import { CODEX_FORMAT } from './codex.ts';
import { COPILOT_FORMAT } from './copilot.ts';
import type { Format } from './format.ts';
import { GEMINI_FORMAT } from './gemini.ts';
import { PI_FORMAT } from './pi.ts';
import { STAND_IN_FORMAT } from './stand-in.ts';

export const FORMATS: ReadonlyMap<string, Format> = new Map([
  ['claude', CLAUDE_FORMAT],
  ['codex', CODEX_FORMAT],
  ['pi', PI_FORMAT],
  ['gemini', GEMINI_FORMAT],
  ['copilot', COPILOT_FORMAT],
  ['stand-in', STAND_IN_FORMAT],
]);
