import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/seed.ts'],
    // The end-to-end tests mostly wait for other processes.
    maxWorkers: Math.max(4, availableParallelism() - 1),
    // Tests wait for conditions, so these only bound a failure.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 15_000, interval: 15 } },
  },
});
