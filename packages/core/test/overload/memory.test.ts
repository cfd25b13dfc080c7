import { Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { checkHealth, Draft, FileTransfer, MessageHandler } from 'sockety';
import { expect, test } from 'vitest';
import { baseLink } from '../support/base-link.js';
import { dial, pair, serve } from '../support/connections.js';
import { rawClient } from '../support/raw-peer.js';
import { deferred, drafts, eventually, KiB, MiB, noise, plateau, responseTo, stalling } from '../support/traffic.js';
import * as wire from '../support/wire.js';

const times = <Item>(length: number, make: (index: number) => Item) => Array.from({ length }, (_, i) => make(i));

/** A handler that keeps its inputs until it is let go. */
function slowService() {
  const go = deferred();
  const held = { now: 0, most: 0 };
  const handler = new MessageHandler()
    .rpc('small', () => 'ok')
    .rpc('slow', async (input: Buffer) => {
      held.now += input.length;
      held.most = Math.max(held.most, held.now);
      await go.promise;
      held.now -= input.length;
      return input.length;
    });
  return { handler, held, go };
}

test.each([
  ['small', 4 * KiB, 1],
  ['middling', 200 * KiB, 1],
  ['large', MiB, 1],
  ['large, from many clients', MiB, 40],
])('inputs count while their handlers run, and senders wait: %s', async (_name, size, clients) => {
  const { handler, held, go } = slowService();
  const { server, port } = await serve(handler, { maxMemory: 16 * MiB });
  const all = times(clients, () => dial(port));
  const input = noise(size);
  const calls = times(Math.ceil((40 * MiB) / size), (i) => all[i % clients].call('slow', input));
  await eventually(() => expect(held.now).toBeGreaterThan(4 * MiB));
  await plateau(() => held.now);

  expect(await dial(port).call('small')).toBe('ok');
  go.resolve();
  expect(new Set(await Promise.all(calls))).toEqual(new Set([size]));
  expect(held.most).toBeLessThan(10 * MiB);
  await eventually(() => expect(server.stats.heldBytes).toBe(0));
});

test('a base peer is held to the same bound', async () => {
  const { handler, held, go } = slowService();
  const { port } = await serve(handler, { maxMemory: 16 * MiB });
  const client = dial(await baseLink(port));
  const calls = times(3000, () => client.call('slow', noise(10 * KiB)));
  await eventually(() => expect(held.now).toBeGreaterThan(2 * MiB));
  await plateau(() => held.now);
  go.resolve();
  await Promise.all(calls);
  expect(held.most).toBeLessThan(10 * MiB);
});

test('a client that has taken all that it may leaves room for the large call of another', async () => {
  const { handler, held, go } = slowService();
  const { port } = await serve(
    handler.rpc('size', (input: Buffer) => input.length),
    { maxMemory: 32 * MiB },
  );
  const greedy = dial(port);
  const calls = times(40, () => greedy.call('slow', noise(MiB)));
  await plateau(() => held.now);
  expect(await dial(port).call('size', noise(4 * MiB))).toBe(4 * MiB);
  go.resolve();
  await Promise.all(calls);
});

test('uploads that stall give up the memory that was set aside for them', async () => {
  const handler = new MessageHandler().action('test', async (message) =>
    (await message.dataBuffer()).length > 0 ? 0 : 1,
  );
  const { server, port } = await serve(handler, { maxMemory: 32 * MiB });
  for (let i = 0; i < 3; i++) dial(port).send(drafts.data({ data: FileTransfer.stream(stalling(), 8 * MiB, 'a') }));
  await eventually(() => expect(server.stats.heldBytes).toBeGreaterThanOrEqual(16 * MiB));
  expect(
    await dial(port)
      .send(drafts.data({ data: noise(8 * MiB) }))
      .response(),
  ).toBe(0);
});

test('a slow upload that has given up its reservation still arrives whole', async () => {
  const data = noise(4 * MiB);
  const handler = new MessageHandler().action('test', async (message) =>
    (await message.dataBuffer()).equals(data) ? 0 : 1,
  );
  const { server, port } = await serve(handler, { maxMemory: 8 * MiB });
  const source = new Readable({ read() {} });
  const slow = dial(port).send(drafts.data({ data: FileTransfer.stream(source, data.length, 'a') }));
  await eventually(() => expect(server.stats.heldBytes).toBeGreaterThanOrEqual(data.length));
  expect(await dial(port).send(drafts.data({ data })).response()).toBe(0);
  source.push(data);
  source.push(null);
  expect(await slow.response()).toBe(0);
});

test.each([
  ['one action', () => 'get/a'],
  ['a new name each time', (i: number) => `get/${i}`],
])('replies count until they have left, so a reader that stalls is served no further: %s', async (_name, action) => {
  const data = noise(MiB);
  const handler = new MessageHandler()
    .action('get/:id', (message) => void message.respond({ data }))
    .rpc('small', () => 'ok');
  const { server, port } = await serve(handler, { maxMemory: 64 * MiB });
  for (let i = 0; i < 10; i++) {
    const stalled = rawClient(port, { extended: true });
    stalled.socket.pause();
    stalled.send(wire.repeat(200, (n) => wire.head({ action: action(n) })));
  }
  await eventually(() => expect(server.stats.waitingMessages).toBeGreaterThan(1900));
  expect(await plateau(() => server.stats.queuedBytes)).toBeLessThan(32 * MiB);

  const live = dial(port);
  expect(await live.call('small')).toBe('ok');
  expect(await (await responseTo(live.send(Draft.for('get/a')()))).dataBuffer()).toHaveLength(MiB);
});

test('once an action is known to give large replies, fewer of its async handlers run at once', async () => {
  const running = { now: 0, most: 0 };
  const data = noise(MiB);
  const handler = new MessageHandler().rpc('get', async () => {
    running.most = Math.max(running.most, ++running.now);
    await setTimeout(5);
    running.now--;
    return data;
  });
  const { client } = await pair(handler, { server: { maxMemory: 32 * MiB } });
  await client.call('get');
  await Promise.all(times(100, () => client.call('get')));
  expect(running.most).toBeLessThanOrEqual(16);
});

test('while memory for replies is short, each client that does not read holds only one large reply', async () => {
  const data = noise(MiB);
  let made = 0;
  const handler = new MessageHandler().action('get', async (message) => {
    await setTimeout(5);
    made++;
    message.respond({ data });
  });
  const { port } = await serve(handler, { maxMemory: 64 * MiB });
  const askWithoutReading = async (count: number) => {
    made = 0;
    rawClient(port, { extended: true }).send(wire.repeat(count, () => wire.head({ action: 'get' })));
    await eventually(() => expect(made).toBeGreaterThan(0));
    return plateau(() => made);
  };
  expect(await askWithoutReading(8)).toBe(8);
  expect(await askWithoutReading(8)).toBe(1);
});

test('a large reply that nobody reads holds up no other call', async () => {
  const data = noise(40 * MiB);
  const { client } = await pair(
    new MessageHandler().action('test', (message) => void message.respond({ data })).rpc('small', () => 'ok'),
  );
  (await responseTo(client.send(drafts.empty()))).data.pause();
  expect(await client.call('small')).toBe('ok');
});

test('more large responses to one message than can be under way may be gathered before any is read', async () => {
  const data = noise(300 * KiB);
  const { client } = await pair((message) => {
    for (let i = 0; i < 600; i++) message.respond({ data }, { last: i === 599 });
  });
  const responses = [];
  for await (const response of client.send(drafts.empty()).responses()) responses.push(response);
  expect(responses).toHaveLength(600);
  for (const response of responses)
    expect(typeof response !== 'number' && (await response.dataBuffer()).equals(data)).toBe(true);
});

test('health is answered behind a backlog that fills the handlers and both budgets', async () => {
  const { handler, go } = slowService();
  const { client, accepted } = await pair(handler, { server: { maxRunningHandlers: 10 } });
  const calls = times(20_000, () => client.call('slow', Buffer.alloc(1)));
  await eventually(() => expect(accepted.stats.waitingMessages).toBeGreaterThan(16_000));
  expect(await checkHealth(client)).toBe(true);
  go.resolve();
  await Promise.all(calls);
});

test('one-way messages and calls with no deadline keep their order when the budget runs out', async () => {
  const seen: number[] = [];
  const go = deferred();
  const handler = new MessageHandler().rpc('test', async ([index]: [number]) => {
    seen.push(index);
    await go.promise;
  });
  const { client, accepted } = await pair(handler, { server: { maxRunningHandlers: 4 } });
  const sent = times(6000, (i) => {
    const data = [i, 'x'.repeat(i % 3 === 0 ? 0 : 4000)];
    return i % 2 === 0 ? client.call('test', data) : client.pass(drafts.value({ data }));
  });
  await plateau(() => accepted.stats.waitingMessages);
  expect(client.queuedBytes).toBeGreaterThan(MiB);
  go.resolve();
  await Promise.all(sent);
  await eventually(() => expect(seen).toEqual(times(6000, (i) => i)));
});
