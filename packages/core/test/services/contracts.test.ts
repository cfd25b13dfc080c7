import protobuf from 'protobufjs';
import {
  type Codec,
  checkHealth,
  createClient,
  defineService,
  FastReply,
  type Interceptor,
  type InvalidInput,
  jsonCodec,
  listActions,
  MessageHandler,
  Method,
  type RemoteError,
} from 'sockety';
import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { pair } from '../support/connections.js';
import { drain, gather } from '../support/items.js';

const Maths = defineService('maths', {
  add: Method.unary<[number, number], number>({ idempotent: true }),
  who: Method.unary<void, string>(),
  double: Method.duplex<number, number>(),
});

const maths = (handler = new MessageHandler()) =>
  handler.service(Maths, {
    add: ([a, b]) => a + b,
    who: (_, { metadata }) => metadata.user,
    async *double(numbers, { metadata }) {
      for await (const number of numbers) yield number * Number(metadata.factor ?? 2);
    },
  });

describe('a client', () => {
  test('calls methods with per-call options, from either end', async () => {
    const { client, accepted } = await pair(maths());
    client.on('message', maths());
    for (const end of [client, accepted]) {
      const typed = createClient(Maths, end);
      expect(await typed.add([1, 2])).toBe(3);
      expect(await typed.who(undefined, { metadata: { user: 'billing' } })).toBe('billing');
      expect(await gather(typed.double([1], { metadata: { factor: '5' } }))).toEqual([5]);
      await expect(typed.add([1, 2], { signal: AbortSignal.abort() })).rejects.toMatchObject({ code: 'CANCELLED' });
    }
  });

  test('reaches a mounted service by its prefix', async () => {
    const { client } = await pair(new MessageHandler().use('v1', maths()));
    expect(await createClient(Maths, client, { prefix: 'v1/' }).add([1, 2])).toBe(3);
  });

  test('runs every kind of call through the interceptors', async () => {
    const seen: unknown[] = [];
    const interceptor: Interceptor = async (call, next) => {
      seen.push([call.action, call.options.idempotent]);
      const output = await next({ ...call, options: { ...call.options, metadata: { factor: '10' } } });
      if (typeof output === 'number') return output;
      return (async function* () {
        yield* output as AsyncIterable<number>;
        yield -1;
      })();
    };
    const typed = createClient(Maths, (await pair(maths(), { client: { interceptors: [interceptor] } })).client);
    expect([await typed.add([1, 1]), await gather(typed.double([1, 2]))]).toEqual([2, [10, 20, -1]]);
    expect(seen).toEqual([
      ['maths/add', true],
      ['maths/double', false],
    ]);
  });
});

test('an implementation may be a class instance', async () => {
  const Counter = defineService('counter', { next: Method.unary<void, number>() });
  class Memory {
    count = 0;
    next() {
      return ++this.count;
    }
  }
  const counter = createClient(Counter, (await pair(new MessageHandler().service(Counter, new Memory()))).client);
  expect([await counter.next(), await counter.next()]).toEqual([1, 2]);
});

test('input and output may each have a codec of their own', async () => {
  const type = protobuf.parse('syntax = "proto3"; message Count { int32 n = 1; }').root.lookupType('Count');
  const inputCodec: Codec<{ n: number }> = {
    encode: (value) => type.encode(value).finish(),
    decode: (bytes) => type.toObject(type.decode(bytes), { defaults: true }) as { n: number },
  };
  const codecs = { inputCodec, outputCodec: jsonCodec };
  const Echo = defineService('echo', {
    one: Method.unary(codecs),
    down: Method.serverStream(codecs),
    up: Method.clientStream(codecs),
  });
  const handler = new MessageHandler().service(Echo, { one: ({ n }) => n || undefined, down: (c) => [c], up: gather });
  const echo = createClient(Echo, (await pair(handler)).client);
  expect([await echo.one({ n: 3 }), await echo.one({ n: 0 })]).toEqual([3, undefined]);
  expect(await gather(echo.down({ n: 0 }))).toEqual([{ n: 0 }]);
  expect(await echo.up([{ n: 0 }, { n: 1 }])).toEqual([{ n: 0 }, { n: 1 }]);
});

const zodOrder = z.object({ lines: z.array(z.object({ count: z.number() })), note: z.string().default('none') });

describe.each([
  ['zod', zodOrder],
  ['asynchronous zod', zodOrder.refine(async () => true)],
  ['valibot', v.object({ lines: v.array(v.object({ count: v.number() })), note: v.optional(v.string(), 'none') })],
])('a %s schema', (_, anySchema) => {
  const schema = anySchema as typeof zodOrder;
  const Orders = defineService('orders', {
    one: Method.unary({ schema }).returns<string>(),
    down: Method.serverStream({ schema }).returns<string>(),
    both: Method.duplex({ schema }).returns<string>(),
  });
  async function start() {
    const handler = new MessageHandler().service(Orders, {
      one: ({ note }) => note,
      down: ({ note }) => [note],
      async *both(orders) {
        for await (const { note } of orders) yield note;
      },
    });
    return createClient(Orders, (await pair(handler)).client);
  }
  const good = { lines: [{ count: 1 }] };
  const bad = { lines: [{ count: 1 }, { count: 'x' }], note: 5 } as never;
  const refusal = {
    code: 'BAD_REQUEST',
    message: expect.stringContaining('lines.1.count'),
    details: { issues: [{ path: ['lines', 1, 'count'] }, { path: ['note'] }] },
  };

  test('hands on what it returns, and names the failing paths', async () => {
    const orders = await start();
    expect([await orders.one(good), await gather(orders.down(good))]).toEqual(['none', ['none']]);
    await expect(orders.one(bad)).rejects.toMatchObject(refusal);
    await expect(gather(orders.down(bad))).rejects.toMatchObject(refusal);
    expect(await drain(orders.both([good, good, bad, good]))).toMatchObject({
      values: ['none', 'none'],
      error: refusal,
    });
  });

  test('still answers when the faults are many and long', async () => {
    const lines = Array(2000).fill({ count: '€'.repeat(2000) });
    const error: RemoteError<InvalidInput> = await (await start()).one({ lines }).then(null, (thrown) => thrown);
    expect([error.code, error.details?.issues.length]).toEqual(['BAD_REQUEST', 20]);
  });
});

describe('health', () => {
  test('is built in, and follows the handler and those mounted on it', async () => {
    const [prefixed, plain] = [new MessageHandler(), new MessageHandler()];
    const root = new MessageHandler().use('users', prefixed).use(plain);
    const { client } = await pair(root);
    for (const handler of [root, prefixed, plain]) {
      expect(await checkHealth(client)).toBe(true);
      handler.healthy = false;
      expect(await checkHealth(client)).toBe(false);
      handler.healthy = true;
    }
    await expect(client.call('users/sockety/health')).rejects.toMatchObject({ code: 'NOT_IMPLEMENTED' });
  });

  test('is guarded by steps, wherever they stand', async () => {
    const handler = new MessageHandler()
      .use(new MessageHandler())
      .use(async ({ metadata }) => (metadata.token === 'yes' ? undefined : FastReply.Unauthorized));
    const { client } = await pair(handler);
    await expect(checkHealth(client)).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
    expect(await checkHealth(client, { metadata: { token: 'yes' } })).toBe(true);
  });

  test('can be replaced by an action of the same name', async () => {
    const { client } = await pair(new MessageHandler().rpc('sockety/health', async () => ({ healthy: false })));
    expect(await checkHealth(client)).toBe(false);
  });
});

test('actions are listed only once the outermost handler exposes them', async () => {
  const root = new MessageHandler().action('ping', () => 0).use('v1', maths().exposeActions());
  const { client } = await pair(root);
  await expect(listActions(client)).rejects.toMatchObject({ code: 'NOT_IMPLEMENTED' });
  root.exposeActions();
  expect(await listActions(client)).toEqual(['ping', 'v1/maths/add', 'v1/maths/who', 'v1/maths/double']);
});

test('misuse says what to do', async () => {
  expect(() => defineService('a', { b: Method.unary as never })).toThrow('Method.unary()');
  expect(() => defineService(':a', { b: Method.unary() })).toThrow('cannot hold a parameter');
  expect(() => Method.unary(z.string() as never)).toThrow('Method.unary({ schema })');
  expect(() => Method.unary({ schema: {} as never })).toThrow('Standard Schema');
  expect(() => Method.duplex({ maxItemSize: -1 })).toThrow('maxItemSize');
  expect(() => new MessageHandler().service(Maths, { add: () => 1 } as never)).toThrow('lacks the method who');
  expect(() => createClient(Maths, undefined as never)).toThrow('a connection or a pool');
  const typed = createClient(Maths, (await pair(maths())).client);
  await expect(gather(typed.double(5 as never))).rejects.toThrow('must be an iterable');
});
