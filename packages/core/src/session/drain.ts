import { SocketyError } from '../errors.js';
import type { Session } from './session.js';

/** A graceful close under way. Extended peers end it once each has said Done; toward a base peer it is our call. */
export class Drain {
  readonly refusal: SocketyError;
  /** When the grace period ends. A close that the peer began is the peer's to cut short. */
  deadline = Number.POSITIVE_INFINITY;
  peerDone = false;
  private announced = false;
  private done = false;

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

  /** Says what is due, and returns true when the connection has nothing more to carry. */
  advance(): boolean {
    const { extended, output } = this.session;
    if (!this.announced && (this.ours || extended)) {
      this.announced = true;
      output.goAway();
    }
    if (!this.done && this.quiet) {
      if (!extended) return this.deadline < Number.POSITIVE_INFINITY;
      this.done = true;
      output.extension({ kind: 'done' });
    }
    return this.agreed;
  }

  private get quiet(): boolean {
    const { extended, inbox } = this.session;
    if (inbox.next !== undefined || this.session.busy) return false;
    // An extended caller withholds its own Done for as long as it waits for replies.
    return extended || (inbox.running === 0 && !inbox.owesReplies);
  }
}
