// The options of node:net and node:tls that are passed on. This is the one place that says which of them mean TLS.
import type { ConnectionOptions, SecureContextOptions, TlsOptions } from 'node:tls';
import { misuse } from './errors.js';

const words = (text: string): readonly string[] => text.trim().split(/\s+/);

const SOCKET = 'allowHalfOpen blockList highWaterMark keepAlive keepAliveInitialDelay noDelay';

export const TCP_CLIENT_OPTIONS =
  words(`${SOCKET} host port path protocol socket family hints lookup localAddress localPort
  autoSelectFamily autoSelectFamilyAttemptTimeout signal typeOfService`);
export const TCP_SERVER_OPTIONS = words(`${SOCKET} pauseOnConnect`);
export const LISTEN_OPTIONS = words(`port host path protocol mode backlog exclusive readableAll writableAll ipv6Only
  reusePort signal fd`);

export const CONTEXT_OPTIONS = words(`ca cert key pfx passphrase crl ciphers sigalgs dhparam ecdhCurve honorCipherOrder
  minVersion maxVersion secureOptions secureProtocol sessionIdContext sessionTimeout ticketKeys clientCertEngine
  privateKeyEngine privateKeyIdentifier allowPartialTrustChain`);
const EITHER_END = 'rejectUnauthorized ALPNProtocols pskCallback enableTrace';
export const TLS_CLIENT_OPTIONS = [
  ...CONTEXT_OPTIONS,
  ...words(`${EITHER_END} secureContext servername checkServerIdentity session minDHSize requestOCSP`),
];
export const TLS_SERVER_OPTIONS = [
  ...CONTEXT_OPTIONS,
  ...words(`${EITHER_END} requestCert SNICallback ALPNCallback pskIdentityHint`),
];
const TLS_OPTIONS = [...new Set([...TLS_CLIENT_OPTIONS, ...TLS_SERVER_OPTIONS])];

/** The first of the options that ask for TLS, if there is one. */
export function tlsOptionOf(options: object): string | undefined {
  return TLS_OPTIONS.find((name) => {
    const value = (options as Record<string, unknown>)[name];
    return value !== undefined && value !== null && !(name === 'requestCert' && value === false);
  });
}

export function withoutTls<Options extends object>(options: Options): Options {
  return Object.fromEntries(Object.entries(options).filter(([name]) => !TLS_OPTIONS.includes(name))) as Options;
}

/** Ignoring them would leave the traffic in the clear. Returns the options without those that are merely unset. */
export function refuseTls<Options extends object>(options: Options, secureForm: string): Options {
  const name = tlsOptionOf(options);
  if (name !== undefined) throw misuse(`The option ${name} is for TLS: use ${secureForm}`);
  return withoutTls(options);
}

/** Node ignores a `ca` that is not PEM, and trusts the public authorities in place of an empty one. */
export function checkPems({ ca, cert, key }: SecureContextOptions): void {
  for (const [name, given] of Object.entries({ ca, cert, key })) {
    const isNotPem = (pem: unknown): boolean =>
      (typeof pem === 'string' || Buffer.isBuffer(pem)) && !pem.includes('-----BEGIN');
    if ([given].flat().some(isNotPem))
      throw misuse(`The option ${name} takes the contents of a PEM file, not its path or other bytes`);
  }
}

export function checkClientTls(options: ConnectionOptions): void {
  const { secureContext, ca, cert, pfx } = options;
  checkPems(options);
  if (secureContext && (ca ?? cert ?? pfx))
    throw misuse('With secureContext, Node would ignore ca, cert and pfx: put them in the context');
}

export function checkServerTls(options: TlsOptions): void {
  const { cert, pfx, SNICallback, pskCallback, requestCert, rejectUnauthorized, ca } = options;
  if (!(cert ?? pfx ?? SNICallback ?? pskCallback)) throw misuse('createSecureServer() needs a key and a cert');
  checkPems(options);
  if (requestCert && ![ca].flat().some(Boolean))
    throw misuse('requestCert needs ca: without it, any certificate from a public authority would be admitted');
  if (rejectUnauthorized && !requestCert)
    throw misuse('On a server, rejectUnauthorized does nothing without requestCert: true');
}

/** The options after `setSecureContext(given)`. What is not given again, such as `ca`, stays. */
export function renewContext<Options extends object>(options: Options, given: SecureContextOptions): Options {
  const entries = Object.entries(given ?? {}).filter(([, value]) => value !== undefined);
  const fixed = entries.find(
    ([name, value]) => !CONTEXT_OPTIONS.includes(name) && value !== Reflect.get(options, name),
  );
  if (entries.length === 0) throw misuse('setSecureContext() takes options such as { key, cert }');
  if (fixed !== undefined) throw misuse(`setSecureContext() cannot change the option ${fixed[0]}`);
  // Node would go on using a pfx beside a new key and cert.
  const replaced = given.pfx ? { key: undefined, cert: undefined } : given.cert ? { pfx: undefined } : {};
  return { ...options, ...replaced, ...Object.fromEntries(entries) };
}
