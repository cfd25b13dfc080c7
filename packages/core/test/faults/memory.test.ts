// A leak of even one small object a call would be several times each margin here.
import { getEventListeners } from 'node:events';
import { connect, MessageHandler } from 'sockety';
import { expect, test } from 'vitest';
import { HOST, pair, serve } from '../support/connections.js';
import { drafts, eventually, liveBytes, MiB, noise } from '../support/traffic.js';

/** How much more is reachable after `rounds` of work than after the first. */
async function growth(rounds: number, work: () => Promise<unknown>) {
  await work();
  const before = await liveBytes();
  for (let i = 1; i < rounds; i++) await work();
  await liveBytes();
  return (await liveBytes()) - before;
}

const many = (length: number, make: () => unknown) => Promise.all(Array.from({ length }, make));

test('1,000,000 calls that share one AbortSignal leave a flat heap and no listener', async () => {
  const { client } = await pair(new MessageHandler().rpc('echo', (input) => input));
  const { signal } = new AbortController();
  const grown = await growth(1000, () => many(1000, () => client.call('echo', 1, { signal, timeout: 600_000 })));
  expect(grown).toBeLessThan(8 * MiB);
  expect([getEventListeners(signal, 'abort'), client.pendingRequests]).toEqual([[], 0]);
}, 120_000);

test('10,000 cancelled calls to a silent peer leave a flat heap and no listener', async () => {
  const { client } = await pair(() => {});
  const input = noise(2000);
  const grown = await growth(10, async () => {
    const controller = new AbortController();
    const calls = many(1000, () => client.call('a', input, { signal: controller.signal }).catch(() => {}));
    await client.ping();
    controller.abort();
    await Promise.all([calls, client.ping()]);
    expect([getEventListeners(controller.signal, 'abort'), client.pendingRequests]).toEqual([[], 0]);
  });
  expect(grown).toBeLessThan(3 * MiB);
});

test.each([
  ['a fast reply', new MessageHandler().action('test', () => 0)],
  ['a response', new MessageHandler().action('test', (message) => message.respond({ data: noise(100) }))],
  ['no reply', () => {}],
])('requests whose reply nobody asks for leave a flat heap and no listener: %s', async (_name, listener) => {
  const { client } = await pair(listener, { client: { replyTimeout: 200 } });
  const { signal } = new AbortController();
  const grown = await growth(3, async () => {
    for (let i = 0; i < 20; i++) await many(1000, () => client.send(drafts.empty(), { signal }).sent());
    await eventually(() => expect(getEventListeners(signal, 'abort')).toEqual([]));
    await client.ping();
  });
  expect(grown).toBeLessThan(4 * MiB);
});

test('a closed connection is not kept by its server, a timer or a signal', async () => {
  const { server, port, errors } = await serve(() => {});
  const { signal } = new AbortController();
  const ends: WeakRef<object>[] = [];
  server.on('connection', (connection) => ends.push(new WeakRef(connection)));
  await many(20, async () => {
    const client = connect(port, HOST);
    ends.push(new WeakRef(client));
    client.send(drafts.stream(), { signal, timeout: 600_000 });
    await client.ping();
    client.destroy();
  });
  await eventually(async () => {
    // An error's stack holds the connection that made it.
    errors.length = 0;
    await liveBytes();
    expect(ends.filter((end) => end.deref() !== undefined).length).toBeLessThan(5);
  });
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});
