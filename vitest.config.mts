import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** These folders mock no module and fake no timer, so their files can share a process, which saves loading each afresh. */
const SHARING = 'test/{e2e,ui,vt,layout,agents}/**/*.test.ts';

/** These would take `npm test` past its time. `npm run test:long` runs them. */
export const LONG = [
  'test/e2e/carry-over.test.ts',
  'test/e2e/codex-session.test.ts',
  'test/e2e/demo.test.ts',
  'test/e2e/faults.test.ts',
  'test/e2e/finding.test.ts',
  'test/e2e/fleet.test.ts',
  'test/e2e/help.test.ts',
  'test/e2e/hosts.test.ts',
  'test/e2e/new-agent.test.ts',
  'test/e2e/notifications.test.ts',
  'test/e2e/queue.test.ts',
  'test/e2e/recordings.test.ts',
  'test/e2e/resume-agents.test.ts',
  'test/e2e/speakers.test.ts',
  'test/e2e/stuck.test.ts',
  'test/e2e/tmux-parity.test.ts',
  'test/e2e/undisturbed.test.ts',
  'test/e2e/whole-answers.test.ts',
  'test/e2e/worktree-setup.test.ts',
];

export const settings = {
  setupFiles: ['test/support/seed.ts'],
  // The end-to-end tests mostly wait for other processes.
  maxWorkers: Math.max(4, availableParallelism() - 1),
  // Tests wait for conditions, so these only bound a failure.
  testTimeout: 60_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 15_000, interval: 15 } },
};

export default defineConfig({
  test: {
    projects: [
      {
        test: { ...settings, name: 'shared', include: [SHARING], exclude: LONG, isolate: false, restoreMocks: true },
      },
      { test: { ...settings, name: 'isolated', include: ['test/**/*.test.ts'], exclude: [SHARING] } },
    ],
  },
});
