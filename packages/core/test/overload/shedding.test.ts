import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { createClient, createPool, defineService, MessageHandler, Method, type SocketyError } from 'sockety';
import { expect, onTestFinished, test, vi } from 'vitest';
import { dial, HOST, pair, serve } from '../support/connections.js';
import { startScript } from '../support/processes.js';
import { codeOf, deferred, drafts, eventually, failureOf, KiB, never } from '../support/traffic.js';

const times = <Item>(length: number, make: (index: number) => Item) => Array.from({ length }, (_, i) => make(i));

function compute(milliseconds: number) {
  for (const end = performance.now() + milliseconds; performance.now() < end; );
}

test('a call that has expired or been cancelled while it waited never starts, and frees its place', async () => {
  const go = deferred();
  const work = vi.fn();
  const handler = new MessageHandler().rpc('block', () => go.promise).rpc('test', work);
  const { client, accepted } = await pair(handler, { server: { maxRunningHandlers: 1 } });
  const blocking = client.call('block');
  const cancelled = client.send(drafts.empty());
  const expired = client.call('test', 1, { timeout: 100 });
  await client.ping();
  cancelled.cancel();
  expect(await codeOf(expired)).toBe('TIMEOUT');
  await eventually(() => expect(accepted.stats).toMatchObject({ waitingMessages: 0, shedCalls: 2 }));
  go.resolve();
  await blocking;
  await client.ping();
  expect(work).not.toHaveBeenCalled();
});

test('a one-way message is delivered however long it has waited', async () => {
  const go = deferred();
  const work = vi.fn();
  const handler = new MessageHandler().rpc('block', () => go.promise).rpc('test', work);
  const { client } = await pair(handler, { server: { maxRunningHandlers: 1 } });
  void client.call('block');
  await client.pass(drafts.value({ data: 7 }), { timeout: 500 });
  await setTimeout(550);
  go.resolve();
  await eventually(() => expect(work).toHaveBeenCalledWith(7, expect.anything()));
});

/** A server that takes 25 ms for a call, one at a time, with a queue that it will need half a minute for. */
async function backedUp() {
  const handler = new MessageHandler().rpc('work', () => setTimeout(25, 'busy'));
  const served = await serve(handler, { maxRunningHandlers: 1 });
  const fill = async (sender: { call(action: string): Promise<unknown> }) =>
    void (await times(1200, () => sender.call('work'))[5]);
  return { ...served, fill };
}

test('a call that the queue makes hopeless is refused as never handled', async () => {
  const { port, fill } = await backedUp();
  const client = dial(port);
  await fill(client);
  const error = await failureOf(client.call('work', null, { timeout: 15_000 }));
  expect(error).toMatchObject({
    code: 'UNAVAILABLE',
    maybeHandled: false,
    message: expect.stringContaining('overloaded'),
  });
});

test('a pool takes a refused call to another peer', async () => {
  const busy = await backedUp();
  const free = await serve(new MessageHandler().rpc('work', () => 'free').rpc('hang', never));
  const pool = createPool([`${HOST}:${busy.port}`, `${HOST}:${free.port}`]);
  onTestFinished(() => pool.destroy());
  await eventually(() => expect(pool.connections).toHaveLength(2));
  const [toBusy, toFree] = [busy, free].map(({ port }) => pool.connections.filter(({ peer }) => peer.port === port)[0]);
  await busy.fill(toBusy);
  // So that the pool takes the busy one for the less loaded.
  times(5000, () => toFree.call('hang'));
  expect(await pool.call('work', null, { timeout: 15_000 })).toBe('free');
  expect(busy.server.stats.shedCalls).toBe(1);
});

test.each([
  ['at once', () => compute(10)],
  ['after an await', () => Promise.resolve().then(() => compute(10))],
])('the loop turns between handlers that compute %s, and another client goes ahead of them', async (_name, work) => {
  let done = 0;
  const handler = new MessageHandler()
    .rpc('work', () => {
      done++;
      return work();
    })
    .rpc('done', () => done);
  const { client, port } = await pair(handler);
  const light = dial(port);
  await light.ready();
  const calls = times(60, () => client.call('work'));
  await calls[0];
  expect(await light.call('done')).toBeLessThan(20);
  await Promise.all(calls);
});

test('handlers that call back over a connection whose budget and handlers are all taken are answered', async () => {
  const handler = new MessageHandler().rpc('a', (input, { connection }) => connection.call('b', input));
  const { client } = await pair(handler, { server: { maxRunningHandlers: 50 } });
  client.on(
    'message',
    new MessageHandler().rpc('b', (input: string) => input),
  );
  for (const [count, size] of [
    [5000, 4 * KiB],
    [4500, 20 * KiB],
  ]) {
    const input = 'x'.repeat(size);
    expect((await Promise.all(times(count, () => client.call('a', input)))).every((output) => output === input)).toBe(
      true,
    );
  }
});

test('of nested calls that truly wait for each other some fail, naming the limit, and the rest succeed', async () => {
  const handler = new MessageHandler().rpc('a', (i, { connection }) => connection.call('b', i)).rpc('c', (i) => i);
  const { client } = await pair(handler, { server: { maxRunningHandlers: 8 } });
  const failures: SocketyError[] = [];
  client.on(
    'message',
    new MessageHandler().rpc('b', (i) => client.call('c', i).catch((error) => void failures.push(error))),
  );
  const results = await Promise.all(times(8, (i) => client.call('a', i)));
  expect(results.filter((result, i) => result === i)).toHaveLength(4);
  expect(failures).toMatchObject(
    times(4, () => ({ code: 'LIMIT_EXCEEDED', message: expect.stringContaining('maxRunningHandlers') })),
  );
});

test('callbacks that are merely slow fail nothing', async () => {
  const handler = new MessageHandler().rpc('a', (i, { connection }) => connection.call('b', i));
  const { client } = await pair(handler, { server: { maxRunningHandlers: 2 } });
  client.on(
    'message',
    new MessageHandler().rpc('b', (i: number) => setTimeout(i < 2 ? 2300 : 0, i)),
  );
  expect(await Promise.all(times(6, (i) => client.call('a', i)))).toEqual(times(6, (i) => i));
});

test('with more endless streams than handlers or channels, small calls pass and the error names the limit', async () => {
  const Feed = defineService('feed', { watch: Method.serverStream<void, number>() });
  const handler = new MessageHandler()
    .rpc('small', () => 'ok')
    .service(Feed, {
      async *watch(_, { signal }) {
        yield 1;
        await once(signal, 'abort');
      },
    });
  const { client } = await pair(handler, { server: { maxRunningHandlers: 100 } });
  const feed = createClient(Feed, client);
  await Promise.all(times(4064, () => feed.watch().next()));
  const surplus = failureOf(feed.watch(undefined, { timeout: 300 }).next());
  expect(await client.call('small')).toBe('ok');
  expect((await surplus).message).toMatch(/limit of \d+ streams/);
});

test('a process that was stalled while it connected does not blame its peer', async () => {
  const { port } = await serve(new MessageHandler().rpc('hi', () => 'ok'));
  const script = startScript(`
    import { connect } from 'sockety';
    const client = connect(${port}, '${HOST}', { handshakeTimeout: 500 });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);
    console.log(await client.call('hi').catch((error) => error.message));
    await client.close();`);
  expect(await script.nextLine()).toBe('ok');
});
