import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient, Draft, defineService, FastReply, type Message, MessageHandler, Method } from 'sockety';
import { expect, test } from 'vitest';
import { dial, pair, serve } from '../support/connections.js';
import { failure } from '../support/expectations.js';
import { eventually, gather } from '../support/items.js';
import { withRawServer } from '../support/raw-peer.js';

const never = () => new Promise<never>(() => {});

test.each([
  ['small calls', 10_000],
  ['large calls', 1_000_000],
])('%s that can never leave time out', async (_name, size) => {
  const { connection, peer } = await withRawServer(undefined, { extended: true }, { replyTimeout: 100 });
  // It gives nothing back, and its reader knows only the base Abort, after which no channel is used again.
  peer.socket.removeAllListeners('data').resume();
  const input = Buffer.alloc(size);
  const calls = Array.from({ length: 12_000_000 / size }, () =>
    connection.call('a', input).catch((error) => error.code),
  );
  expect(new Set(await Promise.all(calls))).toEqual(new Set(['TIMEOUT']));
  expect(connection.pendingRequests).toBe(0);
});

test('a call that waits behind a spent budget of messages times out as never handled', async () => {
  const { connection } = await withRawServer(undefined, { extended: true }, { replyTimeout: 100 });
  const note = Draft.for('note')();
  await Promise.all(Array.from({ length: 16_384 }, () => connection.pass(note)));
  await expect(connection.call('a')).rejects.toMatchObject({ code: 'TIMEOUT', maybeHandled: false });
});

test('a call times out while its connection is still being checked', async () => {
  const { port } = await serve(undefined, { authenticate: never });
  await expect(dial(port).call('a', null, { timeout: 20 })).rejects.toMatchObject({
    code: 'TIMEOUT',
    maybeHandled: false,
  });
});

test.each<[string, (message: Message, upstream: ReturnType<typeof dial>) => unknown]>([
  ['forward()', (message, upstream) => message.forward(upstream)],
  [
    'parent',
    async (message, upstream) =>
      message.respond({
        data: await upstream.call<Buffer>('slow', null, { parent: message }).then(() => Buffer.of(1)),
      }),
  ],
])('timeout: Infinity outlasts the replyTimeout of two relays that use %s', async (_name, pass) => {
  const impatient = { client: { replyTimeout: 30 } };
  const last = await pair(
    new MessageHandler().rpc('slow', () => sleep(200, 1)),
    impatient,
  );
  const middle = await pair((message) => pass(message, last.client), impatient);
  const { client } = await pair((message) => pass(message, middle.client));
  expect(await client.call('slow', null, { timeout: Number.POSITIVE_INFINITY })).toBe(1);
  await expect(client.call('slow')).rejects.toThrow();
});

test('one-way messages wait, in order, for a listener that comes over a second late', async () => {
  const { client, accepted } = await pair();
  for (const action of ['a', 'b']) await accepted.pass(Draft.for(action)());
  await sleep(1200);
  const seen: string[] = [];
  client.on('message', ({ action }) => seen.push(action));
  await eventually(() => expect(seen).toEqual(['a', 'b']));
});

test('that wait is bounded: by a request, by their number, and by unreadTimeout', async () => {
  const [asked, flooded, brief] = await Promise.all([
    pair(),
    pair(),
    pair(undefined, { client: { unreadTimeout: 50 } }),
  ]);
  const note = Draft.for('note')();
  for (let i = 0; i < 2000; i++) void flooded.accepted.pass(note);
  void brief.accepted.pass(note);
  expect(await asked.accepted.send(note).response()).toBe(FastReply.NotImplemented);
  await eventually(() =>
    expect([flooded, brief].map(({ client }) => client.stats.messagesReceived)).toEqual([2000, 1]),
  );
});

const Feed = defineService('feed', { watch: Method.serverStream<void, string>() });
// Without `draining`, each of these would hold its close for ever.
const PATIENT = { closeTimeout: Number.POSITIVE_INFINITY };

const ENDLESS = {
  async *'says goodbye'(_input, { draining }) {
    yield 'first';
    if (!draining.aborted) await once(draining, 'abort');
    yield 'last';
  },
  async *'lets the abort through'(_input, { draining }) {
    yield* ['first', 'last'];
    await sleep(3_600_000, null, { signal: draining });
  },
};

test.each(
  Object.keys(ENDLESS).flatMap((name) => [
    [name, 'server'],
    [name, 'client'],
  ]),
)('an endless stream that %s on draining ends in good order when the %s closes', async (name, closer) => {
  const met = await pair(new MessageHandler().service(Feed, { watch: ENDLESS[name] }), {
    server: PATIENT,
    client: PATIENT,
  });
  const items = createClient(Feed, met.client).watch();
  await items.next();
  const [rest] = await Promise.all([gather(items), met[closer].close()]);
  expect([rest, met.errors]).toEqual([['last'], []]);
});

test('draining reaches a request whose handler has returned, and is not a cancellation', async () => {
  const { client, server } = await pair(
    (message) => {
      message.respond({ data: 'subscribed' });
      message.draining.addEventListener('abort', () => message.fastReply(message.signal.aborted ? 1 : 0));
    },
    { server: PATIENT },
  );
  const replies = client.send(Draft.for('subscribe')()).responses();
  await replies.next();
  const [rest] = await Promise.all([gather(replies), server.close()]);
  expect(rest).toEqual([FastReply.Accept]);
  await expect(client.call('late')).rejects.toEqual(failure('CONNECTION_CLOSED'));
});

test('draining has already aborted for a call that is served after the close began', async () => {
  const { client } = await pair(
    new MessageHandler().rpc('ask', async (_input, context) => {
      if (context.connection.state !== 'draining') await once(context.connection, 'draining');
      return context.draining.aborted;
    }),
  );
  expect(await Promise.all([client.call('ask'), client.close()])).toEqual([true, undefined]);
});
