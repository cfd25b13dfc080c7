import { getEventListeners } from 'node:events';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { finished, pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { createPool, Draft, FastReply, type Message, MessageHandler, type Response } from 'sockety';
import { describe, expect, test, vi } from 'vitest';
import { serve } from '../support/connections.js';
import { allUp, next, pooled, shut } from './support.js';

const ping = Draft.for('ping');
const upload = Draft.for('upload').stream();
const named = (name: string) => new MessageHandler().rpc('name', () => name);
const echo = () => new MessageHandler().rpc('echo', (input) => input);

describe('choosing a peer', () => {
  test('equals take turns', async () => {
    const servers = await Promise.all(['a', 'b', 'c'].map((name) => serve(named(name))));
    const pool = pooled(servers.map(({ port }) => port));
    await allUp(pool, 3);
    const names = [];
    for (let i = 0; i < 6; i++) names.push(await pool.call('name'));
    expect(names.sort().join('')).toBe('aabbcc');
  });

  test('a peer that holds a call is passed over', async () => {
    const [stuck, quick] = await Promise.all([serve(() => {}), serve(named('quick'))]);
    const pool = pooled([stuck.port, quick.port]);
    await allUp(pool, 2);
    await Promise.race([pool.call('name'), pool.call('name')]);
    for (let i = 0; i < 10; i++) expect(await pool.call('name')).toBe('quick');
  });

  test('a draining peer finishes its call and gets no other', async () => {
    const held: Message[] = [];
    const [leaving, staying] = await Promise.all([serve((message) => void held.push(message)), shut(named('b'))]);
    const pool = pooled([leaving.port, staying.port]);
    const request = pool.send(ping());
    await vi.waitUntil(() => held.length > 0, 20_000);
    const closed = leaving.server.close();
    while ((await next(pool, 'state')) !== 'connecting');
    staying.open();
    expect(await pool.call('name')).toBe('b');
    await held[0].accept();
    expect([await request.response(), await closed, held.length]).toEqual([FastReply.Accept, undefined, 1]);
  });
});

describe('while no peer is up', () => {
  test('messages wait, and keep their order, their id and the input as it was', async () => {
    const seen: Message[] = [];
    const peer = await shut(
      new MessageHandler()
        .use((message) => void seen.push(message))
        .rpc('echo', (input) => input)
        .action('ping', () => 7),
    );
    const pool = pooled([peer.port]);
    const input = { n: 1 };
    const request = pool.send(ping());
    const pending = [pool.call('echo', input), pool.pass(Draft.for('note')()), request.sent(), request.response()];
    input.n = 2;
    await next(pool, 'down');
    expect(pool.queued).toBe(3);
    pool.once('up', () => void pool.pass(Draft.for('later')()));
    peer.open();
    expect(await Promise.all(pending)).toEqual([{ n: 1 }, undefined, undefined, 7]);
    await pool.call('echo');
    expect(seen.map((message) => message.action)).toEqual(['ping', 'echo', 'note', 'later', 'echo']);
    expect(String(seen[0].id)).toBe(String(request.id));
  });

  test('a stream can be written, with backpressure', async () => {
    const peer = await shut(async (message) => message.respond({ data: await buffer(message.stream as Readable) }));
    const request = pooled([peer.port]).send(upload());
    const chunks = Array.from({ length: 300 }, (_, i) => Buffer.alloc(10_000, i));
    const piped = pipeline(Readable.from(chunks), request.stream);
    await vi.waitUntil(() => request.stream.writableNeedDrain, 20_000);
    expect(request.stream.writableLength).toBeLessThan(request.stream.writableHighWaterMark + 10_000);
    peer.open();
    await piped;
    expect((await ((await request.response()) as Response).dataBuffer()).equals(Buffer.concat(chunks))).toBe(true);
  });

  test('every response is kept for a loop that begins later', async () => {
    const peer = await serve((message) => {
      for (const data of ['1', '2', '3']) message.respond({ data });
      void message.accept();
    });
    const pool = pooled([peer.port]);
    const replies = pool.send(ping()).responses();
    await pool.ready();
    for (let i = 0; i < 2; i++) await pool.connections[0].ping();
    const seen = [];
    for await (const reply of replies) seen.push(typeof reply === 'number' ? reply : await reply.json());
    expect(seen).toEqual([1, 2, 3, FastReply.Accept]);
  });

  test.each([
    [{}, { timeout: 1 }, "the message's timeout"],
    [{ replyTimeout: 1 }, {}, 'replyTimeout'],
  ])('a timeout ends the wait, and says why the peers are down', async (poolOptions, options, limit) => {
    const pool = pooled([(await shut()).port], poolOptions);
    await next(pool, 'down');
    const request = pool.send(upload(), options);
    const written = new Promise((_, reject) => request.stream.write(Buffer.alloc(1_000_000), reject));
    const pending = [request.sent(), request.response(), request.responses().next(), finished(request.stream), written];
    pending.push(pool.call('a', 1, options), pool.pass(ping(), options));
    const message = expect.stringMatching(`${limit}.*not accepted`);
    const reason = expect.objectContaining({ code: 'TIMEOUT', maybeHandled: false, message });
    expect(await Promise.allSettled(pending)).toEqual(pending.map(() => ({ status: 'rejected', reason })));
    expect(pool.queued).toBe(0);
  });

  test('the time in the queue counts toward the deadline', async () => {
    const peer = await shut((message) => message.respond({ data: String(message.deadline) }));
    const pool = pooled([peer.port]);
    const request = pool.send(ping(), { timeout: 60_000 });
    await sleep(300);
    peer.open();
    const deadline = await ((await request.response()) as Response).json();
    // The server adds the time that is left to its own clock, so the wait would show as a later deadline.
    expect(Number(deadline) - 60_000).toBeLessThan(Date.now() - 250);
  });

  test('each way to give up leaves the queue, and no listener', async () => {
    const pool = pooled([(await shut()).port]);
    const controller = new AbortController();
    const call = pool.call('a', 1, { signal: controller.signal });
    const [cancelled, destroyed, left] = [pool.send(ping()), pool.send(upload()), pool.send(ping())];
    const step = left.responses().next();
    controller.abort();
    cancelled.cancel();
    destroyed.stream.destroy();
    await left.responses().return?.();
    const late = pool.call('a', 1, { signal: controller.signal });
    for (const promise of [call, late, cancelled.response(), destroyed.response()])
      await expect(promise).rejects.toMatchObject({ code: 'CANCELLED', maybeHandled: false });
    expect([(await step).done, pool.queued, getEventListeners(controller.signal, 'abort')]).toEqual([true, 0, []]);
  });

  test('thousands of calls that fail for one cause share one short error', async () => {
    const { port } = await shut();
    const pool = pooled(Array(50).fill(port));
    const calls = Array.from({ length: 3000 }, (_, i) => pool.call(`action${i}`).catch((error) => error));
    await pool.close();
    const errors = new Set(await Promise.all(calls));
    expect([...errors]).toMatchObject([{ message: expect.stringMatching(/^.{1,500}and 47 more\)$/) }]);
  });

  test('past maxQueued only the new message fails', async () => {
    const peer = await shut(echo());
    const pool = pooled([peer.port], { maxQueued: 2 });
    const waiting = [pool.call('echo', 1), pool.call('echo', 2)];
    await expect(pool.call('echo', 3)).rejects.toMatchObject({
      code: 'UNAVAILABLE',
      maybeHandled: false,
      message: expect.stringContaining('maxQueued, 2'),
    });
    peer.open();
    expect(await Promise.all(waiting)).toEqual([1, 2]);
  });

  test('bad metadata fails its message alone', async () => {
    const pool = pooled([(await serve(echo())).port]);
    const options = { metadata: { n: 1 as never } };
    const [call, good] = [pool.call('echo', 1, options), pool.call('echo', 2)];
    expect(() => pool.send(ping(), options)).toThrow('Metadata values are strings');
    await expect(call).rejects.toMatchObject({ code: 'MISUSE' });
    expect(await good).toBe(2);
  });
});

test('misuse is refused at once', async () => {
  expect(() => createPool([])).toThrow('one address or more');
  expect(() => createPool(['a'])).toThrow('"a" is not an address');
  expect(() => createPool('localhost:1', { maxQueued: -1 })).toThrow('maxQueued');
  expect(() => createPool('tcp://localhost:1', { minVersion: 'TLSv1.3' })).toThrow('tls://');
  expect(() => createPool('localhost:1', { resolveInterval: 0 })).toThrow('resolveInterval');
  expect(() => createPool('localhost:1', { ca: 'ca.pem' })).toThrow('PEM');
  expect(() => createPool('localhost:1', { credentials: 'x'.repeat(100_000) })).toThrow('60 KiB');
  expect(() => createPool(9000 as never)).toThrow('one address or more');
  const pool = pooled([(await shut()).port]);
  expect(() => pool.send(ping as never)).toThrow('has to be called');
  expect(() => pool.send(ping(), { timeout: Number.NaN })).toThrow('timeout');
  expect(() => pool.pass(upload() as never)).toThrow('use send()');
  await expect(pool.call(1 as never)).rejects.toMatchObject({ code: 'MISUSE' });
  expect(pool.queued).toBe(0);
});
