import {
  checkHealth,
  connectInMemory,
  createClient,
  createServer,
  Draft,
  defineService,
  FastReply,
  listActions,
  MessageHandler,
  Method,
} from 'sockety';
import { expect, test, vi } from 'vitest';
import { HOST, pair } from '../support/connections.js';
import { failure, misuse } from '../support/expectations.js';
import { drain, eventually } from '../support/items.js';

/** Serves `wipe` behind the steps of `handler`. */
async function behind(handler: MessageHandler) {
  const wipe = vi.fn(() => 'wiped');
  return { wipe, ...(await pair(handler.rpc('wipe', wipe))) };
}

const atOnceAndLater = (value: unknown) => [() => value, async () => value] as (() => never)[];

test.each([false, undefined, null, '', 0, 1, 'true', {}, [true], Object(true)].map((value) => [value]))(
  'a guard that gives %o refuses',
  async (verdict) => {
    for (const check of atOnceAndLater(verdict)) {
      const { client, wipe } = await behind(new MessageHandler().guard(check));
      await client.pass(Draft.for('wipe')());
      await expect(client.call('wipe')).rejects.toEqual(failure('UNAUTHORIZED'));
      expect(wipe).not.toHaveBeenCalled();
    }
  },
);

test('the server hears of a guard that gives an object', async () => {
  const { client, errors } = await behind(new MessageHandler().guard(() => ({ name: 'Ada' })));
  await expect(client.call('wipe')).rejects.toEqual(failure('UNAUTHORIZED'));
  expect(errors).toEqual([misuse('gave an object')]);
});

test('a guard admits only whom it knows, and one that throws admits nobody', async () => {
  const acl = new Map([
    ['ada', new Set(['wipe'])],
    ['bob', new Set()],
  ]);
  const { client, wipe, errors } = await behind(
    new MessageHandler().guard(({ metadata, action }) => acl.get(metadata.user.toLowerCase())?.has(action)),
  );
  const attempts = [{ user: 'Ada' }, { user: 'Bob' }, { user: 'Eve' }, {}].map((metadata) =>
    client.call('wipe', null, { metadata }).catch((error) => error.code),
  );
  expect(await Promise.all(attempts)).toEqual(['wiped', 'UNAUTHORIZED', 'UNAUTHORIZED', 'INTERNAL_ERROR']);
  expect([wipe.mock.calls.length, errors]).toEqual([1, [expect.any(TypeError)]]);
});

test('a guard covers all that follows it, of every kind, and nothing before it', async () => {
  const Logs = defineService('logs', { tail: Method.serverStream(), add: Method.clientStream() });
  const run = vi.fn();
  const { client } = await pair(
    new MessageHandler()
      .rpc('login', () => 'open')
      .guard(() => false)
      .rpc('users/:id', run)
      .use('admin/', new MessageHandler().rpc('wipe', run))
      .service(Logs, { tail: run, add: run })
      .exposeActions(),
  );
  const logs = createClient(Logs, client);
  const calls = [
    client.call('users/1'),
    client.call('admin/wipe'),
    client.call('absent'),
    logs.add([undefined]),
    listActions(client),
    checkHealth(client),
  ];
  for (const call of calls) await expect(call).rejects.toEqual(failure('UNAUTHORIZED'));
  expect((await drain(logs.tail())).error).toEqual(failure('UNAUTHORIZED'));
  expect([await client.call('login'), run.mock.calls]).toEqual(['open', []]);
});

test('a guard with no step after it is misuse, in a mounted handler too', async () => {
  const late = () => new MessageHandler().rpc('wipe', () => 'wiped').guard(() => false);
  for (const handler of [late(), new MessageHandler().use('', late())]) {
    await expect(createServer(handler).listen(0, HOST)).rejects.toEqual(misuse('guard'));
    const { client, errors } = await pair(handler);
    await expect(client.call('wipe')).rejects.toEqual(failure('INTERNAL_ERROR'));
    expect(errors).toEqual([misuse('guard')]);
    expect(() => connectInMemory(createServer(handler))).toThrow(misuse('guard'));
  }
});

test.each([true, null, ''])('a use step that gives %o fails the message, and points to guard', async (verdict) => {
  for (const step of atOnceAndLater(verdict)) {
    const { client, wipe, errors } = await behind(new MessageHandler().use(step));
    await expect(client.call('wipe')).rejects.toEqual(failure('INTERNAL_ERROR'));
    expect([wipe.mock.calls, errors]).toEqual([[], [misuse('guard')]]);
  }
});

test('a use step may still log, reject with false, and end the chain with NotImplemented', async () => {
  const log: string[] = [];
  const handler = new MessageHandler()
    .use(({ action }) => void log.push(action))
    .use(({ action }) => (action === 'banned' ? false : undefined))
    .action('ping', () => FastReply.Accept)
    .use(() => FastReply.NotImplemented);
  const { client, errors } = await pair(handler);
  const codes = await Promise.all(
    ['ping', 'banned', 'other'].map((action) => client.send(Draft.for(action)()).response()),
  );
  expect([codes, log.length, errors]).toEqual([[FastReply.Accept, FastReply.Reject, FastReply.NotImplemented], 3, []]);
});

test.each<[string, (handler: MessageHandler) => MessageHandler]>([
  ['use', (handler) => handler.use(() => 0)],
  ['an async use', (handler) => handler.use(async () => 0)],
  ['wrap', (handler) => handler.wrap(() => 0)],
  [
    'use in a mounted handler',
    (handler) =>
      handler.use(
        '',
        new MessageHandler().use(() => 0),
      ),
  ],
])('a counter that %s returns never passes for the result of a call', async (_name, add) => {
  const { client, wipe, errors } = await behind(add(new MessageHandler()));
  await expect(client.call('wipe')).rejects.toEqual(failure('INTERNAL_ERROR'));
  expect([wipe.mock.calls, errors]).toEqual([[], [misuse('returned 0')]]);
});

test.each([false, undefined, true, null])(
  'a wrap that gives %o without next() rejects, and is reported',
  async (result) => {
    for (const middleware of atOnceAndLater(result)) {
      const { client, wipe, errors } = await behind(new MessageHandler().wrap(middleware));
      await expect(client.call('wipe')).rejects.toEqual(failure('REJECTED'));
      expect([wipe.mock.calls, errors]).toEqual([[], [misuse('next()')]]);
    }
  },
);

test('a next() that comes after its wrap has ended runs nothing', async () => {
  let late = async (): Promise<unknown> => 'not set';
  const { client, wipe } = await behind(
    new MessageHandler().wrap((_message, next) => {
      late = next;
    }),
  );
  await expect(client.call('wipe')).rejects.toEqual(failure('REJECTED'));
  await expect(late()).rejects.toEqual(misuse('await'));
  expect(wipe).not.toHaveBeenCalled();
});

test("a relay's wrap goes on working, whether or not it awaits", async () => {
  const { client: upstream, wipe } = await behind(new MessageHandler());
  for (const middleware of [(message) => message.forward(upstream), (message) => void message.forward(upstream)]) {
    const { client, errors } = await pair(new MessageHandler().wrap(middleware));
    await client.pass(Draft.for('wipe')());
    expect([await client.call('wipe'), errors]).toEqual(['wiped', []]);
  }
  await eventually(() => expect(wipe).toHaveBeenCalledTimes(4));
});
