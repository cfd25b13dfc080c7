import { EMPTY, type Head, type Mark, type Metadata, Part, SMALL_PAYLOAD } from '@sockety/protocol-spec';
import { SocketyError } from '../../errors.js';
import { copyOf } from '../../values/bytes.js';
import { NEVER } from '../ports.js';
import { Collector } from './collector.js';
import { InboundPart, type PartOwner } from './inbound-part.js';
import type { Reception } from './reception.js';

/** A payload up to this size is never discarded, so that a result does not depend on where a read happened to cut it. */
const ALWAYS_KEPT = 64 * 1024;

/** The call that a message or response belongs to. */
export interface InboundOwner {
  /** No more of it will come. `error` says why, if it is not whole. */
  onArrived(message: InboundMessage, error: SocketyError | null): void;
  /** The user destroyed the last part that was arriving. */
  onAbandoned(): void;
  /** Its payload has been gathered in memory. */
  onCollected(size: number): void;
}

const enum Custody {
  /** The library's: it waits in a queue. */
  Queued,
  /** The same, and its sender has said that it holds others up. */
  Blocking,
  /** A handler has it. */
  Handled,
  /** The program's: once it is whole, its memory is no longer counted. */
  Given,
}

/** One message or response on its way in, with its parts. */
export class InboundMessage implements PartOwner {
  /** What holds the payload, from `start` on, if all of that is here. Null if it is among `parts`. */
  chunk: Buffer | null;
  /** By part number. Null if nothing followed the head. */
  parts: (InboundPart | undefined)[] | null = null;
  /** The parts whose end has not come over the wire. */
  openParts = 0;
  owner: InboundOwner | null = null;
  /** Whether a relay reads it, and so only as fast as another peer does. */
  relayed = false;
  /** When its user last read from it; -1 until it has a user. */
  touchedAt = -1;
  /** The bytes of the payload that still count against the budget. */
  private held = 0;
  private compacted = false;
  private custody = Custody.Queued;

  constructor(
    readonly reception: Reception,
    readonly head: Head,
    readonly number: number,
    chunk: Buffer | null,
    public start: number,
    readonly metadata: Metadata | null,
  ) {
    this.chunk = head.payloadSize === 0 ? EMPTY : chunk;
    if (chunk !== null) this.held = head.payloadSize;
    if (this.chunk === null || head.hasStream || head.files.length > 0) this.parts = this.createParts();
  }

  /** A view of the payload, if all of it is here. A value is decoded where it lies, and needs none. */
  get payload(): Buffer | null {
    const { chunk, start, head } = this;
    if (chunk !== null && chunk.length > head.payloadSize) this.keep(chunk.subarray(start, start + head.payloadSize));
    return this.chunk;
  }

  /** Whether a reader waits for the bytes of any part. */
  get hungry(): boolean {
    return this.parts?.some((part) => part?.hungry) === true;
  }

  get collector(): Collector | null {
    const reader = this.parts?.[Part.Payload]?.reader;
    return reader instanceof Collector ? reader : null;
  }

  has(mark: Mark): boolean {
    return ((this.head.marks ?? 0) & mark) !== 0;
  }

  part(index: number): InboundPart {
    return (this.parts as InboundPart[])[index];
  }

  /** Reads the payload into one buffer, once there is memory for it. */
  collect(part: InboundPart): Promise<Buffer> {
    const { shares } = this.reception;
    const share = this.head.parent === null ? shares.inputs : shares.responses;
    return new Collector(part, share, this.reception, (bytes) => {
      // From then on it is as if it had come whole, so that nothing depends on where a read cut it.
      this.keep(bytes);
      this.owner?.onCollected(bytes.length);
    }).start();
  }

  touch(): void {
    this.touchedAt = this.reception.clock.now();
  }

  /** It has to wait, and a small payload should not keep a whole read buffer alive meanwhile. */
  compact(): void {
    const { chunk, start } = this;
    const size = this.head.payloadSize;
    if (chunk === null || size === 0 || this.compacted || 4 * size >= chunk.buffer.byteLength) return;
    this.compacted = true;
    this.keep(copyOf(chunk, start, start + size));
  }

  /** A message has reached its handler. A small payload leaves the budget, which the next small message waits for. */
  handle(): void {
    this.custody = Custody.Handled;
    this.releasePayload();
    if (this.openParts > 0) this.touch();
    if (this.chunk === null && this.head.payloadSize <= SMALL_PAYLOAD) this.part(Part.Payload).exemptFromBudget();
  }

  /** A response has reached its caller, or a message's handlers have ended. */
  give(): void {
    const { custody } = this;
    this.custody = Custody.Given;
    this.releasePayload();
    if (this.parts === null) return;
    if (this.openParts === 0) for (const part of this.parts) part?.release();
    else if (custody < Custody.Handled) this.touch();
    if (custody === Custody.Blocking) this.onBlocking();
  }

  /** Its sender holds this response in memory, and serves no more until some are read. */
  onBlocking(): void {
    if (this.custody === Custody.Queued) this.custody = Custody.Blocking;
    if (this.custody !== Custody.Given) return;
    let room = this.reception.limits.maxPayloadSize;
    for (const part of this.parts ?? []) {
      if (part === undefined || part.size > room || (part.reader?.begun && !this.relayed)) continue;
      room -= part.size;
      part.prefetch();
    }
  }

  onPartEnded(index: number, cut: boolean): void {
    const part = this.part(index);
    if (--this.openParts === 0) this.close(null);
    if (!cut) part.onEnd();
    else if (part.arriving) part.fail(new SocketyError('ABORTED', 'The peer cut a part short'));
  }

  onPartAbandoned(abandoned: InboundPart): void {
    if (this.parts?.findLast((part) => part !== abandoned && part?.arriving) === undefined) this.owner?.onAbandoned();
  }

  /** No more of it will come. */
  abort(error: SocketyError): void {
    if (this.openParts === 0) return;
    this.openParts = 0;
    for (const part of this.parts ?? []) part?.fail(error);
    this.close(error);
  }

  /** Drops all that is unread, whole or not. */
  discard(error: SocketyError): void {
    if (this.chunk?.length) {
      this.releasePayload();
      this.parts ??= [];
      this.parts[Part.Payload] = InboundPart.of(this, this.chunk);
      this.chunk = null;
    }
    for (const part of this.parts ?? []) part?.discard(error);
  }

  /** Stops every part that is still arriving. */
  stop(error: SocketyError): void {
    for (const part of this.parts ?? []) if (part?.arriving) part.discard(error);
  }

  /** Stops the parts that are still arriving and that nobody has begun to read. `why` ends the error's sentence. */
  discardUnread(why: string): void {
    if (this.openParts === 0) return;
    let error: SocketyError | undefined;
    for (const part of this.parts ?? []) {
      if (!part?.arriving || part.reader?.begun) continue;
      if (part.index === Part.Payload && part.size <= ALWAYS_KEPT) part.prefetch();
      else {
        error ??= new SocketyError('DISCARDED', `This part was discarded because nobody had begun to read it ${why}`);
        part.discard(error);
      }
    }
  }

  /** When `timeout` will have passed since its user last read from it. */
  unreadAt(timeout: number): number {
    return this.touchedAt < 0 ? NEVER : this.touchedAt + timeout;
  }

  private keep(payload: Buffer): void {
    this.chunk = payload;
    this.start = 0;
  }

  private releasePayload(): void {
    const { held } = this;
    if (held === 0) return;
    this.held = 0;
    this.reception.flow.release(held);
  }

  private close(error: SocketyError | null): void {
    if (this.custody === Custody.Given) this.give();
    this.owner?.onArrived(this, error);
  }

  private createParts(): (InboundPart | undefined)[] {
    const { head } = this;
    const parts = [
      this.chunk === null ? new InboundPart(this, Part.Payload, head.payloadSize) : undefined,
      head.hasStream ? new InboundPart(this, Part.Stream, Number.POSITIVE_INFINITY) : undefined,
    ];
    for (const file of head.files) parts.push(new InboundPart(this, parts.length, file.size));
    for (const part of parts) if (part !== undefined) this.openParts++;
    return parts;
  }
}
