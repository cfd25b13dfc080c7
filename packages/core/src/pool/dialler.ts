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
  /** Finds the peers behind an address. It returns null, or is absent, where an address is just one peer. */
  resolve?(address: Address): Promise<readonly Target[]> | null;
  dial(target: Target, setup: Setup): Connection;
  /** Replaces the client's certificate for later connections. */
  setSecureContext?(options: object): void;
  /** Keeps the process from exiting, or lets it. */
  holdProcess?(held: boolean): void;
}
