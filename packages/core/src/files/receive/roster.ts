import { type Connection, RemoteError, SocketyError } from '../../index.js';
import { ignore } from '../../support/deferred.js';
import { IncomingTransfer } from './incoming-transfer.js';

/** The longest that a sender is waited for. One that comes later resumes all the same, as a new transfer. */
const MAX_PATIENCE = 3_600_000;
/** Allows for the sender's last try to connect. */
const GRACE = 500;
/** How long a cancelled transfer is known, beyond the time for which its sender would retry. */
const REMEMBERED = 60_000;
const MAX_TRANSFERS_OF_CONNECTION = 256;

/** A transfer's id, or for a sender that gives none, its connection. */
type Key = string | Connection;

const refusal = ({ code, message }: SocketyError): RemoteError => new RemoteError(code, message);

/** The transfers of one receiver, and the connections that carry them. */
export class Roster {
  private readonly transfers = new Map<Key, IncomingTransfer>();
  /** The transfers that each connection has opened, and how long their senders would retry. */
  private readonly carried = new WeakMap<Connection, Map<IncomingTransfer, number>>();
  private closedBy: SocketyError | null = null;

  /** The transfer of this key, which is made if it is new. */
  admit(key: Key, connection: Connection, retryFor: number): { transfer: IncomingTransfer; isNew: boolean } {
    if (this.closedBy !== null) throw refusal(this.closedBy);
    // Its 'close' may be past, and then nothing would end the transfer.
    if (connection.state === 'closed') throw new RemoteError('CANCELLED', 'The connection has closed');
    const known = this.transfers.get(key);
    if (known?.cancelledBy) throw refusal(known.cancelledBy);
    const carried = this.carriedBy(connection);
    if (carried.size >= MAX_TRANSFERS_OF_CONNECTION)
      throw new RemoteError(
        'LIMIT_EXCEEDED',
        `A connection carries at most ${MAX_TRANSFERS_OF_CONNECTION} transfers at once`,
      );
    const patience = retryFor > 0 ? Math.min(retryFor, MAX_PATIENCE) + GRACE : 0;
    const transfer = known === undefined || known.ended ? this.begin(key, connection, patience) : known;
    this.carried.get(transfer.connection)?.delete(transfer);
    carried.set(transfer, patience);
    return { transfer, isNew: transfer !== known };
  }

  /** The transfer that a request is for. Only the connection that opened it last may speak for it. */
  find(key: Key, connection: Connection): IncomingTransfer {
    const transfer = this.transfers.get(key);
    if (transfer?.cancelledBy) throw refusal(transfer.cancelledBy);
    if (transfer?.connection === connection && !transfer.ended) return transfer;
    throw this.closedBy
      ? refusal(this.closedBy)
      : new RemoteError('BAD_REQUEST', 'This connection has no such transfer open');
  }

  async close(): Promise<void> {
    this.closedBy ??= new SocketyError('UNAVAILABLE', 'The receiver was stopped');
    await Promise.all(Array.from(this.transfers.values(), (transfer) => transfer.end(this.closedBy)));
  }

  private begin(key: Key, connection: Connection, patience: number): IncomingTransfer {
    const transfer = new IncomingTransfer(connection);
    this.transfers.set(key, transfer);
    const forget = (): void => void (this.transfers.get(key) === transfer && this.transfers.delete(key));
    void transfer.finished.catch(ignore).then(() => {
      this.carried.get(transfer.connection)?.delete(transfer);
      // The sender of a cancelled transfer has yet to hear why, and must not begin it anew.
      if (transfer.cancelledBy === null) forget();
      else setTimeout(forget, patience + REMEMBERED).unref();
    });
    return transfer;
  }

  private carriedBy(connection: Connection): Map<IncomingTransfer, number> {
    const known = this.carried.get(connection);
    if (known !== undefined) return known;
    const carried = new Map<IncomingTransfer, number>();
    this.carried.set(connection, carried);
    connection.once('close', (error) => {
      for (const [transfer, patience] of carried) transfer.interrupt(error, patience);
    });
    return carried;
  }
}
