import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { HOST } from '../support/connections.js';
import { eventually, untilSteady } from '../support/items.js';
import { answerOf, BYTES_TYPE, failure, rawPost, start, statusOf, talk } from './support.js';

const begin = (port: number, path: string, type: string, sent: string) =>
  talk(port, `POST /${path} HTTP/1.1\r\nHost: a\r\nContent-Type: ${type}\r\nContent-Length: 1000000\r\n\r\n${sent}`);

test('an upload that trickles loses its place to one that needs it, while calls go on', async () => {
  const { port, send, post, seen } = await start({ maxUploads: 1 });
  const slow = begin(port, 'hold', 'image/png', 'abc');
  const trickle = setInterval(() => slow.socket.write('x'), 50);
  onTestFinished(() => clearInterval(trickle));
  await eventually(() => expect(seen.signals).toHaveLength(1));
  expect(await post('echo', 1)).toEqual([200, 1]);
  await eventually(async () => expect(await (await send('mirror', 'bytes', BYTES_TYPE)).text()).toBe('bytes'));
  expect(statusOf(await slow.closed)).toBe(408);
  await eventually(() => expect(seen.signals[0].aborted).toBe(true));
});

test('an upload that waits for the upstream keeps its place, and the next is told to retry', async () => {
  const onError = vi.fn();
  const { port, send, handler } = await start({ maxUploads: 1, onError });
  const messages = [];
  handler.action('later', (message) => new Promise((resolve) => messages.push({ message, resolve })));
  begin(port, 'later', 'image/png', 'x'.repeat(1_000_000));
  await eventually(() => expect(messages).toHaveLength(1));
  await sleep(1100);
  const refused = await send('mirror', 'bytes', BYTES_TYPE);
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '1']);
  expect(onError.mock.calls).toMatchObject([[{ message: expect.stringContaining('maxUploads') }]]);
  expect((await messages[0].message.dataBuffer()).length).toBe(1_000_000);
  await eventually(async () => expect((await send('mirror', 'bytes', BYTES_TYPE)).status).toBe(200));
});

test('every way that an upload ends frees its place', async () => {
  const { send } = await start({ maxUploads: 1, maxUploadSize: 5_000_000 });
  const large = Buffer.alloc(4_500_000);
  const uploads = [
    ['hash', large, 200],
    ['unknown', large, 501],
    ['mirror', large, 413],
    ['hash', new Blob([large, large]).stream(), 413],
    ['mirror', 'x', 200],
  ];
  for (const [path, body, status] of uploads) {
    const response = await send(path, body, BYTES_TYPE);
    await response.arrayBuffer();
    expect(response.status).toBe(status);
  }
});

test.each(['application/json', 'image/png'])('a body of %s that stalls gets 408 after stallTimeout', async (type) => {
  const { port } = await start({ stallTimeout: 50 });
  expect(statusOf(await begin(port, 'hash', type, '[').closed)).toBe(408);
});

const LARGE = JSON.stringify('x'.repeat(100_000));

test('JSON bodies count against maxBufferedBytes until they are answered, and small ones always pass', async () => {
  const { port, send, post, seen } = await start({ maxBufferedBytes: 150_000 });
  const waiting = talk(port, rawPost('hang', LARGE));
  await eventually(() => expect(seen.signals).toHaveLength(1));
  expect(await answerOf(await send('hash', LARGE))).toEqual(failure(503, 'UNAVAILABLE', 'busy'));
  expect(await post('echo', 1)).toEqual([200, 1]);
  waiting.socket.destroy();
  await eventually(async () => expect((await send('hash', LARGE)).status).toBe(200));
});

test('a JSON body that stalls gives way to one that needs its memory', async () => {
  const sockets = [];
  const { port, send } = await start({ maxBufferedBytes: 150_000 }, (gateway) => (request, response) => {
    sockets.push(request.socket);
    gateway(request, response);
  });
  const stalled = begin(port, 'echo', 'application/json', LARGE);
  await eventually(() => expect(sockets[0].bytesRead).toBeGreaterThan(LARGE.length));
  await eventually(async () => expect((await send('hash', LARGE)).status).toBe(200));
  expect(statusOf(await stalled.closed)).toBe(408);
});

test('a reply that its client does not read gives way too', async () => {
  const { port, send, seen } = await start({ maxBufferedBytes: 150_000 });
  const socket = net.connect(port, HOST).pause();
  socket.write(rawPost('shop/list', '{"count":1e9}'));
  await untilSteady(() => seen.listed);
  await eventually(async () => expect((await send('hash', LARGE)).status).toBe(200));
  await eventually(() => expect(seen.signals[0].aborted).toBe(true));
  socket.destroy();
});

test('one connection cannot pipeline calls without end', async () => {
  const { port, seen, post } = await start();
  talk(port, rawPost('hang', '').repeat(5000));
  expect(await untilSteady(() => seen.signals.length)).toBe(1024);
  expect(await post('echo', 1)).toEqual([200, 1]);
});
