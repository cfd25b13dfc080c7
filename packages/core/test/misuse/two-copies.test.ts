import { createRequire } from 'node:module';
import * as ours from 'sockety';
import { expect, onTestFinished, test } from 'vitest';
import { pair } from '../support/connections.js';
import { failure } from '../support/expectations.js';
import { gather } from '../support/items.js';

const require = createRequire(import.meta.url);
delete require.cache[require.resolve('sockety')];
const other: typeof ours = require('sockety');

test("one copy's errors are the other's, and a received one stays a secret", async () => {
  expect(other.RemoteError).not.toBe(ours.RemoteError);
  const inner = other.createServer(
    new other.MessageHandler().rpc('find', () => Promise.reject(new ours.RemoteError('GONE', 'secret'))),
  );
  onTestFinished(() => inner.destroy());
  const { client } = await pair(
    new ours.MessageHandler()
      .rpc('own', () => Promise.reject(new other.RemoteError('GONE', 'It is gone', 7)))
      .rpc('received', () => other.connectInMemory(inner).call('find')),
  );
  const error = await client.call('own').catch((error) => error);
  expect(error).toMatchObject({ code: 'GONE', details: 7 });
  expect([error instanceof other.RemoteError, error instanceof other.SocketyError]).toEqual([true, true]);
  const hidden = await client.call('received').catch((error) => error);
  expect([hidden, hidden instanceof other.RemoteError]).toEqual([failure('INTERNAL_ERROR'), false]);
});

test('their drafts, files, ids, contracts and handlers mix', async () => {
  const Shop = other.defineService('shop', { double: other.Method.duplex<{ n: number }, { n: number }>() });
  const library = new other.MessageHandler()
    .action('echo', async (message) =>
      message.respond(new other.ResponseDraft().msgpack([await message.msgpack(), message.files()[0].name])()),
    )
    .service(Shop, {
      async *double(rows) {
        for await (const { n } of rows) yield { n: 2 * n };
      },
    });
  const { client, errors } = await pair(new ours.MessageHandler().use(library).rpc('after', () => 'reached'));
  const draft = other.Draft.for('echo')
    .msgpack({ a: 1 })
    .files([ours.FileTransfer.buffer('x', 'name')]);
  const response = (await client.send(draft(), { id: other.Uuid.random() }).response()) as ours.Response;
  expect([response instanceof other.Response, await response.msgpack()]).toEqual([true, [{ a: 1 }, 'name']]);
  for (const { createClient } of [ours, other])
    expect(await gather(createClient(Shop, client).double([{ n: 1 }, { n: 2 }]))).toEqual([{ n: 2 }, { n: 4 }]);
  expect([await client.call('after'), errors]).toEqual(['reached', []]);
});

test("one copy connects in memory to the other's server", async () => {
  const server = other.createServer(new ours.MessageHandler().rpc('echo', (input) => input));
  expect(await ours.connectInMemory(server).call('echo', { a: 1 })).toEqual({ a: 1 });
  await server.close();
});
