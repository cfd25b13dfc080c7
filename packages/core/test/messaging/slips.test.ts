import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import {
  Draft,
  FastReply,
  FileTransfer,
  listActions,
  MessageHandler,
  type Middleware,
  RemoteError,
  ResponseDraft,
} from 'sockety';
import { describe, expect, test, vi } from 'vitest';
import { pair } from '../support/connections.js';
import { temporaryFolder } from '../support/folders.js';
import { codeOf, drafts, failureOf } from '../support/traffic.js';

const refusal = () => new RemoteError('NO', 'no');

describe('a guard fails closed', () => {
  test.each([
    ['false', () => false, 'REJECTED'],
    ['a promise of false', async () => false, 'REJECTED'],
    ['a RemoteError', refusal, 'NO'],
    ['a promise of an Error', async () => new Error('no'), 'INTERNAL_ERROR'],
  ])('when it returns %s', async (_name, guard, code) => {
    const secret = vi.fn();
    const { client } = await pair(new MessageHandler().use(new MessageHandler().use(guard)).rpc('test', secret));
    await client.pass(drafts.empty());
    expect(await codeOf(client.call('test'))).toBe(code);
    expect(secret).not.toHaveBeenCalled();
  });

  test('and lets a message by with true', async () => {
    const { client } = await pair(new MessageHandler().guard(() => true).rpc('a', () => 1));
    expect(await client.call('a')).toBe(1);
  });
});

test('a returned Error reaches middleware and error steps as a thrown one does', async () => {
  const step = vi.fn(() => 77);
  const { client } = await pair(
    new MessageHandler()
      .action('sync', refusal)
      .action('async', async () => refusal())
      .wrap((_, next) => next().catch(() => 78))
      .action('wrapped', refusal)
      .error(step),
  );
  const replies = ['sync', 'async', 'wrapped'].map((action) => client.send(Draft.for(action)()).response());
  expect(await Promise.all(replies)).toEqual([77, 77, 78]);
});

test.each([[{ a: 1 }], [[1]], ['text'], [new ResponseDraft()()]])(
  'an action that returns a value is told to use rpc(): %#',
  async (value) => {
    const { client, errors } = await pair(new MessageHandler().action('test', () => value));
    await client.pass(drafts.empty());
    expect(await codeOf(client.call('test'))).toBe('INTERNAL_ERROR');
    expect(errors).toMatchObject([{ code: 'MISUSE', message: expect.stringContaining('rpc()') }]);
  },
);

test('an action that returns a timer may reply later', async () => {
  const { client, errors } = await pair(new MessageHandler().action('a', (m) => setTimeout(() => m.accept(), 5)));
  expect([await client.call('a'), errors]).toEqual([undefined, []]);
});

describe.each<[string, Middleware]>([
  ['drops the promise of next()', (_, next) => void next()],
  ['is async and drops it', async (_, next) => void next()],
  ['swallows its error', (_, next) => next().catch(() => {})],
])('middleware that %s', (_name, middleware) => {
  test('leaves no caller waiting', async () => {
    const { client } = await pair(
      new MessageHandler()
        .wrap(middleware)
        .action('code', () => sleep(5, FastReply.Unauthorized))
        .rpc('late', () => sleep(5).then(() => Promise.reject(refusal())))
        .rpc('now', () => {
          throw new Error('secret');
        }),
    );
    const codes = await Promise.all(['code', 'late', 'now', 'absent'].map((action) => codeOf(client.call(action))));
    expect(codes).toEqual(['UNAUTHORIZED', 'NO', 'INTERNAL_ERROR', 'NOT_IMPLEMENTED']);
  });
});

test('rpc() refuses a generator as its result, and a stream as its input', async () => {
  const { client, errors } = await pair(
    new MessageHandler()
      .rpc('test', () => 1)
      .rpc('items', async function* () {
        yield 1;
      }),
  );
  expect(await codeOf(client.call('items'))).toBe('INTERNAL_ERROR');
  expect(await client.send(drafts.stream()).response()).toBe(FastReply.BadRequest);
  expect(errors).toMatchObject([{ code: 'MISUSE', message: expect.stringContaining('serverStream') }]);
});

test.each<[string, () => unknown]>([
  ['"a" already', () => new MessageHandler().rpc('a', () => 1).action('a', () => 0)],
  ['request.stream', () => Reflect.apply(Draft.for('a').stream, null, [Readable.from([])])],
  ["'a.txt' is not a size", () => Reflect.apply(FileTransfer.stream, null, [Readable.from([]), 'a.txt'])],
  ['a code and a message', () => Reflect.construct(RemoteError, ['Not found'])],
])('MISUSE says: %s', (text, slip) => {
  expect(slip).toThrow(expect.objectContaining({ code: 'MISUSE', message: expect.stringContaining(text) }));
});

test('FileTransfer.fs() takes a file URL', async () => {
  const path = join(temporaryFolder(), 'a b.txt');
  writeFileSync(path, 'abc');
  expect(await FileTransfer.fs(pathToFileURL(path))).toMatchObject({ name: 'a b.txt', size: 3 });
  expect(await codeOf(FileTransfer.fs(new URL('data:,a')))).toBe('MISUSE');
});

test('listActions() names what the peer lacks', async () => {
  const { client } = await pair(new MessageHandler());
  expect((await failureOf(listActions(client))).message).toContain('exposeActions()');
});

test('an id that is not a Uuid fails its call alone', async () => {
  const { client } = await pair(new MessageHandler().rpc('a', () => 1));
  expect(await codeOf(client.call('a', 1, { id: 'text' as never }))).toBe('MISUSE');
  expect(await client.call('a')).toBe(1);
});
