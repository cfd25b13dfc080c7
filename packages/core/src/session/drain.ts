import { SocketyError } from '../errors.js';
import type { Latch } from '../support/latch.js';
import type { Session } from './session.js';

/** A graceful close under way. Extended peers end it once each has said Done; toward a base peer it is our call. */
export class Drain {
  readonly refusal: SocketyError;
  /** When the grace period ends. A close that the peer began is the peer's to cut short. */
  deadline = Number.POSITIVE_INFINITY;
  peerDone = false;
  private announced = false;
  private done = false;
  private confirming = false;
  /** The answer to a ping that followed our last message. */
  private receipt: Latch<SocketyError> | null = null;

  constructor(
    private readonly session: Session,
    readonly ours: boolean,
  ) {
    const why = ours ? 'close() was called' : 'the peer is closing it';
    this.refusal = new SocketyError('CONNECTION_CLOSED', `The connection takes no new messages: ${why}`, {
      maybeHandled: false,
    });
  }

  /** Whether both ends have said Done. */
  get agreed(): boolean {
    return this.done && this.peerDone;
  }

  /** Whether all our messages have left, but the peer may not have read them. */
  get unconfirmed(): boolean {
    return this.confirming && this.receipt?.settled !== true;
  }

  /** Says what is due, and returns true when the connection has nothing more to carry. */
  advance(): boolean {
    const { extended, output } = this.session;
    if (!this.announced && (this.ours || extended)) {
      this.announced = true;
      output.goAway();
    }
    if (!this.done && this.quiet) {
      if (!extended) return this.deadline < Number.POSITIVE_INFINITY;
      this.askForReceipt();
      if (this.unconfirmed) return false;
      this.done = true;
      output.extension({ kind: 'done' });
    }
    return this.agreed;
  }

  /** The peer's Done may cross our messages, and closing under a peer that is far behind would reset them away. */
  private askForReceipt(): void {
    const { session } = this;
    this.confirming = session.outbound.messagesSent > 0;
    // A ping that is already under way may be older than the last message.
    if (this.confirming && session.pinger.idle) this.receipt ??= session.pinger.ping();
  }

  private get quiet(): boolean {
    const { extended, inbox } = this.session;
    if (inbox.next !== undefined || this.session.busy) return false;
    // An extended caller withholds its own Done for as long as it waits for replies.
    return extended || (inbox.running === 0 && !inbox.owesReplies);
  }
}
