import { SocketyError } from '../errors.js';
import type { Limits } from '../limits.js';
import type { ClientCalls } from './calls/client-calls.js';
import { DeadlockWatch } from './calls/deadlock.js';
import type { Inbox } from './calls/inbox.js';
import type { ServerCalls } from './calls/server-calls.js';
import type { Drain } from './drain.js';
import { Keepalive } from './keepalive.js';
import type { PeerTerms } from './peer-terms.js';
import type { Pinger } from './pinger.js';
import { type Clock, NEVER } from './ports.js';
import { type OpenMessages, UNREAD_WHILE_CLOSING } from './receive/open-messages.js';
import type { Output } from './send/output.js';
import type { SendQueue } from './send/send-queue.js';
import { type Sweepable, Sweeper } from './sweeper.js';

/** Another implementation beats only every 45 s. */
const BASE_PEER_FACTOR = 4;

export interface TimeoutsOwner {
  readonly limits: Limits;
  readonly clock: Clock;
  readonly peer: PeerTerms;
  readonly output: Output;
  readonly sendQueue: SendQueue;
  readonly inbox: Inbox;
  readonly serverCalls: ServerCalls;
  /** Null until this end has made a call. */
  readonly ownCalls: ClientCalls | null;
  readonly frames: { readonly open: OpenMessages | null };
  readonly pinger: Pinger;
  readonly drain: Drain | null;
  readonly opened: boolean;
  readonly paused: boolean;
  readonly closedBy: SocketyError | null;
  readonly bytesReceived: number;
  onHandshakeTimeout(): void;
  fail(error: SocketyError): void;
}

/** Everything that happens to a connection because time has passed. */
export class Timeouts implements Sweepable {
  readonly keepalive: Keepalive;
  readonly sweeper: Sweeper;
  private readonly handshakeDeadline: number;
  private deadlockWatch: DeadlockWatch | null = null;

  constructor(private readonly owner: TimeoutsOwner) {
    const { clock, limits, output } = owner;
    this.keepalive = new Keepalive(output, clock, limits.deadPeerTimeout);
    this.sweeper = new Sweeper(clock, this);
    this.handshakeDeadline = Math.ceil(clock.now() + limits.handshakeTimeout);
    this.sweeper.wakeBy(this.handshakeDeadline);
  }

  onOpen(): void {
    this.keepalive.wasAbsent();
    this.sweeper.wakeBy(this.nextRoutineSweep(this.owner.clock.now()));
  }

  /** Starts the grace period of a close. */
  hurry(drain: Drain): void {
    const now = this.owner.clock.now();
    drain.deadline = Math.min(drain.deadline, now + Math.min(this.owner.limits.closeTimeout, Number.MAX_SAFE_INTEGER));
    this.sweeper.wakeBy(Math.min(drain.deadline, now + UNREAD_WHILE_CLOSING));
  }

  /** Handlers wait for the peer while messages wait for a place, which may be a deadlock. */
  watchForDeadlock(calls: ClientCalls): void {
    if (this.deadlockWatch !== null) return;
    const { inbox, serverCalls, sendQueue, clock } = this.owner;
    this.deadlockWatch = new DeadlockWatch(inbox, serverCalls, calls, sendQueue, clock.now());
    this.sweeper.wakeBy(this.deadlockWatch.lookAt);
  }

  /** After a long absence the connection may be dead, so messages wait for a ping, and stay safe to send elsewhere. */
  checkAbsence(): void {
    const { sendQueue, peer, output } = this.owner;
    if (!this.keepalive.wasAbsent() || sendQueue.suspended || !peer.extended) return;
    sendQueue.suspended = true;
    this.owner.pinger.ping().listen(() => {
      sendQueue.suspended = false;
      output.schedule(false);
    });
  }

  sweep(now: number, graceUntil: number): number {
    const { owner } = this;
    const { drain } = owner;
    const handshakeDue = Math.max(this.handshakeDeadline, graceUntil);
    if (!owner.opened && now >= handshakeDue) owner.onHandshakeTimeout();
    if (now >= (drain?.deadline ?? NEVER)) {
      const text = `Work was still under way after closeTimeout, ${owner.limits.closeTimeout} ms`;
      owner.fail(new SocketyError('CONNECTION_CLOSED', text));
    }
    if (owner.opened && owner.closedBy === null) this.keepAlive(now);
    if (now >= (this.deadlockWatch?.lookAt ?? NEVER)) {
      this.deadlockWatch?.look();
      this.deadlockWatch = null;
    }
    const nextExpiry = this.expire(now, graceUntil);
    if (owner.inbox.length > 0 || owner.paused || drain !== null) owner.output.schedule(false);
    return Math.min(
      nextExpiry,
      owner.opened ? this.nextRoutineSweep(now) : handshakeDue,
      drain?.deadline ?? NEVER,
      this.deadlockWatch?.lookAt ?? NEVER,
    );
  }

  /** Ends the calls and unread parts whose time is up, and returns when the next is due. */
  private expire(now: number, graceUntil: number): number {
    const { owner } = this;
    const jam = owner.paused && !owner.peer.extended ? { messagesWait: owner.inbox.length > 0 } : null;
    const unread = { unreadTimeout: owner.limits.unreadTimeout, closing: owner.drain?.hurried === true, jam };
    return Math.min(
      owner.ownCalls?.expire(now, graceUntil) ?? NEVER,
      owner.serverCalls.expire(now),
      now < graceUntil ? graceUntil : (owner.frames.open?.expire(now, unread) ?? NEVER),
    );
  }

  private keepAlive(now: number): void {
    const { owner, keepalive } = this;
    const timeout = owner.limits.deadPeerTimeout * (owner.peer.extended ? 1 : BASE_PEER_FACTOR);
    this.checkAbsence();
    if (now < keepalive.nextBeat || keepalive.onBeat(now, owner.paused ? null : owner.bytesReceived, timeout)) return;
    owner.fail(new SocketyError('CONNECTION_CLOSED', `The peer is silent, past deadPeerTimeout: ${timeout} ms`));
  }

  /** Some timeouts set no alarm when they begin, so a sweep must come by before they can end. */
  private nextRoutineSweep(now: number): number {
    const { limits, drain } = this.owner;
    const shortest = Math.min(limits.replyTimeout, limits.unreadTimeout, drain?.hurried ? UNREAD_WHILE_CLOSING : NEVER);
    return Math.min(now + shortest, this.keepalive.nextBeat);
  }
}
