import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { type BrokerOptions, type Context, Middlewares, ServiceBroker } from 'moleculer';
import { Draft, parseAddress } from 'sockety';
import { SocketyTransporter, type TransporterOptions } from 'sockety/moleculer';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { dial } from '../support/connections.js';

const PATIENCE = 20_000;
const CHUNK = Buffer.alloc(64 * 1024, 1);

const brokers: ServiceBroker[] = [];
afterAll(() => Promise.all(brokers.map((broker) => broker.stop())));

/** A broker whose service, named after it, has the actions below. `streams` gathers what `keep` was given. */
async function start(nodeID: string, options: TransporterOptions, brokerOptions?: BrokerOptions) {
  const transporter = new SocketyTransporter({ listen: 'tcp://127.0.0.1:0', closeTimeout: 100, ...options });
  const broker = new ServiceBroker({ nodeID, transporter, logger: false, ...brokerOptions });
  const warnings = vi.spyOn(broker.transit.tx.logger, 'warn');
  const streams: Readable[] = [];
  const sizes: number[] = [];
  broker.createService({
    name: nodeID,
    events: {
      text: (context: Context<string>) => void sizes.push(context.params.length),
      boom: (_context: Context) => Promise.reject(new Error('Boom')),
    },
    actions: {
      echo: ({ params }) => params,
      repeat: ({ params }) => 'x'.repeat(params.size),
      keep: ({ params }) => void streams.push(params),
      give: ({ params }) => streams[streams.push(source(params.chunks).stream) - 1],
      instance: () => broker.instanceID,
    },
  });
  brokers.push(broker);
  await broker.start();
  return { broker, address: transporter.address as string, warnings, streams, sizes };
}

/** The second only dials. */
async function startPair(options: TransporterOptions = {}, brokerOptions = (): BrokerOptions => ({})) {
  const server = await start('server', options, brokerOptions());
  const client = await start('client', { ...options, listen: undefined, seeds: [server.address] }, brokerOptions());
  await client.broker.waitForServices('server', PATIENCE, 10);
  return { server, client: client.broker };
}

function source(chunks: number) {
  const progress = { given: 0 };
  const stream = new Readable({
    read() {
      this.push(progress.given++ < chunks ? CHUNK : null);
    },
  });
  return { stream, progress };
}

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

  test.each([
    ['waits', false],
    ['has given up', true],
  ])('a source that is destroyed with no error leaves nothing at a reader that %s', async (_name, givesUp) => {
    await (async () => {
      const stream = new PassThrough();
      await client.call('server.keep', stream);
      if (givesUp) server.streams.at(-1)?.destroy();
      for (let i = 0; i < 3; i++) await client.call('server.echo');
      stream.destroy();
    })();
    const kept = server.streams.pop();
    const { pendingReqStreams } = server.broker.transit;
    const leftBehind = () => {
      globalThis.gc?.();
      return [kept?.destroyed, pendingReqStreams.size];
    };
    await expect.poll(leftBehind, { timeout: PATIENCE }).toEqual([true, 0]);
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

  test('a source that is dropped without an error does not leave its reader waiting', async () => {
    await client.call('server.keep', new PassThrough());
    const kept = server.streams.pop() as Readable;
    await vi.waitUntil(() => globalThis.gc?.() ?? kept.destroyed, PATIENCE);
    expect(kept.errored).toMatchObject({ code: 'CANCELLED' });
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

  test('a node that has been replaced under its id can stop without taking the new one along', async () => {
    const hub = await start('hub', {});
    const old = await start('twin', { listen: undefined, seeds: [hub.address] });
    await hub.broker.waitForServices('twin', PATIENCE, 10);
    const { broker } = await start('twin', { listen: undefined, seeds: [hub.address] });
    const ask = () => hub.broker.call('twin.instance').catch(() => null);
    await vi.waitUntil(async () => (await ask()) === broker.instanceID, PATIENCE);
    await old.broker.stop();
    expect(await ask()).toBe(broker.instanceID);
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
