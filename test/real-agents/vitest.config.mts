import { defineConfig } from 'vitest/config';

const picked = process.env.QTM_TEST_TMUX_COMPAT;
if (picked && picked !== 'on' && picked !== 'off') throw new Error(`QTM_TEST_TMUX_COMPAT is on or off, not ${picked}`);

export default defineConfig({
  test: {
    maxWorkers: 1,
    projects: (picked ? [picked] : ['off', 'on']).map((value) => ({
      test: {
        name: `tmux-compat ${value}`,
        env: { QTM_TEST_TMUX_COMPAT: value },
        include: ['test/real-agents/*.real.ts'],
        maxWorkers: 1,
        testTimeout: 600_000,
        hookTimeout: 60_000,
        expect: { poll: { timeout: 60_000, interval: 100 } },
      },
    })),
  },
});
