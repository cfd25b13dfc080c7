import { SocketyError } from '../errors.js';
import type { Uuid } from '../protocol.js';
import type { AbortWatcher } from '../support/abort-watch.js';
import type { Arrival, ArrivalOwner } from './arrival.js';
import type { Bounds } from './bounds.js';
import type { Content } from './content.js';
import { Departure } from './departure.js';
import type { Entry } from './id-table.js';
import { LaterReplies, type Received } from './later-replies.js';
import type { Written } from './output.js';
import type { Session } from './session.js';

export interface Caller {
  /** A reply came, or the call failed. It must not throw. */
  onChange(): void;
}

/** Which replies the user has asked for. */
export const enum Interest {
  None,
  /** The first, though all may yet be asked for. */
  First,
  All,
  /** The first, and never another. */
  Only,
}

/** Whether more replies are taken. */
const enum Intake {
  Open,
  /** Open, and the peer has asked to be told when that ends. */
  Watched,
  /** Only the first was asked for, though the peer may send more. */
  Forgotten,
  Closed,
}

/** How long the peer waits to hear that an answered call is over, if no further read comes to end it. */
const RELEASE_DELAY = 50;

/** A sent message that has a reply, a timeout or a signal to look after. */
export class Call extends Departure implements Entry, ArrivalOwner, AbortWatcher {
  nextInBucket: Entry['nextInBucket'] = null;
  listedAs: Entry['listedAs'] = null;
  caller: Caller | null = null;
  bounds: Bounds | null = null;
  /** Set it before `dispatch`, or later with `ask`. */
  interest: Interest = Interest.None;
  first: Received | null = null;
  later: LaterReplies | null = null;
  private intake: Intake;
  /** Whether it counts among the session's awaited calls. */
  private counted = false;
  /** Responses that are still arriving. */
  private arriving: Set<Arrival> | null = null;

  constructor(session: Session, content: Content, id: Uuid, expectsReply: boolean) {
    super(session, content, id, null, expectsReply);
    this.intake = expectsReply ? Intake.Open : Intake.Closed;
  }

  get listening(): boolean {
    return this.intake <= Intake.Watched;
  }

  /** Whether the exchange is under way, as opposed to merely open to late replies. */
  get active(): boolean {
    if (this.error !== null) return false;
    const awaited = this.listening && (this.first === null || this.interest === Interest.All);
    return awaited || this.allWritten === null || this.arriving !== null;
  }

  get idle(): boolean {
    return (
      this.interest === Interest.None && !this.bounds?.watching && this.allWritten !== null && this.arriving === null
    );
  }

  dispatch(): void {
    if (this.bounds !== null && this.failIfOver(this.bounds)) return;
    this.session.send(this);
    if (this.allWritten === null) this.relist();
  }

  ask(interest: Interest): void {
    if (interest <= this.interest) return;
    this.interest = interest;
    if (this.first === null && this.listedAs === this) this.count(true);
    else if (this.intake !== Intake.Forgotten) this.relist();
    else this.end(askedTooLate());
  }

  /** The user wants no more replies. Those already handed over go on arriving. */
  leave(cancel: boolean): void {
    if (this.listening && cancel) this.sendCancel(false);
    this.later?.drop();
    this.stopIntake(Intake.Closed);
    this.relist();
  }

  /** Lets go of a call that was kept only in case `responses()` followed `response()`. */
  forget(): void {
    if (this.interest === Interest.All) return;
    this.later?.drop();
    this.stopIntake(Intake.Forgotten);
    this.relist();
  }

  onFastReply(code: number): void {
    this.intake = Intake.Closed;
    this.onReply(code);
  }

  onResponse(response: Arrival): void {
    if (response.openParts > 0 || response.head.expectsReply) this.follow(response);
    if (this.first === null) {
      response.handOver();
      if (this.interest === Interest.Only) this.stopIntake(Intake.Closed);
      else if (this.interest === Interest.First) this.session.calls.linger(this);
    }
    this.onReply(response);
  }

  /** The peer answered with an error, so it needs no cancel. */
  onFailure(error: SocketyError): void {
    this.end(error);
  }

  onArrived(arrival: Arrival): void {
    this.arriving?.delete(arrival);
    if (this.arriving?.size === 0) this.arriving = null;
    this.relist();
  }

  onAbandoned(): void {
    // Of many responses, one may be dropped without giving up the rest.
    if (this.interest !== Interest.All)
      this.fail(new SocketyError('CANCELLED', 'The response was destroyed by its reader'));
  }

  onAbort(cause: unknown): void {
    this.fail(new SocketyError('CANCELLED', 'The request was cancelled by its signal', { cause }));
  }

  override onFinished(batch: Written): void {
    super.onFinished(batch);
    this.relist();
  }

  override fail(error: SocketyError): void {
    if (this.error !== null) return;
    const outOfTime = error.code === 'TIMEOUT';
    // An abort tells the peer by itself, and a peer that was given the deadline keeps it.
    const peerKnows = this.transfer !== null || (outOfTime && this.deadline !== null);
    if (!peerKnows && (this.intake !== Intake.Closed || this.arriving !== null)) this.sendCancel(outOfTime);
    this.end(error);
    for (const arrival of this.arriving ?? []) arrival.stop(error);
  }

  /** Fails it if its time is up, and returns when that will be otherwise. */
  expire(now: number): number {
    const { replyTimeout } = this.session.limits;
    const timeout = this.bounds?.timeout;
    const replyBy = this.first === null && this.allWritten !== null ? this.allWritten.at + replyTimeout : null;
    const due = this.active ? (this.bounds?.expiresAt ?? replyBy) : null;
    if (due === null || due > now) return due ?? Number.POSITIVE_INFINITY;
    this.fail(
      timeout === undefined ? timeoutError('replyTimeout', replyTimeout) : timeoutError('its timeout', timeout),
    );
    return Number.POSITIVE_INFINITY;
  }

  limit(bounds: Bounds): void {
    this.bounds = bounds;
    if (bounds.expiresAt !== Number.POSITIVE_INFINITY) this.deadline = bounds.expiresAt;
  }

  /** Keeps it findable, and its signal and timeout watched, for just as long as they matter. */
  private relist(): void {
    const { active, session } = this;
    const { calls } = session;
    this.count(active && this.interest !== Interest.None);
    if (this.bounds !== null) this.watchBounds(this.bounds, active);
    if (active) calls.table.add(this);
    else {
      if (!this.listening) calls.table.remove(this);
      else if (this.interest === Interest.None) calls.table.weaken(this);
      session.onWorkDone();
    }
  }

  private count(awaited: boolean): void {
    if (awaited !== this.counted) this.session.calls.awaited += awaited ? 1 : -1;
    this.counted = awaited;
  }

  private watchBounds(bounds: Bounds, active: boolean): void {
    bounds.setWatching(active, this);
    if (active && this.deadline !== null) this.session.sweeper.wakeBy(this.deadline);
  }

  private failIfOver({ signal, timeout }: Bounds): boolean {
    if (signal?.aborted) this.onAbort(signal.reason);
    else if (timeout !== undefined && timeout <= 0) this.fail(timeoutError('its timeout', timeout));
    return this.error !== null;
  }

  private onReply(reply: Received): void {
    if (this.first === null) this.first = reply;
    else this.keep(reply);
    this.relist();
    this.caller?.onChange();
  }

  /** Notes what a response leaves to do: parts to wait for, or a peer to release. */
  private follow(response: Arrival): void {
    if (response.openParts > 0) {
      response.owner = this;
      this.arriving ??= new Set();
      this.arriving.add(response);
    }
    if (!response.head.expectsReply || !this.session.extended) return;
    this.intake = Intake.Watched;
    if (this.interest === Interest.First) this.session.sweeper.wakeBy(this.session.readTime() + RELEASE_DELAY);
  }

  private keep(reply: Received): void {
    const { maxBufferedBytes } = this.session.limits;
    this.later ??= new LaterReplies();
    this.later.push(reply, this.interest === Interest.All);
    if (this.later.weight <= maxBufferedBytes) return;
    this.fail(new SocketyError('LIMIT_EXCEEDED', `Unread replies exceed maxBufferedBytes, ${maxBufferedBytes} bytes`));
  }

  private stopIntake(next: Intake): void {
    if (this.intake === Intake.Watched) this.session.output.control({ kind: 'release', id: this.id });
    this.intake = next;
  }

  private end(error: SocketyError): void {
    this.intake = Intake.Closed;
    super.fail(error);
    this.later?.unthrottle();
    this.relist();
    this.caller?.onChange();
  }

  private sendCancel(timedOut: boolean): void {
    const { session } = this;
    if (this.number >= 0 && session.extended) session.output.control({ kind: 'cancel', id: this.id, timedOut });
  }
}

function timeoutError(limit: string, milliseconds: number): SocketyError {
  return new SocketyError('TIMEOUT', `The request did not finish within ${limit}, ${Math.round(milliseconds)} ms`);
}

function askedTooLate(): SocketyError {
  // Unlike other misuse, this is of a request that was handled.
  return new SocketyError('MISUSE', 'response() lets later replies go: call responses() before it, or in its place');
}
