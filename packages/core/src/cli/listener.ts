import { createHash, timingSafeEqual } from 'node:crypto';
import type { AddressInfo } from 'node:net';
import {
  type Address,
  type Authenticate,
  createSecureServer,
  createServer,
  formatAddress,
  type Server,
} from '../index.js';
import type { Endpoint } from './endpoint.js';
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

/** Starts a server, and says on stderr where it is. */
export async function listen({ address, pems, token }: Endpoint): Promise<Server> {
  const secure = address.protocol === 'tls';
  if (secure && pems.cert === undefined) throw new UsageError('Listening on TLS needs --cert and --key');
  const authenticate = token === undefined ? undefined : requireToken(token);
  const requestCert = pems.ca !== undefined;
  const server = secure ? createSecureServer({ ...pems, requestCert, authenticate }) : createServer({ authenticate });
  server.on('clientError', (error) => note(`A client was turned away: ${messageOf(error)}`));
  await server.listen(address);
  const bound = boundAddress(address, server.address());
  note(`Listening on ${formatAddress(bound)}`);
  if (bound.protocol !== 'unix' && !LOOPBACK.test(bound.host) && !authenticate && !requestCert) {
    note('Warning: anyone who can reach this address is let in. --token or --ca limits that');
  }
  return server;
}
