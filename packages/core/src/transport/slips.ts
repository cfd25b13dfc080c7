// Calls that Node's own modules take, or would let pass, but that here would do something else than was meant.
import type { SecureContextOptions } from 'node:tls';
import { misuse } from '../errors.js';

const TLS_OPTIONS = ['ca', 'cert', 'key', 'pfx', 'requestCert'] as const;
const ADDRESS = /^(?:(?:tcp|tls):\/\/|unix:|[\w.:%[\]-]*:\d+$)/;

/** The first of the options that ask for TLS, if there is one. */
export function tlsOptionOf(options: object): string | undefined {
  return TLS_OPTIONS.find((name) => (options as Record<string, unknown>)[name]);
}

export function withoutTls<Options extends object>(options: Options): Options {
  return { ...options, ...Object.fromEntries(TLS_OPTIONS.map((name) => [name, undefined])) };
}

/** Ignoring them would leave the traffic in the clear. */
export function refuseTls(options: object, secureForm: string): void {
  const name = tlsOptionOf(options);
  if (name !== undefined) throw misuse(`The option ${name} is for TLS: use ${secureForm}`);
}

/** Node ignores a `ca` that is not PEM. */
export function checkPems({ ca, cert, key }: SecureContextOptions): void {
  for (const [name, pem] of Object.entries({ ca, cert, key })) {
    if (typeof pem === 'string' && !pem.includes('-----BEGIN'))
      throw misuse(`The option ${name} takes the contents of a PEM file, not its path`);
  }
}

/** A string that is not a port names a socket file, which an address or a host is not meant to. */
export function refuseAddress(path: string, next: unknown, method: 'listen' | 'connect'): void {
  if (typeof next === 'number') throw misuse(`The port comes first: write ${method}(port, host)`);
  if (!ADDRESS.test(path)) return;
  const forms = `${method}(port, host), ${method}(path) or ${method}(parseAddress(text))`;
  throw misuse(`${JSON.stringify(path)} would be taken as the name of a file: write ${forms}`);
}
