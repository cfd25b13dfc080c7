import { setTimeout as sleep } from 'node:timers/promises';
import { createServer, Draft, type Message, MessageHandler } from 'sockety';
import { expect, test } from 'vitest';
import { dial, serve } from '../support/connections.js';
import { closed, deferred, readAll, responseTo } from '../support/traffic.js';
import { next, pooled } from './support.js';

/** A pool with these would stall for good if it ever backed off. */
const NO_BACKOFF = { reconnectDelay: 1e9, maxReconnectDelay: 1e9 };

test.each([1, 20])('a pool of one address loses no call, and waits out no backoff: %i at a time', async (atOnce) => {
  const ran: number[] = [];
  const handler = new MessageHandler().rpc('work', (n: number) => sleep(ran.push(n) % 3));
  const { port, server, errors } = await serve(handler, { maxConnectionAge: 200 });
  const pool = pooled([port], NO_BACKOFF);
  let sent = 0;
  const caller = async () => {
    while (server.stats.accepted < 4) await pool.call('work', sent++);
  };
  await Promise.all(Array.from({ length: atOnce }, caller));
  expect([ran.sort((a, b) => a - b), errors]).toEqual([Array.from({ length: sent }, (_, n) => n), []]);
});

test('an idle pool connects again as soon as it has a call', async () => {
  const { port } = await serve((message) => message.accept(), { maxConnectionAge: 200 });
  const pool = pooled([port], NO_BACKOFF);
  await next(pool, 'down');
  expect(await pool.call('a')).toBeUndefined();
});

test('a call and its stream outlast the age and closeTimeout, even while unread', async () => {
  const held = deferred<Message>();
  const { port } = await serve(held.resolve, { maxConnectionAge: 200, closeTimeout: 0 });
  const pool = pooled([port], { ...NO_BACKOFF, closeTimeout: 0 });
  const request = pool.send(Draft.for('upload').stream()());
  request.stream.write('before ');
  const old = closed((await next(pool, 'up')).connection);
  await next(pool, 'up');
  await sleep(1200);
  request.stream.end('after');
  const message = await held.promise;
  message.respond({ data: await readAll(message.stream) }, { last: true });
  expect(String(await (await responseTo(request)).dataBuffer())).toBe('before after');
  expect(await old).toBeUndefined();
});

test('close() still ends an aged connection at closeTimeout', async () => {
  const { port, server } = await serve(() => {}, { maxConnectionAge: 100, closeTimeout: 10 });
  const client = dial(port);
  const call = client.call('never');
  await new Promise<void>((resolve) => client.once('draining', resolve));
  await server.close();
  await expect(call).rejects.toThrow('closeTimeout');
});

test('a bad age is refused', () => {
  for (const maxConnectionAge of [0, -1, Number.NaN, '1s' as never])
    expect(() => createServer({ maxConnectionAge })).toThrow('maxConnectionAge');
});
