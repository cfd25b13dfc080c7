import type { SocketyError } from '../errors.js';
import type { Limits } from '../limits.js';
import type { ServerCall } from './calls/server-call.js';
import type { Role } from './handshake.js';
import type { Memory } from './load/memory.js';
import type { Turns } from './load/turns.js';
import type { Clock } from './ports.js';

/** What a session tells, and asks of, the connection that owns it. */
export interface Host {
  /** Must be answered with the session's `accept()` or `fail()`. */
  onCredentials(credentials: Buffer): void;
  onOpen(): void;
  /** While false, messages wait until the host calls the inbox's `resume()`. */
  isListening(): boolean;
  onMessage(call: ServerCall): void;
  /** Runs `work` outside the async context of whatever has set it off. */
  detached(work: () => void): void;
  /** A message was refused before it could be delivered. */
  onRefused(error: SocketyError): void;
  onDrain(): void;
  /** `error` is null after an orderly close. */
  onEnd(error: SocketyError | null): void;
}

/** What all the sessions of one server, or the one of a client, are made with. */
export interface SessionSetup {
  readonly role: Role;
  readonly credentials: Buffer;
  readonly limits: Limits;
  readonly clock: Clock;
  readonly memory: Memory;
  readonly turns: Turns;
}
