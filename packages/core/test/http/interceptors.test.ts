import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createPool, type Interceptor, invoke, RemoteError, SocketyError } from 'sockety';
import { expect, onTestFinished, test } from 'vitest';
import { HOST } from '../support/connections.js';
import { eventually } from '../support/items.js';
import { answerOf, BYTES_TYPE, failure, start } from './support.js';

const startWith = (...interceptors: Interceptor[]) => start({ headers: ['x-user'] }, undefined, { interceptors });

test('they run once around every kind of call, and their metadata arrives', async () => {
  const outputs = [];
  const { send, handler } = await startWith(async (call, next) => {
    const metadata = { ...call.options.metadata, token: 'secret' };
    const output = await next({ ...call, options: { ...call.options, metadata } });
    outputs.push(output?.[Symbol.asyncIterator] ? 'items' : (output.kind ?? output));
    return output;
  });
  handler.action('who', (message) => void message.respond({ data: JSON.stringify(message.metadata) }));
  for (const body of [undefined, 'sized', Readable.from(['chunked'])])
    expect(await (await send('who', body, { ...BYTES_TYPE, 'x-user': 'ada' })).json()).toEqual({
      'x-user': 'ada',
      token: 'secret',
    });
  expect(await (await send('metadata')).json()).toEqual({ token: 'secret' });
  expect(await (await send('shop/list', '{"count":1}')).text()).toBe('{"i":0}\n');
  expect((await send('code', '1')).status).toBe(403);
  expect(outputs).toEqual(['parts', 'parts', 'parts', { token: 'secret' }, 'items', 'code']);
});

const rewrite: Interceptor = async (call, next) => {
  if (call.action === 'cached') return { kind: 'code', code: 1 };
  if (call.action === 'denied') throw new RemoteError('FORBIDDEN', 'Not you');
  if (call.action === 'double') return next({ ...call, action: 'shop/buy', input: { count: call.input } });
  if (call.action !== 'shop/list') return next(call);
  return Readable.from((await next(call)) as AsyncIterable<{ i: number }>).map(({ i }) => i);
};

test('they can change a call or its output, and answer by themselves', async () => {
  const { post, send } = await startWith(rewrite);
  expect(await post('double', 4)).toEqual([200, 8]);
  expect(await post('cached')).toEqual([200, { kind: 'code', code: 1 }]);
  expect(await answerOf(await send('denied', Buffer.alloc(1_000_000), BYTES_TYPE))).toEqual(failure(403, 'FORBIDDEN'));
  expect(await (await send('shop/list', '{"count":2}')).text()).toBe('0\n1\n');
});

test('invoke runs them too', async () => {
  const pool = createPool(`${HOST}:${(await start()).upstream.port}`, { interceptors: [rewrite] });
  onTestFinished(() => pool.destroy());
  expect(await invoke(pool, 'double', 4)).toEqual({ kind: 'value', value: 8 });
  expect(await invoke(pool, 'cached')).toEqual({ kind: 'value', value: { kind: 'code', code: 1 } });
  expect(await invoke(pool, 'code', 77)).toEqual({ kind: 'code', code: 77 });
  expect(await Readable.from((await invoke(pool, 'shop/list', { count: 2 })).items).toArray()).toEqual([0, 1]);
});

test('a repeat sends JSON again, but never the rest of an upload', async () => {
  const { post, send, handler } = await startWith((call, next) => next(call).catch(() => next(call)));
  let runs = 0;
  handler.action('flaky', () => (runs++ % 2 === 0 ? Promise.reject(new RemoteError('UNAVAILABLE', 'Later')) : 0));
  expect([await post('flaky', 1), runs]).toEqual([[204, undefined], 2]);
  expect([(await send('flaky', Readable.from(['bytes']), BYTES_TYPE)).status, runs]).toEqual([503, 3]);
});

test('one that reads an upload has to pass on what it read', async () => {
  const { send } = await startWith(async (call, next) => {
    const bytes = await buffer(call.input as Readable);
    return next(call.options.metadata ? { ...call, input: bytes } : call);
  });
  const upload = (headers) => send('mirror', Readable.from(['bytes']), { ...BYTES_TYPE, ...headers });
  expect([await (await upload({ 'x-user': 'ada' })).text(), (await upload({})).status]).toEqual(['bytes', 500]);
});

test('items that one drops are cancelled', async () => {
  const { post, seen } = await startWith((call, next) => next(call).then(() => 'instead'));
  expect(await post('shop/list', { count: 1e9 })).toEqual([200, 'instead']);
  await eventually(() => expect(seen.signals[0].aborted).toBe(true));
});

test("no failure but a RemoteError shows its text, which may name the upstream's address", async () => {
  const { post } = await startWith(({ input }) => Promise.reject(new SocketyError(input as never, 'At 10.0.0.7:9000')));
  const codes = { TIMEOUT: 504, UNAVAILABLE: 503, LIMIT_EXCEEDED: 502, UNAUTHORIZED: 401, MISUSE: 500, ABORTED: 502 };
  for (const [code, status] of Object.entries(codes))
    expect(await post('any', code)).toEqual([
      status,
      { error: { code: expect.any(String), message: expect.not.stringContaining('10.0') } },
    ]);
});
