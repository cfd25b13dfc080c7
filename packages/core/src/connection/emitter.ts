import { SocketyError } from '../errors.js';
import type { EventEmitter } from '../platform.js';
import { isPromiseLike } from '../support/deferred.js';

/** How an object says what Node's console is to show of it. */
export const INSPECT: unique symbol = Symbol.for('nodejs.util.inspect.custom');

/** Like `emit`, but a listener that throws or rejects neither stops the others nor ends the process. */
export function emitSafely(emitter: EventEmitter, event: string, value?: unknown): void {
  const report = event === 'error' ? log : (error: unknown): void => reportError(emitter, error);
  for (const listener of emitter.rawListeners(event)) {
    try {
      const result: unknown = listener.call(emitter, value);
      if (isPromiseLike(result)) result.then(undefined, report);
    } catch (error) {
      report(error);
    }
  }
}

/** Emits `error`. With no listener it is logged, unless it is the peer's doing: a peer must not fill the log. */
export function reportError(emitter: EventEmitter, error: unknown, peersDoing: boolean = isDisconnection(error)): void {
  if (emitter.listenerCount('error') > 0) emitSafely(emitter, 'error', error);
  else if (!peersDoing) log(error);
}

function isDisconnection(error: unknown): boolean {
  return error instanceof SocketyError && (error.code === 'CONNECTION_CLOSED' || error.code === 'PROTOCOL_ERROR');
}

function log(error: unknown): void {
  console.error('sockety: nothing listens for this error:', error);
}
