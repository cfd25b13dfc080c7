import { Decoder, type PacketOf, ProtocolError } from '@sockety/protocol-spec';
import { describe, SocketyError } from '../errors.js';
import type { Limits } from '../limits.js';
import { Shapes } from '../values/index.js';
import { ClientCalls } from './calls/client-calls.js';
import { Inbox } from './calls/inbox.js';
import type { ServerCall } from './calls/server-call.js';
import { ServerCalls } from './calls/server-calls.js';
import { Drain } from './drain.js';
import { FrameRouter } from './frame-router.js';
import { Handshake } from './handshake.js';
import type { Host, SessionSetup } from './host.js';
import { Shares } from './load/memory.js';
import { mustPause } from './load/pause.js';
import { PeerTerms } from './peer-terms.js';
import { Pinger } from './pinger.js';
import { type Clock, type Link, NEVER } from './ports.js';
import { sendableReason } from './reasons.js';
import { FlowControl } from './receive/flow-control.js';
import type { InboundMessage } from './receive/inbound-message.js';
import { Windows } from './receive/windows.js';
import type { OutboundMessage } from './send/outbound-message.js';
import { Output } from './send/output.js';
import { SendQueue } from './send/send-queue.js';
import { Timeouts } from './timeouts.js';

/** How long the peer gets to read our last bytes and close its end. Closing first could reset them away. */
const LINGER = 1000;
const MAX_LINGER = 3_600_000;
/** What the peer's kernel takes even if nobody reads it. */
const SOCKET_BUFFER = 64 * 1024;

/**
 * One connection's state, with no I/O: a `Link` moves its bytes and a `Host` takes its messages. It puts the parts
 * together, and each part sees only the few members of it that its own interface names.
 */
export class Session {
  opened = false;
  paused = false;
  /** Why it ended, unless that was orderly. */
  error: SocketyError | null = null;
  /** What work fails with once it has ended, in whatever way. */
  closedBy: SocketyError | null = null;
  bytesReceived = 0;
  drain: Drain | null = null;
  readonly limits: Limits;
  readonly clock: Clock;
  readonly peer: PeerTerms;
  readonly shares: Shares;
  readonly output: Output;
  readonly sendQueue: SendQueue;
  readonly flow: FlowControl;
  readonly inbox: Inbox;
  readonly serverCalls: ServerCalls;
  readonly frames: FrameRouter = new FrameRouter(this);
  private readonly decoder: Decoder<InboundMessage>;
  private readonly timeouts: Timeouts;
  private handshake: Handshake | null;
  /** Whether it keeps the process alive even while it is idle. */
  private referenced = true;
  // Most connections of a server need none of these.
  ownCalls: ClientCalls | null = null;
  private lazyPinger: Pinger | null = null;
  private lazyPeerShapes: Shapes | null = null;
  private lazyWindows: Windows | null = null;

  constructor(
    private readonly link: Link,
    private readonly host: Host,
    { role, credentials, limits, clock, memory, turns }: SessionSetup,
  ) {
    memory.connections++;
    this.limits = limits;
    this.clock = clock;
    this.peer = new PeerTerms(limits);
    this.shares = new Shares(memory);
    this.output = new Output(link, clock, this.shares.replies, this);
    this.sendQueue = new SendQueue(this.output, this.peer, clock, this.shares.replies, this);
    this.flow = new FlowControl(this.output, this.peer, this.shares.unread);
    this.inbox = new Inbox(this.sendQueue, this.flow, this.shares, turns, limits, this);
    this.serverCalls = new ServerCalls(this.sendQueue, this.inbox, this.shares, limits, this);
    this.decoder = new Decoder(this.frames, limits);
    this.handshake = new Handshake(role, credentials, memory.firstBudget, this.output, this.peer, limits, this);
    this.timeouts = new Timeouts(this);
  }

  get clientCalls(): ClientCalls {
    this.ownCalls ??= new ClientCalls(this.output, this.peer, this.limits, this.clock, this);
    return this.ownCalls;
  }

  get pinger(): Pinger {
    this.lazyPinger ??= new Pinger(this.output, this.clock, this);
    return this.lazyPinger;
  }

  get windows(): Windows {
    this.lazyWindows ??= new Windows(this.shares.windows, this.limits.maxBufferedBytes, this.pinger, this.clock);
    return this.lazyWindows;
  }

  get peerShapes(): Shapes {
    this.lazyPeerShapes ??= new Shapes();
    return this.lazyPeerShapes;
  }

  get address(): string {
    return this.link.address;
  }

  get awaitedCalls(): number {
    return this.ownCalls?.awaited ?? 0;
  }

  get openMessages(): number {
    return this.frames.open?.size ?? 0;
  }

  get serving(): boolean {
    return this.inbox.running > this.inbox.streaming;
  }

  get quiet(): boolean {
    const { inbox } = this;
    if (inbox.length > 0 || this.busy) return false;
    // An extended caller withholds its own Done for as long as it waits for replies.
    return this.peer.extended || (inbox.running === 0 && !this.serverCalls.owesReplies);
  }

  /** Whether anything is on its way in or out, or a call of ours is unanswered. */
  private get busy(): boolean {
    return !this.sendQueue.idle || this.openMessages > 0 || this.ownCalls?.anyActive === true;
  }

  /** Whether the process could exit now without cutting anything short. */
  private get idle(): boolean {
    const { inbox } = this;
    if (!this.opened || this.closedBy !== null || this.drain !== null || this.busy) return false;
    if (this.output.backlog > 0 || this.lazyPinger?.idle === false) return false;
    return inbox.length === 0 && inbox.running === 0 && !this.serverCalls.owesReplies;
  }

  // What the host calls.

  /** Sends a message. Responses go through their call. */
  send(message: OutboundMessage): void {
    const refusal = this.closedBy ?? this.drain?.refusal;
    if (refusal) message.fail(refusal);
    else {
      if (!this.output.scheduled) this.timeouts.checkAbsence();
      this.sendQueue.send(message);
      if (!this.referenced) this.output.schedule(false);
    }
  }

  setReferenced(referenced: boolean): void {
    this.referenced = referenced;
    this.link.holdProcess?.(referenced || !this.idle);
  }

  /** Begins a graceful close that gives the work under way all the time it needs. */
  retire(): void {
    if (this.closedBy === null) this.beginDrain(true);
  }

  accept(): void {
    this.handshake?.accept();
    this.decode(null);
  }

  /** Begins a graceful close. */
  close(): void {
    if (this.closedBy !== null) return;
    if (!this.opened && this.sendQueue.idle) {
      this.end(null, 0);
      this.link.destroy();
      return;
    }
    this.timeouts.hurry(this.beginDrain(true));
  }

  /** Ends the session at once, and tells an extended peer why. */
  fail(error: SocketyError): void {
    if (this.closedBy !== null) return;
    const { output, peer } = this;
    if (peer.extended)
      output.extension({ kind: 'close', handled: this.firstUnhandled(), reason: sendableReason(error) });
    output.flush();
    // Before it is open, all that can be in the way of a refusal is the few bytes of the opening.
    if (!this.opened && output.size > 0) this.link.write(output.take().buffers);
    const told = peer.extended && output.size === 0;
    this.end(error, NEVER);
    if (told) this.link.end(LINGER);
    else this.link.destroy();
  }

  // What the link calls.

  /** The link can carry bytes. */
  start(): void {
    this.output.extendedOpening();
    this.output.flush();
  }

  receive(chunk: Buffer): void {
    this.bytesReceived += chunk.length;
    this.decode(chunk);
  }

  drained(): void {
    this.output.onDrained();
    this.output.flush();
    this.output.schedule(false);
  }

  /** The link has ended, failed, or never came up. */
  lost(error: SocketyError): void {
    const agreed = this.drain?.agreed === true;
    // The peer's end can overtake the news that our last write has left.
    if (agreed && error.cause === undefined) this.output.onDrained();
    this.end(agreed || this.isOrderly(error) ? null : error, NEVER);
  }

  // What its own parts call.

  onOpening(channels: number, extended: boolean): void {
    this.handshake?.onOpening(channels, extended);
    // A base peer does not wait to be accepted, and nothing of a stranger's is decoded.
    if (!extended && !this.opened) this.decoder.hold();
  }

  onHello(hello: PacketOf<'hello'>): void {
    if (this.handshake === null) throw new ProtocolError('The peer sent a second Hello');
    this.timeouts.keepalive.onPeerPatience(hello.patience);
    this.handshake.onHello(hello);
  }

  onCredentials(credentials: Buffer): void {
    this.host.onCredentials(credentials);
  }

  open(): void {
    if (this.handshake === null) return;
    if (this.peer.takesMarks) this.flow.budget = this.handshake.byteBudget;
    this.handshake = null;
    this.opened = true;
    this.timeouts.onOpen();
    this.sendQueue.open();
    this.host.onOpen();
    this.onWorkDone();
  }

  takesMessages(): boolean {
    return this.host.isListening();
  }

  onMessage(call: ServerCall): void {
    this.host.onMessage(call);
  }

  detached(work: () => void): void {
    this.host.detached(work);
  }

  onRefused(error: SocketyError): void {
    this.host.onRefused(error);
  }

  onGoAway(done: boolean): void {
    this.beginDrain(false).peerDone ||= done;
  }

  onClose(error: SocketyError, handled: number): void {
    this.end(this.isOrderly(error) ? null : error, handled);
    this.link.destroy();
  }

  onWorkDone(): void {
    if (this.drain !== null || !this.referenced) this.output.schedule(false);
  }

  wakeBy(time: number): void {
    this.timeouts.sweeper.wakeBy(time);
  }

  onFlushDue(): void {
    const { output } = this;
    this.inbox.turns.onWrite();
    const yielded = this.sendQueue.pump();
    // What the pump scheduled is flushed below.
    output.scheduled = false;
    if (yielded) output.schedule(true);
    this.inbox.resume();
    const finished = this.opened && this.closedBy === null && this.drain?.advance() === true;
    output.flush();
    this.regulate();
    if (!this.referenced) this.link.holdProcess?.(!this.idle);
    if (!finished || output.blocked) return;
    this.end(null, NEVER);
    // A base peer never says that it has everything, and may be far behind.
    const unsure = !this.peer.extended && output.bytesSent > SOCKET_BUFFER;
    this.link.end(unsure ? Math.min(Math.max(this.limits.closeTimeout, LINGER), MAX_LINGER) : LINGER);
  }

  onHandshakeTimeout(): void {
    this.decoder.assumeBase();
    if (this.handshake === null) return;
    const text = `The connection to ${this.address} was not ready within handshakeTimeout, ${this.limits.handshakeTimeout} ms`;
    this.fail(new SocketyError('TIMEOUT', text));
  }

  /** Decodes a chunk, or with none what the decoder has held back. */
  private decode(chunk: Buffer | null): void {
    if (this.closedBy !== null) return;
    this.frames.readAt = -1;
    try {
      if (chunk === null) this.decoder.resume();
      else this.decoder.push(chunk);
      this.handshake?.checkSize(this.bytesReceived);
    } catch (cause) {
      const code = cause instanceof ProtocolError ? cause.code : 'INTERNAL_ERROR';
      this.fail(cause instanceof SocketyError ? cause : new SocketyError(code, describe(cause), { cause }));
    }
    this.regulate();
    this.onWorkDone();
  }

  private regulate(): void {
    const { inbox, sendQueue, ownCalls: calls } = this;
    if (this.closedBy !== null) return;
    if (
      calls?.awaited &&
      this.serving &&
      (inbox.length > 0 || sendQueue.held !== null || this.shares.inputs.waiting > 0)
    )
      this.timeouts.watchForDeadlock(calls);
    const paused = this.decoder.onHold || mustPause(this);
    if (paused !== this.paused) this.link.setPaused(paused);
    this.paused = paused;
  }

  /** The number of the first head from which no request has reached a handler. */
  private firstUnhandled(): number {
    return Math.max(this.inbox.calls[0]?.message?.number ?? this.frames.heads, this.inbox.lastDelivered + 1);
  }

  /** A peer that simply leaves, with nothing under way, has done no harm. */
  private isOrderly({ code, cause }: SocketyError): boolean {
    const left = code === 'CONNECTION_CLOSED' && cause === undefined;
    const unsure = this.decoder.midPacket || this.drain?.unconfirmed === true;
    return left && this.opened && !unsure && !this.busy && !this.serverCalls.owesReplies;
  }

  private beginDrain(ours: boolean): Drain {
    if (this.drain === null) {
      this.drain = new Drain(ours, this.sendQueue, this);
      this.host.onDrain();
      this.serverCalls.drain(this.drain.refusal);
    }
    this.output.schedule(false);
    return this.drain;
  }

  private end(error: SocketyError | null, handled: number): void {
    if (this.closedBy !== null) return;
    const failure = error ?? new SocketyError('CONNECTION_CLOSED', 'The connection is closed');
    this.error = this.serverCalls.lostBy = error;
    this.closedBy = this.serverCalls.closedBy = failure;
    this.handshake = null;
    // Until the socket has closed, which the program may be waiting for.
    if (!this.referenced) this.link.holdProcess?.(true);
    this.shares.memory.connections--;
    this.timeouts.sweeper.stop();
    this.decoder.stop();
    this.output.close(failure);
    this.ownCalls?.close(failure, handled);
    for (const message of this.frames.open?.list() ?? []) message.abort(failure);
    this.frames.open = null;
    this.serverCalls.close(failure, error === null);
    for (const message of this.sendQueue.unfinished()) message.fail(failure);
    this.flow.close();
    this.lazyPinger?.fail(failure);
    this.inbox.resume();
    this.host.onEnd(error);
  }
}
