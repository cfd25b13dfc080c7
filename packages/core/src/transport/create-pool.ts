import { misuse } from '../errors.js';
import { tlsOptionOf } from '../node-options.js';
import { checkOptionNames } from '../option-names.js';
import { isSecure } from '../pool/address.js';
import { type BasePoolOptions, POOL_OPTIONS } from '../pool/options.js';
import { Pool } from '../pool/pool.js';
import type { PoolAddresses } from '../pool/roster.js';
import { WEBSOCKET_OPTIONS, type WebSocketOptions } from './connect-websocket.js';
import { NodeDialler } from './node-dialler.js';

const OPTIONS = [...POOL_OPTIONS, ...WEBSOCKET_OPTIONS.filter((name) => name !== 'signal')];

/** A pool's own options, and those of `secureConnect` and `connectWebSocket`, which go to each of its connections. */
export interface PoolOptions extends BasePoolOptions, Omit<WebSocketOptions, 'signal' | keyof BasePoolOptions> {}

/**
 * Connects to every peer behind the addresses, which `parseAddress` reads, and stays connected until `close()`.
 * For TCP and TLS, a name stands for all its records. Messages wait while no peer is up.
 */
export function createPool(addresses: PoolAddresses, options: PoolOptions = {}): Pool {
  const dialler = new NodeDialler(checkOptionNames(options, OPTIONS, 'createPool'));
  if (tlsOptionOf(options) === undefined) return new Pool(addresses, options, dialler);
  // Ignoring the options would leave the traffic in the clear.
  const secure = (given: string | readonly string[]): string | readonly string[] => {
    const list = [given].flat();
    if (list.length === 0 || list.some((text) => isSecure(dialler.parse(text)))) return given;
    throw misuse('The options are for TLS, but no address is: write tls://host:port, or a wss:// URL');
  };
  const checked = typeof addresses === 'function' ? async () => secure(await addresses()) : secure(addresses);
  return new Pool(checked, options, dialler);
}
