import { viewOf } from './integers.js';

export class Slab {
  readonly bytes: Buffer;
  readonly view: DataView;

  constructor(readonly size: number) {
    this.bytes = Buffer.allocUnsafeSlow(size);
    this.view = viewOf(this.bytes);
  }
}

const NO_SLAB = new Slab(0);

/** Bytes to write, in order. Pass it to `recycle` once they have left, or simply drop it. */
export interface Batch {
  readonly buffers: Uint8Array[];
  readonly slabs: Slab[];
}

// A batch starts in a small slab, so that a broadcast to thousands of connections stays cheap.
const SMALL = { size: 2 * 1024, keep: 1024, free: [] as Slab[] };
// Once the large ones are all in use, as in a burst to many connections, a small slab grows only this far at first.
const MEDIUM = { size: 8 * 1024, keep: 1024, free: [] as Slab[] };
const LARGE = { size: 128 * 1024, keep: 16, free: [] as Slab[] };

function release(slab: Slab): void {
  const pool = slab.size === SMALL.size ? SMALL : slab.size === MEDIUM.size ? MEDIUM : LARGE;
  if (slab.size === pool.size && pool.free.length < pool.keep) pool.free.push(slab);
}

export function recycle(batch: Batch): void {
  for (const slab of batch.slabs) release(slab);
}

/** Gathers output in slabs that it borrows only while it has something to send. */
export class SlabWriter {
  protected slab: Slab = NO_SLAB;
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
    if (this.at + size > this.slab.size) this.grow(size);
    return this.slab.bytes;
  }

  /** Appends bytes by reference. */
  protected attach(bytes: Uint8Array): void {
    this.seal().buffers.push(bytes);
    this.batchSize += bytes.length;
  }

  private grow(size: number): void {
    const outgrown = this.slab.size === SMALL.size && this.start === 0 ? this.slab : NO_SLAB;
    const sparing = outgrown !== NO_SLAB && LARGE.free.length === 0 && this.at + size <= MEDIUM.size;
    const pool = this.size === 0 && size <= SMALL.size ? SMALL : sparing ? MEDIUM : LARGE;
    if (outgrown === NO_SLAB && this.slab !== NO_SLAB) this.leaveSlab();
    const needed = this.at + size;
    this.slab = needed > pool.size ? new Slab(needed) : (pool.free.pop() ?? new Slab(pool.size));
    if (outgrown === NO_SLAB) return;
    // Moving a small slab's bytes keeps the batch in one piece, which is written faster.
    this.slab.bytes.set(outgrown.bytes);
    release(outgrown);
  }

  private seal(): Batch {
    this.batch ??= { buffers: [], slabs: [] };
    if (this.at > this.start) {
      this.batch.buffers.push(this.slab.bytes.subarray(this.start, this.at));
      this.batchSize += this.at - this.start;
      this.start = this.at;
    }
    return this.batch;
  }

  protected leaveSlab(): Batch {
    const batch = this.seal();
    batch.slabs.push(this.slab);
    this.slab = NO_SLAB;
    this.start = this.at = 0;
    return batch;
  }
}
