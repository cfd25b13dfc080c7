export const EMPTY: Buffer = Buffer.alloc(0);

/** Gathers bytes that were cut apart. It grows by doubling, never on a declared size. */
export class Accumulator {
  bytes: Buffer = EMPTY;
  length = 0;

  append(source: Buffer, start: number, end: number): void {
    const length = this.length + end - start;
    if (length > this.bytes.length) {
      const grown = Buffer.allocUnsafe(Math.max(length, 2 * this.length, 64));
      this.bytes.copy(grown, 0, 0, this.length);
      this.bytes = grown;
    }
    source.copy(this.bytes, this.length, start, end);
    this.length = length;
  }

  view(): Buffer {
    return this.bytes.subarray(0, this.length);
  }
}
