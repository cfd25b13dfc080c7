import { SocketyError } from '../errors.js';
import type { Latch } from '../support/latch.js';
import type { Pinger } from './pinger.js';
import { NEVER } from './ports.js';
import type { SendQueue } from './send/send-queue.js';

export interface DrainOwner {
  /** Whether this end has nothing left to send, to receive, to deliver or to wait for. */
  readonly quiet: boolean;
  readonly pinger: Pinger;
}

/** A graceful close under way. Extended peers end it once each has said Done; toward a base peer it is our call. */
export class Drain {
  readonly refusal: SocketyError;
  /** When the grace period ends. A close that the peer began is the peer's to cut short. */
  deadline = NEVER;
  peerDone = false;
  private announced = false;
  private done = false;
  private confirming = false;
  /** The answer to a ping that followed our last message. */
  private receipt: Latch<SocketyError> | null = null;

  constructor(
    readonly ours: boolean,
    private readonly sendQueue: SendQueue,
    private readonly owner: DrainOwner,
  ) {
    const why = ours ? 'this end is closing it' : 'the peer is closing it';
    this.refusal = new SocketyError('CONNECTION_CLOSED', `The connection takes no new messages: ${why}`, {
      maybeHandled: false,
    });
  }

  /** Whether `close()` was called here, so that the work under way has only so long. */
  get hurried(): boolean {
    return this.deadline < NEVER;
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
    const { peer, output } = this.sendQueue;
    if (!this.announced && (this.ours || peer.extended)) {
      this.announced = true;
      output.goAway();
    }
    if (!this.done && this.owner.quiet) {
      if (!peer.extended) return this.ours || this.hurried;
      this.askForReceipt();
      if (this.unconfirmed) return false;
      this.done = true;
      output.extension({ kind: 'done' });
    }
    return this.agreed;
  }

  /** The peer's Done may cross our messages, and closing under a peer that is far behind would reset them away. */
  private askForReceipt(): void {
    this.confirming = this.sendQueue.messagesSent > 0;
    // A ping that is already under way may be older than the last message.
    if (this.confirming && this.owner.pinger.idle) this.receipt ??= this.owner.pinger.ping();
  }
}
