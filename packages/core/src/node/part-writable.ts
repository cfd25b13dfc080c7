import { Writable } from 'node:stream';
import type { Callback, StreamWriter } from '../connection/stream-writer.js';
import { ignore } from '../support/deferred.js';

/** Enough that a producer fills the next piece while the last is written. */
const HIGH_WATER_MARK = 256 * 1024;

/** The stream of an outgoing message or response. Destroying it aborts that message. */
class PartWritable extends Writable {
  constructor(private readonly writer: StreamWriter) {
    super({ highWaterMark: HIGH_WATER_MARK });
    writer.onFail = (error) => this.destroy(error);
    writer.isEnding = () => this.writableEnded;
    // The peer can make it fail, which must not end the process.
    this.on('error', ignore);
  }

  override _write(chunk: Buffer, _encoding: BufferEncoding, callback: Callback): void {
    this.writer.add(chunk);
    this.writer.accept(callback);
  }

  override _writev(writes: { chunk: Buffer }[], callback: Callback): void {
    for (const { chunk } of writes) this.writer.add(chunk);
    this.writer.accept(callback);
  }

  override _final(callback: Callback): void {
    this.writer.end(callback);
  }

  override _destroy(error: Error | null, callback: Callback): void {
    this.writer.abort(error);
    callback(error);
  }
}

export const writerOf = (writer: StreamWriter): Writable => new PartWritable(writer);
