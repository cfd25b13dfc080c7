import { Writable } from 'node:stream';
import { RemoteError, SocketyError } from '../errors.js';
import type { Departure } from '../session/departure.js';
import { ignore } from '../support/deferred.js';
import { type Callback, WriterSource } from './writer-source.js';

/** Enough that a producer fills the next piece while the last is written. */
const HIGH_WATER_MARK = 256 * 1024;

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
    this.source.add(chunk);
    this.source.accept(callback);
  }

  override _writev(writes: { chunk: Buffer }[], callback: Callback): void {
    for (const { chunk } of writes) this.source.add(chunk);
    this.source.accept(callback);
  }

  override _final(callback: Callback): void {
    this.source.end(callback);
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
