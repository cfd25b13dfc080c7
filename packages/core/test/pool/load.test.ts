import { setTimeout as sleep } from 'node:timers/promises';
import {
  createClient,
  Draft,
  defineService,
  FastReply,
  type Message,
  MessageHandler,
  Method,
  RemoteError,
} from 'sockety';
import { expect, test } from 'vitest';
import { serve } from '../support/connections.js';
import { eventually, never } from '../support/traffic.js';
import { allUp, pooled } from './support.js';

/** A pool of two peers. `share` makes calls, so many at a time, and gives the part of them that reached the first. */
async function twoPeers(...listeners: ((message: Message) => unknown)[]) {
  const peers = await Promise.all(listeners.map((listener) => serve(listener)));
  const pool = pooled(peers.map(({ port }) => port));
  await allUp(pool, 2);
  const received = () => peers[0].server.stats.messagesReceived;
  async function share(calls: number, atOnce: number) {
    const before = received();
    let left = calls;
    const caller = async () => {
      while (left-- > 0) await pool.call('work').catch(() => {});
    };
    await Promise.all(Array.from({ length: atOnce }, caller));
    return (received() - before) / calls;
  }
  return { pool, share, received };
}

const taking = (delay: () => number) => new MessageHandler().rpc('work', () => sleep(delay()));

test('an idle stream, in either direction, is not load', async () => {
  const Feed = defineService('feed', { watch: Method.serverStream() });
  const handler = () =>
    taking(() => 2)
      .service(Feed, {
        async *watch() {
          yield await never();
        },
      })
      .action('upload', never);
  const { pool, share, received } = await twoPeers(handler(), handler());
  const [first] = pool.connections;
  for (let i = 0; i < 1000; i++) {
    createClient(Feed, first)
      .watch()
      [Symbol.asyncIterator]()
      .next()
      .catch(() => {});
    first.send(Draft.for('upload').stream()()).response();
  }
  await eventually(() => expect(received()).toBe(2000));
  await first.ping();
  expect(await share(100, 1)).toSatisfy((part: number) => part > 0.25 && part < 0.75);
});

test.each([1, 16])('a slow peer gets few calls, and gets them back once it recovers: %i at a time', async (atOnce) => {
  let delay = 40;
  const { share } = await twoPeers(
    taking(() => delay),
    taking(() => 2),
  );
  expect(await share(100 * atOnce, atOnce)).toBeLessThan(0.2);
  delay = 2;
  await share(60, atOnce);
  expect(await share(100 * atOnce, atOnce)).toBeGreaterThan(0.25);
});

test.each([
  ['an error', (message: Message) => message.fail(new RemoteError('NO_DATABASE', 'It is down', { since: 1 }))],
  ['a code', (message: Message) => message.fastReply(FastReply.InternalError)],
])('a peer that fails fast with %s does not attract the load', async (_, fail) => {
  const well = taking(() => 2);
  let listener: (message: Message) => unknown = fail;
  const { share } = await twoPeers((message) => listener(message), well);
  expect(await share(100, 1)).toBeLessThan(0.1);
  expect(await share(800, 16)).toBeLessThan(0.1);
  listener = well;
  expect(await share(800, 16)).toBeGreaterThan(0.25);
});

test('peers that all fail still share the calls', async () => {
  const reject = (message: Message) => message.reject();
  const { share } = await twoPeers(reject, reject);
  expect(await share(100, 1)).toBeCloseTo(0.5, 1);
});

test('the connections of a pool share one maxMemory', async () => {
  const { pool } = await twoPeers(never, never);
  // No public counter tells one memory from two equal ones.
  const [first, second] = pool.connections.map((connection) => Reflect.get(connection, 'session').shares.memory);
  expect(first).toBe(second);
  expect(first.connections).toBe(2);
});
