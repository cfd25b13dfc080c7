import { getEventListeners } from 'node:events';
import type { Readable } from 'node:stream';
import { finished, pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { FileTransfer, MessageHandler, type Request } from 'sockety';
import { describe, expect, test } from 'vitest';
import { dial, pair, serve } from '../support/connections.js';
import {
  aborted,
  codeOf,
  deferred,
  drafts,
  endless,
  eventually,
  failureOf,
  inbox,
  MiB,
  noise,
  readAll,
  responseTo,
  stalling,
} from '../support/traffic.js';

async function start(options?: Parameters<typeof pair>[1]) {
  const ends = await pair(undefined, options);
  return { ...ends, next: inbox(ends.accepted) };
}

type Means = [string, string, (request: Request, controller: AbortController) => unknown];
const MEANS: Means[] = [
  ['cancel()', 'CANCELLED', (request) => request.cancel()],
  ['an AbortSignal', 'CANCELLED', (_, controller) => controller.abort()],
  ['a timeout', 'TIMEOUT', () => {}],
];

describe.each(MEANS)('%s', (_name, code, cancel) => {
  async function begin(outgoing: Parameters<ReturnType<typeof dial>['send']>[0]) {
    const { client, next } = await start();
    const controller = new AbortController();
    const request = client.send(outgoing, { signal: controller.signal, timeout: code === 'TIMEOUT' ? 700 : undefined });
    const message = await next();
    return { client, request, message, signal: message.signal, stop: () => cancel(request, controller) };
  }

  test('ends a request that waits for its reply', async () => {
    const { client, request, message, signal, stop } = await begin(drafts.empty());
    stop();
    expect(await failureOf(request.response())).toMatchObject({ code, maybeHandled: true });
    expect((await aborted(signal)).code).toBe(code);
    expect([await codeOf(message.accept()), client.pendingRequests]).toEqual([code, 0]);
  });

  test('ends an upload and the streams in both directions', async () => {
    const source = stalling();
    const draft = drafts.stream.files([FileTransfer.stream(source, 100, 'a')]);
    const { request, message, signal, stop } = await begin(draft());
    const reply = message.respond({}, true);
    const response = await responseTo(request);
    const parts = [message.stream, message.files()[0], response.stream].map(readAll);
    const writers = [request.stream, reply.stream].map((stream) => finished(stream as never));
    const codes = Promise.all([request.sent(), ...parts].map(codeOf));
    const stopped = Promise.all(writers.map(failureOf));
    stop();
    expect(await codes).toEqual([code, code, code, code]);
    await stopped;
    expect([(await aborted(signal)).code, source.destroyed]).toEqual([code, true]);
  });
});

test("destroying the request's stream cancels it", async () => {
  const { client, next } = await start();
  const request = client.send(drafts.stream());
  const message = await next();
  request.stream.destroy();
  const reasons = [failureOf(request.response()), failureOf(readAll(message.stream)), aborted(message.signal)];
  expect(await Promise.all(reasons)).toMatchObject(Array(3).fill({ code: 'CANCELLED' }));
});

test("destroying the response's stream stops its source and aborts the handler's signal", async () => {
  const { client, next } = await start();
  const request = client.send(drafts.empty());
  const message = await next();
  const { signal } = message;
  const piping = failureOf(pipeline(endless(), message.respond({}, true).stream));
  for await (const _ of (await responseTo(request)).stream as Readable) break;
  await piping;
  expect((await aborted(signal)).code).toBe('CANCELLED');
});

test('a cancel reaches a handler that has responded and runs on', async () => {
  const reason = deferred<string>();
  const { client } = await pair(
    new MessageHandler().action('test', async (message) => {
      message.respond({});
      reason.resolve((await aborted(message.signal)).code);
    }),
  );
  const request = client.send(drafts.empty());
  await request.response();
  await client.ping();
  await client.ping();
  request.cancel();
  expect(await reason.promise).toBe('CANCELLED');
});

test('a cancel after the reply, or a second one, changes nothing', async () => {
  const { client } = await pair((message) => message.respond({ data: 'kept' }));
  const request = client.send(drafts.empty());
  const response = await responseTo(request);
  request.cancel();
  request.cancel();
  await request.sent();
  expect(await request.response()).toBe(response);
  expect(String(await response.dataBuffer())).toBe('kept');
});

test('a reply that crosses the cancel is dropped, and its sender is stopped', async () => {
  const { client, next } = await start();
  const request = client.send(drafts.empty());
  const sending = (await next()).respond({ data: noise(8 * MiB) }, true);
  request.cancel();
  expect(await codeOf(request.response())).toBe('CANCELLED');
  await Promise.all([failureOf(sending.sent()), failureOf(finished(sending.stream))]);
  expect(await client.ping()).toBeGreaterThan(0);
});

test('what is cancelled before it leaves is never sent, and says so', async () => {
  let seen = 0;
  const { port } = await serve((message) => message.fastReply(++seen));
  const client = dial(port);
  const cause = new Error('why');
  const queued = client.send(drafts.stream());
  queued.cancel(cause);
  const errors = [
    queued.response(),
    client.call('a', 1, { signal: AbortSignal.abort(cause) }),
    client.pass(drafts.empty(), { signal: AbortSignal.abort(cause) }),
  ].map(failureOf);
  expect(await Promise.all(errors)).toMatchObject(Array(3).fill({ code: 'CANCELLED', cause, maybeHandled: false }));
  expect(await failureOf(client.call('a', 1, { timeout: 0 }))).toMatchObject({ code: 'TIMEOUT', maybeHandled: false });
  expect(await client.send(drafts.empty()).response()).toBe(1);
});

test('a one-way upload can be cancelled', async () => {
  const { client, next } = await start();
  const controller = new AbortController();
  const passing = client.pass(drafts.data({ data: noise(8 * MiB) }), { signal: controller.signal });
  const message = await next();
  controller.abort();
  expect([await codeOf(passing), (await aborted(message.signal)).code]).toEqual(['CANCELLED', 'CANCELLED']);
});

test('a call that is cancelled while it waits for a free handler never runs', async () => {
  const [ran, release] = [[] as unknown[], deferred()];
  const handler = new MessageHandler().rpc('a', (input) => ran.push(input) && release.promise);
  const { client } = await pair(handler, { server: { maxRunningHandlers: 1 } });
  const controller = new AbortController();
  const first = client.call('a', 'first');
  const cancelled = codeOf(client.call('a', 'cancelled', { signal: controller.signal }));
  expect(await codeOf(client.call('a', 'expired', { timeout: 30 }))).toBe('TIMEOUT');
  controller.abort();
  await setTimeout(100);
  await client.ping();
  release.resolve();
  await Promise.all([first, cancelled, client.call('a', 'last')]);
  expect(ran).toEqual(['first', 'last']);
});

test('one signal cancels the calls of many connections, through one listener', async () => {
  const { port } = await serve(() => {});
  const controller = new AbortController();
  const { signal } = controller;
  const calls = [dial(port), dial(port)].flatMap((client) =>
    Array.from({ length: 50 }, () => codeOf(client.call('a', 1, { signal }))),
  );
  expect(getEventListeners(signal, 'abort')).toHaveLength(1);
  controller.abort();
  expect(new Set(await Promise.all(calls))).toEqual(new Set(['CANCELLED']));
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

describe('deadlines', () => {
  test('there is one only if a timeout was given, however long', async () => {
    const { client, next } = await start({ client: { replyTimeout: 20 } });
    const requests = [Number.POSITIVE_INFINITY, 2 ** 31, 2 ** 53].map((timeout) =>
      client.send(drafts.empty(), { timeout }),
    );
    const messages = [await next(), await next(), await next()];
    expect(messages[0].deadline).toBeUndefined();
    expect(messages[1].deadline).toBeGreaterThan(Date.now() + 2 ** 30);
    await setTimeout(80);
    for (const message of messages) await message.accept();
    expect(await Promise.all(requests.map((request) => request.response()))).toEqual([0, 0, 0]);
  });

  test('a timeout runs while the connection is not ready', async () => {
    const { port } = await serve(undefined, { authenticate: () => new Promise(() => {}) });
    const error = await failureOf(dial(port).call('a', 1, { timeout: 20 }));
    expect(error).toMatchObject({ code: 'TIMEOUT', maybeHandled: false });
  });

  test('replyTimeout counts from when the message was sent whole, and tells the handler', async () => {
    const { client, next } = await start({ client: { replyTimeout: 50 } });
    const request = client.send(drafts.stream());
    const { signal } = await next();
    const failure = failureOf(request.response());
    expect(await Promise.race([failure, setTimeout(200, 'waiting')])).toBe('waiting');
    request.stream.end();
    expect(await failure).toMatchObject({ code: 'TIMEOUT', message: expect.stringContaining('replyTimeout') });
    expect((await aborted(signal)).code).toBe('TIMEOUT');
  });

  test('a timeout covers every one of many responses', async () => {
    const { client } = await pair((message) => message.respond({}));
    const replies = client.send(drafts.empty(), { timeout: 500 }).responses();
    await replies.next();
    expect(await codeOf(replies.next())).toBe('TIMEOUT');
    await eventually(() => expect(client.pendingRequests).toBe(0));
  });
});
