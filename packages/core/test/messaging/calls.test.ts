import { AsyncLocalStorage } from 'node:async_hooks';
import { setImmediate } from 'node:timers/promises';
import protobuf from 'protobufjs';
import { type CallContext, type Interceptor, jsonCodec, MessageHandler, RemoteError, SocketyError } from 'sockety';
import { describe, expect, test } from 'vitest';
import { dial, pair, serve } from '../support/connections.js';
import { codeOf, deferred, failureOf, MiB, noise } from '../support/traffic.js';

const Point = protobuf.parse('syntax = "proto3"; message Point { int32 x = 1; }').root.lookupType('Point');
const protobufCodec = {
  encode: (value: object) => Point.encode(value).finish(),
  decode: (bytes: Buffer) => Point.toObject(Point.decode(bytes), { defaults: true }),
};

describe.each([
  ['MessagePack', undefined],
  ['JSON', jsonCodec],
  ['protobuf', protobufCodec],
])('with %s', (_name, codec) => {
  test('calls work in both directions, one inside another', async () => {
    const { client } = await pair(
      new MessageHandler().rpc('outer', ({ x }, { connection }) => connection.call('inner', { x: x * 2 }, { codec }), {
        codec,
      }),
    );
    client.on(
      'message',
      new MessageHandler().rpc('inner', ({ x }) => ({ x: x * 3 }), { codec }),
    );
    // In protobuf, 0 is an empty payload.
    const results = await Promise.all([7, 0].map((x) => client.call('outer', { x }, { codec })));
    expect(results).toEqual([{ x: 42 }, { x: 0 }]);
  });

  test('input in another format is a bad request, and the handler does not run', async () => {
    let runs = 0;
    const { client } = await pair(new MessageHandler().rpc('a', () => runs++, { codec }));
    const garbage = { encode: () => Buffer.from([0xdd, 0xff]), decode: () => null };
    expect([await codeOf(client.call('a', 1, { codec: garbage })), runs]).toEqual(['BAD_REQUEST', 0]);
  });
});

test('a returned number, a falsy value or a large one is a value like any other', async () => {
  const { client } = await pair(new MessageHandler().rpc('echo', (input) => input));
  for (const value of [0, 2, 5000, false, null, '', undefined]) expect(await client.call('echo', value)).toBe(value);
  const large = noise(5 * MiB);
  expect((await client.call<Buffer>('echo', large)).equals(large)).toBe(true);
});

test('the context has the signal, metadata, connection, deadline and parameters', async () => {
  const seen = deferred<CallContext>();
  const { client, accepted } = await pair(new MessageHandler().rpc('users/:id', (_, context) => seen.resolve(context)));
  const before = Date.now();
  await client.call('users/7', null, { metadata: { tenant: 'a' }, timeout: 20_000 });
  const { signal, metadata, connection, deadline, params } = await seen.promise;
  expect([signal.aborted, metadata, params]).toEqual([false, { tenant: 'a' }, { id: '7' }]);
  expect(connection).toBe(accepted);
  expect(deadline).toBeGreaterThan(before + 19_900);
  expect(deadline).toBeLessThan(Date.now() + 20_100);
});

test('a RemoteError crosses whole, and is not reported locally', async () => {
  const details = { at: new Date(5), ids: [1, 2] };
  const { client, errors } = await pair(
    new MessageHandler().rpc('a', () => Promise.reject(new RemoteError('NOT_FOUND', 'No é한😀', details))),
  );
  const error = await failureOf(client.call('a'));
  expect(error).toBeInstanceOf(RemoteError);
  expect(error).toMatchObject({ code: 'NOT_FOUND', message: 'No é한😀', details, maybeHandled: true });
  expect(errors).toEqual([]);
});

const cycle: unknown[] = [];
cycle.push(cycle);

test.each<[string, () => unknown]>([
  ['an Error', () => Promise.reject(new Error('secret'))],
  ['a SocketyError', () => Promise.reject(new SocketyError('TIMEOUT', 'secret', { maybeHandled: false }))],
  ['a RemoteError too large to send', () => Promise.reject(new RemoteError('BIG', 'secret'.repeat(20_000)))],
  ['a RemoteError whose details cannot be sent', () => Promise.reject(new RemoteError('ODD', 'secret', cycle))],
  ['a result that cannot be sent', () => cycle],
])('%s reaches the caller as an internal error without its text', async (_name, action) => {
  const { client, errors } = await pair(new MessageHandler().rpc('a', action).rpc('ok', () => 1));
  const error = await failureOf(client.call('a'));
  expect(error).toMatchObject({ code: 'INTERNAL_ERROR', maybeHandled: true });
  expect(`${error.stack} ${error.cause}`).not.toContain('secret');
  expect(errors).not.toEqual([]);
  expect(await client.call('ok')).toBe(1);
});

test('a refusal rejects with its code, naming the action', async () => {
  const { client } = await pair(new MessageHandler().action('code/:n', (message) => Number(message.params.n)));
  expect(await Promise.all([1, 2, 3, 4, 5].map((n) => codeOf(client.call(`code/${n}`))))).toEqual([
    'REJECTED',
    'NOT_IMPLEMENTED',
    'UNAUTHORIZED',
    'BAD_REQUEST',
    'INTERNAL_ERROR',
  ]);
  expect((await failureOf(client.call('missing'))).message).toContain('"missing"');
});

test('interceptors wrap a call, the first outermost, and may change, repeat or answer it', async () => {
  let runs = 0;
  const handler = new MessageHandler().rpc('flaky', (input, { metadata }) => {
    if (runs++ === 0) throw new RemoteError('AGAIN', 'Try again');
    return [input, metadata.attempt];
  });
  const interceptors: Interceptor[] = [
    async (call, next) => (call.action === 'cached' ? 'hit' : ['outer', await next({ ...call, input: 'changed' })]),
    (call, next) => next(call).catch(() => next({ ...call, options: { metadata: { attempt: '2' } } })),
  ];
  const { client } = await pair(handler, { client: { interceptors } });
  expect(await client.call('flaky', 'input')).toEqual(['outer', ['changed', '2']]);
  expect([await client.call('cached'), runs]).toEqual(['hit', 2]);
});

test("a server's interceptors wrap its own calls", async () => {
  const interceptors: Interceptor[] = [async (call, next) => [await next(call)]];
  const { client, accepted } = await pair(undefined, { server: { interceptors } });
  client.on(
    'message',
    new MessageHandler().rpc('a', () => 1),
  );
  expect(await accepted.call('a')).toEqual([1]);
});

describe('AsyncLocalStorage', () => {
  test.each([10_000, 2])('each call has its own context at both ends, %i handlers at once', async (limit) => {
    const storage = new AsyncLocalStorage<string>();
    const inherited = new Set();
    const handler = new MessageHandler()
      .wrap((message, next) => {
        inherited.add(storage.getStore());
        return storage.run(`server ${message.metadata.id}`, next);
      })
      .rpc('who', () => setImmediate().then(() => storage.getStore()));
    const { port } = await serve(handler, { maxRunningHandlers: limit });
    const client = dial(port);

    const call = (id: number) =>
      storage.run(`client ${id}`, async () => {
        const result = await client.call('who', noise(id % 10 ? 1 : MiB), { metadata: { id: `${id}` } });
        expect([result, storage.getStore()]).toEqual([`server ${id}`, `client ${id}`]);
      });
    await Promise.all(Array.from({ length: 40 }, (_, id) => call(id)));
    expect([...inherited]).toEqual([undefined]);
  });

  test('a connection does not keep the context of the code that opened it', async () => {
    const storage = new AsyncLocalStorage<string>();
    const handler = new MessageHandler().rpc('who', () => storage.getStore());
    const { server, port } = await storage.run('listener', () => serve(handler));
    const client = storage.run('dialler', () => dial(port).on('message', handler));
    expect(await client.call('who')).toBeUndefined();
    expect(await [...server.clients][0].call('who')).toBeUndefined();
  });

  test('a context entered for one message does not reach the next', async () => {
    const storage = new AsyncLocalStorage<string>();
    const { client } = await pair(
      new MessageHandler().rpc('login', (user: string) => storage.enterWith(user)).rpc('who', () => storage.getStore()),
    );
    const [, together] = await Promise.all([client.call('login', 'admin'), client.call('who')]);
    expect([together, await client.call('who')]).toEqual([undefined, undefined]);
  });
});
