import { Mark, Part } from '@sockety/protocol-spec';
import { SocketyError } from '../errors.js';
import { BatchReader } from '../session/receive/batch-reader.js';
import type { InboundMessage } from '../session/receive/inbound-message.js';
import type { InboundPart } from '../session/receive/inbound-part.js';
import { harmless, isPromiseLike } from '../support/deferred.js';
import { type Decoder, decodeWith, formatOf } from '../values/codec.js';
import { ItemUnpacker, NO_ITEM } from '../values/index.js';

type Result = IteratorResult<unknown, undefined>;

export const DONE: Result = Object.freeze({ done: true, value: undefined });

/** The items of an incoming stream. One that has already arrived costs a single resolved promise. */
export abstract class ItemReader implements AsyncIterableIterator<unknown> {
  private readonly part: InboundPart;
  private readonly reader: BatchReader;
  private readonly unpacker: ItemUnpacker;
  /** What has arrived and is not in the unpacker yet, the next last. */
  private chunks: Uint8Array[] = [];
  private ended = false;
  /** A `next` that had to wait. Later ones queue behind it. */
  private pending: Promise<Result> | null = null;
  private closed = false;

  constructor(
    message: InboundMessage,
    private readonly codec: Decoder,
    maxItemSize: number,
  ) {
    this.part = message.part(Part.Stream);
    // The part does the buffering, within its window.
    this.reader = new BatchReader(this.part, 1);
    this.unpacker = new ItemUnpacker(
      message.has(Mark.ShapedItems) ? 'shaped' : message.reception.peer.dialect,
      maxItemSize,
    );
    this.part.request();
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
      const value = this.shift();
      if (value === NO_ITEM) return this.wait(this.receive());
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
      if (!this.ended) this.part.discard(new SocketyError('DISCARDED', 'The items were left by their reader'));
    }
    return Promise.resolve(DONE);
  }

  /** The item to give for one that has arrived, or a promise of it. */
  protected abstract check(item: unknown): unknown;

  /** The stream has ended. Rejects if it did so because its source failed. */
  protected async confirmEnd(): Promise<void> {}

  /** No more items will be taken, for whatever reason. */
  protected onClose(): void {}

  /** The error to throw for a failure. */
  protected explain(error: unknown): unknown {
    return error;
  }

  private shift(): unknown {
    const { unpacker, codec } = this;
    const format = formatOf(codec.decode);
    const item = format === 'MessagePack' ? unpacker.shift() : unpacker.shiftBytes();
    if (item === NO_ITEM) return item;
    if (format === 'MessagePack') return this.check(item);
    return this.check(
      format !== undefined && (item as Buffer).length === 0 ? undefined : decodeWith(codec, item as Buffer),
    );
  }

  private async receive(): Promise<Result> {
    while (this.chunks.length > 0 || !this.ended) {
      const chunk = this.chunks.pop();
      if (chunk === undefined) {
        const { chunks, last } = await this.reader.pull();
        this.chunks = [...chunks].reverse();
        this.ended = last;
        continue;
      }
      this.unpacker.push(chunk as Buffer);
      const item = this.shift();
      if (item !== NO_ITEM) return resultOf(item);
    }
    await this.confirmEnd();
    this.unpacker.end();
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
