import { EMPTY } from '@sockety/protocol-spec';
import type { Body, Piece, Source } from './content.js';

export const enum PartState {
  /** A file whose turn has not come. */
  Unstarted,
  /** In one of its sender's queues, or being pulled. */
  Busy,
  /** It has something to send, and no leave to. */
  Stalled,
  Ended,
}

/** A payload, stream or file on its way out. */
export class OutboundPart {
  state = PartState.Unstarted;
  offset = 0;
  readonly source: Source | null;
  /** The bytes to send next, then the rest of their piece. */
  chunk: Uint8Array;
  rest: Uint8Array[] = [];
  last: boolean;

  constructor(
    readonly index: number,
    readonly size: number,
    body: Body,
    /** The offset up to which the peer has given credit. */
    public limit: number,
  ) {
    this.last = typeof body !== 'function';
    this.source = typeof body === 'function' ? body() : null;
    this.chunk = typeof body === 'function' ? EMPTY : body;
  }

  load(piece: Piece): void {
    this.rest = piece.chunks.filter((chunk) => chunk.length > 0).reverse();
    this.chunk = this.rest.pop() ?? EMPTY;
    this.last = piece.last;
  }

  take(size: number): Uint8Array {
    const { chunk } = this;
    const whole = size === chunk.length;
    this.offset += size;
    this.chunk = whole ? (this.rest.pop() ?? EMPTY) : chunk.subarray(size);
    return whole ? chunk : chunk.subarray(0, size);
  }
}
