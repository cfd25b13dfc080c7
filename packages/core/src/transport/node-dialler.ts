import { isIP } from 'node:net';
import timers from 'node:timers';
import tls from 'node:tls';
import type { Connection } from '../connection/connection.js';
import type { Setup } from '../connection/setup.js';
import { describe, misuse } from '../errors.js';
import { checkClientTls, renewContext, tlsOptionOf, withoutTls } from '../node-options.js';
import { type Address, isWebSocket, parseAddress } from '../pool/address.js';
import type { Dialler, Target } from '../pool/dialler.js';
import { ignore } from '../support/deferred.js';
import { timerDelay } from '../support/timer.js';
import { dialPlain, dialSecure, type SecureConnectOptions } from './connect.js';
import { checkHeaders, dialWebSocket, type WebSocketOptions } from './connect-websocket.js';
import { findRecords, pinnedLookup } from './records.js';
import { checkSocketPath } from './unix-socket.js';

// Taken now, since a test runner's fake timers replace them later.
const { setInterval, clearInterval } = timers;

/** Throws now for what would fail every attempt to connect, such as a key that is not the certificate's. */
function checkTls(options: SecureConnectOptions): SecureConnectOptions {
  checkClientTls(options);
  try {
    if (options.cert ?? options.key ?? options.pfx) tls.createSecureContext(options);
  } catch (cause) {
    throw misuse(`The certificate cannot be used: ${describe(cause)}`, cause);
  }
  return options;
}

/** @internal A pool's way to TCP, TLS, Unix sockets and WebSockets. */
export class NodeDialler implements Dialler {
  private options: WebSocketOptions;
  /** What an address with no protocol means. */
  private readonly plain: 'tcp' | 'tls';
  private hold: NodeJS.Timeout | null = null;

  constructor(options: WebSocketOptions) {
    checkHeaders(options);
    if (options.lookup !== undefined && typeof options.lookup !== 'function') throw misuse('lookup must be a function');
    this.options = checkTls({ ...options });
    this.plain = tlsOptionOf(options) === undefined ? 'tcp' : 'tls';
  }

  parse(text: string): Address {
    const address = parseAddress(text, this.plain);
    if (address.protocol === 'unix') checkSocketPath(address.path);
    return address;
  }

  resolverOf(address: Address): (() => Promise<string[]>) | null {
    if ((address.protocol !== 'tcp' && address.protocol !== 'tls') || isIP(address.host) !== 0) return null;
    return () => findRecords(address.host, this.options);
  }

  dial({ address, records }: Target, setup: Setup): Connection {
    if (isWebSocket(address)) return dialWebSocket(address, this.options, setup);
    const options = { ...this.options, ...address };
    if (records.length > 0) options.lookup = pinnedLookup(records);
    return address.protocol === 'tls' ? dialSecure(options, setup) : dialPlain(withoutTls(options), setup);
  }

  setSecureContext(given: tls.SecureContextOptions): void {
    if (this.options.secureContext && !given?.ca)
      throw misuse('setSecureContext() replaces the whole of the option secureContext: give ca too');
    // A resumed session would keep the old certificate.
    const { secureContext: _context, session: _session, ...kept } = this.options;
    this.options = checkTls(renewContext(kept, given));
  }

  holdProcess(held: boolean): void {
    if (held) this.hold ??= setInterval(ignore, timerDelay(Number.POSITIVE_INFINITY));
    else if (this.hold !== null) {
      clearInterval(this.hold);
      this.hold = null;
    }
  }
}
