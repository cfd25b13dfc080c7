import { connectInMemory, createServer, type Gap, MessageHandler, subscribe, Topics } from 'sockety';
import { expect, test } from 'vitest';
import { pooled } from '../pool/support.js';
import { dial, pair, serve } from '../support/connections.js';
import { deferred } from '../support/traffic.js';
import { publisher, take, until } from './support.js';

test('each subscriber of a name gets its values in order, from when it is live', async () => {
  const { topics, port } = await publisher();
  topics.publish('news', 'too early');
  const [a, b, other] = [subscribe(dial(port), 'news'), subscribe(dial(port), 'news'), subscribe(dial(port), 'echo')];
  await Promise.all([a.ready(), b.ready(), other.ready()]);
  const values = [{ at: new Date(5), tags: new Set([1]) }, undefined, null, 0, Buffer.from('\xc1gap', 'latin1')];
  for (const value of values) expect(topics.publish('news', value)).toBe(2);
  topics.publish('echo', 'beside an action of that name');
  expect(await take(a, 5)).toEqual(values);
  expect(await take(b, 5)).toEqual(values);
  expect(await take(other, 1)).toEqual(['beside an action of that name']);
});

test('large and small events keep their order', async () => {
  const { topics, port } = await publisher();
  const events = subscribe<string>(dial(port), 'mixed');
  await events.ready();
  const sizes = [1, 3_000_000, 2, 70_000, 300_000, 3, 20_000];
  for (const size of sizes) topics.publish('mixed', 'x'.repeat(size));
  expect((await take(events, sizes.length)).map((text) => text.length)).toEqual(sizes);
});

test('a loop that keeps up loses nothing of a burst that is larger than its queue', async () => {
  const { topics, port } = await publisher();
  const events = subscribe(dial(port), 'burst');
  await events.ready();
  for (let i = 0; i < 400; i++) topics.publish('burst', Buffer.alloc(64_000));
  expect(await take(events, 400)).toHaveLength(400);
});

test('large events count against the queue once they have arrived', async () => {
  const { topics, port } = await publisher();
  const events = subscribe(dial(port), 'big', { maxQueuedBytes: 1_000_000 });
  await events.ready();
  for (let i = 0; i < 3; i++) topics.publish('big', Buffer.alloc(600_000));
  await until(() => topics.subscriberCount('big') === 0);
  await expect(take(events, 4)).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
});

test('an event over maxPayloadSize fails the loop', async () => {
  const { topics, port } = await publisher();
  const events = subscribe(dial(port, { maxPayloadSize: 100 }), 'big', { onGap() {} });
  await events.ready();
  topics.publish('big', 'x'.repeat(200));
  topics.publish('big', 'not given, since it follows a loss');
  await expect(events.next()).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
});

test('a value is encoded once, and one that cannot be sent is refused whoever listens', async () => {
  const { topics, port } = await publisher();
  expect(() => topics.publish('news', { run() {} })).toThrow(/value\.run/);
  const all = [1, 2, 3].map(() => subscribe(dial(port), 'news'));
  await Promise.all(all.map((each) => each.ready()));
  let reads = 0;
  topics.publish('news', {
    get count() {
      return ++reads;
    },
  });
  for (const each of all) expect(await take(each, 1)).toEqual([{ count: 1 }]);
});

test('leaving the loop, a signal and a lost client each end the subscription on the server', async () => {
  const { topics, port } = await publisher();
  const [client, lost, abort] = [dial(port), dial(port), new AbortController()];
  const all = [subscribe(client, 'a'), subscribe(client, 'a', { signal: abort.signal }), subscribe(lost, 'a')];
  await Promise.all(all.map((each) => each.ready()));
  const waiting = all.map((each) => each.next());
  await all[0].return();
  abort.abort('enough');
  lost.destroy();
  expect(await waiting[0]).toEqual({ done: true, value: undefined });
  await expect(waiting[1]).rejects.toMatchObject({ code: 'CANCELLED', cause: 'enough' });
  await expect(waiting[2]).rejects.toMatchObject({ code: 'CONNECTION_CLOSED' });
  await until(() => topics.subscriberCount('a') === 0);
  await expect(subscribe(client, 'a', { signal: abort.signal }).ready()).rejects.toMatchObject({ code: 'CANCELLED' });
});

test('guards see each subscription with its name, also behind a mount, and a refusal fails the loop', async () => {
  const topics = new Topics();
  const seen: unknown[] = [];
  const inner = new MessageHandler()
    .guard(async ({ topic, params, metadata }) => topic === `open/${params.tenant}` || metadata.key === 'yes')
    .topics(topics);
  const outer = new MessageHandler().guard(({ topic }) => seen.push(topic) > 0).use('tenants/:tenant', inner);
  const { client } = await pair(outer);
  const prefix = 'tenants/acme/';
  await subscribe(client, 'open/acme', { prefix }).ready();
  await subscribe(client, 'secret', { prefix, metadata: { key: 'yes' } }).ready();
  const refused = subscribe(client, 'secret', { prefix, onGap: () => expect.unreachable() });
  await expect(refused.next()).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
  await expect(refused.ready()).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
  await expect(subscribe(client, 'unmounted').next()).rejects.toMatchObject({ code: 'NOT_IMPLEMENTED' });
  expect(seen).toEqual(['open/acme', 'secret', 'secret', 'unmounted']);
  expect(topics.publish('secret', 1)).toBe(1);
});

test('what a guard let through as a subscription reaches no action', async () => {
  const handler = new MessageHandler()
    .guard(({ topic }) => topic !== undefined)
    .rpc(':table/drop', () => expect.unreachable())
    .use(
      ':tenant',
      new MessageHandler().rpc('drop', () => expect.unreachable()),
    )
    .topics(new Topics());
  const { client, errors } = await pair(handler);
  await subscribe(client, 'drop').ready();
  await expect(client.call('@topic/drop')).rejects.toMatchObject({ code: 'BAD_REQUEST' });
  expect(errors).toEqual([]);
});

test('a slow loop loses the oldest events, is told, and holds up nothing', async () => {
  const { topics, port } = await publisher();
  const client = dial(port);
  const log: unknown[] = [];
  const told = subscribe(client, 'n', { maxQueuedBytes: 1000, onGap: (gap) => log.push(gap.reason) });
  const [untold, quick] = [subscribe(client, 'n', { maxQueuedBytes: 1000 }), subscribe(client, 'n')];
  await quick.ready();
  for (let i = 0; i < 100; i++) topics.publish('n', i);
  expect(await take(quick, 100)).toHaveLength(100);
  for await (const value of told) if (log.push(value) && value === 99) break;
  expect(log).toEqual(['slow', 97, 98, 99]);
  expect(await take(untold, 4)).toEqual([0, 1, 2, 3]);
  await expect(untold.next()).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED', message: /maxQueuedBytes/ });
});

test('the publisher skips a connection that is far behind, and each loss is followed by a gap', async () => {
  const { topics, port, server } = await publisher({ maxBufferedBytes: 1_000_000 });
  const log: (number | string)[] = [];
  const events = subscribe<[number]>(dial(port), 'n', {
    maxQueuedBytes: 2 ** 30,
    onGap: (gap) => log.push(gap.reason),
  });
  const untold = subscribe(dial(port), 'n', { maxQueuedBytes: 2 ** 30 });
  await Promise.all([events.ready(), untold.ready()]);
  const filler = Buffer.alloc(10_000);
  // Nothing is read during this loop, since the subscribers are in this process.
  for (let i = 0; i < 5000; i++) topics.publish('n', [i, filler]);
  for (const client of server.clients) expect(client.queuedBytes).toBeLessThan(1_100_000);
  const reading = (async () => {
    for await (const [i] of events) if (log.push(i) && i === 5000) break;
  })();
  await until(() => log.includes('slow'));
  topics.publish('n', [5000]);
  await reading;
  expect(log).toEqual([...Array(log.length - 2).keys(), 'slow', 5000]);
  await expect(take(untold, 5000)).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED', message: /maxBufferedBytes/ });
});

test('the loop waits for onGap, and fails with what it throws', async () => {
  const { topics, port } = await publisher();
  const client = dial(port);
  const events = subscribe(client, 'n', { maxQueuedBytes: 1, onGap: () => Promise.reject(new Error('no state')) });
  await events.ready();
  for (const value of [1, 2]) topics.publish('n', value);
  await client.call('echo');
  await expect(events.next()).rejects.toThrow('no state');
  await until(() => topics.subscriberCount('n') === 0);
});

test('subscribers hear what the calls that a close lets finish publish', async () => {
  const { topics, handler, port, server } = await publisher();
  const release = deferred();
  handler.rpc('order', async () => release.promise.then(() => topics.publish('n', 'ordered')));
  const [listener, caller] = [dial(port), dial(port)];
  const events = subscribe(listener, 'n');
  await Promise.all([events.ready(), caller.ready()]);
  const order = caller.call('order');
  const closed = server.close();
  await until(() => listener.state === 'draining');
  release.resolve();
  expect([await order, await take(events, 1)]).toEqual([1, ['ordered']]);
  await expect(events.next()).rejects.toMatchObject({ code: 'CONNECTION_CLOSED' });
  await closed;
});

test("a server's close does not wait for subscribers, who get what was published and then the loss", async () => {
  const { topics, port, server, errors } = await publisher({ closeTimeout: Number.POSITIVE_INFINITY });
  const gaps: Gap[] = [];
  const events = subscribe<string>(dial(port), 'n', { onGap: (gap) => gaps.push(gap) });
  await events.ready();
  topics.publish('n', 'x'.repeat(5_000_000));
  await server.close();
  expect((await take(events, 1))[0]).toHaveLength(5_000_000);
  await expect(events.next()).rejects.toMatchObject({ code: 'CONNECTION_CLOSED' });
  expect([gaps.map((gap) => gap.reason), errors]).toEqual([['disconnected'], []]);
});

test("a subscriber's own close ends its loops, and does not wait for them", async () => {
  const { port } = await publisher();
  const options = { closeTimeout: Number.POSITIVE_INFINITY };
  for (const sender of [dial(port, options), pooled([port], options)]) {
    const events = subscribe(sender, 'n');
    await events.ready();
    const waiting = events.next();
    await sender.close();
    expect((await waiting).done).toBe(true);
    await expect(subscribe(sender, 'n').next()).rejects.toMatchObject({ code: 'CONNECTION_CLOSED' });
  }
});

test('a relay carries subscriptions, and its close does not wait for them', async () => {
  const { topics, port } = await publisher();
  const upstream = dial(port);
  const relay = await serve((message) => message.forward(upstream), { closeTimeout: Number.POSITIVE_INFINITY });
  const events = subscribe(dial(relay.port), 'n');
  await events.ready();
  topics.publish('n', { a: 1 });
  expect(await take(events, 1)).toEqual([{ a: 1 }]);
  await relay.server.close();
  await expect(events.next()).rejects.toMatchObject({ code: 'CONNECTION_CLOSED' });
  await until(() => topics.subscriberCount('n') === 0);
});

test('50,000 subscriptions fit on one connection beside calls', { timeout: 60_000 }, async () => {
  const { topics, port, server } = await publisher();
  const client = dial(port);
  const all = Array.from({ length: 50_000 }, (_, i) => subscribe(client, `user/${i}`));
  await all[49_999].ready();
  expect(await client.call('echo', 1)).toBe(1);
  expect(topics.publish('user/777', 'hello')).toBe(1);
  expect(await take(all[777], 1)).toEqual(['hello']);
  for (const each of all) each.return();
  expect(await client.call('echo', 2)).toBe(2);
  expect([topics.subscriberCount('user/777'), [...server.clients][0].stats.heldBytes]).toEqual([0, 0]);
});

test('it works in memory, and names its misuse', async () => {
  const topics = new Topics();
  const client = connectInMemory(createServer(new MessageHandler().topics(topics)));
  const events = subscribe(client, 'n');
  await events.ready();
  topics.publish('n', 1);
  expect(await take(events, 1)).toEqual([1]);
  expect(() => subscribe(client, '')).toThrow(/name/);
  expect(() => topics.publish(7 as never, 1)).toThrow(/name/);
  expect(() => subscribe('n' as never, client as never)).toThrow(/connection or a pool/);
  expect(() => subscribe(client, 'n', { ongap() {} } as never)).toThrow(/write onGap/);
  expect(() => new MessageHandler().topics({} as never)).toThrow(/new Topics/);
  expect(() => new MessageHandler().topics(topics).topics(topics)).toThrow(/already/);
  await client.close();
});
