import { PassThrough, Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { Middlewares } from 'moleculer';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { eventually, untilSteady } from '../support/items.js';
import { CHUNK, PATIENCE, source, startPair } from './support.js';

const SET_UPS = {
  plain: () => ({}),
  ProtoBuf: () => ({ serializer: 'ProtoBuf' }),
  compression: () => ({ serializer: 'ProtoBuf', middlewares: [Middlewares.Transmit.Compression({ threshold: 200 })] }),
};

const pairs = {};
beforeAll(() =>
  Promise.all(
    Object.entries(SET_UPS).map(async ([name, options]) => {
      pairs[name] = await startPair({ maxPayloadSize: 1_000_000 }, options);
    }),
  ).then(() => {}),
);

function leftBehind({ server, client }) {
  return [server.broker, client].flatMap(({ transit }) => [transit.pendingReqStreams, transit.pendingResStreams]);
}

describe.each([
  ['plain', 'bytes'],
  ['plain', 'objects'],
  ['ProtoBuf', 'bytes'],
  ['ProtoBuf', 'objects'],
  ['compression', 'bytes'],
  ['compression', 'objects'],
])('%s, a stream of %s', (setUp, kind) => {
  const objects = kind === 'objects';
  const count = objects ? 1500 : 200;
  const nothingIsLeft = () =>
    eventually(() => expect(leftBehind(pairs[setUp]).map(({ size }) => size)).toEqual([0, 0, 0, 0]));

  test('waits for its reader, and then arrives whole', async () => {
    const { server, client } = pairs[setUp];
    const { stream, progress } = source(count, objects);
    await client.call('server.keep', stream);
    expect(await untilSteady(() => progress.given)).toBeLessThan(count / 2);
    const chunks = await server.streams.pop().toArray();
    if (objects) expect(chunks).toEqual(Array.from({ length: count }, (_, i) => ({ n: i + 1 })));
    else expect(Buffer.concat(chunks).length).toBe(count * CHUNK.length);
    await nothingIsLeft();
  });

  test("loses its source when a response's reader gives up", async () => {
    const { server, client } = pairs[setUp];
    const download = await client.call('server.give', { chunks: 1e9, objects });
    expect(download.readableObjectMode).toBe(objects);
    download.destroy();
    await expect(finished(server.streams.pop())).rejects.toMatchObject({ code: 'DISCARDED' });
    await nothingIsLeft();
  });

  test.each([
    [undefined, 'destroyed before its end'],
    [new Error('The disk is gone'), 'The disk is gone'],
  ])('whose source is destroyed with %s fails, even for a reader that comes later', async (error, message) => {
    const { server, client } = pairs[setUp];
    const stream = new PassThrough({ objectMode: objects });
    const call = client.call('server.keep', stream);
    stream.write('begun');
    await call;
    stream.destroy(error);
    await nothingIsLeft();
    await expect(server.streams.pop().toArray()).rejects.toThrow(message);
  });

  test('whose source fails before the first packet has left fails', async () => {
    const { client } = pairs[setUp];
    const stream = new Readable({
      objectMode: objects,
      read() {},
      construct: (done) => done(new Error('No such file')),
    });
    await expect(client.call('server.echo', stream).then((echoed) => echoed.toArray())).rejects.toThrow('No such file');
    await nothingIsLeft();
  });
});

test.each([
  ['is too large', { text: 'x'.repeat(1_000_000) }, 'maxPayloadSize'],
  ['cannot be serialized', { id: 1n }, 'BigInt'],
])('an object that %s fails its stream alone', async (_, object, message) => {
  const { server, client } = pairs.plain;
  await client.call('server.keep', Readable.from([{}, object, {}]));
  await expect(server.streams.pop().toArray()).rejects.toThrow(message);
  expect(await client.call('server.repeat', { size: 1 })).toBe('x');
});

test('a stream that has begun to be read is not sent again, as a retry would', async () => {
  const { server, client } = pairs.plain;
  const stream = new PassThrough();
  await client.call('server.keep', stream);
  await expect(client.call('server.keep', stream)).rejects.toMatchObject({ type: 'STREAM_ALREADY_READ' });
  stream.end('whole');
  expect(String(await server.streams.pop().toArray())).toBe('whole');
});

describe.concurrent('with a closeTimeout that never ends', () => {
  test.each([
    ['reader', false],
    ['reader', true],
    ['sender', false],
    ['sender', true],
  ])('an unread download does not hold the stop of its %s (objects: %s)', async (who, objects) => {
    const { server, client } = await startPair({ closeTimeout: Number.POSITIVE_INFINITY });
    const download = await client.call<Readable, object>('server.give', { chunks: 1e9, objects });
    await vi.waitUntil(() => download.writableNeedDrain, PATIENCE);
    await (who === 'reader' ? client : server.broker).stop();
    await expect(download.toArray()).rejects.toThrow();
    await vi.waitUntil(() => server.streams[0].destroyed, PATIENCE);
  });
});
