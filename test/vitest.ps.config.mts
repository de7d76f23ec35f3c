/**
 * `npm run test:ps`: tests of state, resuming and crashes, on the process table that macOS uses. These are the ones that
 * ask most of that table. Any other runs on it with `QTM_PROCESS_TABLE=ps` in the environment.
 */
import { defineConfig } from 'vitest/config';
import { settings } from '../vitest.config.mts';

const CHOSEN = {
  foreground: ['the foreground'],
  speakers: ['is killed in a turn (at a prompt|in the background)', 'a report (of|that is)', 'runs as a tool'],
  attention: ['state ends with its job'],
  prompts: ['behind another terminal (?!behind ssh)', 'a crash is told as that'],
  pastes: ['a program that leaves during a paste leaves none'],
  restore: ['restore brings back'],
  'resume-agents': ['an agent (typed at a prompt|that qtm started)'],
  crash: ['the next has everything', 'a request that waits'],
};

export default defineConfig({
  test: {
    ...settings,
    isolate: false,
    env: { QTM_PROCESS_TABLE: 'ps' },
    include: Object.keys(CHOSEN).map((name) => `test/e2e/${name}.test.ts`),
    testNamePattern: Object.values(CHOSEN).flat().join('|'),
  },
});
