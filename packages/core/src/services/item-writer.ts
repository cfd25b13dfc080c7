import { Readable, type Writable } from 'node:stream';
import { misuse } from '../errors.js';
import type { Codec } from '../message/codec.js';
import { encodeValue } from '../message/unary-call.js';
import { Bell } from '../support/bell.js';
import { ignore, isPromiseLike } from '../support/deferred.js';
import { ITEM_HEADER_SIZE } from './item-format.js';

/** Items are written together at the end of a tick, or at this size so that the peer starts early. */
const BATCH_SIZE = 16 * 1024;

type ItemIterator = AsyncIterator<unknown> | Iterator<unknown>;

/** A Readable's own iterator is a generator, whose `return` would wait for an item that may never come. */
function readableIterator(readable: Readable): AsyncIterator<unknown> {
  const chunks = readable[Symbol.asyncIterator]();
  return {
    next: () => chunks.next(),
    return: async () => ({ done: true, value: void readable.destroy() }),
  };
}

export function iteratorOf(source: unknown, what: string): ItemIterator {
  if (source instanceof Readable) return readableIterator(source);
  const iterable = source as Partial<AsyncIterable<unknown> & Iterable<unknown>> | null | undefined;
  const iterator = iterable?.[Symbol.asyncIterator]?.() ?? iterable?.[Symbol.iterator]?.();
  if (iterator !== undefined) return iterator;
  throw misuse(`${what} must be an iterable of items, such as an array or an async generator`);
}

/** Sends the items of an iterator, taking them only as fast as the peer reads. */
export class ItemWriter {
  private batch: Uint8Array[] = [];
  private batchSize = 0;
  private flushDue = false;
  private stopped = false;
  private readonly room = new Bell();

  constructor(
    private readonly source: ItemIterator,
    private readonly stream: Writable,
    private readonly codec: Codec<never, unknown>,
  ) {
    stream.on('close', () => this.stop());
  }

  /** Resolves with whether the source was sent to its end, and rejects if it fails. The stream is left open. */
  async run(): Promise<boolean> {
    try {
      // A stream that was destroyed says so only on a later tick, which this loop would never let come.
      while (!this.stopped && !this.stream.destroyed) {
        const next = this.source.next();
        const { done, value } = isPromiseLike(next) ? await next : next;
        if (this.stopped) break;
        if (done) {
          this.stopped = true;
          return true;
        }
        this.add(encodeValue(this.codec, value));
        // A busy source would otherwise keep the session from writing, and so the peer from starting.
        while (this.stream.writableLength >= BATCH_SIZE && !this.stopped) await this.room.wait();
      }
      return false;
    } catch (error) {
      // Being stopped is what makes a waiting source fail.
      if (this.stopped) return false;
      throw error;
    } finally {
      this.flush();
      this.stop();
    }
  }

  /** Releases the source, without waiting for an item that it has been asked for. */
  stop(): void {
    if (this.stopped) return;
    this.stopped = true;
    this.room.ring();
    // As in a `for` loop that is left by an error, a failure to clean up does not replace the first cause.
    (async () => this.source.return?.())().catch(ignore);
  }

  private add(item: Uint8Array): void {
    this.batch.push(item);
    this.batchSize += ITEM_HEADER_SIZE + item.length;
    if (this.batchSize >= BATCH_SIZE) this.flush();
    else if (!this.flushDue) {
      this.flushDue = true;
      process.nextTick(() => {
        this.flushDue = false;
        this.flush();
      });
    }
  }

  private flush(): void {
    if (this.batchSize === 0) return;
    const bytes = Buffer.allocUnsafe(this.batchSize);
    let at = 0;
    for (const item of this.batch) {
      at = bytes.writeUInt32LE(item.length, at);
      bytes.set(item, at);
      at += item.length;
    }
    this.batch = [];
    this.batchSize = 0;
    if (this.stream.writable) this.stream.write(bytes, () => this.room.ring());
  }
}
