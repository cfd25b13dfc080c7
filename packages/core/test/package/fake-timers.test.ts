import { connectInMemory, createClient, createServer, Draft, defineService, MessageHandler, Method } from 'sockety';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { dial, serve } from '../support/connections.js';
import { gather } from '../support/items.js';
import { startScript } from '../support/processes.js';
import { withRawClient } from '../support/raw-peer.js';

const HOUR = 3_600_000;
const Numbers = defineService('numbers', { upTo: Method.serverStream<number, number>() });
const handler = new MessageHandler()
  .rpc('echo', (input) => input)
  .rpc('never', () => new Promise(() => {}))
  .service(Numbers, { upTo: (count) => Array(count).keys() });

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

describe.each(['TCP', 'memory'])('under fake timers, over %s', (way) => {
  async function meet(options = {}) {
    const server = createServer(options, handler);
    onTestFinished(() => server.destroy());
    return {
      server,
      client: way === 'TCP' ? dial((await serve(undefined, {}, server)).port) : connectInMemory(server),
    };
  }

  test('calls and streams work, advancing the timers harms nothing, and none is left', async () => {
    const { server, client } = await meet();
    expect(await gather(createClient(Numbers, client).upTo(3))).toEqual([0, 1, 2]);
    const call = client.call<Buffer>('echo', Buffer.alloc(4 << 20), { timeout: 20_000 });
    await vi.advanceTimersByTimeAsync(HOUR);
    expect((await call).length).toBe(4 << 20);
    expect([await client.call('echo', 1), client.state]).toEqual([1, 'open']);
    await server.close();
    expect(vi.getTimerCount()).toBe(0);
  });

  test("a call's timeout and a server's closeTimeout run in real time", async () => {
    const { server, client } = await meet({ closeTimeout: 50 });
    client.call('never').catch(() => {});
    await client.call('echo');
    await expect(client.call('never', null, { timeout: 20 })).rejects.toMatchObject({ code: 'TIMEOUT' });
    await server.close();
    expect(server.stats.connections).toBe(0);
  });
});

test('under fake timers, a broadcast stops waiting for a client that does not read', async () => {
  const { server } = await withRawClient(undefined, { extended: true });
  expect(await server.broadcast(Draft.for('news').data(Buffer.alloc(1 << 20))())).toBe(1);
});

test('no timer or handle is left once both ends have closed', async () => {
  const script = startScript(`import { createHook } from 'node:async_hooks';
    import { connect, connectInMemory, createServer, Draft, MessageHandler } from 'sockety';
    const open = new Map();
    createHook({
      // As jest does, it takes a resource that has no hasRef() for an open one.
      init: (id, type, _trigger, { hasRef }) =>
        (/Timeout|TCPWRAP|TCPSERVERWRAP/.test(type) || (type === 'sockety' && !hasRef)) && open.set(id, type),
      destroy: (id) => open.delete(id),
    }).enable();
    const server = createServer(new MessageHandler().rpc('echo', (input) => input));
    await server.listen(0, '127.0.0.1');
    const clients = [connect(server.address().port, '127.0.0.1'), connectInMemory(server)];
    await Promise.all(clients.map((client) => client.call('echo', 1, { timeout: 60_000 })));
    await server.broadcast(Draft.for('unheard')());
    await Promise.all([server, ...clients].map((each) => each.close()));
    process.once('beforeExit', () => console.log(JSON.stringify([...open.values()])));`);
  expect([await script.nextLine(), await script.exited]).toEqual(['[]', 0]);
});
