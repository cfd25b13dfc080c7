import type { Connection } from '../connection/connection.js';
import type { Setup } from '../connection/setup.js';
import type { Address } from './address.js';

/** @internal One peer behind an address. */
export interface Target {
  readonly address: Address;
  /** The IP addresses that it has among the records of the name. None, if the address is dialled as it is. */
  readonly records: readonly string[];
}

/** @internal All that a pool asks of the platform. It is made with the pool's options, and uses those for sockets. */
export interface Dialler {
  /** Throws `MISUSE` unless the text is an address that it can dial. */
  parse(text: string): Address;
  /** What finds the IP addresses behind an address. It is null, or absent, where an address is just one peer. */
  resolverOf?(address: Address): (() => Promise<readonly string[]>) | null;
  dial(target: Target, setup: Setup): Connection;
  /** Replaces the client's certificate for later connections. */
  setSecureContext?(options: object): void;
  /** Keeps the process from exiting, or lets it. */
  holdProcess?(held: boolean): void;
}
