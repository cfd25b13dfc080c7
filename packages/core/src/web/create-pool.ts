import { checkOptionNames } from '../option-names.js';
import type { WebSocketAddress } from '../pool/address.js';
import type { Dialler } from '../pool/dialler.js';
import { type BasePoolOptions, POOL_OPTIONS } from '../pool/options.js';
import { Pool } from '../pool/pool.js';
import type { PoolAddresses } from '../pool/roster.js';
import { dialWebSocket, parseUrl } from './connect.js';

export type PoolOptions = BasePoolOptions;

const dialler: Dialler = {
  parse: parseUrl,
  dial: ({ address }, setup) => dialWebSocket(address as WebSocketAddress, setup),
};

/**
 * Connects to each address, which is a `ws://` or `wss://` URL or a path on the page's own host, and stays connected
 * until `close()`. Messages wait while no peer is up.
 */
export function createPool(addresses: PoolAddresses, options: PoolOptions = {}): Pool {
  return new Pool(addresses, checkOptionNames(options, POOL_OPTIONS, 'createPool'), dialler);
}
