import { isIPv6 } from 'node:net';
import { type Address, parseAddress } from '../index.js';

const EVERY_INTERFACE: readonly string[] = ['0.0.0.0', '::'];

/** @internal */
export function formatAddress(address: Address): string {
  if (address.protocol === 'unix') return `unix:${address.path}`;
  const { protocol, host, port } = address;
  return `${protocol}://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/** @internal A node that listens on every interface is reached at the IP address that its connection has. */
export function reachableAddress(advertised: string, seenAt: string | undefined): string | null {
  const address = parseAddress(advertised);
  if (address.protocol === 'unix' || !EVERY_INTERFACE.includes(address.host)) return formatAddress(address);
  return seenAt === undefined ? null : formatAddress({ ...address, host: seenAt.replace(/^::ffff:(?=.*\.)/, '') });
}
