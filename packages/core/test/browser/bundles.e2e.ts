import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { MessageHandler } from 'sockety';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { rows } from './app/contract.js';
import { servePage, useChromium } from './support.js';

const { open } = useChromium();
const entry = join(import.meta.dirname, 'app/main.ts');

const BUNDLERS = {
  async esbuild() {
    const { outputFiles, warnings } = buildSync({ entryPoints: [entry], bundle: true, minify: true, write: false });
    expect(warnings).toEqual([]);
    return outputFiles[0].text;
  },
  async vite() {
    const { output } = await build({
      configFile: false,
      logLevel: 'warn',
      build: { write: false, rollupOptions: { input: entry } },
    });
    return output[0].code;
  },
};

test.each(Object.entries(BUNDLERS))(
  '%s bundles a contract and its client, which run without eval',
  async (name, bundle) => {
    const script = await bundle();
    console.log(`${name}: ${gzipSync(script, { level: 9 }).length} bytes gzipped`);
    // Options that only the pool and subscriptions have.
    expect(script.match(/maxReconnectDelay|maxQueuedBytes/)).toBeNull();
    const handler = new MessageHandler().service(rows, {
      add: ([a, b]) => a + b,
      async *rename(input) {
        for await (const { id, name } of input) yield { id, name: `${name} ${id}` };
      },
    });
    const page = await open((await servePage({ script, handler })).home);
    await expect.poll(() => page.title(), { timeout: 30_000 }).toBe('3 row 499');
    expect(await page.evaluate(() => 'Buffer' in globalThis)).toBe(false);
  },
);
