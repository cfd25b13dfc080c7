import type { SocketyError } from '../errors.js';
import type { Settings } from './options.js';

/** @internal What may yet give a pool a connection: a peer, or a lookup that has not found any so far. */
export interface Prospect {
  readonly address: string;
  /** Why its last attempt failed. Null while it is up, and until the first attempt has ended. */
  readonly error: SocketyError | null;
  /** It is neither up nor in the middle of an attempt. */
  readonly backingOff: boolean;
  /** It was refused with credentials that will be the same next time. */
  readonly lockedOut: boolean;
}

/** @internal The wait before another attempt. It is anywhere from zero up, which spreads a crowd of clients the most. */
export function backoff({ reconnectDelay, maxReconnectDelay }: Settings, failures: number): number {
  return Math.ceil(Math.random() * Math.min(reconnectDelay * 2 ** failures, maxReconnectDelay));
}
