import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { defineService, FileTransfer, Method, RemoteError, Topics } from 'sockety';
import { expect, test } from 'vitest';
import { until } from '../support/command.js';
import { echoing } from '../websocket/support.js';
import { freezeTimers, servePage, useChromium } from './support.js';

const { open } = useChromium();

test('every kind of value comes back from a page as it went', async () => {
  const { server, home } = await servePage({});
  const page = await open(home);
  await page.evaluate(() => {
    sockety.connectWebSocket('/s').on(
      'message',
      new sockety.MessageHandler().rpc('echo', (input) => input),
    );
  });
  const [connection] = await until(() => server.clients.size > 0 && server.clients);
  const values = [
    ['', '\ufeffmark', 'zażółć 🙂'.repeat(50), { '\ufeffkey': 1, ключ: [null, undefined, true] }],
    [0, -0, 1.5, -(2 ** 40), 2 ** 53, Number.NaN, 5n, -(2n ** 63n), 2n ** 64n - 1n, -(10n ** 30n)],
    [new Date(0), new Date(1.7e12 + 1), new Date(-5e12), /a+/giu, new Set([1]), new Map([[{ a: 1 }, 2]])],
    [Buffer.from('bytes'), Uint8Array.of(1, 2), Float64Array.of(0.5), new ArrayBuffer(3), new RangeError('far')],
    Array.from({ length: 20_000 }, (_, id) => ({ id, name: `row ${id}` })),
  ];
  for (const value of values) expect(await connection.call('echo', value)).toStrictEqual(value);
});

test('a page sends credentials, cookies and metadata, and hears errors', async () => {
  const handler = echoing()
    .rpc('who', (_, { connection, metadata }) => [connection.identity, metadata.język])
    .rpc('fail', () => Promise.reject(new RemoteError('NO', 'Nie wolno ż', { n: 1 })))
    .rpc('hang', (_, { signal }) => once(signal, 'abort'));
  const authenticate = ({ credentials, peer }) => credentials?.token === 'ż' && peer.cookies.id;
  const page = await open((await servePage({ handler, options: { authenticate } })).home);
  const results = await page.evaluate(async () => {
    const connection = sockety.connectWebSocket('/s', { credentials: { token: 'ż' } });
    const failure = (promise) => promise.catch(({ code, message, details }) => ({ code, message, details }));
    return [
      await connection.call('who', null, { metadata: { język: 'żółty' } }),
      await failure(connection.call('fail')),
      await failure(connection.call('hang', null, { timeout: 50 })),
      await failure(sockety.connectWebSocket('/s').call('echo')),
      await failure(sockety.connectWebSocket('/nowhere').call('echo')),
      await Promise.all([new Promise((resolve) => connection.once('close', resolve)), connection.close()]),
    ];
  });
  expect(results).toMatchObject([
    ['7', 'żółty'],
    { code: 'NO', message: 'Nie wolno ż', details: { n: 1 } },
    { code: 'TIMEOUT' },
    { code: 'UNAUTHORIZED' },
    { code: 'CONNECTION_FAILED' },
    [undefined, undefined],
  ]);
});

test('a page from another origin connects only if it is listed', async () => {
  const { home } = await servePage({});
  const [closed, listed] = [await servePage({}), await servePage({ serving: { origins: [home] } })];
  const page = await open(home);
  const call = (url) =>
    sockety
      .connectWebSocket(url)
      .call('echo', 'in')
      .catch((error) => error.code);
  expect([await page.evaluate(call, closed.url), await page.evaluate(call, listed.url)]).toEqual([
    'CONNECTION_FAILED',
    'in',
  ]);
});

test('bytes stream both ways as web streams, and files come from blobs and streams', async () => {
  const handler = echoing()
    .action('mirror', (message) => void message.stream.pipe(message.respond({}, true).stream))
    .action('swap', async (message) => {
      const files = message.files().map(async (file) => FileTransfer.buffer(await buffer(file), `re-${file.name}`));
      message.respond({ files: await Promise.all(files) });
    });
  const page = await open((await servePage({ handler })).home);
  const results = await page.evaluate(async () => {
    const { connectWebSocket, Draft, FileTransfer } = sockety;
    const connection = connectWebSocket('/s');
    const text = 'żółw '.repeat(1_000_000);
    const request = connection.send(Draft.for('mirror').stream()());
    const writing = new Blob([text]).stream().pipeTo(request.stream);
    const mirrored = await new Response((await request.response()).stream).text();
    await writing;
    const files = [
      FileTransfer.blob(new File([text], 'a.txt')),
      FileTransfer.blob(new Blob([]), 'empty'),
      FileTransfer.stream(new Blob(['abc']).stream(), 3, 'c'),
    ];
    const swapped = (await connection.send(Draft.for('swap').files(files)()).response()).files();
    const sizes = await Promise.all(
      swapped.map(async (file) => [file.name, (await (await file.blob()).text()).length]),
    );
    const short = [FileTransfer.stream(new Blob(['abc']).stream(), 4, 'd')];
    return [
      mirrored === text,
      sizes,
      await connection
        .send(Draft.for('swap').files(short)())
        .response()
        .catch((error) => error.code),
    ];
  });
  expect(results).toEqual([
    true,
    [
      ['re-a.txt', 5_000_000],
      ['re-empty', 0],
      ['re-c', 3],
    ],
    'SOURCE_FAILED',
  ]);
});

test('the items of an async generator share messages', async () => {
  const handler = echoing().service(defineService('sums', { add: Method.clientStream() }), {
    async add(numbers) {
      let sum = 0;
      for await (const number of numbers) sum += number;
      return sum;
    },
  });
  const page = await open((await servePage({ handler })).home);
  const { sum, messages } = await page.evaluate(async () => {
    const { connectWebSocket, createClient, defineService, Method } = sockety;
    const { send } = WebSocket.prototype;
    let messages = 0;
    WebSocket.prototype.send = function (bytes) {
      messages++;
      send.call(this, bytes);
    };
    async function* ones() {
      for (let i = 0; i < 50_000; i++) yield 1;
    }
    const client = createClient(defineService('sums', { add: Method.clientStream() }), connectWebSocket('/s'));
    return { sum: await client.add(ones()), messages };
  });
  expect(sum).toBe(50_000);
  expect(messages).toBeLessThan(1000);
});

test('a stream that is not read holds its writer back, and either end can give it up', async () => {
  let source: import('node:stream').Writable;
  const handler = echoing()
    .action('sink', async (message) => void (await once(message.signal, 'abort')))
    .action('source', (message) => {
      source = message.respond({}, true).stream;
      for (let i = 0; i < 100; i++) source.write(Buffer.alloc(1 << 20));
    });
  const { server, home } = await servePage({ handler });
  const page = await open(home);
  const { bytesSent, bytesReceived } = await page.evaluate(async () => {
    const connection = sockety.connectWebSocket('/s');
    globalThis.writer = connection.send(sockety.Draft.for('sink').stream()()).stream.getWriter();
    for (let i = 0; i < 100; i++) writer.write(new Uint8Array(1 << 20)).catch(() => {});
    globalThis.reader = (await connection.send(sockety.Draft.for('source')()).response()).stream.getReader();
    await reader.read();
    for (let i = 0; i < 50; i++) await connection.call('echo');
    return connection.stats;
  });
  expect(Math.max(bytesSent, bytesReceived)).toBeLessThan(20 << 20);
  await page.evaluate(() => Promise.allSettled([writer.abort(), reader.cancel()]));
  await until(() => source.destroyed && server.stats.runningHandlers === 0);
  expect(server.clients.size).toBe(1);
});

test('a pool reconnects, and its subscription goes on after a gap', async () => {
  const topics = new Topics();
  const { server, home } = await servePage({ handler: echoing().topics(topics) });
  const page = await open(home);
  await page.evaluate(() => {
    globalThis.seen = [];
    globalThis.pool = sockety.createPool('/s');
    (async () => {
      for await (const value of sockety.subscribe(pool, 'news', { onGap: () => seen.push('gap') })) seen.push(value);
    })();
  });
  const seen = () => page.evaluate(() => globalThis.seen.join());
  await until(() => topics.publish('news', 'first'));
  await until(async () => (await seen()) === 'first');
  for (const client of server.clients) client.destroy();
  await until(() => topics.publish('news', 'second'));
  await expect.poll(seen, { timeout: 20_000 }).toMatch(/^first(,gap)+,second$/);
  expect(await page.evaluate(() => pool.call('echo', 1))).toBe(1);
});

test('with no timers at all, a page stays connected and can upload', async () => {
  const handler = echoing().action('count', async (message) => {
    message.respond({ data: String((await buffer(message.files()[0])).length) });
  });
  const { home } = await servePage({ handler, options: { deadPeerTimeout: 6000 } });
  const page = await open(home, freezeTimers);
  await page.evaluate(() => {
    globalThis.connection = sockety.connectWebSocket('/s', { deadPeerTimeout: 6000 });
  });
  await sleep(13_000);
  const size = await page.evaluate(async () => {
    const files = [sockety.FileTransfer.blob(new Blob([new Uint8Array(50e6)]), 'big')];
    return (await connection.send(sockety.Draft.for('count').files(files)()).response()).json();
  });
  expect(size).toBe(50e6);
});
