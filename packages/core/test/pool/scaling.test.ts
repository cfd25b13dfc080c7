import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { subscribe } from 'sockety';
import { expect, test, vi } from 'vitest';
import { createAuthority } from '../support/certificates.js';
import { temporaryFolder } from '../support/folders.js';
import { startScript } from '../support/processes.js';
import { lookupOf, pooled } from './support.js';

const CALLERS = 30;
const hostOf = (id: number) => `127.0.7.${id + 1}`;
const until = (check: () => boolean) => vi.waitUntil(check, { timeout: 30_000, interval: 10 });

/** Replicas on mutual TLS, each a process. They note each call in a file, and publish numbered events from the start. */
async function createFleet() {
  const { ca, issue } = await createAuthority();
  const keys = { ca, ...(await issue()) };
  const log = join(temporaryFolder(), 'calls');
  const replicas = new Map<number, ReturnType<typeof startScript>>();
  const records = new Set<string>();
  let port = 0;
  return {
    records,
    connect: () =>
      pooled([`tls://localhost:${port}`], { ...keys, lookup: lookupOf(() => [...records]), resolveInterval: 200 }),
    async start(id: number) {
      const replica = startScript(`
        import { openSync, writeSync } from 'node:fs';
        import { setTimeout } from 'node:timers/promises';
        import { createSecureServer, MessageHandler, Topics } from 'sockety';
        const log = openSync(${JSON.stringify(log)}, 'a');
        const topics = new Topics();
        const handler = new MessageHandler().topics(topics).rpc('work', (n) => {
          writeSync(log, n + '\\n');
          return setTimeout(10, ${id});
        });
        const server = createSecureServer({ ...${JSON.stringify(keys)}, requestCert: true }, handler);
        let published = 0;
        const ticker = setInterval(() => topics.publish('ticks', [${id}, published++]), 5);
        process.on('SIGTERM', async () => {
          await server.close();
          clearInterval(ticker);
          console.log(published);
        });
        await server.listen(${port}, '${hostOf(id)}');
        console.log(server.address().port);
      `);
      port = Number(await replica.nextLine());
      replicas.set(id, replica);
      records.add(hostOf(id));
    },
    /** Resolves with the number of events that it published. */
    async stop(id: number) {
      const replica = replicas.get(id) as ReturnType<typeof startScript>;
      replica.child.kill('SIGTERM');
      expect(await replica.exited).toBe(0);
      records.delete(hostOf(id));
      return Number(await replica.nextLine());
    },
    runs: () => readFileSync(log, 'utf8').trim().split('\n').map(Number),
  };
}

test('replicas behind one name scale from 2 to 5 to 1 under calls and a subscription', {
  timeout: 120_000,
}, async () => {
  const fleet = await createFleet();
  for (const id of [0, 1]) await fleet.start(id);
  const pool = fleet.connect();
  await until(() => pool.connections.length === 2);

  // For each replica: the number of the event that is due next, and the gaps that were reported by its last one.
  const heard = new Map<number, { due: number; gaps: number }>();
  const unreported: number[][] = [];
  let gaps = 0;
  const events = subscribe<[number, number]>(pool, 'ticks', { onGap: () => gaps++ });
  await events.ready();
  const listening = (async () => {
    for await (const [id, n] of events) {
      const last = heard.get(id) ?? { due: id < 2 ? n : 0, gaps: 0 };
      if (n < last.due || (n > last.due && gaps === last.gaps)) unreported.push([id, n]);
      heard.set(id, { due: n + 1, gaps });
    }
  })();

  const answers: number[] = [];
  let sent = 0;
  let running = true;
  const caller = async () => {
    while (running) answers.push(await pool.call<number>('work', sent++));
  };
  const calling = Promise.all(Array.from({ length: CALLERS }, caller));
  const isEvenOver = (ids: number[]) => {
    const recent = answers.slice(-500);
    const parts = ids.map((id) => (recent.filter((each) => each === id).length / 500) * ids.length);
    return parts.every((part) => part > 0.8 && part < 1.2);
  };

  await until(() => isEvenOver([0, 1]));
  await Promise.all([2, 3, 4].map(fleet.start));
  await until(() => isEvenOver([0, 1, 2, 3, 4]) && heard.size === 5);
  expect([gaps > 0, pool.connections.length]).toEqual([true, 5]);

  // Two leave the name before they stop, and two stop while it still has them.
  for (const id of [0, 2]) fleet.records.delete(hostOf(id));
  await until(() => pool.connections.length === 3);
  const leavers = [0, 1, 2, 3];
  const published = await Promise.all(leavers.map(fleet.stop));
  await until(() => answers.slice(-500).every((id) => id === 4));
  await until(() =>
    leavers.every((id) => heard.get(id)?.due === published[id] || gaps > (heard.get(id)?.gaps ?? gaps)),
  );

  running = false;
  await calling;
  await events.return();
  await listening;
  expect(unreported).toEqual([]);
  expect(fleet.runs().sort((a, b) => a - b)).toEqual(Array.from({ length: sent }, (_, n) => n));
});
