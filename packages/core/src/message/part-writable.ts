import { Writable } from 'node:stream';
import { RemoteError, SocketyError } from '../errors.js';
import { MAX_COPIED } from '../protocol.js';
import type { Piece, Source } from '../session/content.js';
import type { Departure } from '../session/departure.js';
import { Deferred, ignore } from '../support/deferred.js';

type Callback = (error?: Error | null) => void;

/** About one slice, so that a producer fills the next while the last is written. */
const HIGH_WATER_MARK = 256 * 1024;

/** Hands what is written to a transfer, one piece at a time. */
class WriterSource implements Source {
  ended = false;
  private offered: Piece | null = null;
  private taker: Deferred<Piece> | null = null;
  private callback: Callback | null = null;

  constructor(private readonly stream: Writable) {}

  offer(piece: Piece, callback: Callback): void {
    const { taker } = this;
    this.callback = callback;
    this.taker = null;
    if (taker === null) this.offered = piece;
    else taker.resolve(piece);
  }

  pull(): Promise<Piece> {
    const { offered } = this;
    this.offered = null;
    if (offered !== null) return Promise.resolve(offered);
    this.taker = new Deferred();
    return this.taker.promise;
  }

  onWritten(): void {
    this.finishWrite(null);
  }

  close(error: SocketyError | null): void {
    this.ended = true;
    if (error === null) return;
    this.offered = null;
    this.stream.destroy(error);
    this.finishWrite(error);
  }

  // On a tick of its own, so that the user's code never runs inside the session's.
  private finishWrite(error: Error | null): void {
    if (this.callback !== null) process.nextTick(this.callback, error);
    this.callback = null;
  }
}

/** The stream of an outgoing message or response. Destroying it aborts that message. */
export class PartWritable extends Writable {
  private readonly source = new WriterSource(this);

  constructor(private readonly departure: Departure) {
    super({ highWaterMark: HIGH_WATER_MARK });
    departure.stream = this.source;
    // The peer can make it fail, which must not end the process.
    this.on('error', ignore);
  }

  override _write(chunk: Buffer, _encoding: BufferEncoding, callback: Callback): void {
    if (chunk.length === 0) callback();
    else this.source.offer({ chunks: [chunk], last: false }, callback);
  }

  override _writev(writes: { chunk: Buffer }[], callback: Callback): void {
    const chunks = writes.map((write) => write.chunk);
    const size = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
    // Small chunks share a packet, which the receiver reads in one step.
    if (size === 0 || size / chunks.length < MAX_COPIED / 4)
      this._write(Buffer.concat(chunks, size), 'binary', callback);
    else this.source.offer({ chunks, last: false }, callback);
  }

  override _final(callback: Callback): void {
    this.source.offer({ chunks: [], last: true }, callback);
  }

  override _destroy(error: Error | null, callback: Callback): void {
    if (!this.source.ended) this.departure.fail(abortReason(error));
    callback(error);
  }
}

function abortReason(cause: Error | null): SocketyError {
  if (cause instanceof RemoteError) return cause;
  if (cause === null || cause.name === 'AbortError')
    return new SocketyError('CANCELLED', 'The stream was destroyed by its writer', { cause: cause ?? undefined });
  return new SocketyError('SOURCE_FAILED', 'The source of the stream failed', { cause });
}
