import { BYTE_BUDGET, EARLY_BYTES, MESSAGE_BUDGET, MIN_BYTE_BUDGET, ProtocolError } from '@sockety/protocol-spec';
import type { Share } from '../load/quota.js';
import type { PeerTerms } from '../peer-terms.js';
import type { Output } from '../send/output.js';

// Budget goes back in batches: of bytes, this share of what is not held.
const RETURN_SHARE = 1 / 4;
const RETURN_MESSAGES = 1024;

/** The receiver's books for one connection: what the peer may send unasked, and how much of that is unread. */
export class FlowControl {
  /** The size of the byte budget: what the peer may still send, with what is held and what is owed. */
  budget = BYTE_BUDGET;
  /** Received bytes that count against the budget and are not released yet. From a base peer, all unread bytes. */
  held = 0;
  private owedBytes = 0;
  private owedMessages = 0;
  private undelivered = 0;
  private closed = false;

  constructor(
    private readonly output: Output,
    private readonly peer: PeerTerms,
    private readonly unread: Share,
  ) {}

  /** Bytes arrived that had no credit, and so must fit the budget. */
  hold(size: number): void {
    this.held += size;
    this.unread.add(size);
    if (this.held + this.owedBytes > this.budget && this.peer.extended) {
      throw new ProtocolError('The peer sent more bytes than its budget allows');
    }
  }

  /** A whole payload came with its head, and so before any credit. */
  holdPayload(size: number): void {
    if (size > EARLY_BYTES && this.peer.extended) throw new ProtocolError('The peer sent a payload with no credit');
    this.hold(size);
  }

  release(size: number): void {
    if (this.closed) return;
    this.held -= size;
    this.unread.add(-size);
    this.repay(size);
  }

  /** Gives back early bytes that are not held against the budget, or no longer. */
  repay(size: number): void {
    // A base peer is held back by a paused socket, which the flush looks at.
    if (!this.peer.extended) this.output.schedule(false);
    else {
      this.owedBytes += size;
      if (this.owedBytes >= RETURN_SHARE * Math.max(this.budget - this.held, MIN_BYTE_BUDGET / 2)) this.returnBudget();
    }
  }

  onMessageArrived(): void {
    if (++this.undelivered + this.owedMessages > MESSAGE_BUDGET && this.peer.extended) {
      throw new ProtocolError('The peer sent more messages than its budget allows');
    }
  }

  /** A message has reached a handler, or never will. */
  onMessageLeft(): void {
    this.undelivered--;
    if (this.peer.extended && ++this.owedMessages >= RETURN_MESSAGES) this.returnBudget();
  }

  /** What is still unread is the program's own from now on. */
  close(): void {
    this.closed = true;
    this.unread.add(-this.held);
    this.held = 0;
  }

  /** The budget doubles while memory is plentiful and halves while it is short. */
  private returnBudget(): void {
    const { budget, owedBytes, owedMessages: messages } = this;
    const grows = this.unread.held + budget <= this.unread.allowance;
    const wanted = Math.min(Math.max(grows ? 2 * budget : budget >> 1, this.held + MIN_BYTE_BUDGET), BYTE_BUDGET);
    const bytes = Math.max(owedBytes + wanted - budget, 0);
    this.budget += bytes - owedBytes;
    this.owedBytes = this.owedMessages = 0;
    if (bytes + messages > 0) this.output.control({ kind: 'budget', bytes, messages });
  }
}
