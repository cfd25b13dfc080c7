import { SocketyError } from '../../errors.js';
import { ChunkBuffer } from '../../support/chunk-buffer.js';
import { Deferred } from '../../support/deferred.js';
import type { Place } from '../../support/queue.js';
import type { Claim, Share } from '../load/quota.js';
import { NEVER } from '../ports.js';
import type { InboundPart, PartReader } from './inbound-part.js';
import type { Reception } from './reception.js';

/** The buffer is allocated once this share of the payload has come, so a declaration alone takes no memory. */
const EARNEST = 1 / 16;
/** A payload that brings less than `EARNEST` in this many milliseconds is slow. */
const REVIEW_INTERVAL = 1000;
/** Collecting a payload this small is never worth a wait, and so keeps its order among the small ones around it. */
const NEGLIGIBLE = 16 * 1024;

const enum State {
  /** For memory. */
  Waiting,
  /** Memory is set aside for all of it, so it can always finish. */
  Reserved,
  /** It is slow or cannot be paused, so only the bytes that have come are counted. */
  Unreserved,
  Ended,
}

/** Reads a whole payload into one buffer, when its connection's share of memory has room for it. */
export class Collector implements PartReader, Claim {
  readonly begun = true;
  readonly size: number;
  private readonly result = new Deferred<Buffer>();
  private state = State.Waiting;
  private place: Place<Claim> | null = null;
  private early: ChunkBuffer | null = null;
  private buffer: Buffer | null = null;
  private filled = 0;
  private reviewAt = NEVER;
  private filledAtReview = 0;

  constructor(
    private readonly part: InboundPart,
    private readonly share: Share,
    private readonly reception: Reception,
    private readonly onCollected: (bytes: Buffer) => void,
  ) {
    this.size = part.size;
  }

  get waiting(): boolean {
    return this.state === State.Waiting;
  }

  start(): Promise<Buffer> {
    const { part, share, size } = this;
    part.reader = this;
    if (!this.reception.peer.extended) {
      this.become(State.Unreserved);
      part.read();
    } else if (!part.arriving || size <= NEGLIGIBLE || (share.waiting === 0 && share.fits(size))) this.onRoom();
    else this.place = share.wait(this);
    return this.result.promise;
  }

  onRoom(): void {
    this.place = null;
    this.become(State.Reserved);
    this.scheduleReview(this.reception.clock.now());
    this.part.read();
  }

  /** A slow payload gives up its reservation to those that wait. Returns when to look again. */
  review(now: number): number {
    if (this.state !== State.Reserved) return NEVER;
    if (now < this.reviewAt) return this.reviewAt;
    const slow = this.filled - this.filledAtReview < EARNEST * this.size;
    if (slow && this.share.quota.contended) this.become(State.Unreserved);
    else this.scheduleReview(now);
    return this.review(now);
  }

  onBytes(bytes: Buffer): boolean {
    const { unread } = this.reception.shares;
    this.append(bytes);
    if (this.state === State.Reserved) return true;
    unread.add(bytes.length);
    if (this.filled === this.size || unread.fits(0)) return true;
    if (this.reception.peer.extended) {
      this.become(State.Waiting);
      this.place = this.share.wait(this);
      this.share.quota.lookAgain();
      return false;
    }
    // A base peer cannot be made to finish one payload first.
    if (unread.held - this.reception.flow.held <= this.share.quota.limit) return true;
    this.part.discard(
      new SocketyError('LIMIT_EXCEEDED', "A base peer's unfinished payloads exceed its share of maxMemory"),
    );
    return false;
  }

  onEnd(): void {
    this.onCollected(this.buffer as Buffer);
    this.become(State.Ended);
    this.result.resolve(this.buffer as Buffer);
  }

  onFail(error: SocketyError): void {
    if (this.place !== null) this.share.withdraw(this.place);
    this.become(State.Ended);
    this.place = this.early = this.buffer = null;
    this.result.reject(error);
  }

  private become(state: State): void {
    this.count(-1);
    this.state = state;
    this.count(1);
  }

  private count(sign: 1 | -1): void {
    if (this.state === State.Reserved) this.share.add(sign * this.size);
    else if (this.state !== State.Ended) this.reception.shares.unread.add(sign * this.filled);
  }

  private scheduleReview(now: number): void {
    this.filledAtReview = this.filled;
    this.reviewAt = now + REVIEW_INTERVAL;
    this.reception.wakeBy(this.reviewAt);
  }

  // Copying each chunk as it comes, while it is in the processor's cache, beats joining them all at the end.
  private append(bytes: Buffer): void {
    const at = this.filled;
    this.filled += bytes.length;
    if (this.filled < EARNEST * this.size) {
      this.early ??= new ChunkBuffer();
      this.early.push(bytes);
    } else if (this.buffer === null) {
      this.buffer = Buffer.allocUnsafe(this.size);
      let filled = 0;
      for (const chunk of [...(this.early?.takeAll() ?? []), bytes]) filled += chunk.copy(this.buffer, filled);
    } else this.buffer.set(bytes, at);
  }
}
