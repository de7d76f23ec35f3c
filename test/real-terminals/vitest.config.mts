import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/real-terminals/*.real.ts'],
    maxWorkers: 1,
    testTimeout: 300_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 300 } },
  },
});
