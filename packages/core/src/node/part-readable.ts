import { Readable } from 'node:stream';
import { SocketyError } from '../errors.js';
import type { PartReader, ReadablePart } from '../session/receive/inbound-part.js';
import { ignore } from '../support/deferred.js';

class StreamReader implements PartReader {
  asked = false;

  constructor(private readonly stream: Readable) {}

  get begun(): boolean {
    return this.asked || this.stream.readableFlowing !== null;
  }

  onBytes(bytes: Buffer | null): boolean {
    try {
      return this.stream.push(bytes);
    } catch (error) {
      // A listener threw. That fails this stream, not the connection.
      this.stream.destroy(error as Error);
      return false;
    }
  }

  onEnd(): void {
    this.onBytes(null);
  }

  onFail(error: SocketyError): void {
    const { stream } = this;
    // With nobody there to hear it, the error waits for the first read.
    if (this.begun || stream.listenerCount('error') > 1 || stream.listenerCount('close') > 0) stream.destroy(error);
  }
}

/** A payload, stream or file as it arrives. Destroying it tells the sender to stop. */
export class PartReadable extends Readable {
  /** @internal */
  protected readonly part: ReadablePart;
  private readonly reader = new StreamReader(this);

  /** @internal */
  constructor(part: ReadablePart) {
    // The part does the buffering, and counts it against the peer's credit.
    super({ highWaterMark: 1 });
    this.part = part;
    part.reader = this.reader;
    // The peer can make it fail, which must not end the process.
    this.on('error', ignore);
  }

  override _read(): void {
    this.reader.asked = true;
    if (this.part.reader === this.reader) this.part.read();
    else this.destroy(new SocketyError('MISUSE', 'This file is being saved, so it cannot also be read'));
  }

  override _destroy(error: Error | null, callback: (error: Error | null) => void): void {
    // Programs written for other Sockety implementations listen for 'finish'.
    if (this.readableEnded) this.emit('finish');
    else
      this.part.abandon(
        new SocketyError('DISCARDED', 'This part was destroyed by its reader', { cause: error ?? undefined }),
      );
    callback(error);
  }
}

export const readerOf = (part: ReadablePart): Readable => new PartReadable(part);
