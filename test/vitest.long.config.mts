import { defineConfig } from 'vitest/config';
import { LONG, settings } from '../vitest.config.mts';

export default defineConfig({ test: { ...settings, include: LONG } });
