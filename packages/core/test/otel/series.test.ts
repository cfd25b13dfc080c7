import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import {
  connectInMemory,
  createPool,
  createServer,
  Draft,
  FastReply,
  invoke,
  MessageHandler,
  RemoteError,
  subscribe,
  Topics,
} from 'sockety';
import { clientTelemetry, serverMetrics, serverTelemetry } from 'sockety/otel';
import { connectWebSocket, serveWebSockets } from 'sockety/websocket';
import { expect, onTestFinished, test } from 'vitest';
import { dial, HOST, pair, serve } from '../support/connections.js';
import { eventually } from '../support/items.js';
import { sdk } from './support.js';

async function start(add: (handler: MessageHandler) => MessageHandler, methods?: string[]) {
  const [caller, callee] = [sdk(), sdk()];
  const handler = add(new MessageHandler().wrap(serverTelemetry(callee.options)));
  const { client } = await pair(handler, {
    client: { interceptors: [clientTelemetry({ ...caller.options, methods })] },
  });
  return { client, caller, callee };
}

const times = (count: number, call: (index: number) => Promise<unknown>) =>
  Promise.allSettled(Array.from({ length: count }, (_, index) => call(index)));

const isReal = ({ action }) => action === 'real';

test.each([
  ['NOT_IMPLEMENTED', (handler) => handler],
  ['UNAUTHORIZED', (handler) => handler.guard(isReal)],
  ['REJECTED', (handler) => handler.use((message) => void (isReal(message) || message.reject()))],
  ['BAD_REQUEST', (handler) => handler.wrap((message, next) => (isReal(message) ? next() : FastReply.BadRequest))],
])('names that are refused as %s share one series at both ends', async (code, refuse) => {
  const { client, caller, callee } = await start((handler) => refuse(handler).rpc('real', () => 1));
  await times(300, (index) => (index % 2 ? client.call(`junk${index}`) : invoke(client, `junk${index}`)));
  await client.call('real');
  for (const [end, side] of [
    [caller, 'client'],
    [callee, 'server'],
  ] as const) {
    const [span] = await end.spans(301);
    expect(await end.series(side)).toEqual([`_OTHER ${code}`, 'real OK']);
    expect(span.name).toBe('_OTHER');
    expect(span.attributes).toMatchObject({
      'rpc.method': '_OTHER',
      'rpc.method_original': expect.stringMatching(/^junk/),
    });
  }
});

test('ever-new names and error codes leave room for a real method', async () => {
  const { client, caller, callee } = await start((handler) =>
    handler
      .use((message) => (isReal(message) ? undefined : new RemoteError(`NO_${message.action}`, 'Forbidden')))
      .rpc('real', () => 1),
  );
  await times(400, (index) => client.call(`junk${index}`));
  await client.call('real');
  for (const series of [await caller.series('client'), await callee.series('server')]) {
    expect(series.length).toBeLessThan(70);
    expect(series.slice(-2)).toEqual(['_OTHER _OTHER', 'real OK']);
  }
});

test('ids in names leave room for a real method, and `methods` gives them a name', async () => {
  const add = (handler) =>
    handler
      .rpc('users/:id', () => 1)
      .rpc('orders/:id', () => 1)
      .rpc('real', () => 1);
  const { client, caller } = await start(add, ['orders/:id']);
  await times(400, (index) => client.call(`users/${index}`));
  await times(3, (index) => client.call(`orders/${index}`));
  await client.call('real');
  expect((await caller.series('client')).slice(31)).toEqual(['users/31 OK', '_OTHER OK', 'orders/:id OK', 'real OK']);
});

test('a server names a message by its route, through mounts, and even if a guard refuses it', async () => {
  const inner = new MessageHandler()
    .rpc('files/:name', () => 1)
    .rpc('', () => 1)
    .topics(new Topics());
  const { client, callee } = await start((handler) =>
    handler
      .use('tenants/:tenant', inner)
      .use('old.', inner)
      .guard(() => false)
      .rpc('admin/:id', () => 1),
  );
  for (const action of ['tenants/files/files/files', 'tenants/a', 'old.files/x', 'admin/7'])
    await client.call(action).catch(() => {});
  await using events = subscribe(client, 'news/1', { prefix: 'old.' });
  await events.ready();
  expect(await callee.series('server')).toEqual([
    'tenants/:tenant/files/:name OK',
    'tenants/:tenant OK',
    'old.files/:name OK',
    'admin/:id UNAUTHORIZED',
    'old.@topic/:name OK',
  ]);
});

test('a relay learns the names that its upstream accepts', async () => {
  const upstream = await pair(new MessageHandler().rpc('real', () => 1));
  const { client, callee } = await start((handler) => handler.use((message) => message.forward(upstream.client)));
  for (const action of ['junk', 'real']) await client.call(action).catch(() => {});
  await callee.spans(2);
  expect(await callee.series('server')).toEqual(['_OTHER NOT_IMPLEMENTED', 'real OK']);
});

test("a call has its server's address: that of the peer that a pool chose, and none in memory", async () => {
  const handler = new MessageHandler().rpc('a', () => 1);
  const [{ port }, caller] = [await serve(handler), sdk()];
  const interceptors = [clientTelemetry(caller.options)];
  const pool = createPool([`tcp://${HOST}:${port}`], { interceptors });
  const inMemory = connectInMemory(createServer(handler), { interceptors });
  onTestFinished(() => void [pool.destroy(), inMemory.destroy()]);
  for (const sender of [pool, dial(port, { interceptors }), inMemory]) await sender.call('a');
  const where = ({ attributes }) => [attributes['server.address'], attributes['server.port']];
  const [there, nowhere] = [
    [HOST, port],
    [undefined, undefined],
  ];
  expect((await caller.spans(3)).map(where)).toEqual([there, there, nowhere]);
  expect((await caller.points('rpc.client.call.duration')).map(where)).toEqual([there, nowhere]);
});

test("a WebSocket's address is its host and port, without the rest of its URL", async () => {
  const [server, http, caller] = [createServer(new MessageHandler().rpc('a', () => 1)), createHttpServer(), sdk()];
  serveWebSockets(server, http);
  onTestFinished(() => void [server.destroy(), http.close()]);
  await once(http.listen(0, HOST), 'listening');
  const { port } = http.address();
  await connectWebSocket(`ws://${HOST}:${port}/rpc?token=1`, { interceptors: [clientTelemetry(caller.options)] }).call(
    'a',
  );
  expect((await caller.spans(1))[0].attributes).toMatchObject({ 'server.address': HOST, 'server.port': port });
});

test('a server reports what waits, what was shed and what it holds', async () => {
  const { options, points } = sdk();
  const handler = new MessageHandler().action('hang', () => new Promise(() => {}));
  const server = createServer({ maxRunningHandlers: 1 }, handler);
  onTestFinished(() => server.destroy());
  await server.listen(0, HOST);
  serverMetrics(server, { meterProvider: options.meterProvider });
  const { port } = server.address();
  const read = async (name: string) => (await points(`sockety.server.${name}`))[0];

  const client = dial(port);
  const requests = [1, 2, 3].map(() => client.send(Draft.for('hang').data()({ data: Buffer.alloc(10_000) })));
  await eventually(async () => expect((await read('messages.waiting')).value).toBe(2));
  expect((await read('memory.held')).value).toBeGreaterThan(20_000);
  requests[2].cancel();
  await eventually(async () => expect((await read('calls.shed')).value).toBe(1));
  expect(await read('handlers.running')).toMatchObject({ value: 1, attributes: { 'server.port': port } });
});

test('bad options are refused', () => {
  expect(() => clientTelemetry({ method: ['a'] })).toThrow('write methods');
  expect(() => serverTelemetry({ methods: 'a' })).toThrow('methods is an array');
  expect(() => serverMetrics({})).toThrow('takes a server');
});
