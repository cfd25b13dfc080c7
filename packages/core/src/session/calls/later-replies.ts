import { EARLY_BYTES, Mark } from '@sockety/protocol-spec';
import { Queue } from '../../support/queue.js';
import { RECORD_WEIGHT } from '../load/memory.js';
import type { InboundMessage } from '../receive/inbound-message.js';

/** A response, or the code of a fast reply. */
export type Reply = InboundMessage | number;

export const isLast = (reply: Reply): boolean => typeof reply === 'number' || reply.has(Mark.Last);

/** The memory that a reply takes before anyone reads it. */
export function weighUnread(reply: Reply): number {
  if (typeof reply === 'number') return RECORD_WEIGHT;
  const { payloadSize, hasStream, files } = reply.head;
  const sizes = [payloadSize, hasStream ? EARLY_BYTES : 0, ...files.map((file) => file.size)];
  return sizes.reduce((sum, size) => sum + Math.min(size, EARLY_BYTES), RECORD_WEIGHT);
}

/** The replies to one call, after its first, that have not been taken yet. */
export class LaterReplies {
  /** The memory that they take, less what counts against the peer's budget. */
  weight = 0;
  private readonly queue = new Queue<{ reply: Reply; weight: number }>();

  /** While a loop takes the replies, their bytes stay on the peer's budget, and so slow the peer down. */
  push(reply: Reply, looping: boolean): void {
    const weight = looping ? RECORD_WEIGHT : weighUnread(reply);
    if (typeof reply !== 'number') {
      reply.compact();
      if (!looping) reply.give();
    }
    this.queue.push({ reply, weight });
    this.weight += weight;
  }

  take(): Reply | undefined {
    const next = this.queue.shift();
    if (next === undefined) return undefined;
    this.weight -= next.weight;
    if (typeof next.reply !== 'number') next.reply.give();
    return next.reply;
  }

  /** They can still be taken, but may never be, so they stop counting against the peer. */
  unthrottle(): void {
    for (const { reply } of this.queue) if (typeof reply !== 'number') reply.give();
  }

  drop(): void {
    for (let reply = this.take(); reply !== undefined; reply = this.take()) {
      if (typeof reply !== 'number') reply.discardUnread('before its request ended');
    }
  }
}
