import { randomBytes } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import {
  connect,
  createPool,
  createSecureServer,
  createServer,
  Draft,
  FileTransfer,
  formatAddress,
  MessageHandler,
  parseAddress,
} from 'sockety';
import { connectWebSocket, serveWebSockets } from 'sockety/websocket';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { createAuthority } from '../support/certificates.js';
import { runCommand, startListener, until } from '../support/command.js';
import { dial, HOST, portOf } from '../support/connections.js';
import { ROOT, temporaryFolder } from '../support/folders.js';
import { startNode } from '../support/processes.js';
import { dialWebSocket, echoing, listening, serveOverHttp } from './support.js';

const misuse = (text: RegExp) => expect.objectContaining({ code: 'MISUSE', message: expect.stringMatching(text) });

/** The status with which a plain WebSocket client is answered. */
function statusOf(url: string, headers: Record<string, string> = {}, more = {}) {
  const socket = new WebSocket(url, { headers, ...more }).on('error', () => {});
  return new Promise((resolve) => {
    socket.on('open', () => resolve(101)).on('unexpected-response', (_, response) => resolve(response.statusCode));
  }).finally(() => socket.terminate());
}

describe('serving', () => {
  test('one server takes TCP and WebSocket clients, beside the pages and other WebSockets of its HTTP server', async () => {
    const { server, front, port, url } = await serveOverHttp();
    await server.listen(0, HOST);
    const clients = [dial(portOf(server)), dialWebSocket(url)];
    expect(await Promise.all(clients.map((client, i) => client.call('echo', i)))).toEqual([0, 1]);
    expect(server.clients.size).toBe(2);
    expect(await (await fetch(`http://${HOST}:${port}/`)).text()).toBe('page');

    const second = createServer(new MessageHandler().rpc('echo', () => 'second'));
    serveWebSockets(second, front, { path: '/second' });
    expect(await dialWebSocket(`${url}econd?x=1`).call('echo')).toBe('second');
    await expect(dialWebSocket(`${url}/none`).ready()).rejects.toThrow(/status 404/);
    const others = new WebSocketServer({ noServer: true });
    front.on('upgrade', (request, socket, head) => {
      if (request.url === '/other') others.handleUpgrade(request, socket, head, () => {});
    });
    expect(await statusOf(`ws://${HOST}:${port}/other`)).toBe(101);
  });

  test('large values and a Blob arrive intact', async () => {
    const handler = echoing().action('file', async (message) => {
      message.respond({ data: await buffer(message.files()[0]) });
    });
    const client = dialWebSocket((await serveOverHttp({ handler })).url);
    const values = Array.from({ length: 4 }, () => randomBytes(3_000_001));
    const echoes = await Promise.all(values.map((value) => client.call<Buffer>('echo', value)));
    expect(echoes.map((echo, i) => echo.equals(values[i]))).toEqual([true, true, true, true]);
    const files = [FileTransfer.blob(new Blob([values[0]]), 'a.bin')];
    const reply = await client.send(Draft.for('file').files(files)()).response();
    expect((await reply.dataBuffer()).equals(values[0])).toBe(true);
  });

  test('a stream that nobody reads holds its writer back, and not the calls beside it', async () => {
    const handler = echoing().action('sink', async (message) => void (await once(message.signal, 'abort')));
    const client = dialWebSocket((await serveOverHttp({ handler })).url);
    const { stream } = client.send(Draft.for('sink').stream()());
    for (let i = 0; i < 64; i++) stream.write(Buffer.alloc(1 << 20));
    for (let i = 0; i < 20; i++) await client.call('echo');
    expect(client.stats.bytesSent).toBeLessThan(8 << 20);
  });

  test('close() lets calls finish, refuses newcomers, and gives the HTTP server back', async () => {
    const gate = new EventEmitter();
    const handler = new MessageHandler().rpc('slow', () => once(gate, 'open').then(() => 'done'));
    const { server, front, url } = await serveOverHttp({ handler });
    const client = dialWebSocket(url);
    const [call, closed] = [client.call('slow'), once(client, 'close')];
    await until(() => server.stats.runningHandlers === 1);
    const closing = server.close();
    expect(await statusOf(url)).toBe(503);
    gate.emit('open');
    expect([await call, await closed, await closing]).toEqual(['done', [undefined], undefined]);
    expect(front.listenerCount('upgrade')).toBe(0);
  });

  test('mistakes are named at once', async () => {
    const [server, front] = [createServer(), http.createServer()];
    expect(() => serveWebSockets(front, server)).toThrow(misuse(/createServer/));
    expect(() => serveWebSockets(server, () => {})).toThrow(misuse(/node:http/));
    expect(() => serveWebSockets(server, front, { path: 's' })).toThrow(misuse(/slash/));
    expect(() => serveWebSockets(server, front, { origin: [] })).toThrow(misuse(/write origins/));
    for (const origins of ['https://a.test', ['a.test'], ['https://a.test/app'], ['https://*.a.test'], ['null']])
      expect(() => serveWebSockets(server, front, { origins })).toThrow(misuse(/origin/));
    serveWebSockets(server, front);
    expect(() => serveWebSockets(server, front)).toThrow(misuse(/already/));

    const url = `ws://${HOST}:1/`;
    expect(() => connectWebSocket(`${HOST}:1`)).toThrow(misuse(/not the URL/));
    expect(() => connectWebSocket(`ws://me:secret@${HOST}:1`)).toThrow(misuse(/^(?!.*secret).*credentials/));
    expect(() => connectWebSocket(url, { servername: 'a' })).toThrow(misuse(/wss/));
    expect(() => connectWebSocket(url, { headers: { a: 'b\r\nc: d' } })).toThrow(misuse(/headers/));
    expect(() => connect(parseAddress(url))).toThrow(misuse(/connectWebSocket/));
    await expect(server.listen(parseAddress(url))).rejects.toEqual(misuse(/serveWebSockets/));
  });
});

describe('who may connect', () => {
  test('authenticate sees the URL, headers and cookies, with the credentials', async () => {
    const seen = [];
    const authenticate = (request) => seen.push(request) && request.peer.cookies.id === 'a b';
    const { url } = await serveOverHttp({ options: { authenticate } });
    const cookie = 'id=a%20b; id=later; __proto__=x; odd=%; quoted="q=1"; bare';
    await dialWebSocket(`${url}?v=1`, { credentials: 7, headers: { cookie, 'X-Team': 'red' } }).ready();
    expect(seen[0]).toMatchObject({
      credentials: 7,
      peer: { address: HOST, url: '/s?v=1', headers: { 'x-team': 'red' } },
    });
    expect(Object.entries(seen[0].peer.cookies).join(' ')).toBe('id,a b __proto__,x odd,% quoted,q=1');
    await expect(dialWebSocket(url).call('echo')).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
  });

  test('a page from another origin gets 403 unless it is listed', async () => {
    const { server, port, url } = await serveOverHttp({
      serving: { origins: ['https://App.test:443/', 'app://home'] },
    });
    const own = `http://${HOST}:${port}`;
    for (const origin of [own, 'https://app.test', 'app://home']) expect(await statusOf(url, { origin })).toBe(101);
    for (const origin of [
      `http://${HOST}:1`,
      `${own}.b.test`,
      'http://app.test',
      'https://app.test.b.test',
      'null',
      '',
    ])
      expect([origin, await statusOf(url, { origin })]).toEqual([origin, 403]);
    expect(await statusOf(url, { origin: own, 'x-forwarded-proto': 'https' })).toBe(403);
    expect(await statusOf(url, {}, { protocolVersion: 8, origin: 'https://b.test' })).toBe(403);

    const errors: string[] = [];
    server.on('clientError', ({ message }) => errors.push(message));
    const refused = dialWebSocket(url, { headers: { origin: 'https://b.test' } });
    await expect(refused.ready()).rejects.toMatchObject({ code: 'UNAUTHORIZED', maybeHandled: false });
    await refused.close();
    expect(errors).toContainEqual(expect.stringContaining('"https://b.test" is refused'));
    expect(await statusOf((await serveOverHttp({ serving: { origins: ['*'] } })).url, { origin: 'null' })).toBe(101);
  });

  test('wss verifies the server, shows the client’s certificate, and is no way round one', async () => {
    const { ca, issue } = await createAuthority();
    const mutual = { ...(await issue()), ca, requestCert: true };
    const options = { authenticate: ({ peer }) => peer.certificate };
    const url = (await serveOverHttp({ front: https.createServer(mutual), options })).url.replace('ws', 'wss');
    const client = dialWebSocket(url, { ca, ...(await issue()) });
    const value = randomBytes(1_000_000);
    expect(value.equals(await client.call('echo', value))).toBe(true);
    await expect(dialWebSocket(url, await issue()).ready()).rejects.toThrow(/give that certificate as ca/);
    await expect(dialWebSocket(url, { ca }).ready()).rejects.toMatchObject({ code: 'CONNECTION_FAILED' });
    expect(() => serveWebSockets(createSecureServer(mutual), http.createServer())).toThrow(misuse(/certificates/));
    serveWebSockets(createSecureServer(mutual), https.createServer(mutual));
  });
});

describe('limits', () => {
  test.each([
    ['silence', () => {}, 'TIMEOUT', { handshakeTimeout: 50 }],
    ['text', (socket) => socket.send('hello'), 'PROTOCOL_ERROR', {}],
    ['a huge message', (socket) => socket.send(Buffer.alloc(2 << 20)), 'LIMIT_EXCEEDED', {}],
    ['an endless message', (socket) => socket.send(Buffer.alloc(900_000), { fin: false }), 'PROTOCOL_ERROR', {}],
    ['pings', (socket) => Array.from({ length: 500 }, () => socket.ping()), 'PROTOCOL_ERROR', { maxNoiseRate: 5 }],
    [
      'empties',
      (socket) => Array.from({ length: 500 }, () => socket.send(Buffer.of())),
      'PROTOCOL_ERROR',
      { maxNoiseRate: 5 },
    ],
  ])('a stranger that sends %s is dropped', async (_, act, code, options) => {
    const { server, url } = await serveOverHttp({ options });
    const socket = new WebSocket(url).on('open', () => act(socket)).on('error', () => {});
    const [[error]] = await Promise.all([once(server, 'clientError'), new Promise((end) => socket.on('close', end))]);
    expect(error.code).toBe(code);
  });

  test('maxPayloadSize applies, and pings are answered', async () => {
    const { url } = await serveOverHttp({ options: { maxPayloadSize: 1000 } });
    await expect(dialWebSocket(url).call('echo', 'x'.repeat(2000))).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
    const socket = new WebSocket(url).on('open', () => socket.ping('hi'));
    expect(String(await once(socket, 'pong'))).toBe('hi');
    socket.terminate();
  });
});

describe('dialling', () => {
  test('every way to fail settles, and says why', async () => {
    const mute = net.createServer((socket) => socket.resume()).listen(0, HOST);
    onTestFinished(() => void mute.close());
    await once(mute, 'listening');
    const plain = portOf(await listening(http.createServer((_, response) => response.end())));
    const gone = await listening(http.createServer());
    const closedPort = portOf(gone);
    gone.close();
    for (const [url, why, options] of [
      [`ws://${HOST}:${portOf(mute)}/?token=secret`, /^(?!.*secret).*handshakeTimeout/, { handshakeTimeout: 100 }],
      [`ws://${HOST}:${plain}`, /status 200/],
      [`wss://${HOST}:${plain}`, /use a ws:\/\/ URL/],
      [`ws://${HOST}:${closedPort}`, /ECONNREFUSED/],
    ]) {
      const connection = dialWebSocket(url, options);
      await expect(connection.call('echo')).rejects.toMatchObject({
        message: expect.stringMatching(why),
        maybeHandled: false,
      });
      await connection.close();
    }
  });

  test('it can be closed at any point of connecting, and says so once', async () => {
    const { server, url } = await serveOverHttp();
    for (const wait of [null, 0, 1, 2, 4]) {
      const connection = dialWebSocket(url);
      let closes = 0;
      connection.on('close', () => closes++);
      if (wait !== null) await sleep(wait);
      await connection.close();
      await sleep(5);
      expect(closes).toBe(1);
    }
    await until(() => server.clients.size === 0);
  });

  test('addresses are read and written', () => {
    expect(parseAddress('wss://Example.com/a?b')).toEqual({
      protocol: 'wss',
      host: 'example.com',
      port: 443,
      path: '/a?b',
    });
    expect(formatAddress(parseAddress('ws://[::1]'))).toBe('ws://[::1]:80/');
  });

  test('a pool takes ws:// beside tcp://, sends its headers, and reconnects', async () => {
    const authenticate = ({ peer }) => peer.headers === undefined || peer.headers['x-key'] === 'k';
    const { server, url } = await serveOverHttp({ options: { authenticate } });
    await server.listen(0, HOST);
    const pool = createPool([url, `${HOST}:${portOf(server)}`], { headers: { 'x-key': 'k' }, reconnectDelay: 5 });
    onTestFinished(() => pool.destroy());
    await until(() => pool.connections.length === 2);
    for (const client of server.clients) client.destroy();
    await until(() => server.stats.accepted === 4 && pool.connections.length === 2);
    expect(await Promise.all(pool.connections.map((each) => each.call('echo', 1)))).toEqual([1, 1]);
  });

  test('the command calls, sends and receives over ws://', async () => {
    expect((await runCommand(['call', (await serveOverHttp()).url, 'echo', '[1]'])).stdout).toMatch(/^\[\s*1\s*\]/);
    const [from, to] = [temporaryFolder(), temporaryFolder()];
    writeFileSync(join(from, 'a.txt'), 'hello');
    const receiver = await startListener(['receive', `ws://${HOST}:0/in`, '--out', to, '--once']);
    await runCommand(['send', receiver.address, join(from, 'a.txt')]);
    expect([await receiver.exited, readFileSync(join(to, 'a.txt'), 'utf8')]).toEqual([0, 'hello']);
  });

  test('the main entry loads ws only for a ws address, and names the package if it is missing', async () => {
    const { url } = await serveOverHttp();
    const outfile = join(temporaryFolder(), 'alone.cjs');
    const contents = `
      const pool = require('sockety').createPool('${url}');
      pool.ready().catch((error) => console.log(error.message)).finally(() => pool.destroy());`;
    const stdin = { contents, resolveDir: join(ROOT, 'packages/core') };
    buildSync({ stdin, outfile, bundle: true, platform: 'node', external: ['ws'], logLevel: 'error' });
    expect(await startNode([outfile], { env: {} }).nextLine()).toMatch(/needs the package ws/);
  });
});
