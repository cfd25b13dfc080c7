import { createServer } from 'node:http';
import { Server, type Socket as ServerSocket } from 'socket.io';
import { io, type Socket } from 'socket.io-client';
import * as msgpackParser from 'socket.io-msgpack-parser';
import { type Driver, defineDriver } from '../driver.js';
import { listen, origin } from '../network.js';
import { pageOf } from '../page.js';
import { checkout } from '../workload.js';

function answer(server: Server, socket: ServerSocket): void {
  let room = '';
  socket
    .on('code', (reply) => reply(0))
    .on('order', (order, reply) => reply(checkout(order)))
    .on('page', (size, reply) => reply(pageOf(size)))
    .on('subscribe', (name, reply) => {
      room = String(name);
      reply(void socket.join(room));
    })
    .on('broadcast', (data) => server.to(room).emit('broadcast', data));
}

/** WebSockets from the start, with no polling and no compression. */
function createDriver(format: { parser?: typeof msgpackParser }): Driver {
  return defineDriver<Socket>({
    serve({ address }) {
      const http = createServer();
      const server = new Server(http, { ...format, transports: ['websocket'], serveClient: false });
      server.on('connection', (socket) => answer(server, socket));
      return listen(http, address);
    },
    connect: (endpoint) =>
      new Promise((resolve, reject) => {
        const options = { ...format, transports: ['websocket'], forceNew: true, reconnection: false };
        const socket = io(origin('ws', endpoint), options);
        socket.on('connect', () => resolve(socket)).on('connect_error', reject);
      }),
    operations: {
      code: (socket) => socket.emitWithAck('code'),
      msgpack: (socket, order) => socket.emitWithAck('order', order),
      page: (socket, size) => socket.emitWithAck('page', size),
      subscribe: (socket, room, listener) => socket.on('broadcast', listener).emitWithAck('subscribe', room),
      broadcast: async (socket, data) => socket.emit('broadcast', data),
    },
  });
}

export const json = createDriver({});
export const msgpack = createDriver({ parser: msgpackParser });
