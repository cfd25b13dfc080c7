// Which half of a node takes which option. A name that is in no list is refused.
import { DEFAULT_LIMITS, type PoolOptions, type SecureServerOptions } from '../index.js';
import { TLS_CLIENT_OPTIONS, TLS_SERVER_OPTIONS } from '../node-options.js';

type ServerNames = readonly (keyof SecureServerOptions)[];
type PoolNames = readonly (keyof PoolOptions)[];

const TLS_BOTH = TLS_SERVER_OPTIONS.filter((name) => TLS_CLIENT_OPTIONS.includes(name));
const TLS_SERVER = TLS_SERVER_OPTIONS.filter((name) => !TLS_BOTH.includes(name));
const TLS_CLIENT = TLS_CLIENT_OPTIONS.filter((name) => !TLS_BOTH.includes(name));
const SOCKET: ServerNames & PoolNames = ['keepAlive', 'keepAliveInitialDelay', 'noDelay'];
const SERVER: ServerNames = ['authenticate', 'highWaterMark', 'maxHandshakes', 'mode'];
const RECONNECTING: PoolNames = ['maxReconnectDelay', 'reconnectDelay', 'resolveInterval'];
const CLIENT: PoolNames = [
  'autoSelectFamily',
  'autoSelectFamilyAttemptTimeout',
  'credentials',
  'family',
  'hints',
  'localAddress',
  'localPort',
  'lookup',
];

/** @internal */
export const LIMITS: readonly string[] = [...Object.keys(DEFAULT_LIMITS), ...RECONNECTING, 'maxHandshakes'];
/** @internal */
export const FOR_BOTH: readonly string[] = [...Object.keys(DEFAULT_LIMITS), ...SOCKET, ...TLS_BOTH];
/** @internal */
export const FOR_LISTENING: readonly string[] = [...SERVER, ...TLS_SERVER];
/** @internal */
export const FOR_DIALLING: readonly string[] = [...CLIENT, ...RECONNECTING, ...TLS_CLIENT];
/** These act on calls and on the choice of a peer, and the transporter only passes packets to a given node. */
export const INAPPLICABLE = ['healthInterval', 'interceptors', 'maxAttempts', 'maxConnectionAge', 'maxQueued'] as const;
