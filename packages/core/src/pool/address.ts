import { misuse } from '../errors.js';

/** Where a server is. An IPv6 `host` has no brackets. */
export type Address =
  | { readonly protocol: 'tcp' | 'tls'; readonly host: string; readonly port: number }
  | { readonly protocol: 'unix'; readonly path: string };

const UNIX = /^unix:(?:\/\/(?=\/))?(?<path>.+)$/s;
const NETWORK = /^(?:(?<protocol>tcp|tls):\/\/)?(?:\[(?<ipv6>.+)\]|(?<name>[\p{L}\p{N}_.-]+)):(?<port>\d+)\/?$/u;
const IPV6 = /^(?<digits>[\da-f:.]+)(?:%[\w.:-]+)?$/i;
const MAX_PORT = 65_535;

function isIPv6(host: string): boolean {
  const digits = IPV6.exec(host)?.groups?.digits;
  return digits !== undefined && URL.canParse(`tcp://[${digits}]`);
}

/** Reads `tcp://host:port`, `tls://host:port` or `unix:/path`. Plain `host:port` and `[::1]:port` get `plain`. */
export function parseAddress(text: string, plain: 'tcp' | 'tls' = 'tcp'): Address {
  if (typeof text !== 'string') throw misuse(`An address is a string such as "tcp://host:port", not ${typeof text}`);
  const path = UNIX.exec(text)?.groups?.path;
  if (path !== undefined) return { protocol: 'unix', path };
  const { protocol = plain, ipv6, name, port } = NETWORK.exec(text)?.groups ?? {};
  if (port === undefined || (ipv6 !== undefined && !isIPv6(ipv6))) {
    throw misuse(`${JSON.stringify(text)} is not an address: write tcp://host:port, tls://host:port or unix:/path`);
  }
  if (Number(port) > MAX_PORT) throw misuse(`The port of ${JSON.stringify(text)} is over ${MAX_PORT}`);
  return { protocol: protocol as 'tcp' | 'tls', host: ipv6 ?? name, port: Number(port) };
}

/** The text that `parseAddress` reads back as the same address. */
export function formatAddress(address: Address): string {
  if (address.protocol === 'unix') return `unix:${address.path}`;
  const { protocol, host, port } = address;
  return `${protocol}://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/** @internal Whether what is sent there is encrypted. */
export function isSecure({ protocol }: Address): boolean {
  return ['tls', 'wss'].includes(protocol);
}
