import type { SocketyError } from '../errors.js';
import type { Exchange } from './exchange.js';

/** All the I/O and timers that a session needs. Each method names the session's method that answers it. */
export interface Link {
  /** Returns true if the system took every byte at once. If not, `drained()` follows. */
  write(buffers: Uint8Array[]): boolean;
  /** Asks for `flush()` at the end of this tick or, with `afterIo`, once other sockets and timers had their turn. */
  defer(afterIo: boolean): void;
  /** Asks for `wake()` after `delay` milliseconds, in place of any earlier such request. */
  wakeIn(delay: number): void;
  /** Stops or resumes `receive()`. */
  setPaused(paused: boolean): void;
  /** Ends this direction, and closes when the peer ends its own or after `linger` milliseconds. */
  end(linger: number): void;
  destroy(): void;
}

/** What a session tells, and asks of, the connection that owns it. */
export interface Host {
  /** Must be answered with the session's `accept()` or `fail()`. */
  onCredentials(credentials: Buffer): void;
  onOpen(): void;
  /** While false, messages wait until the host calls the inbox's `resume()`. */
  isListening(): boolean;
  onMessage(exchange: Exchange): void;
  /** A message was refused before it could be delivered. */
  onRefused(error: SocketyError): void;
  onDrain(): void;
  /** `error` is null after an orderly close. */
  onEnd(error: SocketyError | null): void;
}

/** A dialler presents credentials, a guard checks them, and an acceptor takes anyone. */
export const enum Role {
  Dialler,
  Acceptor,
  Guard,
}
