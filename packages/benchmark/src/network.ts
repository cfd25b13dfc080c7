import { once } from 'node:events';
import { type AddressInfo, isIPv6, type Server } from 'node:net';
import type { Address, Endpoint } from './driver.js';

/** Deep enough for the scenarios that connect in bulk. */
export const BACKLOG = 4096;

/** The address asked for, with the port that the system chose. */
export function boundAddress(asked: Address, bound: AddressInfo | string | null): Address {
  return asked.path === undefined ? { host: asked.host, port: (bound as AddressInfo).port } : asked;
}

export async function listen(server: Server, address: Address): Promise<Address> {
  await once(server.listen({ ...address, backlog: BACKLOG }), 'listening');
  return boundAddress(address, server.address());
}

export function tcpAddress(address: Address): { host: string; port: number } {
  if (address.path !== undefined) throw new Error('This suite does not run on Unix sockets');
  return address;
}

/** `host:port`, as in a URL. */
export function authority(address: Address): string {
  const { host, port } = tcpAddress(address);
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

export function origin(scheme: 'http' | 'ws', { address, tls }: Endpoint): string {
  return `${scheme}${tls ? 's' : ''}://${authority(address)}`;
}

/** A listener for errors that only mean that the other end was stopped. */
export function ignore(): void {}
