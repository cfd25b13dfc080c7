import type { SocketyError } from '../errors.js';
import { EARLY_BYTES, ProtocolError, partName } from '../protocol.js';
import { ChunkBuffer } from '../support/chunk-buffer.js';
import type { Arrival } from './arrival.js';

/** Whoever takes the bytes of a part. Its methods must not throw. */
export interface PartReader {
  /** Whether it has set out to read, even if it has since paused. Such a part is not discarded. */
  readonly begun: boolean;
  /** Takes bytes that it asked for with `read()`, and returns whether it wants more. */
  onBytes(bytes: Buffer): boolean;
  /** Follows the last bytes. */
  onEnd(): void;
  onFail(error: SocketyError): void;
}

const enum Status {
  Arriving,
  Whole,
  /** Its reader has been told of the end. */
  Read,
  Failed,
}

/** A payload, stream or file on its way in. Reading it is what gives the peer credit. */
export class InPart {
  reader: PartReader | null = null;
  error: SocketyError | null = null;
  /** Its reader waits for bytes. */
  hungry = false;
  consumed = 0;
  private status = Status.Arriving;
  private buffer: ChunkBuffer | null = null;
  private received = 0;
  /** The offset below which bytes no longer count against the connection. */
  private released = 0;
  /** The offset up to which the peer has credit; -1 until the part is asked for. */
  private limit = -1;
  private window = 0;

  constructor(
    readonly arrival: Arrival,
    readonly index: number,
    readonly size: number,
  ) {}

  get arriving(): boolean {
    return this.status === Status.Arriving;
  }

  /** Feeds the reader, now and as bytes arrive, until it has had enough. */
  read(): void {
    const reader = this.reader as PartReader;
    if (this.error !== null) {
      reader.onFail(this.error);
      return;
    }
    this.hungry = true;
    this.arrival.touch();
    while (this.hungry && this.buffer?.size) this.feed(this.buffer.shift() as Buffer);
    this.request();
    this.endIfRead();
  }

  /** Lets the peer send a window's worth beyond what has been read. */
  request(): void {
    const { session, number } = this.arrival;
    if (this.status !== Status.Arriving || !session.extended || this.limit === this.size) return;
    if (this.limit >= 0 && this.limit - this.consumed > 0.75 * this.window) return;
    this.window = session.flow.resizeWindow(this.window, this.size - this.consumed);
    if (this.consumed + this.window <= this.limit) return;
    this.limit = this.consumed + this.window;
    session.output.control({ kind: 'credit', head: number, part: this.index, limit: this.limit });
  }

  onBytes(bytes: Buffer): void {
    const before = this.received;
    this.received += bytes.length;
    const credited = this.received <= this.limit;
    if (!credited && this.received > this.early) {
      throw new ProtocolError(`The peer sent more of ${partName(this.index)} than its credit allows`);
    }
    if (before < this.early) this.arrival.session.flow.hold(Math.min(this.received, this.early) - before, credited);
    if (this.status === Status.Failed) this.release();
    else if (this.hungry && !this.buffer?.size) {
      this.feed(bytes);
      this.request();
    } else {
      this.buffer ??= new ChunkBuffer();
      this.buffer.push(bytes);
    }
  }

  onEnd(): void {
    if (this.status !== Status.Arriving) return;
    this.leave(Status.Whole);
    this.endIfRead();
  }

  /** Fails a part that is still arriving. One that is whole stays readable. */
  fail(error: SocketyError): void {
    if (this.status === Status.Arriving) this.drop(error);
  }

  /** Drops what is unread, and asks the peer to send no more. */
  discard(error: SocketyError): void {
    const { session, number } = this.arrival;
    if (this.status === Status.Arriving && session.extended) {
      session.output.control({ kind: 'stop', head: number, part: this.index });
    }
    if (this.status === Status.Arriving || this.status === Status.Whole) this.drop(error);
  }

  /** Its reader has given it up. */
  abandon(error: SocketyError): void {
    const { arrival, arriving } = this;
    this.discard(error);
    if (arriving && arrival.owner !== null && !arrival.anyArriving) arrival.owner.onAbandoned();
  }

  /** Fills it with bytes that have been accounted for. */
  preload(bytes: Buffer): this {
    this.buffer = new ChunkBuffer();
    if (bytes.length > 0) this.buffer.push(bytes);
    this.received = this.released = bytes.length;
    this.status = Status.Whole;
    return this;
  }

  /** Stops counting the bytes below `offset` against the connection. */
  release(offset: number = this.received): void {
    const size = Math.min(offset, this.early) - this.released;
    if (size <= 0) return;
    this.released += size;
    this.arrival.session.flow.release(size);
  }

  /** A base peer knows no credit, so all that it sends counts against the connection. */
  private get early(): number {
    return this.arrival.session.extended ? EARLY_BYTES : Number.POSITIVE_INFINITY;
  }

  private feed(bytes: Buffer): void {
    this.consumed += bytes.length;
    this.release(this.consumed);
    // Cleared first, since the reader may call `read()` again before it returns.
    this.hungry = false;
    if ((this.reader as PartReader).onBytes(bytes)) this.hungry = true;
    else this.arrival.touch();
  }

  private endIfRead(): void {
    if (this.status !== Status.Whole || !this.hungry || this.buffer?.size) return;
    this.status = Status.Read;
    this.hungry = false;
    this.arrival.touch();
    (this.reader as PartReader).onEnd();
  }

  private drop(error: SocketyError): void {
    this.leave(Status.Failed);
    this.error = error;
    this.buffer = null;
    this.hungry = false;
    this.release();
    this.reader?.onFail(error);
  }

  private leave(status: Status): void {
    this.status = status;
    if (this.window > 0) this.window = this.arrival.session.flow.resizeWindow(this.window, 0);
  }
}
