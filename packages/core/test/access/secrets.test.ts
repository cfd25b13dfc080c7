import {
  type Connection,
  createClient,
  defineService,
  type Interceptor,
  invoke,
  MessageHandler,
  Method,
  RemoteError,
} from 'sockety';
import { expect, test } from 'vitest';
import { pair } from '../support/connections.js';
import { failure } from '../support/expectations.js';
import { drain, eventually, gather } from '../support/items.js';

const Vault = defineService('vault', {
  get: Method.unary(),
  list: Method.serverStream<void, number>(),
  put: Method.clientStream<number>(),
});
const SECRET = { code: 'DB_DOWN', message: 'secret host', details: { password: 'secret' } };

function refuse(): never {
  throw new RemoteError(SECRET.code, SECRET.message, SECRET.details);
}

function* list() {
  yield 1;
  refuse();
}

/** A service whose handler is a client of the vault, which fails. */
async function frontOf(make: (vault: Connection) => MessageHandler) {
  const { client } = await pair(new MessageHandler().service(Vault, { get: refuse, list, put: refuse }));
  return pair(make(client));
}

test.each<[string, (vault: Connection) => MessageHandler]>([
  ['a call', (vault) => new MessageHandler().rpc('ask', () => vault.call('vault/get'))],
  [
    'a stream that it reads',
    (vault) => new MessageHandler().rpc('ask', () => gather(createClient(Vault, vault).list())),
  ],
  ['a stream that it writes', (vault) => new MessageHandler().rpc('ask', () => createClient(Vault, vault).put([1]))],
  [
    'a step that returns it',
    (vault) => new MessageHandler().action('ask', () => vault.call('vault/get').catch((error) => error)),
  ],
  ['a guard', (vault) => new MessageHandler().guard(() => vault.call<boolean>('vault/get')).rpc('ask', () => 1)],
  [
    'a wrap',
    (vault) => new MessageHandler().wrap((_message, next) => next()).rpc('ask', () => vault.call('vault/get')),
  ],
  [
    'an error step that throws it again',
    (vault) =>
      new MessageHandler().rpc('ask', () => vault.call('vault/get')).error((_message, error) => Promise.reject(error)),
  ],
])("another service's error that escapes from %s is internal, and reported here", async (_name, make) => {
  const { client, errors } = await frontOf(make);
  const error = await client.call('ask').catch((error) => error);
  expect([error.code, error.details, error.message.includes('secret')]).toEqual(['INTERNAL_ERROR', undefined, false]);
  expect(errors).toMatchObject([SECRET]);
});

test('nor does it pass through a stream that is handed on, in either direction', async () => {
  const front = await frontOf((vault) =>
    new MessageHandler().service(Vault, { get() {}, put() {}, list: () => createClient(Vault, vault).list() }),
  );
  expect(await drain(createClient(Vault, front.client).list())).toEqual({
    values: [1],
    error: failure('INTERNAL_ERROR'),
  });

  const vault = await pair(new MessageHandler().service(Vault, { get: refuse, list, put: refuse }));
  let heard: unknown;
  async function put(items: AsyncIterable<number>) {
    heard = (await drain(items)).error;
  }
  const { client } = await pair(new MessageHandler().service(Vault, { get() {}, list, put }));
  await expect(createClient(Vault, client).put(createClient(Vault, vault.client).list())).rejects.toThrow();
  await eventually(() => expect(heard).toEqual(failure('CANCELLED')));
  expect(String(heard)).not.toContain('secret');
});

test("another service's refusal is not taken for this one's", async () => {
  const { client } = await frontOf((vault) => new MessageHandler().rpc('ask', () => vault.call('absent')));
  await expect(client.call('ask')).rejects.toEqual(failure('INTERNAL_ERROR'));
});

test('forward() and fail() pass an error on whole', async () => {
  const { client, errors } = await frontOf((vault) =>
    new MessageHandler()
      .rpc('ask', (_input, { message }) => vault.call('vault/get').catch((error) => message.fail(error)))
      .use((message) => message.forward(vault)),
  );
  for (const action of ['ask', 'vault/get']) await expect(client.call(action)).rejects.toMatchObject(SECRET);
  expect(errors).toEqual([]);
});

test('interceptors run once for every kind of call, so their metadata is never lost', async () => {
  const actions: string[] = [];
  const sign: Interceptor = (call, next) => {
    actions.push(call.action);
    return next({ ...call, options: { ...call.options, metadata: { token: 'ok' } } });
  };
  const handler = new MessageHandler()
    .guard(({ metadata }) => metadata.token === 'ok')
    .service(Vault, { get() {}, put() {}, list: () => [1] });
  const { client } = await pair(handler, { client: { interceptors: [sign] } });
  const vault = createClient(Vault, client);
  expect(await invoke(client, 'vault/get')).toEqual({ kind: 'value', value: undefined });
  expect(await invoke(client, 'vault/list')).toMatchObject({ kind: 'items' });
  expect([await vault.get(), await vault.put([1]), await gather(vault.list())]).toEqual([undefined, undefined, [1]]);
  expect(actions).toEqual(['get', 'list', 'get', 'put', 'list'].map((name) => `vault/${name}`));
});
