import { EventEmitter, on, once } from 'node:events';
import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import {
  createClient,
  Draft,
  defineService,
  FastReply,
  type Implementation,
  invoke,
  MessageHandler,
  Method,
  RemoteError,
  ResponseDraft,
} from 'sockety';
import { describe, expect, test } from 'vitest';
import { pair } from '../support/connections.js';
import { drain, eventually, gather, untilSteady } from '../support/items.js';

const MARK = Buffer.from('c16974656d732f31', 'hex');

const Streams = defineService('streams', {
  down: Method.serverStream<number, unknown>({ maxItemSize: 1_000_000 }),
  up: Method.clientStream<unknown, unknown>({ maxItemSize: 1_000_000 }),
  both: Method.duplex<unknown, unknown>(),
});

async function start(
  methods: Partial<Implementation<typeof Streams>> = {},
  handler = new MessageHandler(),
  options?: Parameters<typeof pair>[1],
) {
  handler.service(Streams, {
    down: (count) => Array.from({ length: count }, (_, i) => i),
    up: gather,
    both: (items) => items,
    ...methods,
  });
  const ends = await pair(handler, options);
  return { ...ends, streams: createClient(Streams, ends.client) };
}

/** An endless source that counts what is taken from it. */
function endless(item: unknown = Buffer.alloc(10_000)) {
  const state = { taken: 0, released: false };
  async function* items() {
    try {
      for (;;) {
        state.taken++;
        yield item;
      }
    } finally {
      state.released = true;
    }
  }
  return { state, items };
}

describe('items', () => {
  test('cross in each kind of method, and leave nothing pending', async () => {
    const { streams, client, accepted, errors } = await start();
    const values = [1, undefined, null, '', { a: [2] }, Buffer.from('x')];
    expect(await gather(streams.down(3))).toEqual([0, 1, 2]);
    expect(await gather(streams.down(0))).toEqual([]);
    expect(await streams.up([1, 'b'])).toEqual([1, 'b']);
    expect(await streams.up([])).toEqual([]);
    expect(await gather(streams.both(values))).toEqual(values);
    await eventually(() => expect([client.pendingRequests, accepted.stats.runningHandlers]).toEqual([0, 0]));
    expect(errors).toEqual([]);
  });

  test('keep their boundaries at any size', async () => {
    const { streams } = await start();
    const sizes = fc.array(fc.oneof(fc.nat(9), fc.nat(300_000)), { maxLength: 12 });
    const property = fc.asyncProperty(sizes, async (lengths) => {
      const items = lengths.map((length, i) => String(i % 10).repeat(length));
      expect(await gather(streams.both(items))).toEqual(items);
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test('are not held back for a batch', async () => {
    const { streams } = await start();
    const outbox = new EventEmitter();
    const replies = streams.both(on(outbox, 'item'));
    for (const word of ['a', 'b', 'c']) {
      outbox.emit('item', word);
      expect(await replies.next()).toEqual({ done: false, value: [word] });
    }
    await replies.return?.();
    await eventually(() => expect(outbox.listenerCount('item')).toBe(0));
  });

  test('come in order to overlapping next() calls', async () => {
    const items = (await start()).streams.down(3);
    const results = await Promise.all([1, 2, 3, 4, 5].map(() => items.next()));
    expect(results.map(({ value }) => value)).toEqual([0, 1, 2, undefined, undefined]);
  });

  test('outlast replyTimeout and unreadTimeout', async () => {
    const limits = { replyTimeout: 1000, unreadTimeout: 100 };
    async function* both(items: AsyncIterable<unknown>) {
      await sleep(1300);
      yield (await gather(items)).length;
    }
    const { streams } = await start({ both }, undefined, { client: limits, server: limits });
    expect(await gather(streams.both(Array(50).fill(Buffer.alloc(10_000))))).toEqual([50]);
  });

  test('finish during a graceful close', async () => {
    const { streams, server } = await start();
    const items = streams.down(200_000);
    await items.next();
    const closed = server.close();
    expect(await gather(items)).toHaveLength(199_999);
    await closed;
  });
});

describe('backpressure', () => {
  test("stops the server's source while the caller does not read", async () => {
    const { state, items } = endless();
    const { streams } = await start({ down: items });
    const replies = streams.down(0);
    await replies.next();
    const taken = await untilSteady(() => state.taken);
    expect(taken).toBeLessThan(4000);
    expect(await streams.up([1])).toEqual([1]);
    for (let i = 0; i < taken + 100; i++) expect((await replies.next()).done).toBe(false);
  });

  test("stops the caller's source while the server does not read", async () => {
    const { state, items } = endless();
    const { streams } = await start({ up: (_, { signal }) => once(signal, 'abort') });
    streams.up(items());
    expect(await untilSteady(() => state.taken)).toBeLessThan(4000);
  });
});

describe('cancellation', () => {
  test("leaving the loop aborts the handler's signal and releases its source, quietly", async () => {
    const { state, items } = endless();
    let signal: AbortSignal | undefined;
    const { streams, errors, accepted } = await start({
      down(_, context) {
        signal = context.signal;
        return items();
      },
    });
    for await (const _ of streams.down(0)) break;
    await eventually(() => expect([signal?.aborted, state.released]).toEqual([true, true]));
    await eventually(() => expect(accepted.stats.runningHandlers).toBe(0));
    expect(errors).toMatchObject(errors.map(() => ({ code: 'CANCELLED' })));
  });

  test('return() ends a next() that waits, before and after the first item', async () => {
    const events = new EventEmitter();
    const { streams } = await start({ down: () => on(events, 'item') });
    for (const started of [false, true]) {
      const items = streams.down(0);
      const waiting = items.next();
      if (started) await eventually(() => expect(events.listenerCount('item')).toBe(1));
      await items.return?.();
      expect((await waiting).done).toBe(true);
      await streams.up([]);
      await eventually(() => expect(events.listenerCount('item')).toBe(0));
    }
  });

  test('a Readable that is waiting for an item is destroyed, at both ends', async () => {
    const [ours, theirs] = [1, 2].map(() => new PassThrough({ objectMode: true }));
    const { streams, accepted, errors } = await start({ both: () => theirs });
    theirs.write('first');
    for await (const _ of streams.both(ours)) break;
    const state = () => [ours.destroyed, theirs.destroyed, accepted.stats.runningHandlers];
    await eventually(() => expect(state()).toEqual([true, true, 0]));
    expect(errors).toMatchObject(errors.map(() => ({ code: 'CANCELLED' })));
  });

  test('a signal stops even the items that have arrived', async () => {
    const controller = new AbortController();
    const items = (await start()).streams.down(100, { signal: controller.signal });
    await items.next();
    controller.abort('enough');
    await expect(items.next()).rejects.toMatchObject({ code: 'CANCELLED', cause: 'enough' });
    expect((await items.next()).done).toBe(true);
  });

  test('a timeout covers the whole stream', async () => {
    const events = new EventEmitter();
    const { streams } = await start({ down: () => on(events, 'item') });
    await expect(gather(streams.down(0, { timeout: 100 }))).rejects.toMatchObject({ code: 'TIMEOUT' });
    await eventually(() => expect(events.listenerCount('item')).toBe(0));
  });

  test("a server that answers early releases the caller's source", async () => {
    const first = async (items: AsyncIterator<unknown>) => (await items.next()).value;
    const { streams } = await start({ up: first, both: async (items) => [await first(items)] });
    const [a, b] = [endless('a'), endless('b')];
    expect(await streams.up(a.items())).toBe('a');
    expect(await gather(streams.both(b.items()))).toEqual(['b']);
    await eventually(() => expect([a.state.released, b.state.released]).toEqual([true, true]));
  });

  test("a caller's source that throws cancels the call, and never looks complete", async () => {
    let seen: Promise<{ error: unknown }> | undefined;
    const { streams } = await start({ up: (items) => (seen = drain(items)) });
    const cause = new Error('disk');
    async function* failing() {
      yield 1;
      await eventually(() => expect(seen).toBeDefined());
      throw cause;
    }
    await expect(streams.up(failing())).rejects.toMatchObject({ code: 'CANCELLED', cause });
    expect((await seen)?.error).toMatchObject({ code: 'CANCELLED' });
  });

  test('a lost connection fails the loop and releases both sources', async () => {
    const [ours, theirs] = [endless(), endless()];
    const { streams, accepted } = await start({ both: theirs.items });
    const items = streams.both(ours.items());
    await items.next();
    accepted.destroy();
    await expect(gather(items)).rejects.toMatchObject({ code: 'CONNECTION_CLOSED' });
    await eventually(() => expect([ours.state.released, theirs.state.released]).toEqual([true, true]));
  });
});

describe('an error in mid-stream', () => {
  const failAfter = (error: Error) =>
    function* (count: number) {
      for (let i = 0; i < count; i++) yield 'x'.repeat(100);
      throw error;
    };

  test.each([0, 3, 50_000])('arrives whole after %i items, even to a slow reader', async (count) => {
    const { streams, errors } = await start({ down: failAfter(new RemoteError('GONE', 'No more', { at: 7 })) });
    const items = streams.down(count);
    if (count > 0) await items.next();
    await sleep(50);
    const { values, error } = await drain(items);
    expect(values).toHaveLength(Math.max(count - 1, 0));
    expect(error).toBeInstanceOf(RemoteError);
    expect(error).toMatchObject({ code: 'GONE', message: 'No more', details: { at: 7 } });
    expect(errors).toEqual([]);
  });

  test('follows the items of a two-way call whose input is still open', async () => {
    const { state, items } = endless();
    const { streams } = await start({ both: () => failAfter(new RemoteError('GONE', 'No more'))(20_000) });
    expect(await drain(streams.both(items()))).toMatchObject({ values: { length: 20_000 }, error: { code: 'GONE' } });
    await eventually(() => expect(state.released).toBe(true));
  });

  test('keeps its text on the server unless it is a RemoteError', async () => {
    const secret = new Error('password');
    const { streams, errors } = await start({ down: failAfter(secret) });
    const { values, error } = await drain(streams.down(2));
    expect([values.length, errors]).toEqual([2, [secret]]);
    expect(error).toMatchObject({ code: 'INTERNAL_ERROR', message: expect.not.stringContaining('password') });
  });

  test.each([
    ['an error step', 'MAPPED', new MessageHandler().error((message) => message.fail(new RemoteError('MAPPED', '')))],
    ['middleware', 'UNAUTHORIZED', new MessageHandler().wrap((_, next) => next().catch(() => FastReply.Unauthorized))],
    ['middleware that hides it', 'INTERNAL_ERROR', new MessageHandler().wrap((_, next) => next().catch(() => {}))],
  ])('passes through %s', async (_, code, handler) => {
    const { streams } = await start({ down: failAfter(new Error('raw')) }, handler);
    expect(await drain(streams.down(2))).toMatchObject({ values: { length: 2 }, error: { code } });
  });

  test('names maxItemSize when an item is too large, in either direction', async () => {
    const items = ['small', 'x'.repeat(1_000_001)];
    const { streams } = await start({ down: () => items });
    const error = { code: 'LIMIT_EXCEEDED', message: expect.stringContaining('maxItemSize') };
    expect(await drain(streams.down(0))).toMatchObject({ values: ['small'], error });
    await expect(streams.up(items)).rejects.toMatchObject(error);
  });
});

describe('the wire format', () => {
  const upload = Draft.for('streams/up').data(MARK).stream();

  test('is a mark, items after their sizes, and a status', async () => {
    const { client } = await start();
    const seen = [];
    for await (const reply of client.send(Draft.for('streams/down').msgpack(2)()).responses()) {
      if (typeof reply === 'number') seen.push(reply);
      else seen.push(await reply.dataBuffer(), Buffer.concat(await gather<Buffer>(reply.stream as never)));
    }
    expect(seen).toEqual([MARK, Buffer.from('01000000000100000001', 'hex'), FastReply.Accept]);
  });

  test('may be cut at every byte', async () => {
    const request = (await start()).client.send(upload());
    for (const byte of Buffer.from('03000000a26869010000002a', 'hex')) {
      request.stream.write(Buffer.of(byte));
      await sleep(2);
    }
    request.stream.end();
    const reply = await request.response();
    expect(typeof reply === 'number' ? reply : await reply.msgpack()).toEqual(['hi', 42]);
  });

  test.each([
    ['0100', 'BAD_REQUEST', 'middle of an item'],
    ['05000000a2', 'BAD_REQUEST', 'middle of an item'],
    ['01000000a5', 'BAD_REQUEST', 'not MessagePack'],
    ['ffffffff', 'LIMIT_EXCEEDED', 'maxItemSize'],
  ])('refuses %s', async (hex, code, text) => {
    const request = (await start()).client.send(upload());
    request.stream.end(Buffer.from(hex, 'hex'));
    await expect(request.response()).rejects.toMatchObject({ code, message: expect.stringContaining(text) });
  });

  test('lets peers with different contracts fail clearly', async () => {
    const { client } = await start(
      {},
      new MessageHandler().rpc('other/list', () => [1]),
    );
    const other = createClient(defineService('other', { list: Method.serverStream(), no: Method.duplex() }), client);
    await expect(gather(other.list())).rejects.toThrow('is not that of a serverStream method');
    await expect(gather(other.no([]))).rejects.toMatchObject({ code: 'NOT_IMPLEMENTED' });
    await expect(client.call('streams/up', [1])).rejects.toThrow('takes a stream of items');
    await expect(client.call('streams/down', 1)).rejects.toThrow('answers with a stream');
  });
});

test('invoke() tells the kinds of reply apart', async () => {
  const handler = new MessageHandler()
    .rpc('value', (input) => ({ input }))
    .action('code', () => 77)
    .action(
      'bytes',
      (message) => void message.respond(new ResponseDraft().data('8 bytes.').stream()()).stream.end('raw'),
    );
  const { client } = await start({}, handler);
  expect(await invoke(client, 'value', 1)).toEqual({ kind: 'value', value: { input: 1 } });
  expect(await invoke(client, 'code')).toEqual({ kind: 'code', code: 77 });
  const streamed = await invoke(client, 'streams/down', 2);
  expect(streamed.kind === 'items' && (await gather(streamed.items))).toEqual([0, 1]);
  const raw = await invoke(client, 'bytes');
  expect(raw.kind === 'parts' && String(await gather(raw.response.stream as never))).toBe('raw');
  await eventually(() => expect(client.pendingRequests).toBe(0));
});

test.each(['client', 'server'] as const)('a graceful close by the %s lets a short stream finish', async (end) => {
  const ends = await pair(
    new MessageHandler().service(Streams, { down: () => [1, 2, 3], up: gather, both: (items) => items }),
  );
  const items = gather(createClient(Streams, ends.client).down(3));
  await ends[end].close();
  expect(await items).toEqual([1, 2, 3]);
});
