import { describe, SocketyError } from '../errors.js';
import type { Limits } from '../limits.js';
import { Decoder, ProtocolError } from '../protocol.js';
import type { Arrival } from './arrival.js';
import { Calls } from './calls.js';
import { Collectors } from './collector.js';
import type { Departure } from './departure.js';
import { Drain } from './drain.js';
import { Flow } from './flow.js';
import { Handshake } from './handshake.js';
import { Inbound } from './inbound.js';
import { Inbox } from './inbox.js';
import { Liveness } from './liveness.js';
import { Outbound } from './outbound.js';
import { Output } from './output.js';
import { Pinger } from './pinger.js';
import type { Host, Link, Role } from './ports.js';
import { sendableReason } from './reasons.js';
import { Sweeper } from './sweeper.js';

/** An extended peer keeps to its budgets, which only long heads can make weigh this much. */
const MAX_INBOX_WEIGHT = 64 * 1024 * 1024;

/** How long the peer gets to read our last bytes and close its end. Closing first could reset them away. */
const LINGER = 1000;
const MAX_LINGER = 3_600_000;
/** What the peer's kernel takes even if nobody reads it. */
const SOCKET_BUFFER = 64 * 1024;

/** One connection's state, with no I/O: a `Link` moves its bytes and a `Host` takes its messages. */
export class Session {
  /** Whether the peer speaks the extension. Known once the session is open. */
  extended = false;
  opened = false;
  paused = false;
  /** Why it ended, unless that was orderly. */
  error: SocketyError | null = null;
  /** What work fails with once it has ended, in whatever way. */
  closedBy: SocketyError | null = null;
  bytesReceived = 0;
  handshake: Handshake | null;
  drain: Drain | null = null;
  readonly output: Output;
  readonly outbound: Outbound;
  readonly inbound: Inbound = new Inbound(this);
  readonly flow: Flow = new Flow(this);
  readonly inbox: Inbox;
  readonly liveness: Liveness;
  readonly sweeper: Sweeper = new Sweeper(this);
  readonly decoder: Decoder<Arrival>;
  private readAt = -1;
  // Most connections of a server need none of these.
  lazyCalls: Calls | null = null;
  private lazyPinger: Pinger | null = null;
  private lazyCollectors: Collectors | null = null;

  constructor(
    readonly link: Link,
    readonly host: Host,
    readonly limits: Limits,
    role: Role,
    credentials: Buffer,
  ) {
    this.output = new Output(link);
    this.outbound = new Outbound(this);
    this.inbox = new Inbox(this);
    this.decoder = new Decoder(this.inbound, limits);
    this.handshake = new Handshake(this, role, credentials);
    this.liveness = new Liveness(this);
    this.sweeper.wakeInTime(performance.now());
  }

  get calls(): Calls {
    this.lazyCalls ??= new Calls();
    return this.lazyCalls;
  }

  get pinger(): Pinger {
    this.lazyPinger ??= new Pinger(this.output);
    return this.lazyPinger;
  }

  get collectors(): Collectors {
    this.lazyCollectors ??= new Collectors(this.limits.maxPayloadSize);
    return this.lazyCollectors;
  }

  /** Why a new message cannot be sent. */
  get refusal(): SocketyError | null {
    return this.closedBy ?? this.drain?.refusal ?? null;
  }

  /** Whether anything is on its way in or out, or a call of ours is unanswered. */
  get busy(): boolean {
    return !this.outbound.idle || Boolean(this.inbound.open?.length) || this.lazyCalls?.anyActive === true;
  }

  /** Sends a message. Responses go through their exchange. */
  send(message: Departure): void {
    const { refusal } = this;
    if (refusal === null) this.outbound.send(message);
    else message.fail(refusal);
  }

  /** Begins a graceful close. */
  close(): void {
    if (this.closedBy !== null) return;
    if (!this.opened && this.outbound.idle) {
      this.end(null, 0);
      this.link.destroy();
      return;
    }
    const drain = this.beginDrain(true);
    const now = performance.now();
    drain.deadline = Math.min(drain.deadline, now + Math.min(this.limits.closeTimeout, Number.MAX_SAFE_INTEGER));
    this.sweeper.wakeInTime(now);
  }

  /** Ends the session at once, and tells an extended peer why. */
  fail(error: SocketyError): void {
    if (this.closedBy !== null) return;
    const { output } = this;
    const handled = this.inbox.next?.number ?? this.inbound.heads;
    if (this.extended) output.extension({ kind: 'close', handled, reason: sendableReason(error) });
    output.flush();
    const told = this.extended && output.size === 0;
    this.end(error, Number.POSITIVE_INFINITY);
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
    if (this.closedBy !== null) return;
    this.bytesReceived += chunk.length;
    this.readAt = -1;
    this.lazyCalls?.forgetLingering();
    try {
      this.decoder.push(chunk);
      this.handshake?.checkSize(this.bytesReceived);
    } catch (cause) {
      const code = cause instanceof ProtocolError ? cause.code : 'INTERNAL_ERROR';
      this.fail(new SocketyError(code, describe(cause), { cause }));
    }
    this.regulate();
    this.onWorkDone();
  }

  flush(): void {
    const { output, outbound } = this;
    const yielded = outbound.pump();
    // What the pump scheduled is flushed below.
    output.onScheduled();
    if (yielded) output.schedule(true);
    this.inbox.resume();
    const finished = this.opened && this.closedBy === null && this.drain?.advance() === true;
    output.flush();
    if (finished && !output.blocked) {
      this.end(null, Number.POSITIVE_INFINITY);
      // A base peer never says that it has everything, and may be far behind.
      const unsure = !this.extended && output.bytesSent > SOCKET_BUFFER;
      this.link.end(unsure ? Math.min(Math.max(this.limits.closeTimeout, LINGER), MAX_LINGER) : LINGER);
    }
  }

  drained(): void {
    this.output.onDrained();
    this.inbox.resume();
    this.output.flush();
    this.output.schedule(false);
  }

  wake(): void {
    this.sweeper.sweep();
  }

  /** The link has ended, failed, or never came up. */
  lost(error: SocketyError): void {
    const agreed = this.drain?.agreed === true;
    // The peer's end can overtake the news that our last write has left.
    if (agreed && error.cause === undefined) this.output.onDrained();
    this.end(agreed || this.isOrderly(error) ? null : error, Number.POSITIVE_INFINITY);
  }

  // What the session's own parts call.

  open(): void {
    if (this.closedBy !== null) return;
    this.opened = true;
    this.outbound.open();
    this.host.onOpen();
    this.inbox.resume();
    this.regulate();
    this.onWorkDone();
  }

  onGoAway(): void {
    this.beginDrain(false);
  }

  onDone(): void {
    this.beginDrain(false).peerDone = true;
  }

  onClose(error: SocketyError, handled: number): void {
    this.end(this.isOrderly(error) ? null : error, handled);
    this.link.destroy();
  }

  onWorkDone(): void {
    if (this.drain !== null) this.output.schedule(false);
  }

  /** When the chunk that is being decoded was read. */
  readTime(): number {
    if (this.readAt < 0) this.readAt = performance.now();
    return this.readAt;
  }

  /** Pauses the socket, as a last resort: it stalls everything, but nothing else holds a base peer back. */
  regulate(): void {
    const { inbox, flow, limits } = this;
    const full = this.extended
      ? inbox.weight > MAX_INBOX_WEIGHT
      : inbox.weight + flow.held > limits.maxBufferedBytes || this.handshake?.holdsInput === true;
    if (full === this.paused || this.closedBy !== null) return;
    this.paused = full;
    this.link.setPaused(full);
  }

  /** A peer that simply leaves, with nothing under way, has done no harm. */
  private isOrderly({ code, cause }: SocketyError): boolean {
    const left = code === 'CONNECTION_CLOSED' && cause === undefined;
    const unsure = this.decoder.midPacket || this.drain?.unconfirmed === true;
    return left && this.opened && !unsure && !this.busy && !this.inbox.owesReplies;
  }

  private beginDrain(ours: boolean): Drain {
    if (this.drain === null) {
      this.drain = new Drain(this, ours);
      this.host.onDrain();
    }
    this.output.schedule(false);
    return this.drain;
  }

  private end(error: SocketyError | null, handled: number): void {
    if (this.closedBy !== null) return;
    const failure = error ?? new SocketyError('CONNECTION_CLOSED', 'The connection is closed');
    this.error = error;
    this.closedBy = failure;
    this.handshake = null;
    this.decoder.stop();
    this.output.close(failure);
    const unsent = this.outbound.takeAll();
    this.lazyCalls?.close(failure, handled);
    for (const departure of unsent) departure.fail(failure);
    for (const arrival of [...(this.inbound.open ?? [])]) arrival.abort(failure);
    this.inbox.close(failure, error === null);
    this.lazyPinger?.fail(failure);
    this.host.onEnd(error);
  }
}
