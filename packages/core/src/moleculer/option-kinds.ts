// Which half of a node takes which option. A name that is in no list is refused.
import { DEFAULT_LIMITS, type PoolOptions, type SecureServerOptions } from '../index.js';

type ServerNames = readonly (keyof SecureServerOptions)[];
type PoolNames = readonly (keyof PoolOptions)[];

const TLS_CONTEXT: ServerNames & PoolNames = [
  'ALPNProtocols',
  'allowPartialTrustChain',
  'ca',
  'cert',
  'ciphers',
  'clientCertEngine',
  'crl',
  'dhparam',
  'ecdhCurve',
  'enableTrace',
  'honorCipherOrder',
  'key',
  'maxVersion',
  'minVersion',
  'passphrase',
  'pfx',
  'privateKeyEngine',
  'privateKeyIdentifier',
  'pskCallback',
  'rejectUnauthorized',
  'secureContext',
  'secureOptions',
  'secureProtocol',
  'sessionIdContext',
  'sessionTimeout',
  'sigalgs',
  'ticketKeys',
];
const TLS_SERVER: ServerNames = ['ALPNCallback', 'pskIdentityHint', 'requestCert', 'SNICallback'];
const TLS_CLIENT: PoolNames = ['checkServerIdentity', 'minDHSize', 'servername', 'session'];
const SOCKET: ServerNames & PoolNames = ['keepAlive', 'keepAliveInitialDelay', 'noDelay'];
const SERVER: ServerNames = ['authenticate', 'highWaterMark', 'maxHandshakes', 'mode'];
const RECONNECTING: PoolNames = ['maxReconnectDelay', 'reconnectDelay'];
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
export const TLS_ONLY: readonly string[] = [...TLS_CONTEXT, ...TLS_SERVER, ...TLS_CLIENT];
/** @internal */
export const FOR_BOTH: readonly string[] = [...Object.keys(DEFAULT_LIMITS), ...SOCKET, ...TLS_CONTEXT];
/** @internal */
export const FOR_LISTENING: readonly string[] = [...SERVER, ...TLS_SERVER];
/** @internal */
export const FOR_DIALLING: readonly string[] = [...CLIENT, ...RECONNECTING, ...TLS_CLIENT];
/** These act on calls and on the choice of a peer, and the transporter only passes packets to a given node. */
export const INAPPLICABLE = ['healthInterval', 'interceptors', 'maxAttempts', 'maxQueued'] as const;
