import type { SocketyError } from '../../errors.js';
import { Queue } from '../../support/queue.js';
import type { OutboundMessage } from '../send/outbound-message.js';
import type { SendQueue } from '../send/send-queue.js';

/** So that a caller who reads replies slowly cannot be sent enough of them to take every channel. */
const MAX_UNDER_WAY = 512;

/** A response, or the writing of a fast reply or a failure. */
type Queued = OutboundMessage | (() => void);

/** Keeps the replies to one message in order, once one of them could not leave at once. */
export class ReplyQueue {
  private readonly queued = new Queue<Queued>();
  /** Responses that wait for a channel or hold one. */
  private readonly unfinished = new Set<OutboundMessage>();
  /** The one of those that waits, and so holds back all behind it. */
  private blocker: OutboundMessage | null = null;
  /** How many of those have a stream, which may never end. */
  private streams = 0;
  private advancing = false;

  constructor(private readonly sendQueue: SendQueue) {}

  get busy(): boolean {
    return this.queued.length + this.unfinished.size > 0;
  }

  push(reply: Queued): void {
    this.queued.push(reply);
    if (typeof reply !== 'function') this.sendQueue.weigh(reply, 1);
    this.advance();
  }

  /** Notes how far a response has got, and lets those behind it follow. */
  track(response: OutboundMessage): void {
    if (response.carrier?.onChannel === false) this.blocker = response;
    else if (this.blocker === response) this.blocker = null;
    const { size } = this.unfinished;
    if (response.unfinished) this.unfinished.add(response);
    else this.unfinished.delete(response);
    if (response.hasStream) this.streams += this.unfinished.size - size;
    this.advance();
  }

  /** Fails the responses that `test` picks, of those that have not been sent whole. */
  fail(error: SocketyError, test: (response: OutboundMessage) => boolean): void {
    // Those at the back first, or failing one would start the next.
    for (const reply of [...this.unfinished, ...this.queued].reverse()) {
      if (typeof reply !== 'function' && test(reply)) reply.fail(error);
    }
  }

  private advance(): void {
    if (this.advancing) return;
    this.advancing = true;
    for (let next = this.queued.peek(); next !== undefined && this.blocker === null; next = this.queued.peek()) {
      if (typeof next !== 'function' && next.error === null && this.isFull()) break;
      this.queued.shift();
      if (typeof next === 'function') next();
      else this.send(next);
    }
    this.advancing = false;
  }

  private isFull(): boolean {
    const full = this.unfinished.size - this.streams >= MAX_UNDER_WAY;
    if (full) this.sendQueue.scheduler?.announceBlocked();
    return full;
  }

  private send(response: OutboundMessage): void {
    this.sendQueue.weigh(response, -1);
    if (response.error !== null) return;
    this.sendQueue.send(response);
    this.track(response);
  }
}
