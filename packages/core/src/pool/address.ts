import { misuse, show } from '../errors.js';

/** The `path` is that of the URL, with its query. */
export interface WebSocketAddress {
  readonly protocol: 'ws' | 'wss';
  readonly host: string;
  readonly port: number;
  readonly path: string;
}

/** Where a server is. An IPv6 `host` has no brackets. */
export type Address =
  | { readonly protocol: 'tcp' | 'tls'; readonly host: string; readonly port: number }
  | { readonly protocol: 'unix'; readonly path: string }
  | WebSocketAddress;

const UNIX = /^unix:(?:\/\/(?=\/))?(?<path>.+)$/s;
const NETWORK = /^(?:(?<protocol>tcp|tls):\/\/)?(?:\[(?<ipv6>.+)\]|(?<name>[\p{L}\p{N}_.-]+)):(?<port>\d+)\/?$/u;
const IPV6 = /^(?<digits>[\da-f:.]+)(?:%[\w.:-]+)?$/i;
const WEBSOCKET = /^wss?:\/\//i;
const MAX_PORT = 65_535;

function isIPv6(host: string): boolean {
  const digits = IPV6.exec(host)?.groups?.digits;
  return digits !== undefined && URL.canParse(`tcp://[${digits}]`);
}

/** @internal As a browser does, it takes `http` and `https` for `ws` and `wss`. A page's address is the `base`. */
export function parseWebSocketUrl(given: string | URL, base?: string): WebSocketAddress {
  const text = given instanceof URL ? given.href : given;
  const url = typeof text === 'string' && URL.canParse(text, base) ? new URL(text, base) : null;
  if (url?.username || url?.password)
    throw misuse('The URL of a WebSocket holds no password: use the option credentials');
  if (url === null || !/^(ws|http)s?:$/.test(url.protocol) || url.hash !== '')
    throw misuse(`${show(text)} is not the URL of a WebSocket: write ws://host:port/path or wss://host/path`);
  const secure = url.protocol === 'wss:' || url.protocol === 'https:';
  return {
    protocol: secure ? 'wss' : 'ws',
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: Number(url.port || (secure ? 443 : 80)),
    path: url.pathname + url.search,
  };
}

/**
 * Reads `tcp://host:port`, `tls://host:port`, `unix:/path`, or a `ws://` or `wss://` URL.
 * Plain `host:port` and `[::1]:port` get `plain`.
 */
export function parseAddress(text: string, plain: 'tcp' | 'tls' = 'tcp'): Address {
  if (typeof text !== 'string') throw misuse(`An address is a string such as "tcp://host:port", not ${typeof text}`);
  if (WEBSOCKET.test(text)) return parseWebSocketUrl(text);
  const path = UNIX.exec(text)?.groups?.path;
  if (path !== undefined) return { protocol: 'unix', path };
  const { protocol = plain, ipv6, name, port } = NETWORK.exec(text)?.groups ?? {};
  if (port === undefined || (ipv6 !== undefined && !isIPv6(ipv6))) {
    const forms = 'tcp://host:port, tls://host:port or unix:/path, or a ws:// or wss:// URL';
    throw misuse(`${JSON.stringify(text)} is not an address: write ${forms}`);
  }
  if (Number(port) > MAX_PORT) throw misuse(`The port of ${JSON.stringify(text)} is over ${MAX_PORT}`);
  return { protocol: protocol as 'tcp' | 'tls', host: ipv6 ?? name, port: Number(port) };
}

/** The text that `parseAddress` reads back as the same address. */
export function formatAddress(address: Address): string {
  if (address.protocol === 'unix') return `unix:${address.path}`;
  const { protocol, host, port } = address;
  return `${protocol}://${isIPv6(host) ? `[${host}]` : host}:${port}${isWebSocket(address) ? address.path : ''}`;
}

/** @internal For messages, since a query may hold a secret. */
export function withoutQuery(address: WebSocketAddress): string {
  return formatAddress(address).split('?', 1)[0];
}

/** @internal */
export function isWebSocket(address: object): address is WebSocketAddress {
  return 'protocol' in address && (address.protocol === 'ws' || address.protocol === 'wss');
}

/** @internal Whether what is sent there is encrypted. */
export function isSecure({ protocol }: Address): boolean {
  return ['tls', 'wss'].includes(protocol);
}
