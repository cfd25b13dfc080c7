import { defineConfig } from 'vitest/config';
import base from './vitest.config.mjs';

// These tests need Chromium and nginx. The files run side by side, since one of them mostly waits for nginx's timeout.
export default defineConfig({
  test: { ...base.test, include: ['packages/*/test/**/*.e2e.ts'], testTimeout: 240_000, maxWorkers: 3 },
});
