export const EMPTY: Buffer = Buffer.alloc(0);

/** Gathers bytes that were cut apart. It grows by doubling. */
export class Accumulator {
  bytes: Buffer;
  length = 0;

  constructor(capacity = 0) {
    this.bytes = capacity === 0 ? EMPTY : Buffer.allocUnsafe(capacity);
  }

  append(source: Buffer, start: number, end: number): void {
    const length = this.length + end - start;
    if (length > this.bytes.length) {
      const grown = Buffer.allocUnsafe(Math.max(length, 2 * this.length, 64));
      this.bytes.copy(grown, 0, 0, this.length);
      this.bytes = grown;
    }
    this.bytes.set(end - start === source.length ? source : source.subarray(start, end), this.length);
    this.length = length;
  }

  view(): Buffer {
    return this.bytes.subarray(0, this.length);
  }
}
