import { Accumulator } from '@sockety/protocol-spec';
import { Queue } from './queue.js';

/** A shorter chunk is copied: as a view it would keep a whole read buffer alive. */
export const SMALL_CHUNK = 4 * 1024;
const MAX_JOINED = 64 * 1024;

/** Holds bytes in memory that is proportional to their number, however finely they were cut. */
export class ChunkBuffer {
  size = 0;
  private readonly chunks = new Queue<Buffer>();
  private tail: Accumulator | null = null;

  push(bytes: Buffer): void {
    this.size += bytes.length;
    if (bytes.length >= SMALL_CHUNK) {
      this.sealTail();
      this.chunks.push(bytes);
      return;
    }
    this.tail ??= new Accumulator();
    this.tail.append(bytes, 0, bytes.length);
    if (this.tail.length >= MAX_JOINED) this.sealTail();
  }

  shift(): Buffer | undefined {
    if (this.chunks.length === 0) this.sealTail();
    const chunk = this.chunks.shift();
    if (chunk !== undefined) this.size -= chunk.length;
    return chunk;
  }

  takeAll(): Buffer[] {
    this.sealTail();
    this.size = 0;
    return this.chunks.takeAll();
  }

  private sealTail(): void {
    if (this.tail !== null) this.chunks.push(this.tail.view());
    this.tail = null;
  }
}
