import { Decoder, type PacketOf, ProtocolError } from '@sockety/protocol-spec';
import { describe, SocketyError } from '../errors.js';
import type { Limits } from '../limits.js';
import { Shapes } from '../values/index.js';
import { ClientCalls } from './calls/client-calls.js';
import { DeadlockWatch } from './calls/deadlock.js';
import { Inbox } from './calls/inbox.js';
import type { ServerCall } from './calls/server-call.js';
import { ServerCalls } from './calls/server-calls.js';
import { Drain } from './drain.js';
import { FrameRouter } from './frame-router.js';
import { Handshake, type Role } from './handshake.js';
import { Keepalive } from './keepalive.js';
import { type Memory, Shares } from './load/memory.js';
import { mustPause } from './load/pause.js';
import type { Turns } from './load/turns.js';
import { PeerTerms } from './peer-terms.js';
import { Pinger } from './pinger.js';
import { type Clock, type Link, NEVER } from './ports.js';
import { sendableReason } from './reasons.js';
import { FlowControl } from './receive/flow-control.js';
import type { InboundMessage } from './receive/inbound-message.js';
import { UNREAD_WHILE_CLOSING } from './receive/open-messages.js';
import { Windows } from './receive/windows.js';
import type { OutboundMessage } from './send/outbound-message.js';
import { Output } from './send/output.js';
import { SendQueue } from './send/send-queue.js';
import { Sweeper } from './sweeper.js';

/** How long the peer gets to read our last bytes and close its end. Closing first could reset them away. */
const LINGER = 1000;
const MAX_LINGER = 3_600_000;
/** What the peer's kernel takes even if nobody reads it. */
const SOCKET_BUFFER = 64 * 1024;
/** Another implementation beats only every 45 s. */
const BASE_PEER_FACTOR = 4;

/** What a session tells, and asks of, the connection that owns it. */
export interface Host {
  /** Must be answered with the session's `accept()` or `fail()`. */
  onCredentials(credentials: Buffer): void;
  onOpen(): void;
  /** While false, messages wait until the host calls the inbox's `resume()`. */
  isListening(): boolean;
  onMessage(call: ServerCall): void;
  /** Runs `work` outside the async context of whatever has set it off. */
  detached(work: () => void): void;
  /** A message was refused before it could be delivered. */
  onRefused(error: SocketyError): void;
  onDrain(): void;
  /** `error` is null after an orderly close. */
  onEnd(error: SocketyError | null): void;
}

/** What all the sessions of one server, or the one of a client, are made with. */
export interface SessionSetup {
  readonly role: Role;
  readonly credentials: Buffer;
  readonly limits: Limits;
  readonly clock: Clock;
  readonly memory: Memory;
  readonly turns: Turns;
}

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
  private readonly keepalive: Keepalive;
  private readonly sweeper: Sweeper;
  private handshake: { readonly steps: Handshake; readonly deadline: number } | null;
  /** Whether it keeps the process alive even while it is idle. */
  private referenced = true;
  private deadlockWatch: DeadlockWatch | null = null;
  // Most connections of a server need none of these.
  private lazyClientCalls: ClientCalls | null = null;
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
    this.keepalive = new Keepalive(this.output, clock, limits.deadPeerTimeout);
    this.sweeper = new Sweeper(clock, this);
    const steps = new Handshake(role, credentials, memory.firstBudget, this.output, this.peer, limits, this);
    this.handshake = { steps, deadline: clock.now() + limits.handshakeTimeout };
    this.wakeBy(this.handshake.deadline);
  }

  get clientCalls(): ClientCalls {
    this.lazyClientCalls ??= new ClientCalls(this.output, this.peer, this.limits, this.clock, this);
    return this.lazyClientCalls;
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
    return this.lazyClientCalls?.awaited ?? 0;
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
    return !this.sendQueue.idle || this.openMessages > 0 || this.lazyClientCalls?.anyActive === true;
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
      if (!this.output.scheduled) this.checkAbsence();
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
    this.handshake?.steps.accept();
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
    const drain = this.beginDrain(true);
    const now = this.clock.now();
    drain.deadline = Math.min(drain.deadline, now + Math.min(this.limits.closeTimeout, Number.MAX_SAFE_INTEGER));
    this.wakeBy(Math.min(drain.deadline, now + UNREAD_WHILE_CLOSING));
  }

  /** Ends the session at once, and tells an extended peer why. */
  fail(error: SocketyError): void {
    if (this.closedBy !== null) return;
    const { output, peer } = this;
    if (peer.extended)
      output.extension({ kind: 'close', handled: this.firstUnhandled(), reason: sendableReason(error) });
    output.flush();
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
    this.handshake?.steps.onOpening(channels, extended);
    // A base peer does not wait to be accepted, and nothing of a stranger's is decoded.
    if (!extended && !this.opened) this.decoder.hold();
  }

  onHello(hello: PacketOf<'hello'>): void {
    if (this.handshake === null) throw new ProtocolError('The peer sent a second Hello');
    this.keepalive.onPeerPatience(hello.patience);
    this.handshake.steps.onHello(hello);
  }

  onCredentials(credentials: Buffer): void {
    this.host.onCredentials(credentials);
  }

  open(): void {
    if (this.handshake === null) return;
    if (this.peer.takesMarks) this.flow.budget = this.handshake.steps.byteBudget;
    this.handshake = null;
    this.opened = true;
    this.keepalive.wasAbsent();
    this.wakeBy(this.nextRoutineSweep(this.clock.now()));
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
    this.sweeper.wakeBy(time);
  }

  onFlushDue(): void {
    const { output } = this;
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

  sweep(now: number, graceUntil: number): number {
    const { handshake, drain, limits } = this;
    const handshakeDue = Math.max(handshake?.deadline ?? NEVER, graceUntil);
    if (now >= handshakeDue) this.onHandshakeTimeout();
    if (now >= (drain?.deadline ?? NEVER)) {
      this.fail(
        new SocketyError('CONNECTION_CLOSED', `Work was still under way after closeTimeout, ${limits.closeTimeout} ms`),
      );
    }
    if (this.opened && this.closedBy === null) this.keepAlive(now);
    if (now >= (this.deadlockWatch?.lookAt ?? NEVER)) {
      this.deadlockWatch?.look();
      this.deadlockWatch = null;
    }
    const jam = this.paused && !this.peer.extended ? { messagesWait: this.inbox.length > 0 } : null;
    const unread = { unreadTimeout: limits.unreadTimeout, closing: drain?.hurried === true, jam };
    const due = Math.min(
      this.lazyClientCalls?.expire(now, graceUntil) ?? NEVER,
      this.serverCalls.expire(now),
      now < graceUntil ? graceUntil : (this.frames.open?.expire(now, unread) ?? NEVER),
    );
    if (this.inbox.length > 0 || this.paused || drain !== null) this.output.schedule(false);
    return Math.min(
      due,
      this.opened ? this.nextRoutineSweep(now) : handshakeDue,
      drain?.deadline ?? NEVER,
      this.deadlockWatch?.lookAt ?? NEVER,
    );
  }

  /** Decodes a chunk, or with none what the decoder has held back. */
  private decode(chunk: Buffer | null): void {
    if (this.closedBy !== null) return;
    this.frames.readAt = -1;
    try {
      if (chunk === null) this.decoder.resume();
      else this.decoder.push(chunk);
      this.handshake?.steps.checkSize(this.bytesReceived);
    } catch (cause) {
      const code = cause instanceof ProtocolError ? cause.code : 'INTERNAL_ERROR';
      this.fail(cause instanceof SocketyError ? cause : new SocketyError(code, describe(cause), { cause }));
    }
    this.regulate();
    this.onWorkDone();
  }

  /** Some timeouts set no alarm when they begin, so a sweep must come by before they can end. */
  private nextRoutineSweep(now: number): number {
    const { replyTimeout, unreadTimeout } = this.limits;
    const shortest = Math.min(replyTimeout, unreadTimeout, this.drain?.hurried ? UNREAD_WHILE_CLOSING : NEVER);
    return Math.min(now + shortest, this.keepalive.nextBeat);
  }

  private onHandshakeTimeout(): void {
    this.decoder.assumeBase();
    if (this.handshake === null) return;
    const text = `The connection to ${this.address} was not ready within handshakeTimeout, ${this.limits.handshakeTimeout} ms`;
    this.fail(new SocketyError('TIMEOUT', text));
  }

  private keepAlive(now: number): void {
    const timeout = this.limits.deadPeerTimeout * (this.peer.extended ? 1 : BASE_PEER_FACTOR);
    this.checkAbsence();
    if (now < this.keepalive.nextBeat || this.keepalive.onBeat(now, this.paused ? null : this.bytesReceived, timeout))
      return;
    this.fail(new SocketyError('CONNECTION_CLOSED', `The peer is silent, past deadPeerTimeout: ${timeout} ms`));
  }

  /** After a long absence the connection may be dead, so messages wait for a ping, and stay safe to send elsewhere. */
  private checkAbsence(): void {
    const { sendQueue } = this;
    if (!this.keepalive.wasAbsent() || sendQueue.suspended || !this.peer.extended) return;
    sendQueue.suspended = true;
    this.pinger.ping().listen(() => {
      sendQueue.suspended = false;
      this.output.schedule(false);
    });
  }

  private regulate(): void {
    const { inbox, sendQueue, lazyClientCalls: calls } = this;
    if (this.closedBy !== null) return;
    if (calls?.awaited && this.deadlockWatch === null && this.serving) {
      if (inbox.length > 0 || sendQueue.held !== null || this.shares.inputs.waiting > 0) {
        this.deadlockWatch = new DeadlockWatch(inbox, this.serverCalls, calls, sendQueue, this.clock.now());
        this.wakeBy(this.deadlockWatch.lookAt);
      }
    }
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
    this.sweeper.stop();
    this.decoder.stop();
    this.output.close(failure);
    this.lazyClientCalls?.close(failure, handled);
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
