import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import {
  connect,
  Draft,
  FastReply,
  FileTransfer,
  type Interceptor,
  type Message,
  RemoteError,
  type Response,
  SocketyError,
} from 'sockety';
import { expect, test, vi } from 'vitest';
import { serve } from '../support/connections.js';
import { temporaryFolder } from '../support/folders.js';
import { allUp, pooled, shut } from './support.js';

const ping = Draft.for('ping');
const files = Draft.for('save').files();
// A relay whose upstream is gone answers that the request was never handled.
const gone = connect('no-such.sock');
gone.destroy();
const turnAway = (message: Message) => message.forward(gone);
const hangUp = (message: Message) => message.connection.destroy();

/** Two peers. The first `failures` messages to reach either meet `fail`, and the rest `answer`. */
async function flaky(fail: (message: Message) => unknown, failures = 1, answer = (m: Message): unknown => m.accept()) {
  const seen: Message[] = [];
  const listener = (message: Message) => (seen.push(message) <= failures ? fail(message) : answer(message));
  const servers = await Promise.all([serve(listener), serve(listener)]);
  const pool = pooled(servers.map(({ port }) => port));
  await allUp(pool, 2);
  return { pool, seen };
}

test('a request that was never handled goes to another peer, under the same id', async () => {
  const { pool, seen } = await flaky(turnAway);
  const request = pool.send(ping(), { metadata: { a: 'b' } });
  const outcome = await Promise.all([request.sent(), request.response(), request.responses().next()]);
  expect(outcome).toEqual([undefined, FastReply.Accept, { done: false, value: FastReply.Accept }]);
  expect(seen.map(({ id, metadata }) => [String(id), metadata.a])).toEqual(Array(2).fill([String(request.id), 'b']));
  expect(seen[0].connection).not.toBe(seen[1].connection);
});

test('calls that a closing server had not begun are sent again; the one that it had is not', async () => {
  const seen: unknown[] = [];
  const { port, server } = await serve(
    async (message) => {
      const n = await message.msgpack();
      if (seen.push(n) === 1) await new Promise(() => {});
      await message.accept();
    },
    { maxRunningHandlers: 1 },
  );
  const pool = pooled([port]);
  const calls = Promise.allSettled([1, 2, 3].map((n) => pool.call('count', n)));
  await vi.waitUntil(() => seen.length > 0, 20_000);
  for (const client of server.clients) client.destroy();
  const [first, ...rest] = await calls;
  expect(first).toMatchObject({ reason: { code: 'CONNECTION_CLOSED', maybeHandled: true } });
  expect([rest.map(({ status }) => status), seen]).toEqual([Array(2).fill('fulfilled'), [1, 2, 3]]);
});

test('an idempotent call is repeated after a lost connection, with the input as it was', async () => {
  const { pool } = await flaky(hangUp, 2, async (message) => message.respond({ data: await message.dataBuffer() }));
  const input = { n: 1 };
  const call = pool.call('echo', input, { idempotent: true });
  input.n = 2;
  expect(await call).toEqual({ n: 1 });
});

test('a request that nobody awaits is sent again like any other', async () => {
  const { pool, seen } = await flaky(turnAway, 2);
  pool.send(ping());
  await vi.waitUntil(() => seen.length === 3, 20_000);
  expect(new Set(seen.map(({ id }) => String(id))).size).toBe(1);
});

test('a lone peer that is overloaded is not asked again', async () => {
  const listener = vi.fn(turnAway);
  const pool = pooled([(await serve(listener)).port]);
  await expect(pool.call('a')).rejects.toMatchObject({ code: 'UNAVAILABLE', maybeHandled: false });
  expect(listener).toHaveBeenCalledOnce();
});

test('attempts end at maxAttempts', async () => {
  const { pool, seen } = await flaky(turnAway, Infinity);
  await expect(pool.call('a')).rejects.toMatchObject({ code: 'UNAVAILABLE', maybeHandled: false });
  expect(seen).toHaveLength(4);
});

test('a call that may have run once never fails as unhandled', async () => {
  const controller = new AbortController();
  const peer = await shut(() => peer.shut());
  peer.open();
  const pool = pooled([peer.port]);
  await pool.ready();
  const call = pool.call('a', 1, { idempotent: true, signal: controller.signal });
  await vi.waitUntil(() => pool.queued > 0, 20_000);
  controller.abort();
  await expect(call).rejects.toMatchObject({ code: 'CANCELLED', maybeHandled: true });
});

test.each([
  ['UNAVAILABLE', (message: Message) => message.fail(new RemoteError('UNAVAILABLE', 'Sold out'))],
  ['INTERNAL_ERROR', (message: Message) => message.fastReply(FastReply.InternalError)],
  ['LIMIT_EXCEEDED', (m: Message) => m.fail(new SocketyError('LIMIT_EXCEEDED', 'Big', { maybeHandled: false }))],
])("a handler's %s is final, even for an idempotent call", async (code, fail) => {
  const { pool, seen } = await flaky(fail);
  await expect(pool.call('a', 1, { idempotent: true })).rejects.toMatchObject({ code });
  expect(seen).toHaveLength(1);
});

test('a request is not repeated once a reply has come', async () => {
  const { pool, seen } = await flaky((message) => void message.respond({ data: '1' }));
  const replies = pool.send(ping(), { idempotent: true }).responses();
  await replies.next();
  hangUp(seen[0]);
  await expect(replies.next()).rejects.toMatchObject({ code: 'CONNECTION_CLOSED' });
  expect([(await replies.next()).done, seen.length]).toEqual([true, 1]);
});

test('a file on disk is sent again', async () => {
  const path = join(temporaryFolder(), 'a.txt');
  writeFileSync(path, '"whole"');
  const { pool } = await flaky(turnAway, 1, async (m) => m.respond({ data: await text(m.files()[0]) }));
  const response = await pool.send(files({ files: [await FileTransfer.fs(path)] })).response();
  expect(await (response as Response).json()).toBe('whole');
});

test.each([
  ['a stream', () => ping.stream()()],
  ['a streamed file', () => files({ files: [FileTransfer.stream(Readable.from(['a']), 1, 'a')] })],
  ['a streamed payload', () => ping.data()({ data: FileTransfer.stream(Readable.from(['a']), 1, 'a') })],
])('%s is not sent again', async (_, outgoing) => {
  const { pool, seen } = await flaky(turnAway);
  await expect(pool.send(outgoing(), { idempotent: true }).response()).rejects.toMatchObject({ code: 'UNAVAILABLE' });
  expect(seen).toHaveLength(1);
});

test('interceptors wrap a call once, whatever its attempts', async () => {
  const seen: string[] = [];
  const listener = (message: Message) => (seen.push('attempt') < 4 ? turnAway(message) : message.accept());
  const ports = [(await serve(listener)).port, (await serve(listener)).port];
  const note: Interceptor = (call, next) => {
    seen.push(call.action);
    return next(call);
  };
  const pool = pooled(ports, { interceptors: [note] });
  await allUp(pool, 2);
  await pool.call('outer');
  expect(seen).toEqual(['outer', 'attempt', 'attempt', 'attempt']);
});
