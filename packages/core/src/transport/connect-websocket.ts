import net from 'node:net';
import tls from 'node:tls';
import { Connection } from '../connection/connection.js';
import { clientSetup, type Setup } from '../connection/setup.js';
import { misuse, quote, refuseCallback } from '../errors.js';
import { checkClientTls, refuseTls, withoutTls } from '../node-options.js';
import { checkOptionNames } from '../option-names.js';
import { detached } from '../platform.js';
import { parseWebSocketUrl, type WebSocketAddress } from '../pool/address.js';
import { SECURE_OPTIONS, type SecureConnectOptions, servernameOf } from './connect.js';
import { DialledWebSocket } from './dialled-websocket.js';

const OF_ONE_SOCKET = ['host', 'port', 'path', 'protocol', 'socket'] as const;
/** Node gives each address of a name a quarter of a second, which a distant server takes. */
const ATTEMPT_TIMEOUT = 2000;

/** The options of `secureConnect`, but for the address. Those for TLS need `wss://`. */
export interface WebSocketOptions extends Omit<SecureConnectOptions, (typeof OF_ONE_SOCKET)[number]> {
  /** Sent with the HTTP request that opens a WebSocket. */
  readonly headers?: Readonly<Record<string, string>> | undefined;
}

/** @internal */
export const WEBSOCKET_OPTIONS: readonly string[] = [
  ...SECURE_OPTIONS.filter((name) => !OF_ONE_SOCKET.some((each) => each === name)),
  'headers',
];

// As in RFC 9110. Asking node:http would make every program load it.
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t -~\x80-\xff]*$/;

/** @internal */
export function checkHeaders({ headers = {} }: WebSocketOptions): void {
  if (typeof headers !== 'object' || headers === null || Symbol.iterator in headers)
    throw misuse("The option headers is a plain object, such as { cookie: 'session=1' }");
  for (const [name, value] of Object.entries(headers)) {
    if (!HEADER_NAME.test(name) || value === undefined || !HEADER_VALUE.test(value))
      throw misuse(`The option headers cannot be sent: ${quote(name)} is no header's name, or its value is not valid`);
  }
}

/** @internal */
export function dialWebSocket(address: WebSocketAddress, options: WebSocketOptions, setup: Setup): Connection {
  const { protocol, host, port } = address;
  const target = { autoSelectFamily: true, autoSelectFamilyAttemptTimeout: ATTEMPT_TIMEOUT, ...options, host, port };
  return detached(() => {
    const socket =
      protocol === 'wss'
        ? tls.connect({ ...target, servername: servernameOf(target) })
        : net.connect(withoutTls(target));
    return new Connection(new DialledWebSocket(socket, address, options.headers), setup);
  });
}

/** Connects to a `ws://` or `wss://` URL. It returns a `Connection` at once, and what is sent before it is ready queues. */
export function connectWebSocket(url: string | URL, options: WebSocketOptions = {}): Connection {
  refuseCallback([options], 'connectWebSocket', 'await connection.ready(), or just send');
  const address = parseWebSocketUrl(url);
  checkOptionNames(options, WEBSOCKET_OPTIONS, 'connectWebSocket');
  checkHeaders(options);
  if (address.protocol === 'ws') refuseTls(options, 'a wss:// URL');
  checkClientTls(options);
  return dialWebSocket(address, options, clientSetup(options));
}
