import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
import { join } from 'node:path';
import { Duplex, PassThrough, Readable, Writable } from 'node:stream';
import {
  type Connection,
  connect,
  connectInMemory,
  createClient,
  createSecureServer,
  createServer,
  Draft,
  defineService,
  MessageHandler,
  Method,
  type ServerOptions,
  secureConnect,
} from 'sockety';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createAuthority } from '../support/certificates.js';
import { HOST, serve } from '../support/connections.js';
import { duplexPair } from '../support/duplexes.js';
import { temporaryFolder } from '../support/folders.js';
import { eventually, gather, untilSteady } from '../support/items.js';
import { startScript } from '../support/processes.js';

const Numbers = defineService('numbers', { upTo: Method.serverStream<number, number>() });
const authenticate = ({ credentials }) => credentials === 'secret' && 'ada';
const credentials = 'secret';

function makeHandler() {
  return new MessageHandler()
    .rpc('echo', (input) => input)
    .rpc('who', (_input, { connection }) => connection.identity)
    .rpc('never', () => new Promise(() => {}))
    .service(Numbers, { upTo: (count) => Array(count).keys() });
}

function makeServer(options: ServerOptions = { authenticate }, handler = makeHandler()) {
  const server = createServer(options, handler);
  onTestFinished(() => server.destroy());
  return server;
}

function over([near, far]: Duplex[], given: unknown = credentials) {
  const server = makeServer();
  server.accept(far);
  return { server, client: connect({ socket: near, credentials: given }) };
}

const closing = (connection: Connection) => new Promise((resolve) => connection.once('close', resolve));

function crossed<Pipe extends { readable: unknown; writable: unknown }>(
  make: () => Pipe,
  combine: (ends: Pipe) => Duplex,
) {
  const [a, b] = [make(), make()];
  return [
    combine({ readable: a.readable, writable: b.writable } as Pipe),
    combine({ readable: b.readable, writable: a.writable } as Pipe),
  ];
}

function passThrough() {
  const pipe = new PassThrough();
  return { readable: pipe, writable: pipe };
}

const KINDS: Record<string, () => Duplex[]> = {
  'delivers at once': () => duplexPair(),
  'never emits close': () => duplexPair({ emitClose: false }),
  'does not destroy itself': () => duplexPair({ autoDestroy: false }),
  'never finishes destroying': () => duplexPair({ destroy() {} }),
  'has a buffer of one byte': () => duplexPair({ highWaterMark: 1 }),
  'was paused': () => duplexPair().map((end) => end.pause()),
  'gives Uint8Arrays in object mode': () =>
    duplexPair({ objectMode: true }, (chunk, to, done) => {
      to.push(new Uint8Array(chunk));
      done();
    }),
  'calls back long after it has delivered': () =>
    duplexPair({}, (chunk, to, done) => {
      to.push(chunk);
      setTimeout(done, 10);
    }),
  'keeps a chunk after calling back': () =>
    duplexPair({}, (chunk, to, done) => {
      setTimeout(() => to.push(chunk), 1);
      done();
    }),
  'reuses the buffer that it gives': () =>
    duplexPair({}, async (chunk, to, done) => {
      const scratch = Buffer.from(chunk);
      const read = once(to, 'data');
      to.push(scratch);
      await read;
      scratch.fill(0);
      done();
    }),
  'is made by Duplex.from': () => crossed(passThrough, (ends) => Duplex.from(ends)),
  'is made of web streams': () =>
    crossed(
      () => new TransformStream(),
      (ends) => Duplex.fromWeb(ends as never),
    ),
};

describe.each(Object.keys(KINDS))('a Duplex that %s', (kind) => {
  test('carries calls and streams, and closes gracefully and once', async () => {
    const { server, client } = over(KINDS[kind]());
    const closes: unknown[] = [];
    client.on('close', (error) => closes.push(error));
    const large = randomBytes(1_500_000);
    const work = Promise.all([client.call('who'), client.call<Buffer>('echo', large)]);
    expect(await gather(createClient(Numbers, client).upTo(5000))).toEqual([...Array(5000).keys()]);
    const last = client.call('echo', 'last');
    await client.close();
    await server.close();
    const [who, echoed] = await work;
    expect([who, echoed.equals(large), await last, closes]).toEqual(['ada', true, 'last', [undefined]]);
  });

  test('tells a refused client why', async () => {
    const { client } = over(KINDS[kind](), 'wrong');
    await expect(client.ready()).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
    await client.close();
  });

  test('fails the calls under way when the server is destroyed', async () => {
    const { server, client } = over(KINDS[kind]());
    const call = client.call('never');
    await client.call('echo');
    server.destroy();
    await expect(call).rejects.toMatchObject({ code: 'CONNECTION_CLOSED' });
    await Promise.all([client.close(), server.close()]);
  });
});

test.each<[string, (near: Duplex) => unknown, string]>([
  ['fails', (near) => near.destroy(new Error('cable cut')), 'cable cut'],
  ['emits an error and stays open', (near) => near.emit('error', new Error('cable cut')), 'cable cut'],
  ['ends', (near) => near.push(null), 'closed'],
  ['gives what is not bytes', (near) => near.push(42), 'gave 42, not bytes'],
  [
    'throws from write',
    (near) =>
      Object.assign(near, {
        _write() {
          throw new Error('cable cut');
        },
      }),
    'cable cut',
  ],
])('when a Duplex %s, calls fail with the cause and it is destroyed', async (_name, breakIt, text) => {
  const [near, far] = duplexPair({ objectMode: true });
  const { client } = over([near, far]);
  await client.ready();
  const closed = closing(client);
  const call = client.call('never');
  breakIt(near);
  await expect(call).rejects.toMatchObject({ code: 'CONNECTION_CLOSED', message: expect.stringContaining(text) });
  await closed;
  expect(near.destroyed).toBe(true);
});

test.each<[string, () => Duplex]>([
  ['destroyed', () => duplexPair()[0].destroy()],
  ['ended', () => duplexPair()[0].end()],
  ['only readable', () => Duplex.from(new Readable({ read() {} }))],
])('a Duplex that is already %s fails the connection at once', async (_name, make) => {
  const client = connect({ socket: make() });
  await expect(client.ready()).rejects.toMatchObject({ code: 'CONNECTION_FAILED' });
  await client.close();
});

test('what is no fresh Duplex of bytes is refused', () => {
  const server = makeServer();
  const [used] = duplexPair();
  server.accept(used);
  for (const wrong of [
    used,
    new Readable(),
    new Writable(),
    new PassThrough({ encoding: 'utf8' }),
    {},
    null,
  ] as never[]) {
    expect(() => server.accept(wrong)).toThrow(expect.objectContaining({ code: 'MISUSE' }));
    expect(() => connect({ socket: wrong })).toThrow(expect.objectContaining({ code: 'MISUSE' }));
  }
});

test('a socket that is still connecting will do', async () => {
  const { port } = await serve(makeHandler());
  const client = connect({ socket: net.connect(port, HOST) });
  expect(await client.call('echo', 1)).toBe(1);
  await client.close();
});

test('a secure server speaks TLS over a Duplex, and none in memory', async () => {
  const { ca, issue } = await createAuthority();
  const server = createSecureServer({ ...(await issue()), authenticate }, makeHandler());
  const [near, far] = duplexPair(
    {},
    (chunk, to, done) =>
      void setImmediate(() => {
        to.push(chunk);
        done();
      }),
  );
  server.accept(far);
  const clients = [secureConnect({ socket: near, ca, credentials }), connectInMemory(server, { credentials })];
  expect(await Promise.all(clients.map((client) => client.call('who')))).toEqual(['ada', 'ada']);
  await Promise.all([server.close(), ...clients.map((client) => client.close())]);
});

test('a closing secure server drops handshakes over a Duplex and a Unix socket, and lets calls there finish', async () => {
  const { ca, issue } = await createAuthority();
  const handler = makeHandler().rpc('outlast', (_input, { draining }) => once(draining, 'abort').then(() => 'done'));
  const server = createSecureServer({ ...(await issue()), handshakeTimeout: Number.POSITIVE_INFINITY }, handler);
  const path = join(temporaryFolder(), 'socket');
  await server.listen(path);
  const [silent] = duplexPair();
  server.accept(silent);
  const dropped = once(net.connect(path).resume(), 'close');
  const client = secureConnect(path, { ca });
  const call = client.call('outlast');
  await client.call('echo');
  await Promise.all([server.close(), dropped]);
  expect([await call, silent.destroyed]).toEqual(['done', true]);
});

test("a refused client is told why, though the server's Duplex has yet to confirm its first write", async () => {
  const ends = duplexPair({}, (chunk, to, done) => {
    to.push(chunk);
    if (to === ends[0]) setTimeout(done, 100);
    else done();
  });
  await expect(over(ends, 'wrong').client.ready()).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
});

describe('in memory', () => {
  test('a client is authenticated, counted, called back and broadcast to like any other', async () => {
    const server = makeServer();
    await expect(connectInMemory(server).call('who')).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
    const client = connectInMemory(server, { credentials }).on('message', makeHandler());
    expect(await client.call('who')).toBe('ada');
    expect(await [...server.clients][0].call('echo', new Set([1]))).toEqual(new Set([1]));
    expect(await server.broadcast(Draft.for('echo')())).toBe(1);
    expect(server.stats).toMatchObject({ connections: 1, refused: 1 });
    await server.close();
    await eventually(() => expect(client.state).toBe('closed'));
  });

  test('a check of the Unix user refuses it', async () => {
    const server = makeServer({ authenticate: ({ peer }) => peer.uid !== 12345 }).on('clientError', () => {});
    await expect(connectInMemory(server).ready()).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
  });

  test('a reader that stops holds its writer back', async () => {
    let made = 0;
    function* upTo(count: number) {
      while (made < count) yield made++;
    }
    const client = connectInMemory(makeServer({}, new MessageHandler().service(Numbers, { upTo })));
    await createClient(Numbers, client).upTo(5_000_000).next();
    expect(await untilSteady(() => made)).toBeLessThan(1_000_000);
  });

  test.each(['close', 'unref'])('the process lives until a call has timed out, and ends after %s()', async (method) => {
    const script = startScript(`import { connectInMemory, createServer, MessageHandler } from 'sockety';
      const client = connectInMemory(createServer(new MessageHandler().rpc('never', () => new Promise(() => {}))));
      console.log(await client.call('never', null, { timeout: 100 }).catch((error) => error.code));
      await client.${method}();`);
    expect([await script.nextLine(), await script.exited]).toEqual(['TIMEOUT', 0]);
  });
});
