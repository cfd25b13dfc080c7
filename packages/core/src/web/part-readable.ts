import { SocketyError } from '../errors.js';
import type { PartReader, ReadablePart } from '../session/receive/inbound-part.js';

type Chunk = Uint8Array<ArrayBuffer>;

/** A page may transfer a chunk's memory to a worker, which would empty every other view of it. */
function ownChunk(bytes: Buffer): Chunk {
  return bytes.length === bytes.buffer.byteLength ? new Uint8Array(bytes.buffer) : new Uint8Array(bytes);
}

/** Feeds a web stream from a part, a chunk for each read. */
class PartSource implements PartReader, UnderlyingDefaultSource<Chunk> {
  stream!: ReadableStream<Chunk>;
  private controller!: ReadableStreamDefaultController<Chunk>;
  private cancelled = false;
  private asked = false;

  constructor(private readonly part: ReadablePart) {
    part.reader = this;
  }

  get begun(): boolean {
    return this.asked || this.stream.locked;
  }

  start(controller: ReadableStreamDefaultController<Chunk>): void {
    this.controller = controller;
  }

  pull(): void {
    this.asked = true;
    if (this.part.reader === this) this.part.read();
    else throw new SocketyError('MISUSE', 'The payload is being collected, so it cannot also be streamed');
  }

  cancel(cause: unknown): void {
    this.cancelled = true;
    this.part.abandon(new SocketyError('DISCARDED', 'This part was cancelled by its reader', { cause }));
  }

  onBytes(bytes: Buffer): boolean {
    this.controller.enqueue(ownChunk(bytes));
    return false;
  }

  onEnd(): void {
    if (!this.cancelled) this.controller.close();
  }

  onFail(error: SocketyError): void {
    this.controller.error(error);
  }
}

/** A payload, stream or file as it arrives. Cancelling it tells the sender to stop. */
export class PartReadable extends ReadableStream<Chunk> {
  /** @internal */
  constructor(part: ReadablePart) {
    const source = new PartSource(part);
    // The part does the buffering, and counts it against the peer's credit.
    super(source, { highWaterMark: 0 });
    source.stream = this;
  }
}

/** @internal */
export const readerOf = (part: ReadablePart): ReadableStream<Chunk> => new PartReadable(part);
