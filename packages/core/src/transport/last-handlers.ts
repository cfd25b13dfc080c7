import type { Connection } from '../connection/connection.js';
import { Deferred, ignore } from '../support/deferred.js';
import { startTimer } from './timers.js';

async function handlersOf({ session }: Connection): Promise<void> {
  // The answer follows every message that the client sent before it heard of the close.
  if (session.peer.extended && session.closedBy === null) await session.pinger.ping().promise.catch(ignore);
  await session.inbox.whenEmpty.promise;
}

/** Resolves when a closing server has run its last handler, or after `patience` milliseconds, or with `graceOver`. */
export async function lastHandlers(
  clients: Iterable<Connection>,
  ofClosedClients: Iterable<Promise<void>>,
  patience: number,
  graceOver: Promise<void>,
): Promise<void> {
  const late = new Deferred<void>();
  const stopTimer = startTimer(() => late.resolve(), patience);
  await Promise.race([Promise.all([...Array.from(clients, handlersOf), ...ofClosedClients]), late.promise, graceOver]);
  stopTimer();
}
