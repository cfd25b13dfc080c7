import { type SocketyError, unhandled } from '../errors.js';
import { EMPTY, type Head, type Metadata, NO_FILES, type Uuid } from '../protocol.js';
import type { Place } from '../support/queue.js';
import { type Body, type Content, closeBodies, type FileContent, type Source } from './content.js';
import { Written } from './output.js';
import type { Session } from './session.js';
import type { Transfer } from './transfer.js';

/** What travels with a head, between extended peers only. */
export interface Annotations {
  readonly all: Metadata;
  /** Whether the message fails toward a base peer, rather than going without them. */
  readonly required: boolean;
}

/** One message or response on its way out. */
export class Departure implements Head {
  readonly action: string;
  readonly actionSize: number;
  readonly hasStream: boolean;
  readonly payloadSize: number;
  payload: Body;
  files: readonly FileContent[];
  /** The source of the stream, if there is one. Set before the departure is sent. */
  stream: Source | null = null;
  annotations: Annotations | null = null;
  /** When its exchange runs out of time, by `performance.now()`; null if never. */
  deadline: number | null = null;
  /** Why it ended before its time. */
  error: SocketyError | null = null;
  /** Its head's number in this direction; -1 until the head is written. */
  number = -1;
  /** Where it waits for its turn. */
  place: Place<Departure> | null = null;
  /** Set while it holds a channel. */
  transfer: Transfer | null = null;
  /** Head, payload and files. Most share the latch of the batch that took them. */
  private bodyWritten: Written | null = null;
  /** All of it, the stream too; null until the last packet is encoded. */
  protected allWritten: Written | null = null;

  constructor(
    readonly session: Session,
    content: Content,
    readonly id: Uuid,
    readonly parent: Uuid | null,
    readonly expectsReply: boolean,
  ) {
    this.action = content.action;
    this.actionSize = content.actionSize;
    this.hasStream = content.hasStream;
    this.payloadSize = content.payloadSize;
    this.payload = content.payload;
    this.files = content.files;
  }

  get written(): Written {
    this.bodyWritten ??= new Written();
    return this.bodyWritten;
  }

  /** The bytes that it keeps in memory until they are sent. */
  get weight(): number {
    let weight = typeof this.payload === 'function' ? 0 : this.payloadSize;
    for (const file of this.files) if (typeof file.body !== 'function') weight += file.size;
    return weight;
  }

  /** Head, payload and files are encoded, in the batch that `batch` stands for. */
  onBodyEncoded(batch: Written): void {
    if (this.bodyWritten === null) this.bodyWritten = batch;
    else this.bodyWritten.follow(batch);
  }

  /** Its head is written, and its parts follow on a channel. */
  onStarted(): void {}

  /** Its last packet is encoded. */
  onFinished(batch: Written): void {
    this.allWritten = batch;
    this.payload = EMPTY;
    this.files = NO_FILES;
  }

  /** For a departure that never starts: its sources may hold descriptors, or another peer's channel. */
  closeSources(error: SocketyError): void {
    this.stream?.close(error);
    closeBodies(this, error);
  }

  /** Gives up whatever has not been sent. */
  fail(cause: SocketyError): void {
    if (this.error !== null) return;
    const error = this.number < 0 ? unhandled(cause) : cause;
    this.error = error;
    if (this.allWritten !== null) return;
    if (this.transfer === null) {
      this.session.outbound.withdraw(this);
      this.closeSources(error);
      this.written.settle(error);
    } else this.transfer.abort(error);
  }
}
