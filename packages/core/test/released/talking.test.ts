// A fleet upgrades one process at a time, so the release must talk to today's code in either role.
import { once } from 'node:events';
import { pipeline } from 'node:stream/promises';
import * as current from 'sockety';
import { describe, expect, onTestFinished, test } from 'vitest';
import { HOST, portOf } from '../support/connections.js';
import { loadReleased } from '../support/released.js';
import { aborted, deferred, eventually, failureOf, MiB, noise, readAll, responseTo } from '../support/traffic.js';

type Library = typeof current;

const released = await loadReleased();

const contractOf = ({ defineService, Method }: Library) =>
  defineService('rows', { list: Method.serverStream(), count: Method.clientStream(), echo: Method.duplex() });

const row = (id: number) => ({ id, tags: new Set(['a']), at: new Date(id), big: 5n, none: undefined, owner: { id } });
const rows = (count: number) => Array.from({ length: count }, (_, id) => row(id));

async function gather(items: AsyncIterable<unknown>) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

async function listen(library: Library, handler: current.MessageHandler) {
  const server = library.createServer({ authenticate: ({ credentials }) => credentials }, handler);
  onTestFinished(() => server.destroy());
  await server.listen(0, HOST);
  return server;
}

function dial(library: Library, server: current.Server) {
  const client = library.connect(portOf(server), HOST, { credentials: { name: 'billing' } });
  onTestFinished(() => client.destroy());
  return client;
}

describe.each([
  { title: 'a released client and a current server', caller: released, callee: current, relay: null },
  { title: 'a current client and a released server', caller: current, callee: released, relay: null },
  {
    title: 'a released client, a current relay and a current server',
    caller: released,
    callee: current,
    relay: current,
  },
  {
    title: 'a current client, a current relay and a released server',
    caller: current,
    callee: released,
    relay: current,
  },
  { title: 'a released relay between current ends', caller: current, callee: current, relay: released },
])('$title', ({ caller, callee, relay }) => {
  async function meet(serve: (handler: current.MessageHandler) => current.MessageHandler) {
    const server = await listen(callee, serve(new callee.MessageHandler()));
    if (relay === null) return { server, client: dial(caller, server) };
    const upstream = dial(relay, server);
    const routes = new relay.MessageHandler().wrap((message) => message.forward(upstream));
    return { server, client: dial(caller, await listen(relay, routes)) };
  }

  test('calls carry values, metadata, identities and errors', async () => {
    const { client } = await meet((handler) =>
      handler
        .rpc('echo', (input, { metadata, connection }) => ({ input, metadata, identity: connection.identity }))
        .rpc('fail', () => new Promise((_, reject) => reject(new callee.RemoteError('GONE', 'No', { id: 7 })))),
    );
    for (const input of [row(1), row(2), rows(50), rows(20_000)]) {
      const answer = await client.call('echo', input, { metadata: { k: 'v' }, timeout: 20_000 });
      expect(answer).toStrictEqual({ input, metadata: { k: 'v' }, identity: { name: 'billing' } });
    }
    expect(await failureOf(client.call('fail'))).toMatchObject({ code: 'GONE', message: 'No', details: { id: 7 } });
  });

  test('drafts carry values, and many replies keep their order', async () => {
    const { client } = await meet((handler) =>
      handler.action('split', async (message) => {
        const reply = new callee.ResponseDraft().msgpack();
        for (const data of await message.msgpack<unknown[]>()) message.respond(reply({ data }));
        message.fastReply(42);
      }),
    );
    const replies = await gather(client.send(caller.Draft.for('split').msgpack(rows(3))()).responses());
    const values = replies.map((reply) => (typeof reply === 'number' ? reply : (reply as current.Response).msgpack()));
    expect(await Promise.all(values)).toStrictEqual([...rows(3), 42]);
  });

  test('items stream both ways', async () => {
    const { client } = await meet((handler) =>
      handler.service(contractOf(callee), {
        list: (count) => rows(count as never),
        count: async (items) => (await gather(items)).length,
        echo: (items) => items,
      } as never),
    );
    const service = caller.createClient(contractOf(caller), client) as never as Record<string, CallableFunction>;
    expect(await gather(service.list(3000))).toStrictEqual(rows(3000));
    expect(await service.count(rows(3000))).toBe(3000);
    expect(await gather(service.echo(rows(3000)))).toStrictEqual(rows(3000));
  });

  test('files and streams pass the budgets whole', async () => {
    const bytes = noise(12 * MiB);
    const { client } = await meet((handler) =>
      handler.action('mirror', async (message) => {
        const files = [callee.FileTransfer.buffer(await readAll(message.files()[0]), 'back')];
        await pipeline(message.stream as never, message.respond({ files }, true).stream);
      }),
    );
    const request = client.send(
      caller.Draft.for('mirror')
        .files([caller.FileTransfer.buffer(bytes, 'f')])
        .stream()(),
    );
    request.stream.end(bytes);
    const response = await responseTo(request);
    const received = await Promise.all([readAll(response.files()[0]), readAll(response.stream)]);
    expect(received.map((part) => part.equals(bytes))).toEqual([true, true]);
  });

  test('large responses can be gathered before any is read', async () => {
    const data = noise(MiB);
    const { client } = await meet((handler) => handler.action('get', (message) => void message.respond({ data })));
    const get = caller.Draft.for('get')();
    const responses = await Promise.all(Array.from({ length: 80 }, () => responseTo(client.send(get))));
    for (const response of responses) expect((await response.dataBuffer()).equals(data)).toBe(true);
  });

  test('a cancel reaches the handler', async () => {
    const begun = deferred<AbortSignal>();
    const { client } = await meet((handler) =>
      handler.rpc('wait', (_, { signal }) => {
        begun.resolve(signal);
        return once(signal, 'abort');
      }),
    );
    const request = client.send(caller.Draft.for('wait')());
    const signal = await begun.promise;
    request.cancel();
    expect((await aborted(signal)).code).toBe('CANCELLED');
  });

  test('a graceful close loses no one-way message', async () => {
    let count = 0;
    const { client } = await meet((handler) => handler.action('note', () => void count++));
    const note = caller.Draft.for('note').data('x'.repeat(600))();
    for (let i = 0; i < 20_000; i++) client.pass(note);
    const closed = once(client, 'close');
    await client.close();
    expect(await closed).toEqual([undefined]);
    await eventually(() => expect(count).toBe(20_000));
  });
});
