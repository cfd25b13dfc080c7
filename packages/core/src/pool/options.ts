import type { SendOptions } from '../connection/send-options.js';
import { CLIENT_OPTIONS, type ClientOptions } from '../connection/setup.js';
import { checkLimit, type Limits, resolveLimits } from '../limits.js';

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
  /** How often names are resolved, and a function is asked for the addresses. 10 s finds a new replica soon, at little cost. */
  readonly resolveInterval: number;
}

type Optional<Options> = { readonly [Name in keyof Options]?: Options[Name] | undefined };

/** The options of a pool on any platform. */
export interface BasePoolOptions extends Optional<PoolLimits>, ClientOptions {
  /** As for `connect`, or a function, which may be async, that is asked before each connection is made. */
  readonly credentials?: unknown;
}

export type PoolSendOptions = SendOptions;

/** @internal */
export type Settings = Limits & PoolLimits;

const DEFAULTS: PoolLimits = {
  reconnectDelay: 250,
  maxReconnectDelay: 5000,
  maxQueued: 10_000,
  maxAttempts: 4,
  healthInterval: Number.POSITIVE_INFINITY,
  resolveInterval: 10_000,
};
const OWN_OPTIONS = Object.keys(DEFAULTS) as (keyof PoolLimits)[];
/** @internal */
export const POOL_OPTIONS: readonly string[] = [...OWN_OPTIONS, ...CLIENT_OPTIONS];

/** @internal */
export function resolveSettings(options: BasePoolOptions): Settings {
  const settings = { ...resolveLimits(options), ...DEFAULTS };
  for (const name of OWN_OPTIONS) settings[name] = checkLimit(name, options[name] ?? DEFAULTS[name]);
  return settings;
}
