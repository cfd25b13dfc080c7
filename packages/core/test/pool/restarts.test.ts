import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Pool, SocketyError } from 'sockety';
import { expect, test, vi } from 'vitest';
import { createAuthority } from '../support/certificates.js';
import { temporaryFolder } from '../support/folders.js';
import { startScript } from '../support/processes.js';
import { allUp, pooled } from './support.js';

const CALLERS = 30;

vi.setConfig({ testTimeout: 90_000 });

/** Three TLS servers in processes of their own, which note each call in a file before they answer it. */
async function threeServers() {
  const { ca, issue } = await createAuthority();
  const keys = await issue();
  const log = join(temporaryFolder(), 'calls');
  async function start(name: number, port = 0) {
    const program = startScript(`
      import { openSync, writeSync } from 'node:fs';
      import { setTimeout } from 'node:timers/promises';
      import { createSecureServer, MessageHandler } from 'sockety';
      const log = openSync(${JSON.stringify(log)}, 'a');
      const handler = new MessageHandler().rpc('work', (n) => {
        writeSync(log, n + ' ${name}\\n');
        return setTimeout(n % 20, ${name});
      });
      const server = createSecureServer(${JSON.stringify(keys)});
      server.on('connection', (connection) => connection.on('message', handler));
      process.on('SIGTERM', () => server.close());
      // An address of its own, so that no other test takes the port while it is down.
      await server.listen(${port}, '127.0.5.1');
      console.log(server.address().port);
    `);
    return { ...program, port: Number(await program.nextLine()) };
  }
  const servers = await Promise.all([0, 1, 2].map((name) => start(name)));
  const pool = pooled(
    servers.map(({ port }) => `tls://127.0.5.1:${port}`),
    { ca, servername: 'localhost' },
  );
  await allUp(pool, 3);
  const runs = () =>
    readFileSync(log, 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(' ').map(Number));
  return { servers, pool, start, runs };
}

function load(pool: Pool) {
  const failures = new Map<number, SocketyError>();
  const answers = [0, 0, 0];
  let sent = 0;
  let running = true;
  const callers = Array.from({ length: CALLERS }, async () => {
    while (running && pool.state !== 'closed' && pool.state !== 'draining') {
      const n = sent++;
      await pool.call<number>('work', n).then(
        (name) => answers[name]++,
        (error) => failures.set(n, error),
      );
    }
  });
  return {
    async servedBy(name: number) {
      const goal = answers[name] + 50;
      await vi.waitUntil(() => answers[name] >= goal, 20_000);
    },
    async stop() {
      running = false;
      await Promise.all(callers);
      return { sent, failures };
    },
  };
}

test('three servers that restart in turn under load lose no call, and run none twice', async () => {
  const { servers, pool, start, runs } = await threeServers();
  const traffic = load(pool);
  for (const [name, { child, exited, port }] of servers.entries()) {
    await traffic.servedBy(name);
    child.kill('SIGTERM');
    expect(await exited).toBe(0);
    await start(name, port);
    await traffic.servedBy(name);
  }
  const { sent, failures } = await traffic.stop();
  expect([...failures.values()]).toEqual([]);
  const ran = runs().map(([n]) => n);
  expect(ran.sort((a, b) => a - b)).toEqual(Array.from({ length: sent }, (_, n) => n));
});

test('when one is killed, only the calls that it held fail', async () => {
  const { servers, pool, runs } = await threeServers();
  const [doomed] = pool.connections;
  const traffic = load(pool);
  await traffic.servedBy(0);
  // Stopped first, so that it surely holds some.
  servers[0].child.kill('SIGSTOP');
  await traffic.servedBy(1);
  const held = doomed.pendingRequests;
  servers[0].child.kill('SIGKILL');
  await vi.waitUntil(() => pool.connections.length === 2, 20_000);
  await traffic.servedBy(2);
  const { sent, failures } = await traffic.stop();
  expect(held).toBeGreaterThan(0);
  expect(failures.size).toBeGreaterThan(0);
  expect(failures.size).toBeLessThanOrEqual(CALLERS);
  for (const error of failures.values()) expect(error).toMatchObject({ code: 'CONNECTION_CLOSED', maybeHandled: true });
  const all = runs();
  expect(all.filter(([n, name]) => failures.has(n) && name !== 0)).toEqual([]);
  expect(all.filter(([n]) => !failures.has(n))).toHaveLength(sent - failures.size);
});
