import { SocketyError } from '../errors.js';
import { EMPTY, type Head, type Metadata, Part } from '../protocol.js';
import type { Place } from '../support/queue.js';
import { InPart } from './in-part.js';
import type { Session } from './session.js';

/** A payload up to this size is never discarded, so that a result does not depend on where a read happened to cut it. */
const ALWAYS_KEPT = 64 * 1024;

/** A program that calls `close()` is not kept for the whole grace period by a response that it does not read. */
export const UNREAD_WHILE_CLOSING = 1000;

/** The call that a response belongs to. */
export interface ArrivalOwner {
  onArrived(arrival: Arrival): void;
  /** The user destroyed the last part that was arriving. */
  onAbandoned(): void;
}

/** One message or response on its way in, with its parts. */
export class Arrival {
  /** The payload, if it came whole with the head. Null if it is among `parts`. */
  payload: Buffer | null;
  /** By part number. Null if nothing followed the head. */
  parts: (InPart | undefined)[] | null = null;
  /** The parts whose end has not come over the wire. */
  openParts = 0;
  owner: ArrivalOwner | null = null;
  /** Among the open arrivals, while it has parts to come. */
  place: Place<Arrival> | null = null;
  /** When its user last read from it; -1 until it has a user. */
  private touchedAt = -1;
  /** The bytes of `payload` that still count against the connection. */
  private held = 0;
  private settled = false;

  constructor(
    readonly session: Session,
    readonly head: Head,
    /** Its head's number in this direction. */
    readonly number: number,
    payload: Buffer | null,
    readonly metadata: Metadata | null,
  ) {
    this.payload = head.payloadSize === 0 ? EMPTY : payload;
    if (payload !== null) this.held = payload.length;
    if (this.payload === null || head.hasStream || head.files.length > 0) this.parts = this.createParts();
  }

  get anyArriving(): boolean {
    return this.parts?.findLast((part) => part?.arriving) !== undefined;
  }

  /** The payload as a part, even if it came whole. */
  payloadPart(): InPart {
    const { payload } = this;
    if (payload === null) return (this.parts as InPart[])[Part.Payload];
    this.releasePayload();
    return new InPart(this, Part.Payload, payload.length).preload(payload);
  }

  touch(): void {
    this.touchedAt = performance.now();
  }

  /** It has to wait, and a small payload should not keep a whole read buffer alive meanwhile. */
  compact(): void {
    const { payload } = this;
    if (payload?.length && 4 * payload.length < payload.buffer.byteLength) this.payload = Buffer.from(payload);
  }

  /** The user has taken `payload`, so it no longer counts against the connection. */
  releasePayload(): void {
    const { held } = this;
    if (held === 0) return;
    this.held = 0;
    this.session.flow.release(held);
  }

  /** A response has reached its caller. */
  handOver(): void {
    if (this.openParts > 0) this.touch();
    this.settle();
  }

  /** Nothing of the library's holds it now, so once it is whole its memory is the user's affair. */
  settle(): void {
    this.settled = true;
    if (this.openParts > 0) return;
    this.releasePayload();
    if (this.parts !== null) this.releaseParts();
  }

  onPartEnded(part: number, cut: boolean): void {
    const ended = this.parts?.[part] as InPart;
    if (--this.openParts === 0) this.close();
    if (!cut) ended.onEnd();
    else if (ended.arriving) ended.fail(new SocketyError('ABORTED', 'The peer cut a part short'));
  }

  /** No more of it will come. */
  abort(error: SocketyError): void {
    if (this.openParts === 0) return;
    this.openParts = 0;
    for (const part of this.parts ?? []) part?.fail(error);
    this.close();
  }

  /** Drops all that is unread, whole or not. */
  discard(error: SocketyError): void {
    if (this.payload?.length) {
      this.parts ??= [];
      this.parts[Part.Payload] = this.payloadPart();
      this.payload = null;
    }
    for (const part of this.parts ?? []) part?.discard(error);
  }

  /** Stops every part that is still arriving. */
  stop(error: SocketyError): void {
    for (const part of this.parts ?? []) if (part?.arriving) part.discard(error);
  }

  /** Stops the parts that are still arriving and that nobody has begun to read. `why` ends the error's sentence. */
  discardUnread(why: string): void {
    if (this.openParts > 0) this.stopUnread(why);
  }

  private stopUnread(why: string): void {
    const error = new SocketyError('DISCARDED', `This part was discarded because nobody had begun to read it ${why}`);
    for (const part of this.parts ?? []) {
      if (!part?.arriving || part.reader?.begun) continue;
      if (part.index === Part.Payload && part.size <= ALWAYS_KEPT) part.request();
      else part.discard(error);
    }
  }

  /** Discards what has waited too long, and returns when to look again. */
  expire(now: number): number {
    const { limits, drain } = this.session;
    const abandoned = this.owner !== null && drain?.ours === true;
    const unreadTimeout = abandoned ? Math.min(limits.unreadTimeout, UNREAD_WHILE_CLOSING) : limits.unreadTimeout;
    if (this.touchedAt < 0) return Number.POSITIVE_INFINITY;
    if (now >= this.touchedAt + unreadTimeout) {
      const why = abandoned ? 'when its connection was closed' : `within unreadTimeout, ${unreadTimeout} ms`;
      if (this.session.paused) this.unblock(why);
      else if (!this.parts?.some((part) => part?.hungry)) this.discardUnread(why);
      this.touchedAt = now;
    }
    return this.touchedAt + unreadTimeout;
  }

  /** On a paused socket, an awaited part may be stuck behind unread ones, so even those that are whole have to go. */
  private unblock(why: string): void {
    const error = new SocketyError(
      'DISCARDED',
      `This part was discarded because it held up the connection, and nobody had begun to read it ${why}`,
    );
    const unread = this.parts?.filter((part) => !part?.reader?.begun) ?? [];
    for (const part of unread) part?.discard(error);
    this.releasePayload();
    // Messages that wait for this one's handler can fill the buffer too, and then neither can move.
    if (this.session.inbox.next !== undefined && this.parts?.some((part) => part?.hungry)) {
      this.stop(new SocketyError('LIMIT_EXCEEDED', 'This part is stuck behind messages that fill maxBufferedBytes'));
    }
  }

  private releaseParts(): void {
    for (const part of this.parts ?? []) part?.release();
  }

  private close(): void {
    this.place?.queue.remove(this.place);
    this.place = null;
    if (this.settled) this.settle();
    this.owner?.onArrived(this);
  }

  private createParts(): (InPart | undefined)[] {
    const { head } = this;
    const parts = [
      this.payload === null ? new InPart(this, Part.Payload, head.payloadSize) : undefined,
      head.hasStream ? new InPart(this, Part.Stream, Number.POSITIVE_INFINITY) : undefined,
    ];
    for (const file of head.files) parts.push(new InPart(this, parts.length, file.size));
    for (const part of parts) if (part !== undefined) this.openParts++;
    return parts;
  }
}
