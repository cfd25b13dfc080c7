import { setImmediate, setTimeout } from 'node:timers/promises';
import { FileTransfer, MessageHandler } from 'sockety';
import { describe, expect, test } from 'vitest';
import { dial, pair, serve } from '../support/connections.js';
import { startScript } from '../support/processes.js';
import {
  aborted,
  closed,
  codeOf,
  deferred,
  drafts,
  eventually,
  failureOf,
  inbox,
  MiB,
  never,
  noise,
  readAll,
  responseTo,
} from '../support/traffic.js';

type Ends = Awaited<ReturnType<typeof pair>>;

describe.each<[string, (ends: Ends) => Promise<unknown>]>([
  ['server.close()', ({ server }) => server.close()],
  ['client.close()', ({ client }) => client.close()],
  ['both at once', ({ server, client }) => Promise.all([server.close(), client.close()])],
])('%s', (_name, close) => {
  test('with idle clients, resolves, and nobody sees an error', async () => {
    const ends = await pair(undefined, { server: { closeTimeout: Infinity }, client: { closeTimeout: Infinity } });
    const events = [closed(ends.client), closed(ends.accepted)];
    await close(ends);
    expect([await Promise.all(events), ends.errors, ends.server.clients.size]).toEqual([[undefined, undefined], [], 0]);
  });

  test('during a handler, lets the reply arrive, and refuses new messages as never handled', async () => {
    const release = deferred<string>();
    const ends = await pair(new MessageHandler().rpc('slow', () => release.promise));
    const call = ends.client.call('slow');
    await ends.client.ping();
    const closing = close(ends);
    await eventually(() => expect(ends.client.state).toBe('draining'));
    for (const late of [ends.client.call('slow'), ends.client.pass(drafts.empty())]) {
      expect(await failureOf(late)).toMatchObject({ code: 'CONNECTION_CLOSED', maybeHandled: false });
    }
    release.resolve('done');
    expect(await call).toBe('done');
    await closing;
  });

  test('lets an upload and a streamed response finish', async () => {
    const data = noise(6 * MiB);
    const ends = await pair(async (message) => {
      const file = await readAll(message.files()[0]);
      message.respond({}, true).stream.end(file);
    });
    const request = ends.client.send(drafts.files({ files: [FileTransfer.buffer(data, 'a')] }));
    const closing = close(ends);
    expect((await readAll((await responseTo(request)).stream)).equals(data)).toBe(true);
    await closing;
  });

  test('under load, loses nothing: each request is answered, or fails as never handled', async () => {
    const handled = new Set<number>();
    const ends = await pair(
      new MessageHandler().rpc('work', async ([id]: [number]) => {
        handled.add(id);
        await setTimeout(id % 3);
        return id;
      }),
      { server: { maxRunningHandlers: 20 } },
    );
    const answered = new Set<unknown>();
    const padding = noise(200_000);
    let lastId = 0;
    async function work() {
      for (;;) answered.add(await ends.client.call('work', [++lastId, lastId % 20 ? null : padding]));
    }
    const workers = Array.from({ length: 100 }, () => failureOf(work()));
    await eventually(() => expect(answered.size).toBeGreaterThan(300));
    await close(ends);
    expect(await Promise.all(workers)).toMatchObject(Array(100).fill({ maybeHandled: false }));
    expect(answered).toEqual(handled);
  });
});

test('close() delivers what was passed before it, even before ready() and past the budget', async () => {
  let count = 0;
  const { port } = await serve(() => void count++);
  const client = dial(port);
  const outgoing = drafts.data({ data: noise(1000) });
  for (let i = 0; i < 30_000; i++) void client.pass(outgoing);
  await client.close();
  expect(count).toBe(30_000);
});

test('server.close() waits for the handler of a one-way message whose sender has left', async () => {
  const log: string[] = [];
  const { server, client } = await pair(async (message) => {
    await setTimeout(100);
    log.push(`handled, aborted: ${message.signal.aborted}`);
  });
  await client.pass(drafts.empty());
  await client.close();
  await server.close();
  expect(log).toEqual(['handled, aborted: false']);
});

test('a handler can close its own connection after replying', async () => {
  const { client } = await pair(async (message) => {
    void message.fastReply(9);
    await message.connection.close();
  });
  const ended = closed(client);
  expect([await client.send(drafts.empty()).response(), await ended]).toEqual([9, undefined]);
});

test('past closeTimeout, the work that is left fails at both ends', async () => {
  const signal = deferred<AbortSignal>();
  const handler = new MessageHandler().rpc('stuck', (_, context) => {
    signal.resolve(context.signal);
    return never();
  });
  const { server, client } = await pair(handler, { server: { closeTimeout: 50 } });
  const call = failureOf(client.call('stuck'));
  await signal.promise;
  await server.close();
  expect(await call).toMatchObject({ code: 'CONNECTION_CLOSED', maybeHandled: true });
  expect((await aborted(await signal.promise)).message).toContain('closeTimeout');
});

test('destroy() is immediate, even during a close, and tells what was never handled', async () => {
  const { server, client } = await pair(never, { server: { maxRunningHandlers: 1, closeTimeout: Infinity } });
  const calls = [client.call('running'), client.call('waiting')].map(failureOf);
  await client.ping();
  const closing = server.close();
  await setImmediate();
  server.destroy();
  await closing;
  expect(await Promise.all(calls)).toMatchObject([
    { code: 'CONNECTION_CLOSED', maybeHandled: true },
    { code: 'CONNECTION_CLOSED', maybeHandled: false },
  ]);
});

test('after a close, every way of sending fails, and close is emitted once', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  let closes = 0;
  client.on('close', () => closes++).send(drafts.empty());
  const message = await next();
  client.destroy();
  await Promise.all([client.close(), client.close(), closed(accepted)]);
  const request = client.send(drafts.stream());
  const attempts = [client.pass(drafts.empty()), client.call('a'), client.ping(), request.sent(), request.response()];
  attempts.push(message.accept(), message.respond({}).sent());
  expect(new Set(await Promise.all(attempts.map(codeOf)))).toEqual(new Set(['CONNECTION_CLOSED']));
  expect([closes, client.state, request.stream.destroyed]).toEqual([1, 'closed', true]);
});

test('Symbol.asyncDispose closes a connection and a server', async () => {
  const { server, client } = await pair();
  await client[Symbol.asyncDispose]();
  await server[Symbol.asyncDispose]();
  expect([client.state, server.address()]).toEqual(['closed', null]);
});

test('close() while connecting, connected or twice resolves, and the process exits by itself', async () => {
  const program = startScript(`
    import { connect, createServer, Draft } from 'sockety';
    const long = { handshakeTimeout: 1e6, closeTimeout: 1e6, replyTimeout: 1e6 };
    const server = createServer(long).on('connection', (c) => c.on('message', (message) => message.accept()));
    await server.listen(0, '127.0.0.1');
    const { port } = server.address();
    const dial = () => connect(port, '127.0.0.1', long);

    await dial().close();
    const connected = dial();
    await connected.send(Draft.for('a')(), { timeout: 1e6 }).response();
    await Promise.all([connected.close(), connected.close()]);
    await connected.close();
    await dial().ready();
    await Promise.all([server.close(), server.close()]);
    await server.close();

    const refused = dial();
    refused.pass(Draft.for('a')());
    await refused.close();
    await createServer().close();
    const starting = createServer();
    await Promise.all([starting.listen(0, '127.0.0.1'), starting.close()]);
    console.log('done');`);
  expect([await program.exited, program.output]).toEqual([0, { stdout: 'done\n', stderr: '' }]);
});

describe('a receiver that closes while it is far behind', () => {
  /** Passes 8 MB to a server that calls close() at the first message, and then stalls for longer than a socket lingers. */
  async function passToStalling(closeTimeout: number) {
    const server = startScript(`
      import { createServer, MessageHandler } from 'sockety';
      let count = 0;
      const server = createServer({ closeTimeout: ${closeTimeout} }, new MessageHandler().action('test', () => {
        if (++count === 1) server.close().then(() => console.log(count));
        if (count % 1000 === 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 700);
      }));
      await server.listen(0, '127.0.0.1');
      console.log(server.address().port);
    `);
    const client = dial(Number(await server.nextLine()));
    const message = drafts.data({ data: noise(1000) });
    for (let i = 0; i < 8000; i++) void client.pass(message);
    return { error: await closed(client), handled: Number(await server.nextLine()) };
  }

  test('still gets every one-way message', async () => {
    expect(await passToStalling(60_000)).toEqual({ error: undefined, handled: 8000 });
  });

  test('does not let its sender take a close that lost messages for an orderly one', async () => {
    const { error, handled } = await passToStalling(100);
    expect(handled).toBeLessThan(8000);
    expect(error?.code).toBe('CONNECTION_CLOSED');
  });
});
