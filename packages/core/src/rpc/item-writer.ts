import { encodeValue } from '../connection/value-call.js';
import { misuse, type SocketyError } from '../errors.js';
import { clock } from '../platform.js';
import type { Piece, Source } from '../session/send/content.js';
import { Bell } from '../support/bell.js';
import { Deferred, ignore, isPromiseLike } from '../support/deferred.js';
import { type Encoder, formatOf } from '../values/codec.js';
import { type ItemForm, ItemPacker } from '../values/index.js';

/** Items leave together at the end of a tick, or at this size so that the peer starts early. */
const BATCH_SIZE = 16 * 1024;

type ItemIterator = AsyncIterator<unknown> | Iterator<unknown>;

export function iteratorOf(source: unknown, what: string): ItemIterator {
  const iterable = source as Partial<
    AsyncIterable<unknown> & Iterable<unknown> & { destroy(): void; pipe: unknown }
  > | null;
  const iterator = iterable?.[Symbol.asyncIterator]?.() ?? iterable?.[Symbol.iterator]?.();
  if (iterator === undefined)
    throw misuse(`${what} must be an iterable of items, such as an array or an async generator`);
  if (typeof iterable?.pipe !== 'function') return iterator;
  // A Readable's own iterator is a generator, whose `return` would wait for an item that may never come.
  return { next: () => iterator.next(), return: () => ({ done: true, value: iterable.destroy?.() }) } as ItemIterator;
}

const ring = (bell: Bell): void => bell.ring();

/** The stream that sends the items of an iterator, taking them only as fast as the peer reads. */
export class ItemWriter implements Source {
  /** Resolves once the stream is over, with why it did not reach its end, if it did not. */
  readonly closed = new Deferred<SocketyError | null>();
  private readonly isValues: boolean;
  private packer!: ItemPacker;
  private exhausted = false;
  private stopped = false;
  private readonly filled = new Bell();
  private readonly emptied = new Bell();

  constructor(
    private readonly source: ItemIterator,
    private readonly codec: Encoder,
    /** Told what the iterator threw. Unless it gives the message up, the stream then ends after the items before. */
    private readonly onError: (error: unknown) => void,
  ) {
    this.isValues = formatOf(codec.encode) === 'MessagePack';
  }

  takeForm(form: ItemForm): boolean {
    this.packer = new ItemPacker(this.isValues ? form : 'plain');
    // Not from inside the session, which is writing the head.
    Promise.resolve().then(() => this.fill());
    return this.isValues && form === 'shaped';
  }

  async pull(): Promise<Piece> {
    const { packer } = this;
    while (packer.size === 0 && !this.exhausted) await this.filled.wait();
    this.emptied.ring();
    return { chunks: [packer.take()], last: this.exhausted };
  }

  close(error: SocketyError | null): void {
    this.stop();
    this.closed.resolve(error);
  }

  /** Releases the iterator, without waiting for an item that it has been asked for. The stream ends after those before. */
  stop(): void {
    // As in a `for` loop that is left by an error, a failure to clean up does not replace the first cause.
    if (!this.stopped) (async () => this.source.return?.())().catch(ignore);
    this.stopped = this.exhausted = true;
    this.emptied.ring();
    this.filled.ring();
  }

  private async fill(): Promise<void> {
    const { source, packer } = this;
    try {
      while (!this.stopped) {
        const next = source.next();
        const { done, value } = isPromiseLike(next) ? await next : next;
        if (done) this.stopped = true;
        if (this.stopped) break;
        if (packer.size === 0) clock.atTickEnd(ring, this.filled);
        if (this.isValues && value !== undefined) packer.append(value);
        else packer.appendBytes(encodeValue(this.codec, value, null, 'item') as Uint8Array);
        if (packer.size < BATCH_SIZE) continue;
        this.filled.ring();
        await this.emptied.wait();
      }
    } catch (error) {
      // Being stopped is what makes a waiting iterator fail.
      if (!this.stopped) this.onError(error);
    }
    this.stop();
  }
}
