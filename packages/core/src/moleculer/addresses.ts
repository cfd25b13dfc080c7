import { formatAddress, parseAddress } from '../index.js';

const EVERY_INTERFACE: readonly string[] = ['0.0.0.0', '::'];

/** @internal A node that listens on every interface is reached at the IP address that its connection has. */
export function reachableAddress(advertised: string, seenAt: string | undefined): string | null {
  const address = parseAddress(advertised);
  if (address.protocol === 'unix' || !EVERY_INTERFACE.includes(address.host)) return formatAddress(address);
  return seenAt === undefined ? null : formatAddress({ ...address, host: seenAt.replace(/^::ffff:(?=.*\.)/, '') });
}
