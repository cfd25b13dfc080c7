import { MessageHandler, subscribe, Topics } from 'sockety';
import { expect, test } from 'vitest';
import { allUp, pooled, shut } from '../pool/support.js';
import { serve } from '../support/connections.js';
import { publisher, take, until } from './support.js';

async function replica() {
  const topics = new Topics();
  return { topics, ...(await shut(new MessageHandler().topics(topics))) };
}

/** Reads a subscription into a log of its values and the reasons of its gaps. */
function logged(pool: ReturnType<typeof pooled>) {
  const log: unknown[] = [];
  const events = subscribe(pool, 'n', { onGap: ({ reason }) => log.push(reason) });
  void (async () => {
    for await (const value of events) log.push(value);
  })();
  return { log, events };
}

test('it hears every replica, and one that joins later is no loss', async () => {
  const [a, b, late] = await Promise.all([publisher(), publisher(), replica()]);
  const pool = pooled([a.port, b.port, late.port]);
  await allUp(pool, 2);
  const { log, events } = logged(pool);
  await events.ready();
  expect([a.topics.publish('n', 'a'), b.topics.publish('n', 'b')]).toEqual([1, 1]);
  late.topics.publish('another name', 0);
  late.open();
  await until(() => late.topics.subscriberCount('n') === 1);
  late.topics.publish('n', 'late');
  await until(() => log.includes('late'));
  expect(log.sort()).toEqual(['a', 'b', 'late']);
});

test('it subscribes again after a reconnect, and reports a gap once it is live again', async () => {
  const server = await replica();
  server.open();
  const pool = pooled([server.port]);
  const { log, events } = logged(pool);
  const untold = subscribe(pool, 'n');
  await untold.ready();
  await events.ready();
  server.shut();
  await until(() => log.length === 1);
  server.topics.publish('n', 'lost');
  server.open();
  await until(() => server.topics.subscriberCount('n') === 1);
  server.topics.publish('n', 'back');
  await until(() => log.includes('back'));
  expect(log).toEqual(['disconnected', 'joined', 'back']);
  await expect(untold.next()).rejects.toMatchObject({ code: 'CONNECTION_CLOSED' });
});

test('the gap of a draining replica comes after its last handler', async () => {
  const [a, b] = await Promise.all([publisher(), publisher()]);
  let finish: (() => void) | undefined;
  a.handler.rpc('slow', () => new Promise<void>((resolve) => (finish = resolve)));
  const pool = pooled([a.port, b.port]);
  await allUp(pool, 2);
  const { log, events } = logged(pool);
  await events.ready();
  const toA = pool.connections.find(({ peer }) => peer.port === a.port);
  const slow = toA?.call('slow');
  await until(() => finish !== undefined);
  const closed = a.server.close();
  await until(() => toA?.state === 'draining');
  b.topics.publish('n', 'meanwhile');
  await until(() => log.length === 1);
  finish?.();
  await Promise.all([slow, closed]);
  await until(() => log.length === 2);
  expect(log).toEqual(['meanwhile', 'disconnected']);
});

test('it subscribes again when a relay loses its upstream', async () => {
  const server = await replica();
  server.open();
  const upstream = pooled([server.port]);
  const relay = await serve((message) => message.forward(upstream));
  const { log, events } = logged(pooled([relay.port]));
  await events.ready();
  server.shut();
  await until(() => log.length === 1);
  server.open();
  await until(() => server.topics.subscriberCount('n') === 1);
  server.topics.publish('n', 'back');
  await until(() => log.includes('back'));
  expect(log).toEqual(['disconnected', 'back']);
});

test("one replica's refusal fails the loop, and ends it on the others", async () => {
  const open = await publisher();
  const closed = await publisher(
    {},
    new MessageHandler().guard(({ topic }) => topic === undefined),
  );
  const events = subscribe(pooled([open.port, closed.port]), 'n', { onGap() {} });
  await expect(take(events, 1)).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
  await until(() => open.topics.subscriberCount('n') === 0);
});

test('it says why no peer is up', async () => {
  const { port } = await replica();
  await expect(subscribe(pooled([port], { credentials: 'wrong' }), 'n').next()).rejects.toMatchObject({
    code: 'UNAUTHORIZED',
  });
  await expect(subscribe(pooled(['unix:/nowhere/at/all.sock']), 'n').ready()).rejects.toThrow(/No peer is up/);
});
