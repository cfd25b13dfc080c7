import { SocketyError } from '../errors.js';
import { EMPTY } from '../protocol.js';
import { ChunkBuffer } from '../support/chunk-buffer.js';
import { ITEM_HEADER_SIZE } from './item-format.js';

/** Finds the items in a stream's chunks. It copies only those that span chunks. */
export class ItemSplitter {
  private chunk: Buffer = EMPTY;
  private at = 0;
  /** The size of the item that comes next; -1 until its header is read. */
  private itemSize = -1;
  /** The start of a header or item that the last chunk did not finish. */
  private readonly begun = new ChunkBuffer();

  constructor(private readonly maxItemSize: number) {}

  /** Call it once `shift` has returned null. */
  push(chunk: Buffer): void {
    this.chunk = chunk;
    this.at = 0;
  }

  /** The next item, or null if it needs another chunk. */
  shift(): Buffer | null {
    if (this.itemSize < 0 && !this.readHeader()) return null;
    const item = this.take(this.itemSize);
    if (item !== null) this.itemSize = -1;
    return item;
  }

  /** No chunk follows. */
  end(): void {
    if (this.itemSize >= 0 || this.begun.size > 0)
      throw new SocketyError('BAD_PAYLOAD', 'The stream ended in the middle of an item');
  }

  private readHeader(): boolean {
    if (this.begun.size === 0 && this.chunk.length - this.at >= ITEM_HEADER_SIZE) {
      this.itemSize = this.chunk.readUInt32LE(this.at);
      this.at += ITEM_HEADER_SIZE;
    } else this.itemSize = this.take(ITEM_HEADER_SIZE)?.readUInt32LE() ?? -1;
    if (this.itemSize <= this.maxItemSize) return this.itemSize >= 0;
    throw new SocketyError(
      'LIMIT_EXCEEDED',
      `An item of ${this.itemSize} bytes exceeds maxItemSize, ${this.maxItemSize} bytes`,
    );
  }

  private take(size: number): Buffer | null {
    const { begun } = this;
    const piece = this.chunk.subarray(this.at, this.at + size - begun.size);
    this.at += piece.length;
    if (piece.length === size) return piece;
    if (piece.length > 0) begun.push(piece);
    return begun.size === size ? Buffer.concat(begun.takeAll(), size) : null;
  }
}
