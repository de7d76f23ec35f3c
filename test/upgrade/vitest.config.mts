import { defineConfig } from 'vitest/config';
import { settings } from '../../vitest.config.mts';

export default defineConfig({
  test: {
    ...settings,
    include: ['test/upgrade/*.upgrade.ts'],
    globalSetup: ['test/upgrade/last-release.ts'],
    testTimeout: 180_000,
  },
});
