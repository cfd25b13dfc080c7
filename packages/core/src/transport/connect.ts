import net from 'node:net';
import type { Duplex } from 'node:stream';
import tls from 'node:tls';
import { Connection } from '../connection/connection.js';
import { CLIENT_OPTIONS, type ClientOptions, clientSetup, type Setup } from '../connection/setup.js';
import { misuse, refuseCallback, show } from '../errors.js';
import { checkClientTls, refuseTls, TCP_CLIENT_OPTIONS, TLS_CLIENT_OPTIONS } from '../node-options.js';
import { checkOptionNames } from '../option-names.js';
import { detached } from '../platform.js';
import { isWebSocket } from '../pool/address.js';
import { DialledLink } from './dialled-link.js';
import { DuplexLink } from './duplex-link.js';
import { checkSocketPath, isPath, refuseAddress } from './unix-socket.js';

const MAX_PORT = 65_535;

type NodeOptions = Omit<
  Partial<net.TcpNetConnectOpts & net.IpcNetConnectOpts>,
  'timeout' | 'onread' | 'fd' | 'readable' | 'writable' | 'port' | 'path'
> & { port?: number | undefined; path?: string | undefined };

export type ConnectOptions = ClientOptions &
  NodeOptions & {
    /** Any Duplex to speak over, in place of an address. */
    readonly socket?: Duplex | undefined;
  };

export type SecureConnectOptions = ConnectOptions & Omit<tls.ConnectionOptions, 'timeout'>;

/** Each form returns a `Connection` at once. What is sent before it is ready queues. */
export interface Connect<Options> {
  (port: number, host?: string, options?: Options): Connection;
  (portOrPath: number | string, options?: Options): Connection;
  (options: Options): Connection;
}

type Arguments<Options> = [first: number | string | Options, second?: string | Options, third?: Options];

const PLAIN_OPTIONS = [...CLIENT_OPTIONS, ...TCP_CLIENT_OPTIONS];
/** @internal */
export const SECURE_OPTIONS: readonly string[] = [...PLAIN_OPTIONS, ...TLS_CLIENT_OPTIONS];

const isPort = (port: number): boolean => Number.isInteger(port) && port >= 0 && port <= MAX_PORT;

function mergeArguments<Options extends ConnectOptions>(...given: Arguments<Options>): Options {
  const [first, second] = given;
  refuseCallback(given, 'connect', 'await connection.ready(), or just send');
  if (isPath(first)) refuseAddress(first, second, 'connect');
  const host = typeof second === 'string' && !isPath(first) ? second : undefined;
  const rest = given.slice(host === undefined ? 1 : 2).filter((each) => each !== undefined);
  if (rest.length > 1 || rest.some((each) => typeof each !== 'object'))
    throw misuse(
      `connect() takes (port, host?, options?), (path, options?) or (options), not ${given.map(show).join(', ')}`,
    );
  const options = { ...(rest[0] as Options) };
  if (typeof first === 'object') Object.assign(options, first);
  else if (isPath(first)) options.path = first;
  else if (first !== undefined) options.port = Number(first);
  if (host !== undefined) options.host = host;
  if ((options as { timeout?: unknown }).timeout !== undefined)
    throw misuse('connect() has no option timeout: write handshakeTimeout for connecting, or replyTimeout for calls');
  if (isWebSocket(options)) throw misuse('The address is for a WebSocket: use connectWebSocket() of sockety/websocket');
  if (options.path !== undefined) checkSocketPath(options.path);
  else if (options.port === undefined && options.socket === undefined)
    throw misuse('Give a port, a path, or options that hold one');
  else if (options.port !== undefined && !isPort(Number(options.port)))
    throw misuse(`A port is a whole number up to ${MAX_PORT}, not ${options.port}`);
  return options;
}

function dial<Options extends ConnectOptions>(
  options: Options,
  setup: Setup,
  secure: boolean,
  open: (options: Options) => net.Socket,
): Connection {
  const { path, host = 'localhost', port } = options;
  const address = path ?? (port === undefined ? 'a socket' : `${net.isIPv6(host) ? `[${host}]` : host}:${port}`);
  const attempt = (slower: object): net.Socket => open({ autoSelectFamily: true, ...options, ...slower });
  return detached(() => new Connection(new DialledLink(attempt, secure, address), setup));
}

/** @internal */
export function dialPlain(options: ConnectOptions, setup: Setup): Connection {
  return dial(options, setup, false, (each) => net.connect(each as net.NetConnectOpts));
}

/** @internal Node sends no SNI by itself, and an IP address may not be one. */
export function servernameOf({ host = 'localhost', path, servername }: SecureConnectOptions): string | undefined {
  return servername ?? (path === undefined && net.isIP(host) === 0 ? host : undefined);
}

/** @internal */
export function dialSecure(options: SecureConnectOptions, setup: Setup): Connection {
  return dial({ ...options, servername: servernameOf(options) }, setup, true, (each) => tls.connect(each));
}

/** Connects over TCP, a Unix socket, or any Duplex. */
export const connect: Connect<ConnectOptions> = (...given: Arguments<ConnectOptions>) => {
  const options = checkOptionNames(refuseTls(mergeArguments(...given), 'secureConnect()'), PLAIN_OPTIONS, 'connect');
  if ((options as { protocol?: string }).protocol === 'tls')
    throw misuse('The address is for TLS: use secureConnect()');
  const { socket } = options;
  if (socket === undefined) return dialPlain(options, clientSetup(options));
  const forDialling = TCP_CLIENT_OPTIONS.find((name) => name !== 'socket' && Reflect.get(options, name) !== undefined);
  if (forDialling !== undefined)
    throw misuse(`connect() takes a socket or an address, not both: ${forDialling} would be ignored`);
  return detached(() => new Connection(new DuplexLink(socket, 'connect'), clientSetup(options)));
};

/** Connects over TLS, and verifies the server's certificate. */
export const secureConnect: Connect<SecureConnectOptions> = (...given: Arguments<SecureConnectOptions>) => {
  const options = checkOptionNames(mergeArguments(...given), SECURE_OPTIONS, 'secureConnect');
  checkClientTls(options);
  return dialSecure(options, clientSetup(options));
};
