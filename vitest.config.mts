import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{protocol-spec,packages/*}/test/**/*.test.ts'],
    testTimeout: 30_000,
    hookTimeout: 30_000,
    maxWorkers: 2,
    execArgv: ['--expose-gc'],
    // Tests run the built code through Node's own loader, as users do.
    server: { deps: { external: [/\/dist\//] } },
  },
});
