import { quote, SocketyError } from '../errors.js';
import { DONE } from '../rpc/item-reader.js';
import type { InboundMessage } from '../session/receive/inbound-message.js';
import { Bell } from '../support/bell.js';
import { harmless } from '../support/deferred.js';
import { decodeEvent, EventQueue, type Gap, isGap, isGapNotice } from './event-queue.js';

type Result = IteratorResult<unknown, undefined>;

/** The reading end of a subscription: what its feeds put in, a loop takes out. */
export abstract class EventReader implements AsyncIterableIterator<unknown> {
  /** Whether no more is put in. */
  protected ended = false;
  /** What the loop fails with after the last event, until it has. */
  private failure: SocketyError | null = null;
  private readonly queue: EventQueue;
  /** Whether the oldest events were dropped to make room. */
  private overflowed = false;
  /** For events that came in pieces: whether each became whole. If not, its feed has said why. */
  private arrivals: WeakMap<InboundMessage, Promise<boolean>> | null = null;
  private readonly changed = new Bell();
  /** A `next` that had to wait. Later ones queue behind it. */
  private pending: Promise<Result> | null = null;

  constructor(
    protected readonly name: string,
    maxQueuedBytes: number,
    protected readonly onGap: ((gap: Gap) => unknown) | undefined,
  ) {
    this.queue = new EventQueue(maxQueuedBytes);
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(): Promise<Result> {
    if (this.pending !== null) {
      const again = (): Promise<Result> => this.next();
      return harmless(this.pending.then(again, again));
    }
    const entry = this.queue.peek();
    if (entry === undefined || this.overflowed || isGap(entry) || this.arrivals?.has(entry) || isGapNotice(entry))
      return this.wait();
    this.queue.shift();
    try {
      return Promise.resolve({ done: false, value: decodeEvent(entry) });
    } catch (error) {
      this.return();
      return harmless(Promise.reject(error));
    }
  }

  /** Ends the loop at once, even while a `next` waits. */
  return(): Promise<Result> {
    this.abort(null);
    return Promise.resolve(DONE);
  }

  onEvent(event: InboundMessage, arrival: Promise<boolean> | null): void {
    const { queue } = this;
    if (arrival !== null) {
      this.arrivals ??= new WeakMap();
      this.arrivals.set(event, arrival);
    }
    event.compact();
    queue.push(event);
    this.changed.ring();
    if (!queue.overfull) return;
    if (this.onGap === undefined) this.end(this.tooSlow(true).error as SocketyError);
    else {
      // The oldest go, so that a loop that catches up ends with the newest.
      while (queue.overfull) queue.shift();
      this.overflowed = true;
    }
  }

  /** Stops what puts events in. */
  protected abstract onStop(error: SocketyError | null): void;

  protected addGap(gap: Gap): void {
    if (this.ended) return;
    if (this.onGap !== undefined) {
      this.queue.push(gap);
      this.changed.ring();
    } else if (gap.error !== undefined) this.end(gap.error);
  }

  /** The loop ends, or fails, after the events that have arrived. */
  protected end(error: SocketyError | null): void {
    if (this.ended) return;
    this.ended = true;
    this.failure = error;
    this.onStop(error);
    this.changed.ring();
  }

  /** The loop ends, or fails, before them. */
  protected abort(error: SocketyError | null): void {
    this.end(error);
    this.failure = error;
    this.overflowed = false;
    this.queue.clear();
  }

  private wait(): Promise<Result> {
    this.pending = harmless(this.receive());
    return this.pending;
  }

  private async receive(): Promise<Result> {
    try {
      await (this.queue.peek() === undefined && !this.ended ? this.changed.wait() : undefined);
      for (;;) {
        const entry = this.overflowed ? this.tooSlow(true) : this.queue.shift();
        this.overflowed = false;
        if (entry === undefined) {
          if (this.failure !== null) throw this.failure;
          if (this.ended) return DONE;
          await this.changed.wait();
        } else if (isGap(entry)) await this.report(entry);
        else if (this.arrivals?.has(entry) && !(await this.arrivals.get(entry))) continue;
        else if (isGapNotice(entry)) await this.report(this.tooSlow(false));
        else return { done: false, value: decodeEvent(entry) };
      }
    } catch (error) {
      this.return();
      throw error;
    } finally {
      this.pending = null;
    }
  }

  private report(gap: Gap): unknown {
    if (this.onGap === undefined) throw gap.error;
    return this.onGap(gap);
  }

  private tooSlow(here: boolean): Gap {
    const why = here
      ? `its loop is over maxQueuedBytes, ${this.queue.limit} bytes, behind`
      : "its connection is over the server's maxBufferedBytes or maxMemory behind";
    const text = `The subscription to ${quote(this.name)} has lost events: ${why}. To go on after a loss, give onGap`;
    return { reason: 'slow', error: new SocketyError('LIMIT_EXCEEDED', text) };
  }
}
