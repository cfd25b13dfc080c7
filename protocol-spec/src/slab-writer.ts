import { EMPTY } from './accumulator.js';

/** Bytes to write, in order. Pass it to `recycle` once they have left, or simply drop it. */
export interface Batch {
  readonly buffers: Uint8Array[];
  readonly slabs: Buffer[];
}

// A batch starts in a small slab, so that a broadcast to thousands of connections stays cheap.
const SMALL = { size: 2 * 1024, keep: 1024, free: [] as Buffer[] };
const LARGE = { size: 128 * 1024, keep: 16, free: [] as Buffer[] };

function release(slab: Buffer): void {
  const pool = slab.length === SMALL.size ? SMALL : LARGE;
  if (slab.length === pool.size && pool.free.length < pool.keep) pool.free.push(slab);
}

export function recycle(batch: Batch): void {
  for (const slab of batch.slabs) release(slab);
}

/** Gathers output in slabs that it borrows only while it has something to send. */
export class SlabWriter {
  protected slab: Buffer = EMPTY;
  protected at = 0;
  /** Where the bytes that are not yet in `batch` begin. */
  private start = 0;
  private batch: Batch | null = null;
  private batchSize = 0;

  /** The bytes written since the last `take`. */
  get size(): number {
    return this.batchSize + this.at - this.start;
  }

  /** Hands over everything written so far. */
  take(): Batch {
    const batch = this.leaveSlab();
    this.batch = null;
    this.batchSize = 0;
    return batch;
  }

  /** Makes room for `size` bytes at `at`. */
  protected reserve(size: number): Buffer {
    if (this.at + size > this.slab.length) this.grow(size);
    return this.slab;
  }

  /** Appends bytes by reference. */
  protected attach(bytes: Uint8Array): void {
    this.seal().buffers.push(bytes);
    this.batchSize += bytes.length;
  }

  private grow(size: number): void {
    const outgrown = this.slab.length === SMALL.size && this.start === 0 ? this.slab : EMPTY;
    const pool = this.size === 0 && size <= SMALL.size ? SMALL : LARGE;
    if (outgrown === EMPTY && this.slab !== EMPTY) this.leaveSlab();
    const needed = this.at + size;
    this.slab =
      needed > pool.size ? Buffer.allocUnsafeSlow(needed) : (pool.free.pop() ?? Buffer.allocUnsafeSlow(pool.size));
    if (outgrown === EMPTY) return;
    // Moving a small slab's bytes keeps the batch in one piece, which is written faster.
    this.slab.set(outgrown);
    release(outgrown);
  }

  private seal(): Batch {
    this.batch ??= { buffers: [], slabs: [] };
    if (this.at > this.start) {
      this.batch.buffers.push(this.slab.subarray(this.start, this.at));
      this.batchSize += this.at - this.start;
      this.start = this.at;
    }
    return this.batch;
  }

  private leaveSlab(): Batch {
    const batch = this.seal();
    batch.slabs.push(this.slab);
    this.slab = EMPTY;
    this.start = this.at = 0;
    return batch;
  }
}
