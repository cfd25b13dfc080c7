import { quote, SocketyError } from '../errors.js';
import { DONE } from '../rpc/item-reader.js';
import type { InboundMessage } from '../session/receive/inbound-message.js';
import { Deferred, harmless } from '../support/deferred.js';
import { decodeEvent, type Entry, EventQueue, type Gap, isGap, isGapNotice } from './event-queue.js';

type Result = IteratorResult<unknown, undefined>;

/** The reading end of a subscription: what its feeds put in, a loop takes out. */
export abstract class EventReader implements AsyncIterableIterator<unknown> {
  /** Whether no more is put in. */
  protected ended = false;
  /** Whether no more is taken out either. */
  private aborted = false;
  /** What the loop fails with after the last event, until it has. */
  private failure: SocketyError | null = null;
  private readonly queue: EventQueue;
  /** Whether the oldest events were dropped to make room. */
  private overflowed = false;
  /** A `next` that had to wait. Later ones queue behind it. */
  private pending: Promise<Result> | null = null;
  /** The same, while what it waits for is an empty queue. */
  private idle: Deferred<Result> | null = null;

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
    const entry = this.overflowed ? { item: this.tooSlow(true), arrival: null } : this.queue.shift();
    this.overflowed = false;
    if (entry === undefined) return this.ended ? this.finish() : this.waitForEntry();
    const { item, arrival } = entry;
    if (arrival === null && !isGap(item) && !isGapNotice(item)) return this.give(item);
    this.pending = harmless(this.takeSlowly(item, arrival));
    return this.pending;
  }

  /** Ends the loop at once, even while a `next` waits. */
  return(): Promise<Result> {
    this.abort(null);
    return Promise.resolve(DONE);
  }

  onEvent(event: InboundMessage, arrival: Promise<boolean> | null): void {
    const { idle } = this;
    if (idle !== null && arrival === null && !isGapNotice(event)) {
      this.idle = this.pending = null;
      this.handOver(event, idle);
      return;
    }
    event.compact();
    this.enqueue(event, arrival);
  }

  /** Stops what puts events in. */
  protected abstract onStop(error: SocketyError | null): void;

  protected addGap(gap: Gap): void {
    if (this.ended) return;
    if (this.onGap !== undefined) this.enqueue(gap, null);
    else if (gap.error !== undefined) this.end(gap.error);
  }

  /** The loop ends, or fails, after the events that have arrived. */
  protected end(error: SocketyError | null): void {
    if (this.ended) return;
    this.ended = true;
    this.failure = error;
    this.onStop(error);
    this.wake();
  }

  /** The loop ends, or fails, before them. */
  protected abort(error: SocketyError | null): void {
    this.overflowed = false;
    this.aborted = true;
    this.queue.clear();
    if (this.ended) this.failure = error;
    else this.end(error);
  }

  private enqueue(item: Entry['item'], arrival: Entry['arrival']): void {
    const entry = this.queue.push(item, arrival);
    this.wake();
    this.trim();
    void arrival?.then(() => {
      this.queue.weighPayload(entry);
      this.trim();
    });
  }

  private trim(): void {
    const { queue } = this;
    if (!queue.overfull) return;
    if (this.onGap === undefined) this.end(this.tooSlow(true).error as SocketyError);
    else {
      // The oldest go, so that a loop that catches up ends with the newest.
      while (queue.overfull) queue.shift();
      this.overflowed = true;
    }
  }

  private waitForEntry(): Promise<Result> {
    this.idle = new Deferred();
    this.pending = this.idle.promise;
    return this.pending;
  }

  private wake(): void {
    const { idle } = this;
    if (idle === null) return;
    this.idle = this.pending = null;
    idle.settleAs(this.next());
  }

  private give(event: InboundMessage): Promise<Result> {
    const result = new Deferred<Result>();
    this.handOver(event, result);
    return result.promise;
  }

  private handOver(event: InboundMessage, result: Deferred<Result>): void {
    try {
      result.resolve({ done: false, value: decodeEvent(event) });
    } catch (error) {
      this.return();
      result.reject(error);
    }
  }

  private finish(): Promise<Result> {
    const { failure } = this;
    this.failure = null;
    return failure === null ? Promise.resolve(DONE) : harmless(Promise.reject(failure));
  }

  /** Takes a gap, or an event that came in pieces. */
  private async takeSlowly(item: Entry['item'], arrival: Entry['arrival']): Promise<Result> {
    try {
      // Waiting in any case keeps the program's `onGap` out of the session, which may have woken us.
      if ((await arrival) !== false && !this.aborted) {
        if (!isGap(item) && !isGapNotice(item)) return this.give(item);
        await this.report(isGap(item) ? item : this.tooSlow(false));
      }
    } catch (error) {
      this.return();
      throw error;
    } finally {
      this.pending = null;
    }
    return this.next();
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
