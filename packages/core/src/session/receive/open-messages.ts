import { SocketyError } from '../../errors.js';
import { NEVER } from '../ports.js';
import type { InboundMessage } from './inbound-message.js';

/** A program that calls `close()` is not kept for the whole grace period by a response that it does not read. */
export const UNREAD_WHILE_CLOSING = 1000;

/** How things stand on the connection, for judging what has gone unread. */
export interface Circumstances {
  readonly unreadTimeout: number;
  /** This end has called `close()`. */
  readonly closing: boolean;
  /** A base peer's socket is paused, and whether messages wait in the inbox. */
  readonly jam: { readonly messagesWait: boolean } | null;
}

/** The messages and responses that have parts to come. */
export class OpenMessages {
  /** By the number of their head. Boxed, since a Map's outgrown tables would keep payloads until a full collection. */
  private readonly all = new Map<number, { message: InboundMessage | null }>();

  get size(): number {
    return this.all.size;
  }

  add(message: InboundMessage): void {
    this.all.set(message.number, { message });
  }

  find(number: number): InboundMessage | null {
    return this.all.get(number)?.message ?? null;
  }

  remove({ number }: InboundMessage): void {
    const box = this.all.get(number);
    if (box !== undefined) box.message = null;
    this.all.delete(number);
  }

  list(): InboundMessage[] {
    return Array.from(this.all.values(), ({ message }) => message as InboundMessage);
  }

  /** Discards what has gone unread for too long, and returns when to look again. */
  expire(now: number, { unreadTimeout, closing, jam }: Circumstances): number {
    let next = NEVER;
    for (const message of this.list()) {
      const abandoned = closing && message.head.parent !== null;
      const timeout = abandoned ? Math.min(unreadTimeout, UNREAD_WHILE_CLOSING) : unreadTimeout;
      if (now >= message.unreadAt(timeout)) {
        const why = abandoned ? 'when its connection was closed' : `within unreadTimeout, ${timeout} ms`;
        if (jam !== null) clearJam(message, why, jam.messagesWait);
        else if (!message.hungry && !message.collector?.waiting) message.discardUnread(why);
        message.touchedAt = now;
      }
      next = Math.min(next, message.unreadAt(timeout), message.collector?.review(now) ?? NEVER);
    }
    return next;
  }
}

/** On a paused socket, an awaited part may be stuck behind unread ones, so even those that are whole have to go. */
function clearJam(message: InboundMessage, why: string, messagesWait: boolean): void {
  const error = new SocketyError(
    'DISCARDED',
    `This part was discarded because it held up the connection, and nobody had begun to read it ${why}`,
  );
  for (const part of message.parts ?? []) if (!part?.reader?.begun) part?.discard(error);
  // Messages that wait for this one's handler can fill the buffer too, and then neither can move.
  if (messagesWait && message.hungry) {
    message.stop(new SocketyError('LIMIT_EXCEEDED', 'This part is stuck behind messages that fill maxBufferedBytes'));
  }
}
