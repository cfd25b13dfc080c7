import http from 'node:http';
import { type Connection, createServer } from 'sockety';
import { connectWebSocket, serveWebSockets } from 'sockety/websocket';
import { defineDriver } from '../driver.js';
import { ignore, listen, origin } from '../network.js';
import { createHandler, operations } from './sockety.js';

export const driver = defineDriver<Connection>({
  serve({ address }) {
    const [server, httpServer] = [createServer(), http.createServer()];
    const handler = createHandler(server);
    server.on('connection', (connection) => connection.on('message', handler).on('error', ignore));
    serveWebSockets(server, httpServer);
    return listen(httpServer, address);
  },
  async connect(endpoint) {
    const connection = connectWebSocket(origin('ws', endpoint));
    await connection.ready();
    return connection;
  },
  operations,
});
