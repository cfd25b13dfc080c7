import { misuse } from '../errors.js';
import { checkLimit, type Limits, resolveLimits } from '../limits.js';
import type { SendOptions } from '../message/request.js';
import type { CallOptions } from '../message/unary-call.js';
import { refuseMisspelt } from '../option-names.js';
import type { SecureConnectOptions } from '../transport/connect.js';

/** The limits that a pool has beside those of its connections. Times are in milliseconds. */
export interface PoolLimits {
  /** The longest first wait to reconnect, which doubles with each failure. 250 ms spreads a crowd, yet is soon over. */
  readonly reconnectDelay: number;
  /** Where the doubling stops. 5 s: a server that is back is found within the timeout of most calls. */
  readonly maxReconnectDelay: number;
  /** Messages that wait while no peer is up. 10,000: as many as one server handles at once. */
  readonly maxQueued: number;
  /** Times that one message is sent, the first included. 4: a message that crashes its server must not go on for ever. */
  readonly maxAttempts: number;
  /** How often each peer is asked for its health. Infinity, so never: listeners would see messages that nobody sent. */
  readonly healthInterval: number;
}

/** A pool's own options, and those of `secureConnect`, which go to each of its connections. */
export interface PoolOptions
  extends Partial<PoolLimits>,
    Omit<SecureConnectOptions, 'host' | 'port' | 'path' | 'socket' | 'signal'> {
  /** As for `connect`, or a function, which may be async, that is asked before each connection is made. */
  readonly credentials?: unknown;
}

export type PoolSendOptions = SendOptions & Pick<CallOptions, 'idempotent'>;

/** @internal */
export type Settings = Limits & PoolLimits;

/** @internal */
export function resolveSettings(options: PoolOptions): Settings {
  if (typeof options !== 'object' || options === null) throw misuse("A pool's options must be an object");
  const { reconnectDelay = 250, maxReconnectDelay = 5000, maxQueued = 10_000, maxAttempts = 4 } = options;
  const { healthInterval = Number.POSITIVE_INFINITY } = options;
  const own = { reconnectDelay, maxReconnectDelay, maxQueued, maxAttempts, healthInterval };
  refuseMisspelt(options, Object.keys(own));
  for (const [name, value] of Object.entries(own)) checkLimit(name, value);
  return { ...resolveLimits(options), ...own };
}
