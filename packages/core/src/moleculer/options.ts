import { misuse } from '../errors.js';
import { type Address, formatAddress, type PoolOptions, parseAddress, type SecureServerOptions } from '../index.js';
import { refuseMisspelt } from '../option-names.js';

interface OwnOptions {
  /** Where to listen, such as `tls://0.0.0.0:7000`. Without it, the node reaches only those that listen. */
  readonly listen?: string;
  /** Where other nodes reach this one, if not where it listens. Under TLS, a name in its certificate. */
  readonly advertise?: string;
  /** The addresses of any nodes of the cluster, from which it learns the rest. */
  readonly seeds?: readonly string[];
}

/** Its own options, and those of a server and a pool, since a node is both. */
export type TransporterOptions = OwnOptions & SecureServerOptions & PoolOptions;

/** @internal */
export interface Addresses {
  readonly listen: Address | null;
  readonly advertise: Address | null;
  readonly seeds: readonly string[];
  /** No other is dialled, so no node can talk this one out of TLS, or into opening a local socket. */
  readonly protocols: ReadonlySet<Address['protocol']>;
}

/** @internal */
export function resolveAddresses(options: TransporterOptions): Addresses {
  const { listen, advertise, seeds = [], ca, cert, pfx } = options;
  refuseMisspelt(options, ['listen', 'advertise', 'seeds']);
  if (!Array.isArray(seeds)) throw misuse('The option seeds must be an array of addresses');
  const protocols = new Set([listen ?? [], seeds].flat().map((address) => parseAddress(address).protocol));
  if (protocols.size === 0) throw misuse('The transporter needs the option listen, seeds or both');
  if ((ca ?? cert ?? pfx) && (protocols.size > 1 || !protocols.has('tls')))
    throw misuse('The options are for TLS, so write each address as tls://host:port');
  return {
    listen: listen === undefined ? null : parseAddress(listen),
    advertise: advertise === undefined ? null : parseAddress(advertise, protocols.has('tls') ? 'tls' : 'tcp'),
    seeds: seeds.map((seed) => formatAddress(parseAddress(seed))),
    protocols,
  };
}
