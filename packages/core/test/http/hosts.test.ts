// The gateway inside other servers, and under other versions of HTTP.
import { once } from 'node:events';
import http from 'node:http';
import http2 from 'node:http2';
import https from 'node:https';
import net from 'node:net';
import { join } from 'node:path';
import { PassThrough, Readable, type Writable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import tls from 'node:tls';
import express from 'express';
import fastify from 'fastify';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createAuthority } from '../support/certificates.js';
import { HOST, portOf } from '../support/connections.js';
import { temporaryFolder } from '../support/folders.js';
import { eventually } from '../support/items.js';
import { answerOf, BYTES_TYPE, failure, JSON_TYPE, serveFeed, start, statusOf, talk } from './support.js';

const TOO_LATE = failure(500, 'INTERNAL_ERROR', 'before body parsers');

/** Serves `download`, a stream of bytes, and returns what breaks it. */
function serveDownload(handler) {
  let stream: Writable;
  handler.action('download', (message) => {
    ({ stream } = message.respond({}, true));
    stream.write('begun');
  });
  return () => stream.destroy(new Error('The disk is gone'));
}

describe('behind a parser', () => {
  test("Fastify's route is too late, and its onRequest hook is not", async () => {
    const onError = vi.fn();
    const { gateway } = await start({ onError });
    const app = fastify();
    const serve = (request, reply) => gateway(request.raw, reply.hijack().raw);
    app.post('/echo', serve).post('/shop/*', { onRequest: serve }, () => {});
    const url = await app.listen({ port: 0, host: HOST });
    onTestFinished(() => app.close());
    const post = async (path, body) =>
      answerOf(await fetch(`${url}/${path}`, { method: 'POST', body, headers: JSON_TYPE, duplex: 'half' }));
    expect(await post('echo', '{"count":2}')).toEqual(TOO_LATE);
    expect(await post('echo', Readable.from(['{"count":2}']))).toEqual(TOO_LATE);
    expect(onError).toHaveBeenCalledWith(expect.objectContaining({ code: 'MISUSE' }));
    expect(await post('shop/buy', '{"count":2}')).toEqual([200, 4]);
  });

  test('a body of which a part was taken is refused', async () => {
    const { send } = await start({}, (gateway) => (request, response) => {
      request.once('data', () => gateway(request, response));
    });
    for (const type of [JSON_TYPE, BYTES_TYPE])
      expect(await answerOf(await send('hash', '12', type))).toEqual(TOO_LATE);
  });

  test('a number that express.json() may have rounded is refused, and maxBodySize holds', async () => {
    const { send } = await start({ maxBodySize: 50 }, (gateway) =>
      express().use(express.json({ strict: false }), gateway),
    );
    const echo = async (body) => answerOf(await send('echo', body));
    expect(await echo('[{"id":9007199254740993}]')).toEqual(failure(400, 'BAD_REQUEST', 'at "id"'));
    expect(await echo('[9007199254740991]')).toEqual([200, [9007199254740991]]);
    expect(await echo('"[1]"')).toEqual([200, '[1]']);
    const long = JSON.stringify(['x'.repeat(50)]);
    for (const body of [long, Readable.from([long])]) expect(await echo(body)).toEqual(failure(413, 'LIMIT_EXCEEDED'));
  });

  test('text is taken for the bytes only if it can have lost none', async () => {
    const { send } = await start({}, (gateway) => express().use(express.text({ type: '*/*' }), gateway));
    expect(await answerOf(await send('echo', '{"a":1}'))).toEqual([200, { a: 1 }]);
    expect(await (await send('mirror', 'żółw', BYTES_TYPE)).text()).toBe('żółw');
    expect(await answerOf(await send('mirror', Buffer.of(0xff, 1), BYTES_TYPE))).toEqual(TOO_LATE);
  });
});

describe('under HTTP/2', () => {
  async function startHttp2() {
    const started = await start({ heartbeatInterval: 20 });
    const server = http2.createServer(started.gateway).listen(0, HOST);
    await once(server, 'listening');
    const session = http2.connect(`http://${HOST}:${portOf(server)}`);
    onTestFinished(() => void [session.destroy(), server.close()]);
    const open = (path: string, headers = {}) =>
      session.request({ ':method': 'POST', ':path': `/${path}`, ...headers });
    async function post(path: string, body?: string, headers?: object) {
      const stream = open(path, headers).end(body);
      const [head] = await once(stream, 'response');
      return [head[':status'], await text(stream)];
    }
    return { ...started, open, post };
  }

  test('a body with no length arrives, or is refused', async () => {
    const { post } = await startHttp2();
    const large = JSON.stringify('x'.repeat(300_000));
    for (const body of ['[1]', large]) expect(await post('echo', body, JSON_TYPE)).toEqual([200, body]);
    expect(await post('mirror', 'bytes', BYTES_TYPE)).toEqual([200, 'bytes']);
    expect(await post('mirror', 'bytes', { 'content-type': 'image/png' })).toEqual([200, 'bytes']);
    expect(await post('echo')).toEqual([204, '']);
    expect((await post('echo', '[1]'))[0]).toBe(415);
    expect((await post('echo', '[1]', { ...JSON_TYPE, 'content-encoding': 'gzip' }))[0]).toBe(415);
  });

  test('a quiet stream has its headers first, and signs of life', async () => {
    const { open, handler } = await startHttp2();
    const feed = new PassThrough({ objectMode: true });
    serveFeed(handler, feed);
    const stream = open('feed/watch').end();
    expect(String(await once(stream, 'data'))).toMatch(/^\n+$/);
    feed.end('news');
    expect((await text(stream)).trim()).toBe('"news"');
  });

  test('an upload that is reset never looks whole to the handler', async () => {
    const { open, handler } = await startHttp2();
    let read: Promise<Buffer> | undefined;
    handler.action('save', (message) => {
      read = buffer(message.stream);
      return read.then(() => 0);
    });
    const stream = open('save', BYTES_TYPE).on('error', () => {});
    stream.write('half');
    await eventually(() => expect(read).toBeDefined());
    stream.destroy();
    await expect(read).rejects.toMatchObject({ code: 'CANCELLED' });
  });

  test('a download that fails is reset with an error', async () => {
    const { open, handler } = await startHttp2();
    const breakOff = serveDownload(handler);
    const stream = open('download').end();
    await once(stream, 'response');
    breakOff();
    await expect(text(stream)).rejects.toThrow('NGHTTP2_INTERNAL_ERROR');
  });
});

describe('toward an HTTP/1.0 client', () => {
  async function listening(server: http.Server, where: object) {
    onTestFinished(() => void server.close().closeAllConnections());
    await once(server.listen(where), 'listening');
    return server;
  }

  test.each([
    ['download', 'TCP'],
    ['feed/watch', 'TCP'],
    ['download', 'TLS'],
  ])('a failure of %s over %s is a reset', async (action, transport) => {
    const { port, gateway, handler } = await start();
    const feed = new PassThrough({ objectMode: true });
    feed.write('begun');
    serveFeed(handler, feed);
    const breakDownload = serveDownload(handler);
    let to: number | net.Socket = port;
    if (transport === 'TLS') {
      const { ca, issue } = await createAuthority();
      const server = await listening(https.createServer(await issue(), gateway), { port: 0, host: HOST });
      to = tls.connect({ port: portOf(server), host: HOST, ca });
    }
    const { heard, closed } = talk(to, `POST /${action} HTTP/1.0\r\n\r\n`);
    await eventually(() => expect(heard.text).toContain('begun'));
    if (action === 'download') breakDownload();
    else feed.destroy(new Error('The feed is gone'));
    expect((await closed).error).toBe('ECONNRESET');
  });

  test('a stream that ends because the client has closed its own half is a reset too', async () => {
    const { port, handler } = await start();
    serveDownload(handler);
    const { socket, heard, closed } = talk(port, 'POST /download HTTP/1.0\r\n\r\n');
    await eventually(() => expect(heard.text).toContain('begun'));
    socket.end();
    expect((await closed).error).toBe('ECONNRESET');
  });

  test('a stream of bytes is refused over a Unix socket, which has no reset', async () => {
    const { gateway, handler } = await start();
    serveDownload(handler);
    const path = join(temporaryFolder(), 'gateway.sock');
    await listening(http.createServer(gateway), { path });
    expect(statusOf(await talk(net.connect(path), 'POST /download HTTP/1.0\r\n\r\n').closed)).toBe(505);
    expect(statusOf(await talk(net.connect(path), 'POST /metadata HTTP/1.0\r\n\r\n').closed)).toBe(200);
  });
});
