// The HTTP client's connection, and what differs about it between versions of HTTP.
import { setMaxListeners } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { ServerHttp2Stream } from 'node:http2';
import type { Socket } from 'node:net';

/** A request of `node:http`, or of `node:http2`, which imitates it. */
export interface HttpRequest extends IncomingMessage {
  /** Under HTTP/2. */
  readonly stream?: ServerHttp2Stream;
  /** What a body parser read, in Express. */
  readonly body?: unknown;
  /** The target before a router cut its prefix off, in Express. */
  readonly originalUrl?: string;
}

/** A connection, or under HTTP/2 one of its streams. */
export interface Client {
  /** Aborts when the client is gone. */
  readonly signal: AbortSignal;
  /** Its requests that are being served. */
  requests: number;
}

const clients = new WeakMap<Socket, Client>();

/** Only the socket tells when a client is gone: a pipelined response that waits its turn emits nothing. */
export function clientOf({ socket }: HttpRequest): Client {
  const known = clients.get(socket);
  if (known !== undefined) return known;
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  if (socket.destroyed) controller.abort();
  else socket.once('close', () => controller.abort());
  const client = { signal: controller.signal, requests: 0 };
  clients.set(socket, client);
  return client;
}

/** The size of the body, if its head tells. Under HTTP/2 a body needs no header at all. */
export function declaredSize({ headers, httpVersionMajor, stream }: HttpRequest): number | undefined {
  if (headers['content-length'] !== undefined) return Number(headers['content-length']);
  const hasBody = httpVersionMajor === 2 ? !stream?.endAfterHeaders : headers['transfer-encoding'] !== undefined;
  return hasBody ? undefined : 0;
}

/** `node:http2` ends the body of a request that was reset as if it were whole. */
export function wasReset({ httpVersionMajor, stream }: HttpRequest): boolean {
  return httpVersionMajor === 2 && Boolean(stream?.aborted || stream?.rstCode);
}

/** The TCP socket under a connection, which alone can be reset. Null under a Unix socket. */
function tcpOf(socket: Socket): Socket | null {
  // Node has no public way from a TLS socket to the one that it wraps.
  const inner = (socket as { _parent?: Socket | null })._parent ?? socket;
  return inner.remotePort === undefined ? null : inner;
}

/** Whether a body of unknown size would look complete if it were broken off. In HTTP/1.0, closing is how one ends. */
export function hidesBreaks({ httpVersion, socket }: HttpRequest): boolean {
  return httpVersion === '1.0' && tcpOf(socket) === null;
}

/** @internal Closes a connection in a way that no client takes for the end of a body. */
export function reset(socket: Socket): void {
  // One that is shutting down cannot be reset, and the attempt would leave it open.
  if (socket.writable) tcpOf(socket)?.resetAndDestroy();
  socket.destroy();
}
