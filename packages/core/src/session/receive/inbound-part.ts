import { EARLY_BYTES, Part, ProtocolError, partName } from '@sockety/protocol-spec';
import type { SocketyError } from '../../errors.js';
import { ChunkBuffer } from '../../support/chunk-buffer.js';
import type { Reception } from './reception.js';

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

/** What a reader needs of a part. `InboundPart` says what each does. */
export interface ReadablePart {
  reader: PartReader | null;
  readonly error: SocketyError | null;
  read(): void;
  discard(error: SocketyError): void;
  abandon(error: SocketyError): void;
}

/** The message or response that a part belongs to. */
export interface PartOwner {
  readonly reception: Reception;
  /** Its head's number in this direction. */
  readonly number: number;
  /** Its user has read from it. */
  touch(): void;
  /** Its user is giving up a part that is still arriving. */
  onPartAbandoned(part: InboundPart): void;
}

const enum State {
  Arriving,
  Whole,
  /** Its reader has been told of the end. */
  Read,
  Failed,
}

/** A payload, stream or file on its way in. Reading it is what gives the peer credit. */
export class InboundPart implements ReadablePart {
  reader: PartReader | null = null;
  error: SocketyError | null = null;
  /** Its reader waits for bytes. */
  hungry = false;
  consumed = 0;
  private state = State.Arriving;
  private buffer: ChunkBuffer | null = null;
  private received = 0;
  /** The bytes from `released` up to `counted` are held against the peer's budget. */
  private released = 0;
  private counted = 0;
  /** Its bytes are paid for in another way, and so go back to the budget as they come. */
  private exempt = false;
  /** The offset up to which the peer has credit; -1 until the part is asked for. */
  private limit = -1;
  private window = 0;

  constructor(
    private readonly message: PartOwner,
    readonly index: number,
    readonly size: number,
  ) {}

  /** A payload that is all here, and has been accounted for. */
  static of(message: PartOwner, payload: Buffer): InboundPart {
    const part = new InboundPart(message, Part.Payload, payload.length);
    part.buffer = new ChunkBuffer();
    if (payload.length > 0) part.buffer.push(payload);
    part.state = State.Whole;
    return part;
  }

  get arriving(): boolean {
    return this.state === State.Arriving;
  }

  /** Feeds the reader, now and as bytes arrive, until it has had enough. */
  read(): void {
    const reader = this.reader as PartReader;
    if (this.error !== null) {
      reader.onFail(this.error);
      return;
    }
    this.hungry = true;
    this.message.touch();
    while (this.hungry && this.buffer?.size) this.feed(this.buffer.shift() as Buffer);
    this.request();
    this.endIfRead();
  }

  /** Lets the peer send a window's worth beyond what has been read. */
  request(): void {
    const { peer } = this.message.reception;
    if (this.state !== State.Arriving || !peer.extended || this.limit === this.size) return;
    if (this.limit >= 0 && this.limit - this.consumed > 0.75 * this.window) return;
    this.window = this.message.reception.windows.resize(this.window, this.size - this.consumed);
    this.grant(this.consumed + this.window);
  }

  /** Lets the peer send all of it, though nobody reads it yet. */
  prefetch(): void {
    if (this.state === State.Arriving && this.message.reception.peer.extended) this.grant(this.size);
  }

  /** Stops counting it against the peer's budget, both what has come and what will. */
  exemptFromBudget(): void {
    this.exempt = true;
    this.release();
  }

  onBytes(bytes: Buffer): void {
    const { flow, peer } = this.message.reception;
    const before = this.received;
    this.received += bytes.length;
    // A base peer knows no credit, so all that it sends counts against the connection.
    const early = peer.extended ? Math.min(this.received, EARLY_BYTES) - before : bytes.length;
    if (early < bytes.length && this.received > this.limit) {
      throw new ProtocolError(`The peer sent more of ${partName(this.index)} than its credit allows`);
    }
    if (early > 0 && (this.exempt || this.received <= this.limit)) flow.repay(early);
    else if (early > 0) this.hold(before, early);
    if (this.state === State.Failed) this.release();
    else if (this.hungry && !this.buffer?.size) {
      this.feed(bytes);
      this.request();
    } else {
      this.buffer ??= new ChunkBuffer();
      this.buffer.push(bytes);
    }
  }

  onEnd(): void {
    if (this.state !== State.Arriving) return;
    this.leave(State.Whole);
    this.endIfRead();
  }

  /** Fails a part that is still arriving. One that is whole stays readable. */
  fail(error: SocketyError): void {
    if (this.state === State.Arriving) this.drop(error);
  }

  /** Drops what is unread, and asks the peer to send no more. */
  discard(error: SocketyError): void {
    const { reception, number } = this.message;
    if (this.state === State.Arriving && reception.peer.extended) {
      reception.output.control({ kind: 'stop', head: number, part: this.index });
    }
    if (this.state === State.Arriving || this.state === State.Whole) this.drop(error);
  }

  /** Its reader has given it up. */
  abandon(error: SocketyError): void {
    // First, so that a Cancel reaches the peer before the Stop that would let it forget the request.
    if (this.arriving) this.message.onPartAbandoned(this);
    this.discard(error);
  }

  /** Stops counting the bytes below `offset` against the budget. */
  release(offset: number = this.counted): void {
    const size = Math.min(offset, this.counted) - this.released;
    if (size <= 0) return;
    this.released += size;
    this.message.reception.flow.release(size);
  }

  private hold(offset: number, size: number): void {
    // Bytes that had credit may lie between these and the last that were held.
    this.released += offset - this.counted;
    this.counted = offset + size;
    this.message.reception.flow.hold(size);
  }

  private grant(limit: number): void {
    if (limit <= this.limit) return;
    this.limit = limit;
    this.message.reception.output.control({ kind: 'credit', head: this.message.number, part: this.index, limit });
  }

  private feed(bytes: Buffer): void {
    this.consumed += bytes.length;
    this.release(this.consumed);
    // Cleared first, since the reader may call `read()` again before it returns.
    this.hungry = false;
    if ((this.reader as PartReader).onBytes(bytes)) this.hungry = this.state !== State.Failed;
    else this.message.touch();
  }

  private endIfRead(): void {
    if (this.state !== State.Whole || !this.hungry || this.buffer?.size) return;
    this.state = State.Read;
    this.hungry = false;
    this.message.touch();
    (this.reader as PartReader).onEnd();
  }

  private drop(error: SocketyError): void {
    this.leave(State.Failed);
    this.error = error;
    this.buffer = null;
    this.hungry = false;
    this.release();
    this.reader?.onFail(error);
  }

  private leave(state: State): void {
    this.state = state;
    if (this.window > 0) this.window = this.message.reception.windows.resize(this.window, 0);
  }
}
