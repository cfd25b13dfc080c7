import { existsSync } from 'node:fs';
import http from 'node:http';
import { delimiter, join } from 'node:path';
import { buildSync } from 'esbuild';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { HOST } from '../support/connections.js';
import { serveOverHttp } from '../websocket/support.js';

export function findProgram(name: string) {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'];
  const path = folders.map((folder) => join(folder, name)).find(existsSync);
  if (path === undefined) throw new Error(`These tests need ${name} on the PATH. On Debian: apt-get install ${name}`);
  return path;
}

/** One Chromium for the tests of a file. A page that throws or breaks its content security policy fails its test. */
export function useChromium() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({
      executablePath: findProgram('chromium'),
      args: ['--disable-gpu', '--disable-quic'],
    });
  }, 120_000);
  afterAll(() => browser?.close());
  return {
    browser: () => browser,
    async open(url: string, before?: () => void) {
      const page = await browser.newPage({ viewport: { width: 900, height: 640 } });
      const faults: string[] = [];
      page.on('pageerror', (error) => faults.push(String(error)));
      page.on('console', (line) => /^(violation|sockety):/.test(line.text()) && faults.push(line.text()));
      await page.addInitScript(() =>
        addEventListener('securitypolicyviolation', (event) => console.log(`violation: ${event.blockedURI}`)),
      );
      if (before !== undefined) await page.addInitScript(before);
      onTestFinished(async () => {
        await page.close();
        expect(faults).toEqual([]);
      });
      await page.goto(url);
      return page;
    },
  };
}

/** Gives a page the library's names as the global `sockety`. */
const LIBRARY = buildSync({
  stdin: {
    contents: `import * as main from 'sockety';
      import * as websocket from 'sockety/websocket';
      globalThis.sockety = { ...main, ...websocket };`,
    resolveDir: import.meta.dirname,
  },
  bundle: true,
  write: false,
}).outputFiles[0].text;

/** Serves a page that runs the script, under a policy that forbids eval, and WebSockets at `/s`. */
export async function servePage({
  script = LIBRARY,
  ...rest
}: Parameters<typeof serveOverHttp>[0] & { script?: string }) {
  const front = http.createServer((request, response) => {
    if (request.url === '/main.js') response.writeHead(200, { 'content-type': 'text/javascript' }).end(script);
    else {
      const headers = {
        'content-type': 'text/html',
        'content-security-policy': "script-src 'self'",
        'set-cookie': 'id=7; HttpOnly',
      };
      response.writeHead(200, headers).end('<input type="file"><script type="module" src="/main.js"></script>');
    }
  });
  const served = await serveOverHttp({ ...rest, front });
  return { ...served, home: `http://${HOST}:${served.port}/` };
}

/** Runs in a page before its scripts: no timer ever fires, which is worse than any background tab has it. */
export function freezeTimers() {
  globalThis.setTimeout = globalThis.setInterval = () => 0;
}
