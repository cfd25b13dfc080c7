// A stream of items, each after its size. A shaped stream carries its own table, among the items.
import { describe, SocketyError } from '../errors.js';
import { ByteSink, copyOf, NO_BYTES } from './bytes.js';
import { Converter } from './converter.js';
import { MAX_HEADER_SIZE, putHeader, Token } from './format.js';
import { malformed } from './limits.js';
import { borrowWriter, type Dialect, Packed, returnWriter } from './packed.js';
import { MAX_SHAPE_SIZE, type Shape, Shapes } from './shapes.js';
import { unpack } from './unpack.js';

export type ItemForm = 'shaped' | Dialect;

/** What `shift` returns when it needs another chunk. */
export const NO_ITEM: unique symbol = Symbol('no item');

const HEADER_SIZE = 4;
const BATCH_SIZE = 64 * 1024;

/** Gathers items into batches, which must be sent in order and without one left out. */
export class ItemPacker {
  private readonly batch = new ByteSink();
  private readonly shapes: Shapes | null;
  private announced = 0;
  private lastBatchSize = 0;

  constructor(private readonly form: ItemForm) {
    this.shapes = form === 'shaped' ? new Shapes() : null;
  }

  /** The bytes in the batch. */
  get size(): number {
    return this.batch.size;
  }

  /** Returns the item's size. If it throws `MISUSE`, nothing was added, and other items may follow. */
  append(value: unknown, name = 'item'): number {
    if (this.batch.size === 0) this.batch.reserve(this.lastBatchSize);
    const writer = borrowWriter();
    try {
      writer.write(value, this.shapes, name);
      if (this.shapes !== null) this.announce(this.shapes);
      const { bytes, start, at } = writer;
      if (this.form !== 'foreign' || writer.isStandard) return this.add(bytes, start, at);
      const standard = new Packed(copyOf(bytes, start, at), null).for('foreign').bytes;
      return this.add(standard, 0, standard.length);
    } finally {
      returnWriter(writer);
    }
  }

  /** Adds an item that another codec has encoded. The stream must not be shaped. */
  appendBytes(item: Uint8Array): void {
    this.add(item, 0, item.length);
  }

  /** Hands over the batch, and starts the next. */
  take(): Buffer {
    this.lastBatchSize = Math.min(this.batch.size, BATCH_SIZE);
    return this.batch.take();
  }

  private announce(shapes: Shapes): void {
    while (this.announced < shapes.all.length) {
      const { packedKeys } = shapes.get(++this.announced) as Shape;
      const head = Buffer.alloc(1 + MAX_HEADER_SIZE, Token.Reserved);
      const headSize = putHeader(head, 1, Token.FixArray, packedKeys.length);
      const definition = Buffer.concat([head.subarray(0, headSize), ...packedKeys]);
      this.add(definition, 0, definition.length);
    }
  }

  private add(bytes: Uint8Array, start: number, end: number): number {
    const { batch } = this;
    batch.size = batch.reserve(HEADER_SIZE + end - start).writeUInt32LE(end - start, batch.size);
    batch.append(bytes, start, end);
    return end - start;
  }
}

/** Finds the items in a stream's chunks, and learns its shapes. It copies only an item that spans chunks. */
abstract class ItemFinder {
  protected readonly shapes: Shapes | null;
  /** Where the item that `find` found lies. */
  protected bytes: Buffer = NO_BYTES;
  protected start = 0;
  protected stop = 0;
  private chunk: Buffer = NO_BYTES;
  private at = 0;
  /** The start of a size and item that the last chunk did not finish. */
  private readonly begun = new ByteSink();

  constructor(
    protected readonly form: ItemForm,
    protected readonly maxItemSize: number,
  ) {
    this.shapes = form === 'shaped' ? new Shapes() : null;
  }

  /** Call it once `shift` has returned `NO_ITEM`. */
  push(chunk: Buffer): void {
    this.chunk = chunk;
    this.at = 0;
  }

  /** No chunk follows. */
  end(): void {
    if (this.begun.size > 0) throw new SocketyError('BAD_PAYLOAD', 'The stream ended in the middle of an item');
  }

  protected find(): boolean {
    while (this.cut()) {
      if (this.shapes === null || this.start === this.stop || this.bytes[this.start] !== Token.Reserved) {
        this.checkSize(this.stop - this.start, 0);
        return true;
      }
      this.learn(this.shapes);
    }
    this.bytes = this.chunk = NO_BYTES;
    this.at = 0;
    return false;
  }

  private cut(): boolean {
    const { chunk, at, begun } = this;
    if (begun.size === 0 && at + HEADER_SIZE <= chunk.length) {
      const stop = at + HEADER_SIZE + chunk.readUInt32LE(at);
      if (stop <= chunk.length) {
        this.bytes = chunk;
        this.start = at + HEADER_SIZE;
        this.stop = this.at = stop;
        return true;
      }
    }
    if (!this.gather(HEADER_SIZE)) return false;
    const size = begun.bytes.readUInt32LE(0);
    this.checkSize(size, this.shapes === null ? 0 : MAX_SHAPE_SIZE);
    if (!this.gather(HEADER_SIZE + size)) return false;
    this.bytes = begun.take();
    this.start = HEADER_SIZE;
    this.stop = this.bytes.length;
    return true;
  }

  private gather(size: number): boolean {
    const stop = Math.min(this.chunk.length, this.at + Math.max(0, size - this.begun.size));
    this.begun.append(this.chunk, this.at, stop);
    this.at = stop;
    return this.begun.size >= size;
  }

  /** What may yet turn out to be a definition is allowed that much, whatever `maxItemSize` is. */
  private checkSize(size: number, allowed: number): void {
    if (size <= this.maxItemSize || size <= allowed) return;
    throw new SocketyError('LIMIT_EXCEEDED', `An item of ${size} bytes exceeds maxItemSize, ${this.maxItemSize} bytes`);
  }

  private learn(shapes: Shapes): void {
    if (this.stop - this.start > MAX_SHAPE_SIZE) throw malformed('the definition of a shape is too long');
    const keys = unpack(this.bytes, this.start + 1, this.stop, null);
    if (!Array.isArray(keys) || [...keys].some((key) => typeof key !== 'string'))
      throw malformed('the definition of a shape is not an array of strings');
    try {
      shapes.learn(keys);
    } catch (cause) {
      throw new SocketyError('BAD_PAYLOAD', describe(cause), { cause });
    }
  }
}

/** Reads the items of a stream where they lie. */
export class ItemUnpacker extends ItemFinder {
  /** The next item, or `NO_ITEM`. Throws `LIMIT_EXCEEDED` or `BAD_PAYLOAD`. */
  shift(): unknown {
    if (!this.find()) return NO_ITEM;
    if (this.start === this.stop) return undefined;
    return unpack(this.bytes, this.start, this.stop, this.form === 'shaped' ? this.shapes : this.form);
  }

  /** The same, as plain bytes for another codec. */
  shiftBytes(): Buffer | typeof NO_ITEM {
    if (!this.find()) return NO_ITEM;
    const item = this.bytes.subarray(this.start, this.stop);
    return item.length === 0 ? item : new Packed(item, this.shapes).for('plain', this.maxItemSize).bytes;
  }
}

/** Rewrites a stream of items for a reader that takes no shapes, without building them. */
export class ItemConverter extends ItemFinder {
  private readonly batch = new ByteSink();
  private failure: unknown = null;

  constructor(
    from: ItemForm,
    private readonly to: Dialect,
    maxItemSize: number,
  ) {
    super(from, maxItemSize);
  }

  /** The next items, or `NO_ITEM`. A batch ends once it has `batchSize` bytes, as a chunk may expand a great deal. */
  shift(batchSize: number = BATCH_SIZE): Buffer | typeof NO_ITEM {
    if (this.failure !== null) throw this.failure;
    const { batch } = this;
    let complete = 0;
    try {
      for (; complete < batchSize && this.find(); complete = batch.size) this.convertItem();
    } catch (error) {
      // The items before a bad one still pass.
      this.failure = error;
      if (complete === 0) throw error;
      batch.size = complete;
    }
    return complete === 0 ? NO_ITEM : batch.take();
  }

  private convertItem(): void {
    const { batch } = this;
    const header = batch.size;
    batch.reserve(HEADER_SIZE);
    batch.size += HEADER_SIZE;
    if (this.start < this.stop) {
      const converter = new Converter(this.to, batch, this.maxItemSize);
      converter.open(this.bytes, this.start, this.stop, this.shapes);
      converter.convert();
    }
    batch.bytes.writeUInt32LE(batch.size - header - HEADER_SIZE, header);
  }
}
