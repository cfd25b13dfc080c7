import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { Draft, FastReply, FileTransfer, type Message, MessageHandler, RemoteError, type Response } from 'sockety';
import { describe, expect, test, vi } from 'vitest';
import { pair } from '../support/connections.js';

const MiB = 1024 * 1024;

/** A client that reaches `listener` through `hops` relays. `upstream` is the last relay's connection. */
async function relayed(listener: (message: Message) => unknown, hops = 1) {
  const service = await pair(listener);
  let { client } = service;
  for (let i = 0; i < hops; i++) {
    const next = client;
    ({ client } = await pair(new MessageHandler().wrap((message) => message.forward(next))));
  }
  return { client, upstream: service.client, service };
}

describe.each([1, 2])('through %i relays', (hops) => {
  test('a call keeps its result, metadata, deadline and error', async () => {
    const handler = new MessageHandler()
      .rpc('inspect', (input, { metadata, deadline = 0 }) => ({ input, metadata, left: deadline - Date.now() }))
      .rpc('fail', () => Promise.reject(new RemoteError('NO_STOCK', 'Sold out', { sku: 7 })));
    const { client } = await relayed(handler, hops);
    const result = await client.call<{ left: number }>('inspect', [1], { metadata: { user: 'é' }, timeout: 20_000 });
    expect(result).toMatchObject({ input: [1], metadata: { user: 'é' } });
    expect(result.left).toBeGreaterThan(10_000);
    expect(result.left).toBeLessThanOrEqual(20_005);
    await expect(client.call('fail')).rejects.toMatchObject({
      code: 'NO_STOCK',
      message: 'Sold out',
      details: { sku: 7 },
    });
    await expect(client.call('absent')).rejects.toMatchObject({ code: 'NOT_IMPLEMENTED' });
  });

  test('payload, files and stream pass whole, both ways', async () => {
    const { client } = await relayed(async (message) => {
      const files = message.files().map((file) => FileTransfer.stream(file, file.size, file.name));
      const response = message.respond({ data: await message.dataBuffer(), files }, true);
      await pipeline(message.stream as NodeJS.ReadableStream, response.stream);
    }, hops);
    const [data, streamed, ...contents] = [3 * MiB, 2 * MiB, 0, 10, 5 * MiB].map((size) => randomBytes(size));
    const files = contents.map((bytes, i) => FileTransfer.buffer(bytes, `é/${i}`));
    const request = client.send(Draft.for('echo').data(data).files(files).stream()());
    request.stream.end(streamed);
    const response = (await request.response()) as Response;
    const echoed = await Promise.all(
      [response.data, response.stream, ...response.files()].map((part) => buffer(part as NodeJS.ReadableStream)),
    );
    expect(echoed.map((bytes, i) => bytes.equals([data, streamed, ...contents][i]))).toEqual(Array(5).fill(true));
    expect(response.files().map((file) => file.name)).toEqual(['é/0', 'é/1', 'é/2']);
  });

  test('every reply passes, in order, however late', async () => {
    const { client } = await relayed(async (message) => {
      for (let i = 0; i < 3; i++)
        await sleep(80, message.respond({ data: `${i}` }, false, { metadata: { n: `${i}` } }));
      await message.fastReply(300);
    }, hops);
    const seen = [];
    for await (const reply of client.send(Draft.for('ticks')()).responses()) {
      seen.push(typeof reply === 'number' ? reply : `${await reply.dataBuffer()}:${reply.metadata.n}`);
    }
    expect(seen).toEqual(['0:0', '1:1', '2:2', 300]);
  });

  test('a cancel reaches the handler', async () => {
    const signals: AbortSignal[] = [];
    const { client } = await relayed((message) => once(signals[signals.push(message.signal) - 1], 'abort'), hops);
    const request = client.send(Draft.for('wait')());
    await vi.waitFor(() => expect(signals).toHaveLength(1), 10_000);
    request.cancel();
    await vi.waitFor(() => expect(signals[0].reason).toMatchObject({ code: 'CANCELLED' }), 10_000);
  });

  test('a caller that took its one reply leaves nothing open, and cancels nothing', async () => {
    const signals: AbortSignal[] = [];
    const { client, upstream } = await relayed((message) => {
      signals.push(message.signal);
      message.respond({});
    }, hops);
    await Promise.all([client.call('one'), client.send(Draft.for('two')()).response()]);
    await vi.waitFor(() => expect(upstream.pendingRequests).toBe(0), 10_000);
    await upstream.ping();
    expect(signals.map((signal) => signal.aborted)).toEqual([false, false]);
  });
});

test('a one-way message stays one-way', async () => {
  const seen: [boolean, number][] = [];
  const { client } = await relayed(async (message) =>
    seen.push([message.expectsResponse, (await message.dataBuffer()).length]),
  );
  await client.pass(Draft.for('note').data(Buffer.alloc(2 * MiB))());
  await vi.waitFor(() => expect(seen).toEqual([[false, 2 * MiB]]), 10_000);
});

test('a paused reader holds the sender back through the relay, and other calls go on', async () => {
  const handler = new MessageHandler()
    .action('paused', (message) => void message.stream?.pause())
    .rpc('ping', () => 'pong');
  const { client } = await relayed(handler);
  const { stream } = client.send(Draft.for('paused').stream()());
  const chunk = Buffer.alloc(MiB);
  for (let i = 0; i < 200; i++) stream.write(chunk);
  for (let i = 0; i < 200; i++) expect(await client.call('ping')).toBe('pong');
  expect(client.stats.bytesSent).toBeLessThan(40 * MiB);
});

test('a refusal stops the upload', async () => {
  const { client } = await relayed(new MessageHandler());
  const request = client.send(Draft.for('upload').data(Buffer.alloc(50 * MiB))());
  expect(await request.response()).toBe(FastReply.NotImplemented);
  await expect(request.sent()).rejects.toMatchObject({ code: 'DISCARDED' });
});

test('a failed upstream gives the caller an error that says whether it may have run', async () => {
  const { client, service } = await relayed((message) => message.connection.destroy());
  await expect(client.call('crash')).rejects.toMatchObject({ code: 'UNAVAILABLE', maybeHandled: true });
  await service.server.close();
  await expect(client.call('later')).rejects.toMatchObject({ code: 'UNAVAILABLE', maybeHandled: false });
});

test('answered requests that their caller never asks about are let go', async () => {
  const service = await pair((message) => void message.respond({}));
  const { client } = await pair((message) => message.forward(service.client), { client: { unreadTimeout: 50 } });
  const unasked = Array.from({ length: 100 }, () => client.send(Draft.for('unasked')()));
  await client.call('last');
  await vi.waitFor(() => expect(service.client.pendingRequests).toBe(0), 10_000);
  expect(await unasked[0].response()).toMatchObject({ dataSize: 0 });
});
