import { misuse, SocketyError } from '../errors.js';
import { EARLY_BYTES, type Uuid } from '../protocol.js';
import { type AbortWatcher, unwatchAbort, watchAbort } from '../support/abort-watch.js';
import { Queue } from '../support/queue.js';
import type { Arrival, ArrivalOwner } from './arrival.js';
import type { Content } from './content.js';
import { Departure } from './departure.js';
import type { Entry } from './id-table.js';
import type { Written } from './output.js';
import type { Session } from './session.js';

/** A response, or the code of a fast reply. */
export type Received = Arrival | number;

export interface Caller {
  /** A reply came, or the call failed. It must not throw. */
  onChange(): void;
}

/** Which replies the user has asked for. */
export enum Interest {
  None,
  /** The first, though all may yet be asked for. */
  First,
  All,
  /** The first, and never another. */
  Only,
}

/** What an unread reply costs beside its payload. */
const OVERHEAD = 256;

const RELEASE_DELAY = 50;

/** The most that a response brings before anyone reads it. */
function weigh({ head }: Arrival): number {
  const sizes = [head.payloadSize, head.hasStream ? EARLY_BYTES : 0, ...head.files.map((file) => file.size)];
  return sizes.reduce((sum, size) => sum + Math.min(size, EARLY_BYTES), 0);
}

/** A sent message that has a reply, a timeout or a signal to look after. */
export class Call extends Departure implements Entry, ArrivalOwner, AbortWatcher {
  nextInBucket: Entry['nextInBucket'] = null;
  listedAs: Entry['listedAs'] = null;
  caller: Caller | null = null;
  first: Received | null = null;
  /** Whether more replies are taken. */
  listening: boolean;
  /** Set it before `dispatch`, or later with `ask`. */
  interest = Interest.None;
  private awaited = false;
  private forgotten = false;
  /** A response asked to be told when no more replies are taken. */
  private owesRelease = false;
  /** The replies after the first that have not been taken, each with its weight. */
  private later: Queue<[Received, number]> | null = null;
  private laterWeight = 0;
  /** Responses that are still arriving. */
  private arriving: Set<Arrival> | null = null;
  private timeout = 0;
  private expiresAt: number | null = null;
  private signal: AbortSignal | null = null;
  private watching = false;

  constructor(session: Session, content: Content, id: Uuid, expectsReply: boolean) {
    super(session, content, id, null, expectsReply);
    this.listening = expectsReply;
  }

  override get deadline(): number | null {
    return this.expiresAt === Number.POSITIVE_INFINITY ? null : this.expiresAt;
  }

  /** Why it ended before its time. Replies that came earlier can still be taken. */
  get failure(): SocketyError | null {
    return this.error;
  }

  /** Whether the exchange is under way, as opposed to merely open to late replies. */
  get active(): boolean {
    if (this.error !== null) return false;
    const awaited = this.listening && (this.first === null || this.interest === Interest.All);
    return awaited || this.allWritten === null || this.arriving !== null;
  }

  get idle(): boolean {
    return this.interest === Interest.None && !this.watching && this.allWritten !== null && this.arriving === null;
  }

  limit(timeout: number | undefined, signal: AbortSignal | undefined): void {
    this.signal = signal ?? null;
    if (timeout === undefined) return;
    this.timeout = timeout;
    this.expiresAt = performance.now() + timeout;
  }

  dispatch(): void {
    if (this.signal?.aborted) this.onAbort(this.signal.reason);
    else if (this.expiresAt !== null && this.timeout <= 0) this.fail(timedOut('its timeout', this.timeout));
    else {
      this.session.send(this);
      if (this.allWritten === null) this.relist();
    }
  }

  ask(interest: Interest): void {
    if (interest <= this.interest) return;
    this.interest = interest;
    if (this.forgotten)
      this.end(misuse('response() lets later replies go: call responses() before it, or in its place'));
    else this.relist();
  }

  takeLater(): Received | undefined {
    const next = this.later?.shift();
    if (next === undefined) return undefined;
    this.laterWeight -= next[1];
    if (typeof next[0] !== 'number') handOver(next[0]);
    return next[0];
  }

  /** The user wants no more replies. Those already handed over go on arriving. */
  leave(cancel: boolean): void {
    if (this.listening && cancel) this.tellPeer(false);
    this.stopListening();
  }

  /** Lets go of a call that was kept only in case `responses()` followed `response()`. */
  forget(): void {
    if (this.interest === Interest.All) return;
    this.forgotten = true;
    this.stopListening();
  }

  onReply(reply: Received): void {
    if (typeof reply === 'number' || this.interest === Interest.Only) this.listening = false;
    if (typeof reply !== 'number' && reply.openParts > 0) {
      reply.owner = this;
      this.arriving ??= new Set();
      this.arriving.add(reply);
    }
    if (typeof reply === 'number') this.owesRelease = false;
    else if (reply.head.expectsReply && this.session.extended) this.oweRelease();
    if (this.first === null) {
      this.first = reply;
      if (typeof reply !== 'number') handOver(reply);
      if (this.listening && this.interest === Interest.First) this.session.calls.linger(this);
    } else this.keep(reply);
    this.relist();
    this.caller?.onChange();
  }

  /** The peer answered with an error, so it needs no cancel. */
  onFailure(error: SocketyError): void {
    this.listening = false;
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
    // An abort tells the peer by itself, and a peer that was given the deadline keeps it.
    const known = this.transfer !== null || (error.code === 'TIMEOUT' && this.expiresAt !== null);
    if (!known && (this.listening || this.forgotten || this.arriving !== null)) this.tellPeer(error.code === 'TIMEOUT');
    this.listening = false;
    this.end(error);
    for (const arrival of this.arriving ?? []) arrival.stop(error);
  }

  /** Fails it if its time is up, and returns when that will be otherwise. */
  expire(now: number): number {
    const { replyTimeout } = this.session.limits;
    const replyBy = this.first === null && this.allWritten !== null ? this.allWritten.at + replyTimeout : null;
    const due = this.active ? (this.expiresAt ?? replyBy) : null;
    if (due === null || due > now) return due ?? Number.POSITIVE_INFINITY;
    this.fail(this.expiresAt === null ? timedOut('replyTimeout', replyTimeout) : timedOut('its timeout', this.timeout));
    return Number.POSITIVE_INFINITY;
  }

  /** Keeps it findable, and its signal and timeout watched, for just as long as they matter. */
  relist(): void {
    const { active, signal, session } = this;
    const { table } = session.calls;
    const awaited = active && this.interest !== Interest.None;
    if (awaited !== this.awaited) session.calls.awaited += awaited ? 1 : -1;
    this.awaited = awaited;
    if (signal !== null && active !== this.watching) {
      this.watching = active;
      if (!active) unwatchAbort(signal, this);
      else watchAbort(signal, this);
    }
    if (active) {
      table.add(this);
      if (this.expiresAt !== null) session.wakeBy(this.expiresAt);
      return;
    }
    if (!this.listening) table.remove(this);
    else if (this.interest === Interest.None) table.weaken(this);
    session.onWorkDone();
  }

  private stopListening(): void {
    this.listening = false;
    if (this.later !== null) this.dropLater();
    if (this.owesRelease) this.session.output.control({ kind: 'release', id: this.id });
    this.owesRelease = false;
    this.relist();
  }

  private oweRelease(): void {
    this.owesRelease = true;
    if (!this.listening) this.stopListening();
    // A sweep forgets it if no further read does.
    else if (this.interest === Interest.First) this.session.wakeBy(this.session.readTime() + RELEASE_DELAY);
  }

  private end(error: SocketyError): void {
    super.fail(error);
    for (const [reply] of this.later ?? []) if (typeof reply !== 'number') handOver(reply);
    this.relist();
    this.caller?.onChange();
  }

  private tellPeer(timedOut: boolean): void {
    const { session } = this;
    if (this.number >= 0 && session.extended) session.output.control({ kind: 'cancel', id: this.id, timedOut });
  }

  private keep(reply: Received): void {
    // While a loop takes the replies, their bytes stay on the peer's budget, and so slow the peer down.
    const unthrottled = typeof reply !== 'number' && this.interest !== Interest.All;
    if (unthrottled) handOver(reply);
    if (typeof reply !== 'number') reply.compact();
    const weight = OVERHEAD + (unthrottled ? weigh(reply) : 0);
    this.later ??= new Queue();
    this.later.push([reply, weight]);
    this.laterWeight += weight;
    const { maxBufferedBytes } = this.session.limits;
    if (this.laterWeight > maxBufferedBytes) {
      this.fail(
        new SocketyError('LIMIT_EXCEEDED', `Unread replies exceed maxBufferedBytes, ${maxBufferedBytes} bytes`),
      );
    }
  }

  private dropLater(): void {
    for (let reply = this.takeLater(); reply !== undefined; reply = this.takeLater()) {
      if (typeof reply !== 'number') reply.discardUnread('before its request ended');
    }
  }
}

function handOver(response: Arrival): void {
  if (response.openParts > 0) response.touch();
  response.settle();
}

function timedOut(limit: string, milliseconds: number): SocketyError {
  return new SocketyError('TIMEOUT', `The request did not finish within ${limit}, ${milliseconds} ms`);
}
