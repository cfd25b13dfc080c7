// A leak of even one small object a call would be several times each margin here.
import { getEventListeners } from 'node:events';
import { connect, type Message, MessageHandler, type Request } from 'sockety';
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

/** Apart, so that no closure holds the signal. */
function watchAbort(signal: AbortSignal) {
  let heard = false;
  signal.addEventListener('abort', () => {
    heard = true;
  });
  return () => heard;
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
    // On a busy machine the short timeout may end a request before it has left.
    const send = () => Promise.allSettled([client.send(drafts.empty(), { signal }).sent()]);
    for (let i = 0; i < 20; i++) await many(1000, send);
    await eventually(() => expect(getEventListeners(signal, 'abort')).toEqual([]));
    await client.ping();
  });
  expect(grown).toBeLessThan(6 * MiB);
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

test.each<[string, (signal: AbortSignal) => () => boolean]>([
  ['the signal', (signal) => () => signal.aborted],
  ['a listener', (signal) => watchAbort(signal)],
])('a cancel reaches a program that keeps only %s of a message', async (_name, watch) => {
  let isAborted = () => false;
  const { client } = await pair((message) => {
    isAborted = watch(message.signal);
    message.respond({});
  });
  const request = client.send(drafts.data({ data: noise(100_000) }));
  await request.responses().next();
  await liveBytes();
  request.cancel();
  await client.ping();
  expect(isAborted()).toBe(true);
});

test.each<[string, (request: Request) => Promise<unknown>]>([
  ['takes its response', (request) => request.response()],
  ['never looks at its response', (request) => request.sent()],
])('listeners left on signals do not pile up when the caller %s', async (name, follow) => {
  const leaveListener = (message: Message) => {
    message.signal.addEventListener('abort', () => message);
    message.respond({});
  };
  const maxBufferedBytes = name.startsWith('never') ? MiB : Infinity;
  const { client } = await pair(leaveListener, { client: { maxBufferedBytes } });
  const data = noise(100_000);
  const grown = await growth(10, async () => {
    await many(50, () => follow(client.send(drafts.data({ data }))));
    for (let i = 0; i < 3; i++) await client.ping();
  });
  expect(grown).toBeLessThan(10 * MiB);
});
