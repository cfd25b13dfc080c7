import type { Readable } from 'node:stream';
import { harmless, isPromiseLike } from '../support/deferred.js';
import { ItemSplitter } from './item-splitter.js';

type Result = IteratorResult<unknown, undefined>;

export const DONE: Result = Object.freeze({ done: true, value: undefined });

/** The items of an incoming stream. One that has already arrived costs a single resolved promise. */
export abstract class ItemReader implements AsyncIterableIterator<unknown> {
  private readonly splitter: ItemSplitter;
  private readonly chunks: AsyncIterator<Buffer>;
  /** A `next` that had to wait. Later ones queue behind it. */
  private pending: Promise<Result> | null = null;
  private closed = false;

  constructor(
    private readonly stream: Readable,
    maxItemSize: number,
  ) {
    this.splitter = new ItemSplitter(maxItemSize);
    this.chunks = stream[Symbol.asyncIterator]();
    // A part that nobody has begun to read would be discarded after a while.
    stream.read(0);
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(): Promise<Result> {
    if (this.pending !== null) {
      const again = (): Promise<Result> => this.next();
      return harmless(this.pending.then(again, again));
    }
    if (this.closed) return Promise.resolve(DONE);
    try {
      const bytes = this.splitter.shift();
      if (bytes === null) return this.wait(this.receive());
      const value = this.decode(bytes);
      return isPromiseLike(value) ? this.wait(resultOf(value)) : Promise.resolve({ done: false, value });
    } catch (error) {
      return this.wait(Promise.reject(error));
    }
  }

  /** Stops the stream at once, even while a `next` waits. */
  return(): Promise<Result> {
    if (!this.closed) {
      this.closed = true;
      this.onClose();
      this.stream.destroy();
    }
    return Promise.resolve(DONE);
  }

  /** The item, or a promise of it. */
  protected abstract decode(bytes: Buffer): unknown;
  /** The stream has ended. Rejects if it did so because its source failed. */
  protected async confirmEnd(): Promise<void> {}
  /** No more items will be taken, for whatever reason. */
  protected onClose(): void {}
  /** The error to throw for a failure. */
  protected explain(error: unknown): unknown {
    return error;
  }

  private async receive(): Promise<Result> {
    for (;;) {
      const { done, value } = await this.chunks.next();
      if (done) break;
      this.splitter.push(value);
      const bytes = this.splitter.shift();
      if (bytes !== null) return resultOf(this.decode(bytes));
    }
    await this.confirmEnd();
    this.splitter.end();
    return this.return();
  }

  private wait(work: Promise<Result>): Promise<Result> {
    this.pending = work.then(
      (result) => {
        this.pending = null;
        return result;
      },
      (error: unknown) => {
        this.pending = null;
        if (this.closed) return DONE;
        this.return();
        throw this.explain(error);
      },
    );
    return harmless(this.pending);
  }
}

async function resultOf(item: unknown): Promise<Result> {
  return { done: false, value: await item };
}
