import { once } from 'node:events';
import net from 'node:net';
import { join } from 'node:path';
import { createSecureContext } from 'node:tls';
import { createSecureServer, createServer, Draft, FastReply, type Message, MessageHandler } from 'sockety';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createAuthority } from '../support/certificates.js';
import { HOST, portOf, serve } from '../support/connections.js';
import { temporaryFolder } from '../support/folders.js';
import { startScript } from '../support/processes.js';
import { lookupOf, next, pooled, shut, tcp } from './support.js';

const ping = Draft.for('ping');
const accept = (message: Message) => message.accept();

/** Accepts sockets, and says nothing. */
async function mute() {
  const server = net.createServer((socket) => socket.on('error', () => {}).resume()).listen(0, HOST);
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return portOf(server);
}

describe('connecting', () => {
  test('events tell of each change', async () => {
    const { port, server } = await serve();
    const pool = pooled([port]);
    const events: string[] = [];
    pool.on('state', (state) => events.push(state)).on('close', () => events.push('close'));
    pool.on('up', ({ address }) => events.push(address)).on('down', ({ error }) => events.push(error.code));
    await pool.ready();
    for (const client of server.clients) client.destroy();
    await next(pool, 'up');
    await pool.close();
    const up = [tcp(port), 'open'];
    expect(events).toEqual([...up, 'connecting', 'CONNECTION_CLOSED', ...up, 'draining', 'closed', 'close']);
  });

  test('ready() says why every peer refused, and the pool goes on trying', async () => {
    const peer = await shut();
    const pool = pooled([peer.port]);
    const message = expect.stringMatching(`${peer.port}.*not accepted`);
    await expect(pool.ready()).rejects.toMatchObject({ code: 'UNAUTHORIZED', message });
    peer.open();
    await next(pool, 'up');
    await pool.ready();
  });

  test('one peer is enough for ready()', async () => {
    const pool = pooled([(await shut()).port, (await serve()).port]);
    await pool.ready();
    expect(pool.connections).toHaveLength(1);
  });

  test('the waits double up to maxReconnectDelay', async () => {
    const random = vi.spyOn(Math, 'random').mockReturnValue(0.5);
    onTestFinished(() => random.mockRestore());
    const pool = pooled([(await shut()).port], { reconnectDelay: 4, maxReconnectDelay: 20 });
    const waits = [];
    while (waits.length < 5) waits.push((await next(pool, 'down')).retryIn);
    expect(waits).toEqual([2, 4, 8, 10, 10]);
  });

  test('credentials are asked for before each attempt, and may fail', async () => {
    const { port } = await serve(accept, { authenticate: ({ credentials }) => credentials === 'fresh' });
    const answers = [() => JSON.parse('{'), () => 'stale', async () => 'fresh'];
    const pool = pooled([port], { credentials: () => answers.shift()?.() });
    const codes: string[] = [];
    pool.on('down', ({ error }) => codes.push(error.code));
    await pool.call('a');
    expect(codes).toEqual(['CONNECTION_FAILED', 'UNAUTHORIZED']);
  });

  test('credentials that never come end at handshakeTimeout', async () => {
    const pool = pooled([await mute()], { credentials: () => new Promise(() => {}), handshakeTimeout: 10 });
    await expect(pool.ready()).rejects.toThrow('credentials() took over handshakeTimeout');
  });

  test('TLS goes by the name, not by the address that it resolves to', async () => {
    const { ca, issue } = await createAuthority();
    const keys = await issue();
    const names = new Set<string>();
    const server = createSecureServer({
      SNICallback: (name, callback) => callback(null, names.add(name) && createSecureContext(keys)),
    });
    const { port } = await serve(accept, {}, server);
    const options = { ca, lookup: lookupOf(() => [HOST]) };
    await pooled([`tls://localhost:${port}`], options).call('a');
    await expect(pooled([`tls://other.test:${port}`], options).ready()).rejects.toThrow('altnames');
    expect([...names]).toEqual(['localhost', 'other.test']);
  });

  test('a Unix socket may appear later', async () => {
    const path = join(temporaryFolder(), 'a.sock');
    const pool = pooled([`unix:${path}`]);
    const call = pool.call('a');
    expect((await next(pool, 'down')).error.message).toContain('ENOENT');
    const server = createServer().on('connection', (connection) => connection.on('message', accept));
    onTestFinished(() => server.destroy());
    await server.listen(path);
    expect(await call).toBeUndefined();
  });

  test('200 clients return spread out, one socket each, to where the name has moved', async () => {
    const old = await serve();
    const moved = createServer();
    onTestFinished(() => moved.destroy());
    await moved.listen(old.port, '127.0.0.2');
    let address = HOST;
    const options = { lookup: lookupOf(() => [address]), reconnectDelay: 250, maxReconnectDelay: 5000 };
    const pools = Array.from({ length: 200 }, () => pooled([`tcp://moving.test:${old.port}`], options));
    await Promise.all(pools.map((pool) => pool.ready()));
    const waits = Promise.all(pools.map(async (pool) => (await next(pool, 'down')).retryIn));
    const back = Promise.all(pools.map((pool) => next(pool, 'up')));
    address = '127.0.0.2';
    await Promise.all([old.server.close(), back]);
    expect(moved.stats).toMatchObject({ accepted: 200, connections: 200, refused: 0 });
    // 40 are expected in each fifth of the range; 5 or fewer has a chance under one in a trillion.
    const fifths = [0, 0, 0, 0, 0];
    for (const wait of await waits) fifths[Math.floor((wait - 1) / 50)]++;
    expect(Math.min(...fifths)).toBeGreaterThan(5);
  });
});

describe('messages from peers', () => {
  test('a greeting waits for a listener that is added after ready()', async () => {
    const { port, server } = await serve();
    const answer = new Promise((resolve) => server.once('connection', (client) => resolve(client.call('double', 2))));
    const pool = pooled([port]);
    await pool.ready();
    pool.on(
      'message',
      new MessageHandler().rpc('double', async (n: number) => 2 * n),
    );
    expect(await answer).toBe(4);
  });

  test("a listener's error reaches the pool, and spares the other listeners", async () => {
    const { port, server } = await serve();
    const pool = pooled([port]);
    const heard = vi.fn();
    pool.on('message', () => JSON.parse('{')).on('message', heard);
    const reported = once(pool, 'error');
    await pool.ready();
    const [client] = server.clients;
    expect(await client.send(ping()).response()).toBe(FastReply.InternalError);
    expect([(await reported)[0].name, heard.mock.calls.length]).toEqual(['SyntaxError', 1]);
  });
});

describe('closing', () => {
  test('what was sent before close() is delivered, though no peer was up yet', async () => {
    const pool = pooled([(await serve(accept)).port]);
    const [request, closed] = [pool.send(ping()), pool[Symbol.asyncDispose]()];
    await expect(pool.call('late')).rejects.toMatchObject({ code: 'CONNECTION_CLOSED', maybeHandled: false });
    await expect(pool.ready()).rejects.toThrow('The pool is closed');
    expect([await request.response(), await closed, pool.state]).toEqual([FastReply.Accept, undefined, 'closed']);
  });

  test('close() in an up listener still lets the queue go out', async () => {
    const pool = pooled([(await serve(accept)).port]).on('up', () => void pool.close());
    expect(await pool.send(ping()).response()).toBe(FastReply.Accept);
  });

  test('closeTimeout ends the wait for a peer', async () => {
    const pool = pooled([await mute()], { closeTimeout: 10 });
    const call = pool.call('a');
    await pool.close();
    await expect(call).rejects.toThrow('closeTimeout');
  });

  test('destroy() gives thousands of calls one error for those that left, and one for those that did not', async () => {
    const pool = pooled([(await serve(() => {})).port]);
    await pool.ready();
    const calls = Array.from({ length: 20_000 }, () => pool.call('a', Buffer.alloc(500)).catch((error) => error));
    pool.destroy();
    expect([...new Set(await Promise.all(calls))].map(({ maybeHandled }) => maybeHandled)).toEqual([true, false]);
  });

  test('destroy() fails a call under way, and does not repeat it', async () => {
    const listener = vi.fn(() => pool.destroy());
    const pool = pooled([(await serve(listener)).port]);
    await expect(pool.call('a', 1, { idempotent: true })).rejects.toMatchObject({ code: 'CONNECTION_CLOSED' });
    await pool.close();
    expect(listener).toHaveBeenCalledOnce();
  });

  test.each([
    ['connecting', mute, ''],
    ['connected', async () => (await serve(accept)).port, 'await pool.ready(); pool.call("a"); pool.pass(ping);'],
    [
      'backing off',
      async () => (await shut()).port,
      'await pool.ready().catch(() => {}); pool.call("a"); pool.pass(ping); pool.send(ping).response();',
    ],
  ])('close() twice while %s lets the process exit', async (_, listen, before) => {
    const never = 1e9;
    const program = startScript(`
      import { createPool, Draft } from 'sockety';
      const ping = Draft.for('ping')();
      const waits = { reconnectDelay: ${never}, maxReconnectDelay: ${never}, closeTimeout: ${never}, handshakeTimeout: ${never} };
      const pool = createPool('${tcp(await listen())}', waits);
      await null;
      ${before}
      await Promise.all([pool.close(), pool.close()]);
      console.log(pool.state);
    `);
    expect([await program.exited, program.output]).toEqual([0, { stdout: 'closed\n', stderr: '' }]);
  });
});
