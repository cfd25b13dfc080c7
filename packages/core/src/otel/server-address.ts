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

const DEFAULT_PORTS: Readonly<Record<string, number>> = { 'ws:': 80, 'wss:': 443 };
const known = new WeakMap<Connection, ServerAddress | undefined>();

const withoutBrackets = (host: string): string => host.replace(/^\[(.*)]$/, '$1');

/** Reads a connection's address: a URL, `host:port`, a path, or words such as "a socket" where there is none. */
function parse(address: string): ServerAddress | undefined {
  if (/^wss?:\/\//.test(address)) {
    const { hostname, port, protocol } = new URL(address);
    return parse(`${hostname}:${port || DEFAULT_PORTS[protocol]}`);
  }
  const [, host, port] = /^([^/]+):(\d+)$/.exec(address) ?? [];
  if (host !== undefined) return { key: address, host: withoutBrackets(host), port: Number(port) };
  return address.startsWith('a ') ? undefined : { key: address, host: address, port: undefined };
}

export function serverOf(connection: Connection | null | undefined): ServerAddress | undefined {
  if (connection === null || connection === undefined) return undefined;
  if (!known.has(connection)) known.set(connection, parse(connection.address));
  return known.get(connection);
}

export function addServer(attributes: Attributes, { host, port }: Omit<ServerAddress, 'key'>): Attributes {
  attributes['server.address'] = host;
  if (port !== undefined) attributes['server.port'] = port;
  return attributes;
}
