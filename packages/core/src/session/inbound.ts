import { SocketyError } from '../errors.js';
import {
  type ControlPacket,
  FastReply,
  type FrameSink,
  type Head,
  type Metadata,
  Noise,
  ProtocolError,
  type Reason,
  type Uuid,
} from '../protocol.js';
import { Queue } from '../support/queue.js';
import { Arrival } from './arrival.js';
import { Exchange } from './exchange.js';
import { firstFileNameFault } from './file-name.js';
import type { InPart } from './in-part.js';
import { fromReason } from './reasons.js';
import type { Session } from './session.js';

/** Takes the peer's frames to the message, call or transfer that each concerns. */
export class Inbound implements FrameSink<Arrival> {
  /** The arrivals that have parts to come. */
  open: Queue<Arrival> | null = null;
  /** Heads received so far. */
  heads = 0;
  private nextMetadata: Metadata | null = null;
  private nextTimeout = -1;
  private noiseSpent = 0;
  private noiseCountedAt = 0;

  constructor(private readonly session: Session) {}

  opening(channels: number, extended: boolean): void {
    this.session.handshake?.onOpening(channels, extended);
  }

  head(head: Head, payload: Buffer | null): Arrival {
    const { session, nextMetadata: metadata, nextTimeout: timeout } = this;
    if (!session.opened && session.extended) throw new ProtocolError('The peer sent a message before it was accepted');
    this.nextMetadata = null;
    this.nextTimeout = -1;
    if (payload !== null) session.flow.holdPayload(head.payloadSize);
    const number = this.heads++;
    if (head.parent !== null) return this.response(new Arrival(session, head, number, payload, metadata), head.parent);
    return this.message(
      new Exchange(session, head, number, payload, metadata, timeout < 0 ? null : session.readTime() + timeout),
    );
  }

  bytes(arrival: Arrival, part: number, bytes: Buffer): void {
    if (arrival.openParts > 0) (arrival.parts as InPart[])[part].onBytes(bytes);
  }

  end(arrival: Arrival, part: number, cut: boolean): void {
    if (arrival.openParts > 0) arrival.onPartEnded(part, cut);
  }

  abort(arrival: Arrival, reason: Reason | null): void {
    const error = reason === null ? new SocketyError('ABORTED', 'The peer aborted the message') : fromReason(reason);
    arrival.abort(error);
  }

  fastReply(id: Uuid, code: number): void {
    const call = this.session.calls.table.find(id);
    if (call?.listening) call.onFastReply(code);
  }

  heartbeat(): void {
    this.noise(Noise.Idle);
  }

  goAway(): void {
    this.noise(Noise.Idle);
    this.session.onGoAway();
  }

  deadline(remaining: number): void {
    if (this.nextTimeout >= 0) this.noise(Noise.Idle);
    this.nextTimeout = remaining;
  }

  control(packet: ControlPacket): void {
    const { session } = this;
    switch (packet.kind) {
      case 'hello':
        if (session.handshake === null) throw new ProtocolError('The peer sent a second Hello');
        session.handshake.onHello(packet);
        break;
      case 'metadata':
        if (this.nextMetadata !== null) this.noise(Noise.Idle);
        this.nextMetadata = packet.metadata;
        break;
      case 'credit':
        session.outbound.scheduler?.transfers.get(packet.head)?.onCredit(packet.part, packet.limit);
        break;
      case 'stop':
        session.outbound.scheduler?.transfers.get(packet.head)?.onStop(packet.part);
        break;
      case 'budget':
        this.noise(Noise.Churn);
        if (session.opened) session.outbound.onBudget(packet.bytes, packet.messages);
        break;
      case 'cancel':
        this.cancel(packet.id, packet.timedOut);
        break;
      case 'release':
        session.inbox.exchanges.find(packet.id)?.onRelease();
        break;
      case 'failure':
        session.calls.table.find(packet.id)?.onFailure(fromReason(packet.reason));
        break;
      case 'ping':
        this.noise(Noise.Churn);
        session.output.control({ kind: 'pong', token: packet.token });
        break;
      case 'pong':
        if (!session.pinger.onPong(packet.token)) this.noise(Noise.Idle);
        break;
      case 'done':
        this.noise(Noise.Idle);
        session.onDone();
        break;
      case 'close':
        session.onClose(fromReason({ ...packet.reason, application: false, unhandled: false }), packet.handled);
        break;
    }
  }

  /** A leaky bucket that holds one second's allowance. The clock is read only when it overflows. */
  noise(cost: number): void {
    const { limits, output } = this.session;
    const allowance = limits.maxNoiseRate * Noise.Idle;
    this.noiseSpent += cost;
    if (this.noiseSpent <= allowance) return;
    const now = performance.now();
    // A peer that does not read our answers earns no more of them.
    if (output.size <= limits.maxBufferedBytes) {
      this.noiseSpent = Math.max(0, this.noiseSpent - (allowance * (now - this.noiseCountedAt)) / 1000);
    }
    this.noiseCountedAt = now;
    if (this.noiseSpent <= allowance) return;
    throw new ProtocolError(
      `The peer sent empty, tiny or cancelling packets faster than maxNoiseRate, ${limits.maxNoiseRate}`,
    );
  }

  /** Discards what has gone unread for too long, and returns when to look again. */
  expire(now: number): number {
    let next = Number.POSITIVE_INFINITY;
    for (const arrival of [...(this.open ?? [])]) next = Math.min(next, arrival.expire(now));
    return next;
  }

  /** Returns why its files may not be handed to the user, if they may not. */
  private keepOpen(arrival: Arrival): SocketyError | null {
    this.open ??= new Queue();
    arrival.place = this.open.push(arrival);
    return firstFileNameFault(arrival.head.files);
  }

  private message(exchange: Exchange): Exchange {
    const fault = exchange.openParts > 0 ? this.keepOpen(exchange) : null;
    if (fault !== null) this.refuse(exchange, fault);
    this.session.inbox.offer(exchange);
    return exchange;
  }

  private refuse(exchange: Exchange, fault: SocketyError): void {
    exchange.failWith(fault, FastReply.BadRequest);
    exchange.cancel(fault);
    this.session.host.onRefused(fault);
  }

  private response(arrival: Arrival, parent: Uuid): Arrival {
    const fault = arrival.openParts > 0 ? this.keepOpen(arrival) : null;
    const call = this.session.calls.table.find(parent);
    if (fault !== null) call?.fail(fault);
    if (call?.listening) call.onResponse(arrival);
    else this.ignore(arrival);
    return arrival;
  }

  private ignore(response: Arrival): void {
    response.settle();
    if (response.openParts === 0) return;
    this.noise(Noise.Trickle * response.openParts);
    response.stop(new SocketyError('DISCARDED', 'Nobody waits for this response'));
  }

  private cancel(id: Uuid, timedOut: boolean): void {
    const exchange = this.session.inbox.exchanges.find(id);
    this.noise(exchange?.unanswered ? Noise.Churn : Noise.Trickle);
    exchange?.cancel(
      timedOut
        ? new SocketyError('TIMEOUT', 'The caller gave up waiting')
        : new SocketyError('CANCELLED', 'The caller cancelled the request'),
    );
  }
}
