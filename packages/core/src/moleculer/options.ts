import { misuse } from '../errors.js';
import {
  type Address,
  createSecureServer,
  createServer,
  DEFAULT_LIMITS,
  formatAddress,
  type PoolOptions,
  parseAddress,
  type SecureServerOptions,
  type Server,
} from '../index.js';
import { checkLimit } from '../limits.js';
import { tlsOptionOf } from '../node-options.js';
import { checkOptionNames } from '../option-names.js';
import { FOR_BOTH, FOR_DIALLING, FOR_LISTENING, INAPPLICABLE, LIMITS } from './option-kinds.js';

interface OwnOptions {
  /** Where to listen, such as `tls://0.0.0.0:7000`. Without it, the node reaches only those that listen. */
  readonly listen?: string | undefined;
  /** Where other nodes reach this one, if not where it listens. Under TLS, a name in its certificate. */
  readonly advertise?: string | undefined;
  /** The addresses of any nodes of the cluster, from which it learns the rest. */
  readonly seeds?: readonly string[] | undefined;
}

/** Its own options, and those of a server and a pool, since a node is both. */
export type TransporterOptions = OwnOptions & Omit<SecureServerOptions & PoolOptions, (typeof INAPPLICABLE)[number]>;

/** @internal */
export interface Settings {
  readonly listen: Address | null;
  readonly advertise: Address | null;
  readonly seeds: readonly string[];
  /** No other is dialled, so no node can talk this one out of TLS, or into opening a local socket. */
  readonly protocols: ReadonlySet<Address['protocol']>;
  readonly listening: SecureServerOptions;
  readonly dialling: PoolOptions;
  /** A server's options, given to a node that does not listen. They are no mistake where nodes share their options. */
  readonly unused: readonly string[];
  readonly maxPayloadSize: number;
  readonly unreadTimeout: number;
}

const KNOWN: readonly string[] = ['listen', 'advertise', 'seeds', ...FOR_BOTH, ...FOR_LISTENING, ...FOR_DIALLING];

/** @internal */
export function createListener({ protocol }: Address, options: SecureServerOptions): Server {
  return protocol === 'tls' ? createSecureServer(options) : createServer(options);
}

/** @internal It throws for all that it can: a mistake found while the broker starts is only logged, and retried. */
export function resolveSettings(options: TransporterOptions): Settings {
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    throw misuse('SocketyTransporter takes an object of options, with listen, seeds or both');
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const pick = (...kinds: (readonly string[])[]): Record<string, unknown> =>
    Object.fromEntries(given.filter(([name]) => kinds.some((names) => names.includes(name))));
  checkNames(options);
  for (const [name, limit] of Object.entries(pick(LIMITS))) checkLimit(name, limit as number);

  const addresses = resolveAddresses(options);
  const { listen, protocols } = addresses;
  const tlsName = tlsOptionOf(options);
  if (tlsName !== undefined && (protocols.size > 1 || !protocols.has('tls')))
    throw misuse(`The option ${tlsName} is for TLS, so write each address as tls://host:port`);
  if (options.mode !== undefined && listen !== null && listen.protocol !== 'unix')
    throw misuse('The option mode is for a Unix socket, as in listen: "unix:/path"');
  const listening = pick(FOR_BOTH, FOR_LISTENING);
  // Without requestCert it is about the servers that this node dials.
  if (!options.requestCert) listening.rejectUnauthorized = undefined;
  // A server checks its options when it is made, and holds nothing until it listens.
  if (listen !== null) createListener(listen, listening);

  const { maxPayloadSize = DEFAULT_LIMITS.maxPayloadSize, unreadTimeout = DEFAULT_LIMITS.unreadTimeout } = options;
  const unused = listen === null ? Object.keys(pick(FOR_LISTENING)) : [];
  return { ...addresses, listening, dialling: pick(FOR_BOTH, FOR_DIALLING), unused, maxPayloadSize, unreadTimeout };
}

function checkNames(options: TransporterOptions): void {
  const inapplicable = INAPPLICABLE.find((name) => Reflect.get(options, name) !== undefined);
  if (inapplicable !== undefined)
    throw misuse(
      `The option ${inapplicable} does not apply to the transporter: Moleculer makes and balances the calls`,
    );
  checkOptionNames(options, KNOWN, 'SocketyTransporter');
}

function resolveAddresses({
  listen,
  advertise,
  seeds = [],
}: OwnOptions): Pick<Settings, 'listen' | 'advertise' | 'seeds' | 'protocols'> {
  if (!Array.isArray(seeds)) throw misuse('The option seeds must be an array of addresses');
  const protocols = new Set([listen ?? [], seeds].flat().map((address) => parseAddress(address).protocol));
  if (protocols.size === 0) throw misuse('The transporter needs the option listen, seeds or both');
  if (protocols.has('ws') || protocols.has('wss')) throw misuse('The transporter takes no WebSocket addresses');
  if (advertise !== undefined && listen === undefined) throw misuse('The option advertise needs listen');
  return {
    listen: listen === undefined ? null : parseAddress(listen),
    advertise: advertise === undefined ? null : parseAddress(advertise, protocols.has('tls') ? 'tls' : 'tcp'),
    seeds: seeds.map((seed) => formatAddress(parseAddress(seed))),
    protocols,
  };
}
