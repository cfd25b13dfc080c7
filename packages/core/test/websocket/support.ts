import { once } from 'node:events';
import http from 'node:http';
import { createServer, MessageHandler, type ServerOptions } from 'sockety';
import {
  connectWebSocket,
  type ServeWebSocketsOptions,
  serveWebSockets,
  type WebSocketOptions,
} from 'sockety/websocket';
import { onTestFinished } from 'vitest';
import { HOST, portOf } from '../support/connections.js';

export const echoing = () => new MessageHandler().rpc('echo', (input) => input);

export async function listening<Front extends http.Server>(front: Front, port = 0) {
  await once(front.listen(port, HOST), 'listening');
  onTestFinished(() => front.close().closeAllConnections());
  return front;
}

/** A server whose WebSockets are at `/s` of an HTTP server. */
export async function serveOverHttp({
  handler = echoing(),
  options = {} as ServerOptions,
  serving = {} as ServeWebSocketsOptions,
  front = http.createServer((_, response) => response.end('page')) as http.Server,
} = {}) {
  const server = createServer(options, handler);
  onTestFinished(() => server.destroy());
  serveWebSockets(server, front, { path: '/s', ...serving });
  const port = portOf(await listening(front));
  return { server, front, port, url: `ws://${HOST}:${port}/s` };
}

export function dialWebSocket(url: string, options?: WebSocketOptions) {
  const connection = connectWebSocket(url, options);
  onTestFinished(() => connection.destroy());
  return connection;
}
