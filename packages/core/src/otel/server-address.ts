import type { Attributes } from '@opentelemetry/api';
import type { Connection } from '../index.js';

/** Where a call went. */
export interface ServerAddress {
  /** The host and the port together. */
  readonly key: string;
  /** A name, an IP address or the path of a Unix socket. */
  readonly host: string;
  readonly port: number | undefined;
}

const known = new WeakMap<Connection, ServerAddress>();

export function serverOf(connection: Connection | null | undefined): ServerAddress | undefined {
  if (connection === null || connection === undefined) return undefined;
  let server = known.get(connection);
  if (server === undefined) {
    const key = connection.address;
    const [, host = key, port] = /^\[?(.+?)]?:(\d+)$/.exec(key) ?? [];
    server = { key, host, port: port === undefined ? undefined : Number(port) };
    known.set(connection, server);
  }
  return server;
}

export function addServer(attributes: Attributes, { host, port }: Omit<ServerAddress, 'key'>): Attributes {
  attributes['server.address'] = host;
  if (port !== undefined) attributes['server.port'] = port;
  return attributes;
}
