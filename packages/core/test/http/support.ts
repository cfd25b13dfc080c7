import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  createPool,
  defineService,
  FileTransfer,
  MessageHandler,
  Method,
  type PoolOptions,
  RemoteError,
  ResponseDraft,
} from 'sockety';
import { createGateway, type GatewayOptions } from 'sockety/http';
import { expect, onTestFinished } from 'vitest';
import { z } from 'zod';
import { HOST, portOf, serve } from '../support/connections.js';

export const JSON_TYPE = { 'content-type': 'application/json' };
export const BYTES_TYPE = { 'content-type': 'application/octet-stream' };

const Shop = defineService('shop', {
  buy: Method.unary({ schema: z.object({ count: z.number() }) }).returns<number>(),
  list: Method.serverStream<{ count: number; fail?: boolean }, unknown>(),
});

export async function listen(listener: http.RequestListener) {
  const server = http.createServer(listener).listen(0, HOST);
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  return { port: portOf(server), url: `http://${HOST}:${portOf(server)}` };
}

function createHandler(seen: { signals: AbortSignal[]; listed: number }) {
  return new MessageHandler()
    .rpc('echo', (input) => input)
    .rpc('slow', (ms: number) => sleep(ms, ms))
    .rpc('metadata', (_, { metadata }) => metadata)
    .rpc('exotic', () => ({ big: 2n ** 62n, bytes: Buffer.from('hi'), set: new Set([1]), at: new Date(0) }))
    .rpc('users/:name', (_, { params }) => params.name)
    .rpc('throw', (code: string) => Promise.reject(code ? new RemoteError(code, 'Why', { n: 1 }) : new Error('secret')))
    .rpc('hang', (_, { signal }) => seen.signals.push(signal) && once(signal, 'abort'))
    .action('code', (message) => message.msgpack())
    .action('mirror', async (message) => {
      if (message.stream) message.stream.pipe(message.respond({}, true).stream);
      else message.respond({ data: await message.dataBuffer() });
    })
    .action('hash', async (message) => {
      const hash = createHash('sha256');
      for await (const chunk of message.stream ?? message.data) hash.update(chunk);
      message.respond(new ResponseDraft().msgpack(hash.digest('hex'))());
    })
    .action('files', async (message) => {
      const names = await message.msgpack<string[]>();
      message.respond({ files: names.map((name) => FileTransfer.buffer('content', name)) });
    })
    .action('hold', ({ signal }) => seen.signals.push(signal) && once(signal, 'abort').then(() => {}))
    .action('cut', ({ signal }) => void seen.signals.push(signal))
    .service(Shop, {
      buy: ({ count }) => count * 2,
      *list({ count, fail }, { signal }) {
        seen.signals.push(signal);
        for (let i = 0; i < count; i++, seen.listed++) yield count > 100 ? 'x'.repeat(10_000) : { i };
        if (fail) throw new RemoteError('NOT_FOUND', 'No more');
      },
    });
}

export async function start(
  options: Partial<GatewayOptions> = {},
  mount = (gateway: http.RequestListener) => gateway,
  poolOptions?: PoolOptions,
) {
  const seen = { signals: [] as AbortSignal[], listed: 0 };
  const handler = createHandler(seen);
  const upstream = await serve(handler, { maxPayloadSize: 4_000_000 });
  const pool = createPool([`tcp://${HOST}:${upstream.port}`], poolOptions);
  onTestFinished(() => pool.destroy());
  const gateway = createGateway(pool, { allow: ['*'], ...options });
  const { port, url } = await listen(mount(gateway));
  const send = (path: string, body?: unknown, headers: object = JSON_TYPE) =>
    fetch(`${url}/${path}`, { method: 'POST', body, headers, duplex: 'half' } as RequestInit);
  const post = async (path: string, input?: unknown) => answerOf(await send(path, JSON.stringify(input)));
  return { gateway, handler, upstream, seen, port, url, send, post };
}

export async function answerOf(response: Response) {
  const body = await response.text();
  return [response.status, body === '' ? undefined : JSON.parse(body)];
}

export const failure = (status: number, code: string, message = '') => [
  status,
  { error: expect.objectContaining({ code, message: expect.stringContaining(message) }) },
];

export const rawPost = (path: string, body: string, extra = '') =>
  `POST /${path} HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\n${extra}Content-Length: ${body.length}\r\n\r\n${body}`;

/** Writes bytes as they are. `closed` gives all that came back, and how the connection ended. */
export function talk(to: number | net.Socket, request: string) {
  const socket = typeof to === 'number' ? net.connect(to, HOST) : to;
  const heard = { text: '', error: undefined as string | undefined };
  onTestFinished(() => void socket.destroy());
  socket.on('data', (chunk) => {
    heard.text += chunk;
  });
  socket.on('error', (error: NodeJS.ErrnoException) => {
    heard.error = error.code;
  });
  socket.write(request, 'latin1');
  return { socket, heard, closed: new Promise<typeof heard>((resolve) => socket.on('close', () => resolve(heard))) };
}

export const statusOf = ({ text }: { text: string }) => Number(text.split(' ', 2)[1]);

/** Serves a stream of items that gives each of `feed`'s, and fails when it does. */
export function serveFeed(handler: MessageHandler, feed: AsyncIterable<unknown>) {
  handler.service(defineService('feed', { watch: Method.serverStream() }), { watch: () => feed });
}
