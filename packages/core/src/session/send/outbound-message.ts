import { EARLY_BYTES, EMPTY, type Head, type Mark, type Metadata, NO_FILES, type Uuid } from '@sockety/protocol-spec';
import { type SocketyError, unhandled } from '../../errors.js';
import type { Packed, Reader } from '../../values/index.js';
import { type Body, type Content, closeBodies, type FileContent, type Source } from './content.js';
import { Written } from './output.js';

const MAX_EXPANDED = 64 * 1024 * 1024;

/** What travels with a head, between extended peers only. */
export interface Annotations {
  readonly all: Metadata;
  /** Whether the message fails toward a base peer, rather than going without them. */
  readonly required: boolean;
}

/** The call that a message or response belongs to. */
export interface OutboundOwner {
  /** It has left its line for a channel, or has been encoded whole, or has failed. */
  onSendProgress(message: OutboundMessage): void;
}

/** The line or the channel that an unfinished message is in. */
export interface Carrier {
  /** Whether its head is written. */
  readonly onChannel: boolean;
  /** Since when the peer has let it, and those ahead of it, get no further; never, if it is not the peer that holds it. */
  readonly stalledSince: number;
  /** The limit that holds it, to end a sentence. */
  readonly obstacle: string;
  giveUp(error: SocketyError): void;
}

/** One message or response on its way out. */
export class OutboundMessage implements Head {
  readonly action: string;
  readonly actionSize: number;
  readonly hasStream: boolean;
  payloadSize: number;
  payload: Body;
  /** In place of `payload`: a value, whose form depends on who reads it. */
  value: Packed | null;
  files: readonly FileContent[];
  marks: number | null = null;
  /** The source of the stream, if there is one. Set before the message is sent. */
  stream: Source | null = null;
  annotations: Annotations | null = null;
  /** When its call runs out of time, by the clock's `now()`; null if it set no timeout. */
  deadline: number | null = null;
  owner: OutboundOwner | null = null;
  /** The bytes that another process keeps in memory for it. */
  borrowedWeight = 0;
  /** Why it ended before its time. */
  error: SocketyError | null = null;
  /** Its head's number in this direction; -1 until the head is written. */
  number = -1;
  carrier: Carrier | null = null;
  /** The batch that holds its last packet; null until that is encoded. */
  lastBatch: Written | null = null;
  /** Head, payload and files. Most share the latch of the batch that took them. */
  private bodyWritten: Written | null = null;

  constructor(
    content: Content,
    readonly id: Uuid,
    readonly parent: Uuid | null,
    public expectsReply: boolean,
  ) {
    this.action = content.action;
    this.actionSize = content.actionSize;
    this.hasStream = content.hasStream;
    this.payloadSize = content.payloadSize;
    this.payload = content.payload;
    this.value = content.value;
    this.files = content.files;
  }

  get written(): Written {
    this.bodyWritten ??= new Written();
    return this.bodyWritten;
  }

  /** Whether some of it has yet to be encoded, and will be. */
  get unfinished(): boolean {
    return this.lastBatch === null && this.error === null;
  }

  /** The bytes that it keeps in memory until they are sent. */
  get weight(): number {
    let weight = typeof this.payload === 'function' ? this.borrowedWeight : this.payloadSize;
    for (const file of this.files) if (typeof file.body !== 'function') weight += file.size;
    return weight;
  }

  addMark(mark: Mark): void {
    this.marks = (this.marks ?? 0) | mark;
  }

  /** Gives its value the form for `reader`. Returns false if that fails, as a relayed one can. */
  formFor(reader: Reader): boolean {
    const value = this.value as Packed;
    try {
      // Only so small a payload can have come from a peer, and so have been made to expand without end.
      this.value = value.for(reader, value.size <= EARLY_BYTES ? MAX_EXPANDED : Number.POSITIVE_INFINITY);
    } catch (error) {
      this.fail(error as SocketyError);
      return false;
    }
    this.payloadSize = this.value.size;
    return true;
  }

  /** Head, payload and files are encoded, in the batch that `batch` stands for. */
  onBodyEncoded(batch: Written): void {
    if (this.bodyWritten === null) this.bodyWritten = batch;
    else this.bodyWritten.follow(batch);
  }

  /** Its last packet is encoded. */
  onFinished(batch: Written): void {
    this.lastBatch = batch;
    this.payload = EMPTY;
    this.value = null;
    this.files = NO_FILES;
    this.leaveOwner();
  }

  /** For a message that never starts: its sources may hold descriptors, or another peer's channel. */
  closeSources(error: SocketyError): void {
    this.stream?.close(error);
    closeBodies(this, error);
  }

  /** Gives up whatever has not been sent. */
  fail(cause: SocketyError): void {
    if (!this.unfinished) return;
    const started = this.number >= 0;
    const error = started ? cause : unhandled(cause);
    this.error = error;
    this.carrier?.giveUp(error);
    if (!started) {
      this.closeSources(error);
      this.written.settle(error);
    }
    this.leaveOwner();
  }

  /** The outgrown tables of a Map or Set keep what was once in them, which should not lead to a call and its payloads. */
  private leaveOwner(): void {
    const { owner } = this;
    this.owner = null;
    owner?.onSendProgress(this);
  }
}
