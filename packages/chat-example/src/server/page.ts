import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import type { Server } from 'sockety';
import { serveWebSockets } from 'sockety/websocket';
import { SOCKET_PATH } from '../protocol.js';

const POLICY = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const asset = (name: string, type: string): { body: Buffer; type: string } => ({
  body: readFileSync(join(__dirname, '../page', name)),
  type: `${type}; charset=utf-8`,
});

const ASSETS = new Map([
  ['/', asset('index.html', 'text/html')],
  ['/main.js', asset('main.js', 'text/javascript')],
  ['/style.css', asset('style.css', 'text/css')],
]);

function serveAsset(request: http.IncomingMessage, response: http.ServerResponse): void {
  const found = ASSETS.get(request.url?.split('?')[0] ?? '');
  if (found === undefined) response.writeHead(404).end();
  else response.writeHead(200, { 'content-type': found.type, 'content-security-policy': POLICY }).end(found.body);
}

/** Serves the page, and on the same port its WebSockets, which reach the same server as the terminals do. */
export function createPageServer(server: Server, tls: https.ServerOptions | null): http.Server {
  const pages = tls === null ? http.createServer(serveAsset) : https.createServer(tls, serveAsset);
  serveWebSockets(server, pages, { path: SOCKET_PATH });
  server.once('close', () => pages.close().closeAllConnections());
  return pages;
}

/** Listens on the port that is wanted, or on any if that one is taken. */
export async function listenNear(pages: http.Server, port: number, host: string): Promise<void> {
  try {
    await once(pages.listen(port, host), 'listening');
  } catch {
    await once(pages.listen(0, host), 'listening');
  }
}
