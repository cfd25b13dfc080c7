import net from 'node:net';
import tls from 'node:tls';
import { misuse, refuseCallback } from '../errors.js';
import { resolveLimits } from '../limits.js';
import { encodeWith, msgpackCodec } from '../message/codec.js';
import { Connection, type ConnectionOptions } from '../message/connection.js';
import { EMPTY } from '../protocol.js';
import { detached } from '../support/detached.js';
import { checkPems, refuseAddress, refuseTls } from './slips.js';
import { SocketLink } from './socket-link.js';
import { checkSocketPath, isPath } from './unix-socket.js';

/** They share a packet of 64 KiB with the rest of the Hello. */
const MAX_CREDENTIALS_SIZE = 60 * 1024;
const MAX_PORT = 65_535;

export interface ClientOptions extends ConnectionOptions {
  /** Given to the server's `authenticate`, as MessagePack. Without TLS they cross the network in the clear. */
  readonly credentials?: unknown;
}

export type ConnectOptions = ClientOptions & Partial<net.TcpNetConnectOpts & net.IpcNetConnectOpts>;
export type SecureConnectOptions = ConnectOptions & tls.ConnectionOptions;

/** Each form returns a `Connection` at once. What is sent before it is ready queues. */
export interface Connect<Options> {
  (port: number, host?: string, options?: Options): Connection;
  (portOrPath: number | string, options?: Options): Connection;
  (options: Options): Connection;
}

type Arguments<Options> = [first: number | string | Options, second?: string | Options, third?: Options];

const isPort = (port: number): boolean => Number.isInteger(port) && port >= 0 && port <= MAX_PORT;

function mergeArguments<Options extends ConnectOptions>(...[first, second, third]: Arguments<Options>): Options {
  refuseCallback([first, second, third], 'connect', 'await connection.ready(), or just send');
  if (isPath(first)) refuseAddress(first, second, 'connect');
  const options = { ...(typeof second === 'object' ? second : third) } as Options;
  if (typeof first === 'object') Object.assign(options, first);
  else if (isPath(first)) options.path = first;
  else if (first !== undefined) options.port = Number(first);
  if (typeof second === 'string') options.host = second;
  if (options.path !== undefined) checkSocketPath(options.path);
  else if (options.port === undefined && !('socket' in options))
    throw misuse('Give a port, a path, or options that hold one');
  else if (options.port !== undefined && !isPort(Number(options.port)))
    throw misuse(`A port is a whole number up to ${MAX_PORT}, not ${options.port}`);
  return options;
}

function dial(options: ConnectOptions, readyEvent: 'connect' | 'secureConnect', open: () => net.Socket): Connection {
  const limits = resolveLimits(options);
  if (typeof options.credentials === 'function')
    throw misuse('credentials may be a function only in createPool(): give its result');
  const credentials =
    options.credentials === undefined ? EMPTY : Buffer.from(encodeWith(msgpackCodec, options.credentials));
  if (credentials.length > MAX_CREDENTIALS_SIZE) throw misuse('credentials may take at most 60 KiB');
  const setup = { limits, credentials, interceptors: options.interceptors ?? [], owner: null };
  return detached(() => new Connection(new SocketLink(open(), readyEvent), setup));
}

/** Connects over TCP or a Unix socket. */
export const connect: Connect<ConnectOptions> = (...given: Arguments<ConnectOptions>) => {
  const options = { autoSelectFamily: true, ...mergeArguments(...given) };
  refuseTls(options, 'secureConnect()');
  if ((options as { protocol?: string }).protocol === 'tls')
    throw misuse('The address is for TLS: use secureConnect()');
  return dial(options, 'connect', () => net.connect(options as net.NetConnectOpts));
};

/** Connects over TLS, and verifies the server's certificate. */
export const secureConnect: Connect<SecureConnectOptions> = (...given: Arguments<SecureConnectOptions>) => {
  const options = { autoSelectFamily: true, ...mergeArguments(...given) };
  checkPems(options);
  const { host = 'localhost', path } = options;
  // Node sends no SNI by itself, and an IP address may not be one.
  if (path === undefined && net.isIP(host) === 0) options.servername ??= host;
  return dial(options, 'secureConnect', () => tls.connect(options));
};
