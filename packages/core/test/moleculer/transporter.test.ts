import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import net from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough, type Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { Loggers, Middlewares, ServiceBroker } from 'moleculer';
import { Draft, parseAddress } from 'sockety';
import { SocketyTransporter } from 'sockety/moleculer';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { dial, HOST, portOf } from '../support/connections.js';
import { CHUNK, PATIENCE, source, start, startPair } from './support.js';

describe('two nodes', () => {
  let server: Awaited<ReturnType<typeof start>>;
  let client: ServiceBroker;
  beforeAll(async () => {
    ({ server, client } = await startPair({ maxPayloadSize: 2_000_000 }));
  });

  test('packets keep their order, whatever their size', async () => {
    const sizes = [1_500_000, 1, 300_000, 2];
    await Promise.all(sizes.map((size) => client.emit('text', 'x'.repeat(size))));
    await client.call('server.echo');
    expect(server.sizes).toEqual(sizes);
  });

  test('a request or response over maxPayloadSize fails its call alone', async () => {
    const tooLarge = { type: 'PACKET_TOO_LARGE', message: expect.stringContaining('maxPayloadSize') };
    await expect(client.call('server.echo', { text: 'x'.repeat(2_000_000) })).rejects.toMatchObject(tooLarge);
    await expect(client.call('server.repeat', { size: 2_000_000 })).rejects.toMatchObject(tooLarge);
    expect(await client.call('server.repeat', { size: 2 })).toBe('xx');
  });

  test('a reader that waits holds its source back, while calls go on', async () => {
    const { stream, progress } = source(2000);
    await client.call('server.keep', stream);
    for (let i = 0; i < 200; i++) await client.call('server.echo');
    expect(progress.given).toBeLessThan(600);
    let size = 0;
    for await (const chunk of server.streams.pop() as Readable) size += chunk.length;
    expect(size).toBe(2000 * CHUNK.length);
  });

  test('an empty stream ends', async () => {
    expect(await buffer(await client.call<Readable, Readable>('server.echo', source(0).stream))).toHaveLength(0);
  });

  test("a source's error reaches its reader", async () => {
    const stream = new PassThrough();
    await client.call('server.keep', stream);
    const read = buffer(server.streams.pop() as Readable);
    stream.write('a', () => stream.destroy(new Error('The disk is gone')));
    await expect(read).rejects.toThrow('The disk is gone');
  });

  test('a source runs to its end when its reader gives up', async () => {
    const { stream } = source(1000);
    await client.call('server.keep', stream);
    server.streams.pop()?.destroy();
    await finished(stream);
    expect(stream.readableEnded).toBe(true);
  });

  test("a response's source is destroyed when its reader gives up", async () => {
    (await client.call<Readable, object>('server.give', { chunks: 1e9 })).destroy();
    await expect(finished(server.streams.pop() as Readable)).rejects.toMatchObject({ code: 'DISCARDED' });
    await expect.poll(() => client.transit.pendingResStreams.size).toBe(0);
  });

  test('a handler that throws, and a client that is no node, harm nothing', async () => {
    await client.emit('boom');
    const stranger = dial((parseAddress(server.address) as { port: number }).port).on('message', () => {});
    const closed = new Promise((resolve) => stranger.on('close', resolve));
    await stranger.pass(Draft.for('REQ').data('{')());
    expect(await closed).toMatchObject({ message: expect.stringContaining('did not introduce itself') });
    expect(await client.call('server.repeat', { size: 1 })).toBe('x');
  });
});

describe.concurrent('other set-ups', () => {
  test('a stream that nothing reads is dropped after unreadTimeout', async () => {
    const { client } = await startPair({ unreadTimeout: 300 });
    const { stream } = source(1000);
    await client.call('server.keep', stream);
    await finished(stream);
    expect(stream.readableEnded).toBe(true);
  });

  test('a stream whose source has ended arrives whole, though its node stops before it is read', async () => {
    const { server, client } = await startPair({ closeTimeout: PATIENCE });
    const stream = await client.call<Readable, object>('server.give', { chunks: 4 });
    await finished(server.streams[0]);
    await server.broker.stop();
    expect(await buffer(stream)).toHaveLength(4 * CHUNK.length);
  });

  const CONFLICT = [[expect.stringContaining('nodeID conflict')]];

  test.each(['dials', 'is dialled'])('of two nodes with one id, the earlier stops, when it %s', async (role) => {
    const folder = mkdtempSync(join(tmpdir(), 'sockety-'));
    const seeds = role === 'dials' ? [`unix:${join(folder, 'twin.sock')}`] : [];
    const earlier = await start('twin', { seeds, maxReconnectDelay: 50 });
    const later = await start('twin', role === 'dials' ? { listen: seeds[0] } : { seeds: [earlier.address] });
    await vi.waitFor(() => expect(earlier.fatal.mock.calls).toEqual(CONFLICT), PATIENCE);
    expect(later.fatal).not.toHaveBeenCalled();
    rmSync(folder, { recursive: true });
  });

  test('two nodes with one id learn of it through a third, and the later goes on', async () => {
    const hub = await start('hub', {});
    const earlier = await start('twin', { listen: undefined, seeds: [hub.address] });
    await hub.broker.waitForServices('twin', PATIENCE, 10);
    const later = await start('twin', { listen: undefined, seeds: [hub.address] });
    const ask = () => hub.broker.call('twin.instance').catch(() => null);
    await vi.waitUntil(async () => (await ask()) === later.broker.instanceID, PATIENCE);
    await vi.waitFor(() => expect(earlier.fatal.mock.calls).toEqual(CONFLICT), PATIENCE);
    await earlier.broker.stop();
    expect([await ask(), later.fatal.mock.calls]).toEqual([later.broker.instanceID, []]);
  });

  test('a call that is cut off while it is sent can be retried', async () => {
    const server = await start('server', {});
    const proxy = net.createServer((socket) => {
      const upstream = net.connect(parseAddress(server.address));
      for (const each of [socket, upstream])
        each.on('error', () => {}).on('close', () => [socket, upstream].map((end) => end.destroy()));
      socket.pipe(upstream).pipe(socket);
      socket.on('data', () => socket.bytesRead > 100_000 && socket.destroy());
    });
    await once(proxy.listen(0, HOST), 'listening');
    const { broker } = await start('client', {
      listen: undefined,
      seeds: [`${HOST}:${portOf(proxy)}`],
      maxReconnectDelay: 20,
    });
    await broker.waitForServices('server', PATIENCE, 10);
    const text = 'x'.repeat(5_000_000);
    await expect(broker.call('server.echo', { text })).rejects.toMatchObject({
      retryable: true,
      type: 'REQUEST_REJECTED',
    });
    proxy.close();
  });

  test("Moleculer's encryption sees a stream's chunks too", async () => {
    let encrypted = 0;
    const counter = {
      transporterSend: (next) => (topic, data, meta) => {
        encrypted += data.length;
        return next(topic, data, meta);
      },
    };
    const encryption = () => Middlewares.Transmit.Encryption('k'.repeat(32), 'aes-256-cbc', 'i'.repeat(16));
    const { client } = await startPair({}, () => ({ middlewares: [encryption(), counter] }));
    const echoed = await buffer(await client.call<Readable, Readable>('server.echo', source(2).stream));
    expect(echoed.equals(Buffer.concat([CHUNK, CHUNK]))).toBe(true);
    expect(encrypted).toBeGreaterThan(4 * CHUNK.length);
  });

  test('a node with the wrong token or namespace is told so, and sees nothing', async () => {
    const { address } = await start('guard', { authenticate: ({ credentials }) => credentials === 'right' });
    const [wrong, foreign, right] = await Promise.all([
      start('wrong', { seeds: [address], credentials: 'wrong' }),
      start('foreign', { seeds: [address], credentials: 'right' }, { namespace: 'other' }),
      start('right', { seeds: [address], credentials: () => 'right' }),
    ]);
    await right.broker.waitForServices('guard', PATIENCE, 10);
    await vi.waitUntil(() => [wrong, foreign].every(({ warnings }) => warnings.mock.calls.length > 0), PATIENCE);
    expect(wrong.warnings).toHaveBeenCalledWith(expect.stringContaining('not accepted'));
    expect(foreign.warnings).toHaveBeenCalledWith(expect.stringContaining('another namespace'));
    for (const { broker } of [wrong, foreign]) expect(broker.registry.nodes.count()).toBe(1);
  });

  test('a node that only dials meets a later node, and a seed that restarts', async () => {
    // An address of its own, so that no other test takes the port while it is down.
    const seed = await start('seed', { listen: 'tcp://127.0.6.1:0' });
    const { broker } = await start('caller', { listen: undefined, seeds: [seed.address], maxReconnectDelay: 50 });
    await start('later', { seeds: [seed.address] });
    await broker.waitForServices(['seed', 'later'], PATIENCE, 10);
    await seed.broker.stop();
    await expect(broker.call('seed.echo')).rejects.toMatchObject({ retryable: true });
    await start('seed', { listen: seed.address, seeds: [seed.address] });
    await broker.waitForServices('seed', PATIENCE, 10);
    expect(await Promise.all(['seed', 'later'].map((name) => broker.call(`${name}.echo`, [name])))).toEqual([
      ['seed'],
      ['later'],
    ]);
  });
});

test('bad options are refused at once', () => {
  expect(() => new SocketyTransporter({})).toThrow('listen, seeds or both');
  expect(() => new SocketyTransporter({ listen: 'localhost:1', seed: [] } as never)).toThrow('write seeds');
  expect(() => new SocketyTransporter({ seeds: ['nowhere'] })).toThrow('"nowhere" is not an address');
  expect(() => new SocketyTransporter({ listen: 'localhost:1', cert: 'pem' })).toThrow('tls://');
});

test.each([
  ['no option "udpDiscovery"', { udpDiscovery: false }],
  ['no option "port"', { port: 7000 }],
  ['write authenticate', { authenticat: () => true }],
  ['interceptors does not apply', { interceptors: [] }],
  ['healthInterval does not apply', { healthInterval: 100 }],
  ['authenticate must be a function', { authenticate: 'secret' }],
  ['unreadTimeout must be a positive number', { unreadTimeout: '5s' }],
  ['reconnectDelay must be a positive number', { reconnectDelay: -1 }],
  ['servername is for TLS', { servername: 'orders' }],
  ['needs a key and a cert', { listen: 'tls://localhost:1' }],
  ['mode is for a Unix socket', { mode: 0o660 }],
  ['advertise needs listen', { listen: undefined, seeds: ['a:1'], advertise: 'b:1' }],
])('a slip in the options says: %s', (advice, options) => {
  expect(() => new SocketyTransporter({ listen: 'localhost:1', ...options } as never)).toThrow(advice);
});

test("a node that does not listen says that a server's option has no effect", () => {
  const warn = vi.fn();
  class Logger extends Loggers.Base {
    getLogHandler =
      () =>
      (level, [text]) =>
        level === 'warn' && warn(text);
  }
  const transporter = new SocketyTransporter({ seeds: ['localhost:1'], authenticate: () => true });
  new ServiceBroker({ transporter, logger: new Logger() });
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('authenticate has no effect'));
});
