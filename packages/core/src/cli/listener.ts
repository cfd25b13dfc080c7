import { createHash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import {
  type Address,
  type Authenticate,
  createSecureServer,
  createServer,
  formatAddress,
  type Server,
  type WebSocketAddress,
} from '../index.js';
import { type Endpoint, isSecure } from './endpoint.js';
import { messageOf, UsageError } from './failure.js';
import { note } from './terminal.js';

const LOOPBACK = /^(127\.|::1$|::ffff:127\.)/;

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

function requireToken(token: string): Authenticate {
  return ({ credentials }) => typeof credentials === 'string' && timingSafeEqual(digest(credentials), digest(token));
}

/** The address with the port that the system chose, if it was asked to. */
export function boundAddress(address: Address, bound: AddressInfo | string | null): Address {
  if (address.protocol === 'unix') return address;
  return { ...address, host: (bound as AddressInfo).address, port: (bound as AddressInfo).port };
}

/** Serves WebSockets from an HTTP server of their own, which ends with `server`. */
async function listenForWebSockets(server: Server, address: WebSocketAddress, tls: object): Promise<http.Server> {
  // Only now, since it needs the optional package ws.
  const { serveWebSockets } = await import('../websocket/index.js').catch((error: unknown) => {
    throw new UsageError(`A WebSocket needs the package ws: ${messageOf(error).split('\n')[0]}`);
  });
  const front = address.protocol === 'wss' ? https.createServer(tls) : http.createServer();
  front.on('request', (_, response) => response.writeHead(426, { upgrade: 'websocket' }).end());
  serveWebSockets(server, front, { path: address.path });
  await once(front.listen(address.port, address.host), 'listening');
  front.on('error', (error) => note(`A client could not be accepted: ${messageOf(error)}`));
  server.once('close', () => front.close().closeAllConnections());
  return front;
}

/** Starts a server, and says on stderr where it is. */
export async function listen({ address, pems, token }: Endpoint): Promise<Server> {
  const secure = isSecure(address);
  if (secure && pems.cert === undefined) throw new UsageError('Listening on TLS needs --cert and --key');
  const authenticate = token === undefined ? undefined : requireToken(token);
  const requestCert = pems.ca !== undefined;
  const tls = { ...pems, requestCert };
  const server = secure ? createSecureServer({ ...tls, authenticate }) : createServer({ authenticate });
  server.on('clientError', (error) => note(`A client was turned away: ${messageOf(error)}`));
  const isWebSocket = address.protocol === 'ws' || address.protocol === 'wss';
  const listener = isWebSocket ? await listenForWebSockets(server, address, tls) : server;
  if (!isWebSocket) await server.listen(address);
  const bound = boundAddress(address, listener.address());
  note(`Listening on ${formatAddress(bound)}`);
  if (bound.protocol !== 'unix' && !LOOPBACK.test(bound.host) && !authenticate && !requestCert) {
    note('Warning: anyone who can reach this address is let in. --token or --ca limits that');
  }
  return server;
}
