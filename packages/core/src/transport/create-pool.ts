import { misuse } from '../errors.js';
import { tlsOptionOf } from '../node-options.js';
import { checkOptionNames } from '../option-names.js';
import { type BasePoolOptions, POOL_OPTIONS } from '../pool/options.js';
import { Pool } from '../pool/pool.js';
import { SECURE_OPTIONS, type SecureConnectOptions } from './connect.js';
import { NodeDialler } from './node-dialler.js';

const OF_ONE_SOCKET = ['host', 'port', 'path', 'protocol', 'socket', 'signal'] as const;
const OPTIONS = [...POOL_OPTIONS, ...SECURE_OPTIONS.filter((name) => !OF_ONE_SOCKET.some((each) => each === name))];

/** A pool's own options, and those of `secureConnect`, which go to each of its connections. */
export interface PoolOptions
  extends BasePoolOptions,
    Omit<SecureConnectOptions, (typeof OF_ONE_SOCKET)[number] | keyof BasePoolOptions> {}

/**
 * Connects to each address, `tcp://host:port`, `tls://host:port` or `unix:/path`, and stays connected until `close()`.
 * Messages can be sent at once: they wait while no peer is up.
 */
export function createPool(addresses: string | readonly string[], options: PoolOptions = {}): Pool {
  const dialler = new NodeDialler(checkOptionNames(options, OPTIONS, 'createPool'));
  const list = [addresses].flat();
  if (tlsOptionOf(options) !== undefined && !list.some((text) => dialler.parse(text).protocol === 'tls'))
    throw misuse('The options are for TLS, but no address is: write tls://host:port');
  return new Pool(addresses, options, dialler);
}
