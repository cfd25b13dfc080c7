import { FastReply, Mark } from '@sockety/protocol-spec';
import { Call } from '../connection/call.js';
import type { Connection } from '../connection/connection.js';
import { Response } from '../connection/incoming.js';
import type { Outgoing } from '../connection/outgoing.js';
import { isInHand } from '../connection/payload.js';
import { fastReplyError } from '../connection/reply-codes.js';
import type { MetadataOptions } from '../connection/send-options.js';
import { quote, SocketyError } from '../errors.js';
import { Wanted } from '../session/calls/client-call.js';
import { isLast, type Reply } from '../session/calls/later-replies.js';
import type { InboundMessage } from '../session/receive/inbound-message.js';
import { QUIET_FOR } from './format.js';

export interface FeedOwner {
  onLive(feed: Feed, quietFor: number): void;
  /** `arrival` is set if the payload is still to come. */
  onEvent(event: InboundMessage, arrival: Promise<boolean> | null): void;
  onEnd(feed: Feed, error: SocketyError): void;
}

/** A subscription's request on one connection. It hands each reply on at once, and so never slows the connection. */
export class Feed extends Call {
  live = false;
  declare connection: Connection;

  constructor(
    request: Outgoing,
    options: MetadataOptions,
    /** Null once the feed has ended. */
    private owner: FeedOwner | null,
  ) {
    super(request, true, Wanted.All, options);
  }

  stop(): void {
    this.owner = null;
    // A release costs the peer less than a cancel, which is needed only to keep the request from leaving.
    this.leave(this.message !== null && this.message.number < 0);
  }

  override onReply(reply: Reply): void {
    // A whole event changes nothing about the request.
    if (this.live && typeof reply !== 'number' && reply.parts === null && isInHand(reply) && !reply.has(Mark.Last)) {
      reply.give();
      this.owner?.onEvent(reply, null);
    } else super.onReply(reply);
  }

  protected override onChange(): void {
    if (this.owner === null) return;
    const reply = this.live ? (this.later?.take() ?? null) : this.first;
    if (typeof reply === 'number')
      this.end(reply === FastReply.Accept ? this.unexpected() : fastReplyError(reply, this.action));
    else if (reply !== null && isLast(reply)) this.end(this.unexpected());
    else if (reply !== null) this.take(reply);
    else if (this.error !== null) this.end(this.error);
  }

  private take(reply: InboundMessage): void {
    const { payloadSize } = reply.head;
    const { maxPayloadSize } = reply.reception.limits;
    if (payloadSize > maxPayloadSize) {
      const text = `An event of ${payloadSize} bytes exceeds maxPayloadSize, ${maxPayloadSize} bytes`;
      this.end(new SocketyError('LIMIT_EXCEEDED', text));
    } else if (this.live) this.owner?.onEvent(reply, isInHand(reply) ? null : this.gather(reply));
    else if (payloadSize > 0) this.end(this.unexpected());
    else {
      this.live = true;
      this.owner?.onLive(this, Number(reply.metadata?.[QUIET_FOR]) || 0);
    }
    reply.discardUnread('by a subscription, which takes only a payload');
  }

  private async gather(event: InboundMessage): Promise<boolean> {
    try {
      await new Response(this.connection, event).dataBuffer();
      return true;
    } catch (error) {
      this.end(error as SocketyError);
      return false;
    }
  }

  private end(error: SocketyError): void {
    const { owner } = this;
    this.stop();
    owner?.onEnd(this, error);
  }

  private unexpected(): SocketyError {
    return new SocketyError('BAD_PAYLOAD', `The reply to ${quote(this.action)} is not that of a topic`);
  }
}
