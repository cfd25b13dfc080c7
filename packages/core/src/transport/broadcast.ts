import type { Connection } from '../connection/connection.js';
import type { Outgoing } from '../connection/outgoing.js';
import { SocketyError } from '../errors.js';
import { startTimer } from './timers.js';

/** How long a broadcast waits for a client. One that takes longer is not waited for until it has caught up. */
const PATIENCE = 1000;

const lagging = new WeakSet<Connection>();

/** Resolves with the number of clients that were sent the message, or still have it queued. */
export function broadcast(clients: readonly Connection[], outgoing: Outgoing<'message', false>): Promise<number> {
  return new Promise((resolve) => {
    const awaited = new Set<Connection>();
    let reached = clients.length;
    let stopTimer: (() => void) | undefined;
    const settle = (client: Connection): void => {
      if (client.queuedBytes === 0) lagging.delete(client);
      if (!awaited.delete(client) || awaited.size > 0) return;
      stopTimer?.();
      resolve(reached);
    };
    for (const client of clients) {
      if (lagging.has(client)) dropIfFull(client);
      else awaited.add(client);
      if (client.state !== 'open') reached--;
      else {
        client.pass(outgoing).then(
          () => settle(client),
          () => {
            reached--;
            settle(client);
          },
        );
      }
    }
    if (awaited.size === 0) resolve(reached);
    else {
      stopTimer = startTimer(() => {
        for (const client of awaited) lagging.add(client);
        resolve(reached);
      }, PATIENCE);
    }
  });
}

/** Closing tells the client that it missed messages; skipping it would not. */
function dropIfFull(client: Connection): void {
  const { maxBufferedBytes } = client.session.limits;
  if (client.queuedBytes <= maxBufferedBytes) return;
  client.destroy(
    new SocketyError(
      'LIMIT_EXCEEDED',
      `The client is over maxBufferedBytes, ${maxBufferedBytes}, behind on broadcasts`,
    ),
  );
}
