import { EARLY_BYTES } from '../protocol.js';
import { Queue } from '../support/queue.js';
import type { Arrival } from './arrival.js';
import { RECORD_WEIGHT } from './weight.js';

/** A response, or the code of a fast reply. */
export type Received = Arrival | number;

/** The most that a response brings before anyone reads it. */
function earlyBytes({ head }: Arrival): number {
  const sizes = [head.payloadSize, head.hasStream ? EARLY_BYTES : 0, ...head.files.map((file) => file.size)];
  return sizes.reduce((sum, size) => sum + Math.min(size, EARLY_BYTES), 0);
}

/** The replies to one call, after its first, that have not been taken yet. */
export class LaterReplies {
  /** The memory that they take, less what counts against the peer's budget. */
  weight = 0;
  private readonly queue = new Queue<{ reply: Received; weight: number }>();

  /** While a loop takes the replies, their bytes stay on the peer's budget, and so slow the peer down. */
  push(reply: Received, looping: boolean): void {
    let weight = RECORD_WEIGHT;
    if (typeof reply !== 'number') {
      reply.compact();
      if (!looping) {
        reply.handOver();
        weight += earlyBytes(reply);
      }
    }
    this.queue.push({ reply, weight });
    this.weight += weight;
  }

  take(): Received | undefined {
    const next = this.queue.shift();
    if (next === undefined) return undefined;
    this.weight -= next.weight;
    if (typeof next.reply !== 'number') next.reply.handOver();
    return next.reply;
  }

  /** They can still be taken, but may never be, so they stop counting against the peer. */
  unthrottle(): void {
    for (const { reply } of this.queue) if (typeof reply !== 'number') reply.handOver();
  }

  drop(): void {
    for (let reply = this.take(); reply !== undefined; reply = this.take()) {
      if (typeof reply !== 'number') reply.discardUnread('before its request ended');
    }
  }
}
