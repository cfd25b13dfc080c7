import { type Server as HttpServer, type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { misuse } from '../errors.js';

export type OnUpgrade = (request: IncomingMessage, socket: Duplex, head: Buffer) => void;

const shared = new WeakMap<HttpServer, Upgrades>();

/** Answers a request for an upgrade with an error, and closes its socket. */
export function refuseUpgrade(socket: Duplex, status: number, text: string): void {
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Connection: close',
    'Content-Type: text/plain',
    `Content-Length: ${Buffer.byteLength(text)}`,
  ];
  // Node takes its own listener for errors off an upgraded socket.
  socket.on('error', () => socket.destroy());
  socket.end(`${head.join('\r\n')}\r\n\r\n${text}`, () => socket.destroy());
}

/** Who takes the upgrades of one HTTP server, by path. One listener serves them all, so it knows when nobody does. */
export class Upgrades {
  /** The key undefined stands for every other path. */
  private readonly routes = new Map<string | undefined, OnUpgrade>();

  private constructor(private readonly server: HttpServer) {}

  static of(server: HttpServer): Upgrades {
    const upgrades = shared.get(server) ?? new Upgrades(server);
    shared.set(server, upgrades);
    return upgrades;
  }

  add(path: string | undefined, onUpgrade: OnUpgrade): void {
    if (this.routes.has(path)) throw misuse(`This HTTP server already serves WebSockets at ${path ?? 'every path'}`);
    if (this.routes.size === 0) this.server.on('upgrade', this.listener);
    this.routes.set(path, onUpgrade);
  }

  remove(path: string | undefined): void {
    this.routes.delete(path);
    if (this.routes.size === 0) this.server.off('upgrade', this.listener);
  }

  private readonly listener: OnUpgrade = (request, socket, head) => {
    const route = this.routes.get(request.url?.split('?', 1)[0]) ?? this.routes.get(undefined);
    if (route !== undefined) route(request, socket, head);
    else if (this.server.listenerCount('upgrade') === 1) refuseUpgrade(socket, 404, 'No WebSocket is served here');
  };
}
