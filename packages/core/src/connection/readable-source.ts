import { MAX_BODY_SIZE } from '@sockety/protocol-spec';
import { misuse, SocketyError, show } from '../errors.js';
import type { Body, Piece, Source } from '../session/send/content.js';
import { isBytes } from '../values/codec.js';

/** What is needed of the runtime's own stream type. */
interface Readable extends AsyncIterable<unknown> {
  readonly readableEncoding?: string | null;
  destroy(): unknown;
}

/** Takes a declared number of bytes from a Readable, which can be read only once. */
class ReadableSource implements Source {
  private chunks: AsyncIterator<unknown> | null = null;
  private left: number;

  constructor(
    private readonly readable: Readable | null,
    private readonly size: number,
    private readonly name: string,
  ) {
    this.left = size;
  }

  async pull(): Promise<Piece> {
    const chunk = await this.next();
    if (chunk === null && this.left > 0) throw this.failure(`ended ${this.left} bytes short of its size, ${this.size}`);
    this.left -= chunk?.length ?? 0;
    // The last bytes wait for the end, so that a source that is too long never looks whole.
    if (this.left < 0 || (this.left === 0 && chunk !== null && (await this.next()) !== null)) {
      throw this.failure(`gave more than its size, ${this.size} bytes`);
    }
    return { chunks: chunk === null ? [] : [chunk], last: this.left === 0 };
  }

  close(): void {
    this.readable?.destroy();
  }

  /** The next chunk that is not empty, or null at the end. */
  private async next(): Promise<Uint8Array | null> {
    if (this.readable === null) throw this.failure('was sent before, and a stream can be read only once');
    this.chunks ??= this.readable[Symbol.asyncIterator]();
    try {
      for (;;) {
        const { done, value } = await this.chunks.next();
        if (done) return null;
        const encoding = (this.readable.readableEncoding ?? 'utf8') as 'utf8';
        const chunk = isBytes(value) ? value : Buffer.from(value as string, encoding);
        if (chunk.length > 0) return chunk;
      }
    } catch (cause) {
      throw this.failure('failed', cause);
    }
  }

  private failure(what: string, cause?: unknown): SocketyError {
    return new SocketyError('SOURCE_FAILED', `The source of ${JSON.stringify(this.name)} ${what}`, { cause });
  }
}

/** @internal The body of `FileTransfer.stream()`. */
export function streamedBody(readable: Readable, size: number, name: string): Body {
  if (!Number.isInteger(size) || size < 0 || size > MAX_BODY_SIZE)
    throw misuse(`${show(size)} is not a size in bytes: write FileTransfer.stream(readable, size, name)`);
  let unsent: Readable | null = readable;
  return () => {
    const source = new ReadableSource(unsent, size, name);
    unsent = null;
    return source;
  };
}
