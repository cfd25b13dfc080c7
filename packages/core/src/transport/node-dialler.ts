import type { Connection } from '../connection/connection.js';
import type { Setup } from '../connection/setup.js';
import { checkClientTls, tlsOptionOf, withoutTls } from '../node-options.js';
import { type Address, parseAddress } from '../pool/address.js';
import type { Dialler, Target } from '../pool/dialler.js';
import { dialPlain, dialSecure, type SecureConnectOptions } from './connect.js';

/** @internal A pool's way to TCP, TLS and Unix sockets. */
export class NodeDialler implements Dialler {
  constructor(private options: SecureConnectOptions) {
    checkClientTls(options);
  }

  parse(text: string): Address {
    return parseAddress(text, tlsOptionOf(this.options) === undefined ? 'tcp' : 'tls');
  }

  dial({ address }: Target, setup: Setup): Connection {
    const options = { ...this.options, ...address };
    return address.protocol === 'tls' ? dialSecure(options, setup) : dialPlain(withoutTls(options), setup);
  }
}
