import {
  type Codec,
  type Connection,
  connect,
  formatAddress,
  jsonCodec,
  msgpackCodec,
  RemoteError,
  type SendOptions,
  SocketyError,
  secureConnect,
  webSocketInternals,
} from '../index.js';
import { stopped } from './command.js';
import type { Endpoint } from './endpoint.js';
import { UsageError } from './failure.js';

export const CONNECT_HELP = `  --ca <file>       trust this authority; with it or --cert, a plain host:port means TLS
  --cert <file>     a client certificate
  --key <file>      its key
  --token <text>    sent as the credentials; by default $SOCKETY_TOKEN`;

export const CLIENT_HELP = `${CONNECT_HELP}\n  --timeout <time>  for the whole exchange, such as 500ms, 5s or 2m`;

export const CODEC_HELP = '  --codec <name>    what the server speaks: msgpack, the default, or json';

export function parseCodec(name = 'msgpack'): Codec {
  if (name === 'msgpack') return msgpackCodec;
  if (name === 'json') return jsonCodec;
  throw new UsageError(`--codec is msgpack or json, not "${name}"`);
}

export const timedOut = (timeout: number): SocketyError =>
  new SocketyError('TIMEOUT', `The --timeout of ${timeout} ms ran out`);

/** Fails the connection, and all that it carries, once `timeout` has passed. */
export function limitTime(connection: Connection, timeout: number | undefined): void {
  if (timeout === undefined) return;
  const expire = (): void => connection.destroy(timedOut(timeout));
  const timer = setTimeout(expire, timeout);
  connection.once('close', () => clearTimeout(timer));
}

export function dial({ address, pems, token, timeout }: Endpoint): Connection {
  const options = { ...pems, credentials: token, handshakeTimeout: timeout };
  if (address.protocol === 'ws' || address.protocol === 'wss')
    return webSocketInternals.connectWebSocket(formatAddress(address), options);
  return (address.protocol === 'tls' ? secureConnect : connect)({ ...address, ...options });
}

/** Connects, does the work, and disconnects. */
export async function withConnection(
  endpoint: Endpoint,
  stop: AbortSignal,
  work: (connection: Connection, options: SendOptions) => Promise<void>,
): Promise<void> {
  const began = performance.now();
  const { timeout } = endpoint;
  const connection = dial(endpoint);
  limitTime(connection, timeout);
  void stopped(stop).then(() => connection.destroy());
  try {
    await connection.ready();
    // As a call's own timeout, the deadline reaches its handler.
    await work(connection, { timeout: timeout && timeout - (performance.now() - began) });
  } catch (error) {
    // The call's own error would name only what was left after connecting.
    const isOurs = error instanceof SocketyError && !(error instanceof RemoteError) && error.code === 'TIMEOUT';
    throw isOurs && timeout !== undefined && connection.state === 'open' ? timedOut(timeout) : error;
  } finally {
    connection.destroy();
  }
}
