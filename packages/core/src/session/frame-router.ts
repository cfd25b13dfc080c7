import {
  type ControlPacket,
  FastReply,
  type FrameSink,
  type Head,
  type Metadata,
  NO_DEADLINE,
  Noise,
  type PacketOf,
  ProtocolError,
  type Reason,
  type Uuid,
} from '@sockety/protocol-spec';
import { SocketyError } from '../errors.js';
import type { ClientCalls } from './calls/client-calls.js';
import type { Inbox } from './calls/inbox.js';
import { wasAskedForRelease } from './calls/older-peers.js';
import { ServerCall } from './calls/server-call.js';
import type { ServerCalls } from './calls/server-calls.js';
import { CallState, isOpen } from './calls/state.js';
import type { Pinger } from './pinger.js';
import { NEVER } from './ports.js';
import { fromReason } from './reasons.js';
import { firstFileNameFault } from './receive/file-name.js';
import { InboundMessage } from './receive/inbound-message.js';
import { OpenMessages } from './receive/open-messages.js';
import type { Reception } from './receive/reception.js';
import type { SendQueue } from './send/send-queue.js';

/** Where frames go. */
export interface Destinations extends Reception {
  readonly opened: boolean;
  readonly sendQueue: SendQueue;
  readonly inbox: Inbox;
  readonly serverCalls: ServerCalls;
  readonly clientCalls: ClientCalls;
  readonly pinger: Pinger;
  onOpening(channels: number, extended: boolean): void;
  onHello(hello: PacketOf<'hello'>): void;
  onRefused(error: SocketyError): void;
  onGoAway(done: boolean): void;
  onClose(error: SocketyError, handled: number): void;
}

/** Takes the peer's frames to the message, call or channel that each concerns. */
export class FrameRouter implements FrameSink<InboundMessage> {
  open: OpenMessages | null = null;
  /** Heads received so far. */
  heads = 0;
  /** When the chunk that is being decoded was read; -1 until that is needed. */
  readAt = -1;
  private nextMetadata: Metadata | null = null;
  private nextTimeout = -1;
  private noiseSpent = 0;
  private noiseCountedAt = 0;

  constructor(private readonly to: Destinations) {}

  opening(channels: number, extended: boolean): void {
    this.to.onOpening(channels, extended);
  }

  head(head: Head, input: Buffer | null, start: number): InboundMessage {
    const { to, nextMetadata: metadata, nextTimeout: timeout } = this;
    if (!to.opened) throw new ProtocolError('The peer sent a message before it was accepted');
    this.nextMetadata = null;
    this.nextTimeout = -1;
    if (input !== null) to.flow.holdPayload(head.payloadSize);
    const message = new InboundMessage(to, head, this.heads++, input, start, metadata);
    const fault = message.openParts > 0 ? this.keepOpen(message) : null;
    if (head.parent === null) this.request(message, timeout, fault);
    else this.response(message, head.parent, fault);
    return message;
  }

  bytes(message: InboundMessage, part: number, bytes: Buffer): void {
    if (message.openParts > 0) message.part(part).onBytes(bytes);
  }

  end(message: InboundMessage, part: number, cut: boolean): void {
    if (message.openParts === 1) this.open?.remove(message);
    if (message.openParts > 0) message.onPartEnded(part, cut);
  }

  abort(message: InboundMessage, reason: Reason | null): void {
    this.open?.remove(message);
    message.abort(
      reason === null
        ? new SocketyError('ABORTED', 'The peer aborted the message')
        : fromReason(reason, this.to.peer.dialect),
    );
  }

  fastReply(id: Uuid, code: number): void {
    const call = this.to.clientCalls.table.find(id);
    if (call !== null && isOpen(call.state)) call.onReply(code);
  }

  heartbeat(): void {
    this.noise(Noise.Idle);
  }

  goAway(): void {
    this.noise(Noise.Idle);
    this.to.onGoAway(false);
  }

  deadline(remaining: number): void {
    if (this.nextTimeout >= 0) this.noise(Noise.Idle);
    this.nextTimeout = remaining === NO_DEADLINE ? NEVER : remaining;
  }

  control(packet: ControlPacket): void {
    const { to } = this;
    switch (packet.kind) {
      case 'hello':
        to.onHello(packet);
        break;
      case 'metadata':
        if (this.nextMetadata !== null) this.noise(Noise.Idle);
        this.nextMetadata = packet.metadata;
        break;
      case 'credit':
        to.sendQueue.scheduler?.onCredit(packet.head, packet.part, packet.limit);
        break;
      case 'stop':
        to.sendQueue.scheduler?.senders.get(packet.head)?.onStop(packet.part);
        break;
      case 'shape':
        if (!to.opened) throw new ProtocolError('The peer sent a shape before it was accepted');
        to.peerShapes.learn(packet.keys);
        break;
      case 'blocked':
        this.noise(Noise.Trickle);
        this.open?.find(packet.head)?.onBlocking();
        break;
      case 'budget':
        this.noise(packet.bytes + packet.messages > 0 ? Noise.Trickle : Noise.Churn);
        if (to.opened) to.sendQueue.onBudget(packet.bytes, packet.messages);
        break;
      case 'cancel':
        this.cancel(packet.id, packet.timedOut);
        break;
      case 'release':
        to.serverCalls.table.find(packet.id)?.onRelease();
        break;
      case 'failure':
        to.clientCalls.table.find(packet.id)?.onFailure(fromReason(packet.reason, to.peer.dialect));
        break;
      case 'ping':
        this.noise(Noise.Churn);
        to.output.control({ kind: 'pong', token: packet.token });
        break;
      case 'pong':
        if (!to.pinger.onPong(packet.token)) this.noise(Noise.Idle);
        break;
      case 'done':
        this.noise(Noise.Idle);
        to.onGoAway(true);
        break;
      case 'close':
        to.onClose(fromReason({ ...packet.reason, application: false, unhandled: false }), packet.handled);
        break;
    }
  }

  /** A leaky bucket that holds one second's allowance. The clock is read only when it overflows. */
  noise(cost: number): void {
    const { limits, output, clock } = this.to;
    const allowance = limits.maxNoiseRate * Noise.Idle;
    this.noiseSpent += cost;
    if (this.noiseSpent <= allowance) return;
    const now = clock.now();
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

  /** Returns why its files may not be handed to the user, if they may not. */
  private keepOpen(message: InboundMessage): SocketyError | null {
    this.open ??= new OpenMessages();
    this.open.add(message);
    return firstFileNameFault(message.head.files);
  }

  private request(message: InboundMessage, timeout: number, badName: SocketyError | null): void {
    const { to } = this;
    if (timeout >= 0 && this.readAt < 0) this.readAt = to.clock.now();
    const call = new ServerCall(to.serverCalls, message, timeout < 0 ? null : this.readAt + timeout);
    const fault = badName ?? this.clashOf(call);
    message.owner = call;
    if (fault !== null) {
      call.failWith(fault, FastReply.BadRequest);
      call.cancel(fault);
      to.onRefused(fault);
    } else if (timeout === 0 && call.expectsReply)
      call.cancel(new SocketyError('TIMEOUT', "The caller's deadline has passed"));
    to.inbox.offer(call);
  }

  /** A caller of version 2 keeps its ids apart by itself. */
  private clashOf({ id, expectsReply }: ServerCall): SocketyError | null {
    const { peer, serverCalls } = this.to;
    if (peer.version !== 1 || !expectsReply || serverCalls.table.find(id)?.state !== CallState.Waiting) return null;
    return new SocketyError('MISUSE', `A call with the id ${id} is still under way`, { maybeHandled: false });
  }

  private response(response: InboundMessage, parent: Uuid, fault: SocketyError | null): void {
    const call = this.to.clientCalls.table.find(parent);
    if (fault !== null) call?.fail(fault);
    if (call !== null && isOpen(call.state)) call.onReply(response);
    else this.ignore(response, parent);
  }

  private ignore(response: InboundMessage, id: Uuid): void {
    response.give();
    if (wasAskedForRelease(this.to.peer, response.head)) {
      this.noise(Noise.Trickle);
      this.to.output.control({ kind: 'release', id });
    }
    if (response.openParts === 0) return;
    this.noise(Noise.Trickle * response.openParts);
    response.stop(new SocketyError('DISCARDED', 'Nobody waits for this response'));
  }

  private cancel(id: Uuid, timedOut: boolean): void {
    const call = this.to.serverCalls.table.find(id);
    // One that never started cost nothing, and an overloaded server is sent many such.
    this.noise(call?.state === CallState.Waiting && !this.to.inbox.holds(call) ? Noise.Churn : Noise.Trickle);
    call?.cancel(
      timedOut
        ? new SocketyError('TIMEOUT', 'The caller gave up waiting')
        : new SocketyError('CANCELLED', 'The caller cancelled the request'),
    );
  }
}
